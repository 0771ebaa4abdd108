"""The plain phrases. All the words must fit one template, but for fillers and a player who is spoken to."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

from rapidfuzz import fuzz, process

from voice_mia.game.house_rules import HouseRules
from voice_mia.language import network
from voice_mia.language.grammar import Grammar, Phrase, holds
from voice_mia.language.network import Node
from voice_mia.language.slots import Slots
from voice_mia.language.templates import wordings
from voice_mia.language.words import Word, keys
from voice_mia.messages import intents
from voice_mia.messages.intents import Intent
from voice_mia.messages.listening import Listening, Scope

NEAR_MISS = 80  # lower takes "shot" for "show"; higher loses "dout" for "doubt"
FILLER, VOCATIVE = 1, 2  # what skipping costs
LONGEST_REPETITION, LONGEST_ANSWER = 14, 7
# The same words serve for several of these: "no way" is an answer and a doubt.
_SAID_ANYWHERE = (
    intents.Call,
    intents.Lifted,
    intents.Correct,
    intents.Yes,
    intents.No,
    intents.Hush,
    intents.GoOn,
)


class Match(NamedTuple):
    intent: Intent
    sure: bool = True
    cost: int = 0
    told: bool = False  # the phrase needs the wake word, and so accounts for it

    @property
    def rank(self) -> tuple[int, bool]:
        return self.cost, not self.told


class Phrases:
    def __init__(self, grammar: Grammar, slots: Slots, ordinary: frozenset[str]) -> None:
        """`ordinary` words are never taken for near misses."""
        self.grammar, self._slots = grammar, slots
        self._nodes = [(phrase, network.compile_phrase(phrase)) for phrase in grammar.phrases]
        self._order = {id(phrase): n for n, phrase in enumerate(grammar.phrases)}
        self._wait_after = {keys(text) for text in wordings(grammar.words.get("wait_after", []))}
        self._known = grammar.vocabulary | grammar.exact | ordinary
        self._loose = sorted(word for word in grammar.vocabulary - grammar.exact if len(word) > 3)
        self._requests = network.merge(
            node
            for phrase, node in self._nodes
            if not issubclass(intents.kind_of(phrase.title), _SAID_ANYWHERE)
        )
        self._all = network.merge(node for _, node in self._nodes)
        self._root = lru_cache(maxsize=32)(self._merged)
        self.nearest = lru_cache(maxsize=2048)(self._nearest)
        self.open_kinds = lru_cache(maxsize=32)(self._open_kinds)

    def active(self, scopes: frozenset[Scope], rules: HouseRules, addressed: bool = True) -> list[Phrase]:
        return [
            phrase
            for phrase in self.grammar.phrases
            if (
                phrase.when & scopes or (addressed and Scope.BREAK in scopes and _asks_about_the_game(phrase))
            )
            and holds(phrase.rule, rules)
            and (addressed or not phrase.addressed)
        ]

    def _open_kinds(self, scopes: frozenset[Scope], rules: HouseRules, addressed: bool) -> set[type[Intent]]:
        """What may be said in other words too."""
        kinds = {intents.kind_of(phrase.title) for phrase in self.active(scopes, rules, addressed)}
        wishes = intents.FOR_A_GAME if Scope.SETUP in scopes else ()
        return {kind for kind in kinds if addressed or kind.blurted or issubclass(kind, wishes)}

    def _merged(self, scopes: frozenset[Scope], rules: HouseRules, addressed: bool) -> Node:
        active = {id(phrase) for phrase in self.active(scopes, rules, addressed)}
        return network.merge(node for phrase, node in self._nodes if id(phrase) in active)

    def _nearest(self, key: str) -> str:
        if key in self._known or len(key) < 4 or not key.isalpha():
            return key
        found = process.extractOne(key, self._loose, scorer=fuzz.ratio, score_cutoff=NEAR_MISS)
        return found[0] if found else key

    def match(self, words: tuple[Word, ...], listening: Listening) -> Match | None:
        if found := self._best(words, listening):
            return found
        mended = tuple(word._replace(key=self.nearest(word.key)) for word in words)
        if mended != words and (found := self._best(mended, listening)):
            misses = sum(a != b for a, b in zip(mended, words, strict=True))
            if not found.intent.own_words and found.cost < VOCATIVE and 2 * misses <= len(words) + 1:
                return found._replace(sure=found.sure and 2 * misses <= len(words))
        others = {word.key for word in words} - self.grammar.vocabulary - set(keys(" ".join(listening.names)))
        return self._repetition(words, listening) if len(words) <= LONGEST_REPETITION and not others else None

    def out_of_place(self, words: tuple[Word, ...], listening: Listening) -> bool:
        """Whether the words are a plain phrase for another moment or other rules, and so mean no more."""
        asked = replace(listening, scopes=frozenset({Scope.ANSWER}))
        if len(words) == 1 and self.opening_answer(words, asked):
            return True
        ends = (phrase for node, _, _ in self._walk(self._requests, words, listening) for phrase in node.ends)
        return any(not intents.kind_of(phrase.title).own_words for phrase in ends)

    def in_any_place(self, words: tuple[Word, ...], listening: Listening) -> Iterator[Intent]:
        """What the words are a plain phrase for, at any moment and under any rules."""
        for node, fields, _ in self._walk(self._all, words, listening):
            yield from (intents.build(phrase.title, fields) for phrase in node.ends)

    def opening_answer(self, words: tuple[Word, ...], listening: Listening) -> Intent | None:
        """The plain yes or no with which a short sentence begins."""
        found = self._best(words[:1], listening) if len(words) <= LONGEST_ANSWER else None
        plain = (
            found
            and found.intent in (intents.Yes(), intents.No())
            and vars(found.intent).get("variant") != "casual"
        )
        return found.intent if found and plain else None

    def waits_for_more(self, words: tuple[Word, ...]) -> bool:
        """Whether a word may still follow that turns the meaning round."""
        said = tuple(word.key for word in words if word.key not in self.grammar.fillers)
        return any(said[-len(ending) :] == ending for ending in self._wait_after)

    def begun(self, words: tuple[Word, ...], listening: Listening) -> bool:
        """Whether the words are the beginning of a phrase."""
        root = self._root(listening.scopes, listening.rules, listening.addressed)
        spoken = any(word.key not in self.grammar.fillers for word in words)
        return spoken and any(not node.ends for node, _, _ in self._walk(root, words, listening, True))

    def _repetition(self, words: tuple[Word, ...], listening: Listening) -> Match | None:
        """One thing said twice, as in "Liar! I doubt it!"."""
        # "15 15" is likelier "fifty-fifty" than four dice, and a recogniser can't check it as it does "15".
        if any(word.key.isdecimal() and len(word.key) == 2 and word.key[0] < word.key[1] for word in words):
            return None
        for cut in range(1, len(words)):
            first = self._best(words[:cut], listening)
            if first and not first.intent.own_words:
                second = self._best(words[cut:], listening) or self._repetition(words[cut:], listening)
                if second and second.intent == first.intent:
                    return first
                if cut > 2:
                    break
        return None

    def _best(self, words: tuple[Word, ...], listening: Listening) -> Match | None:
        return min(self.matches(words, listening), key=lambda found: found.rank, default=None)

    def matches(self, words: tuple[Word, ...], listening: Listening) -> list[Match]:
        """Every phrase that fits exactly, in the order of the grammar."""
        root, found = self._root(listening.scopes, listening.rules, listening.addressed), []
        for node, fields, cost in self._walk(root, words, listening) if words else ():
            for phrase in node.ends:
                match = Match(
                    intents.build(phrase.title, fields),
                    phrase.sure and "unsure" not in fields,
                    cost,
                    phrase.addressed,
                )
                found.append((self._order[id(phrase)], match))
        return [match for _, match in sorted(found, key=lambda pair: pair[0])]

    def _walk(
        self, root: Node, words: tuple[Word, ...], listening: Listening, partial: bool = False
    ) -> Iterator[tuple[Node, dict[str, Any], int]]:
        """The nodes that all of the words lead to, each with its filled slots and its cost."""
        fill = lru_cache(maxsize=None)(lambda slot, at: list(self._slots.fill(slot, words, at, listening)))
        vocatives = Scope.GAME in listening.scopes
        paths: list[dict[tuple[Node, str], tuple[dict[str, Any], int]]] = [{} for _ in range(len(words) + 1)]

        def reach(at: int, node: Node, fields: dict[str, Any], cost: int) -> None:
            known = paths[at].get((node, repr(fields)))
            if known is None or cost < known[1]:
                paths[at][node, repr(fields)] = fields, cost

        reach(0, root, {}, 0)
        for at, word in enumerate(words):
            for (node, _), (fields, cost) in paths[at].items():
                for following in node.words.get(word.key, ()):
                    reach(at + 1, following, fields, cost)
                if word.key in self.grammar.fillers:
                    reach(at + 1, node, fields, cost + FILLER)
                if vocatives and (node is root or node.ends):
                    for name in fill("name", at):
                        if not name.cost or word.after_break or words[name.end % len(words)].after_break:
                            reach(name.end, node, fields, cost + VOCATIVE)
                for slot, following in node.slots:
                    for filling in fill(slot, at):
                        reach(filling.end, following, fields | filling.fields, cost + filling.cost)
                    if (
                        partial
                        and slot == "value"
                        and tuple(w.key for w in words[at:]) in self._slots.value_beginnings
                    ):
                        yield Node(), fields, cost
        yield from (
            (node, fields, cost) for (node, _), (fields, cost) in paths[-1].items() if node is not root
        )


def _asks_about_the_game(phrase: Phrase) -> bool:
    return Scope.GAME in phrase.when and issubclass(intents.kind_of(phrase.title), intents.Query)
