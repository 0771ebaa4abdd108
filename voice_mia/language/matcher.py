"""From one text to one intent. The whole utterance must fit: a number inside other talk means nothing."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

from rapidfuzz import fuzz, process

from voice_mia.game.house_rules import HouseRules
from voice_mia.language import network
from voice_mia.language.grammar import Grammar, Phrase, holds
from voice_mia.language.names import Names
from voice_mia.language.network import Node
from voice_mia.language.request_words import RequestWords
from voice_mia.language.requests import Requests
from voice_mia.language.rule_wordings import RuleWordings
from voice_mia.language.slots import Slots
from voice_mia.language.templates import wordings
from voice_mia.language.words import Word, fold, keys, split, written
from voice_mia.referee.intents import Form, Intent, Listening

MAX_CHARACTERS = 300
NEAR_MISS = 80  # lower takes "shot" for "show"; higher loses "dout" for "doubt"
FILLER, VOCATIVE = 1, 2  # what skipping costs
LONGEST_REPETITION, LONGEST_ANSWER = 14, 7


class Match(NamedTuple):
    intent: Intent
    sure: bool = True
    cost: int = 0
    rough: bool = False  # some of the words went unexplained


class Matcher:
    def __init__(self, grammar: Grammar) -> None:
        self.grammar = grammar
        self._names = Names(grammar)
        self._rule_wordings = RuleWordings(grammar)
        self._slots = Slots(grammar, self._names, self._rule_wordings)
        self._request_words = RequestWords(grammar, self._names, self._rule_wordings.vocabulary)
        self.requests = Requests(grammar, self._request_words)
        self._nodes = [(phrase, network.compile_phrase(phrase)) for phrase in grammar.phrases]
        self._order = {id(phrase): n for n, phrase in enumerate(grammar.phrases)}
        self._wake = sorted(map(keys, grammar.wake), key=len, reverse=True)
        self._wait_after = {keys(text) for text in wordings(grammar.words.get("wait_after", []))}
        self._known = grammar.vocabulary | grammar.exact | set(map(fold, grammar.words["common"]))
        self._loose = sorted(word for word in grammar.vocabulary - grammar.exact if len(word) > 3)
        self._root = lru_cache(maxsize=32)(self._merged)
        self._nearest = lru_cache(maxsize=2048)(self._nearest_word)

    def active(self, scopes: frozenset[str], rules: HouseRules) -> list[Phrase]:
        return [
            phrase for phrase in self.grammar.phrases if phrase.when & scopes and holds(phrase.rule, rules)
        ]

    def _merged(self, scopes: frozenset[str], rules: HouseRules, addressed: bool) -> Node:
        active = {id(phrase) for phrase in self.active(scopes, rules) if addressed or not phrase.addressed}
        return network.merge(node for phrase, node in self._nodes if id(phrase) in active)

    def match(self, text: str, listening: Listening) -> Match | None:
        scopes = listening.scopes
        words, called = self._without_wake(split(text[: MAX_CHARACTERS + 1]))
        addressed = called or listening.addressed
        if len(text) > MAX_CHARACTERS:
            wanted = (addressed or scopes & {"setup", "dictation"}) and "paused" not in scopes
            return Match(Intent("too_long")) if wanted else None
        # In answer to "which shall we keep?", "the bee" is a rule and no claim.
        choice = self._rule_wordings.read(words, ()) if "choice" in scopes else None
        found = Match(choice[0]) if choice else self._best(words, listening, addressed)
        if found is None:
            found = self._in_other_words(words, listening, addressed)
            found = found or self._answer_and_more(words, listening)
        elif found.intent.kind == "names":
            found = self._open(words, listening, addressed, found)
        elif found.intent.kind == "join":  # "add swimming"
            rule = self._rule_wordings.read(words, listening.rule_sets, most_strange=0)
            found = Match(*rule) if rule and rule[1] and rule[0].kind == "rules" else found
        if found is None:
            return None
        intent = replace(found.intent, words=written(words), addressed=addressed)
        if intent.guests:
            others = [name for name in listening.names if intent.kind != "rename" or name != intent.name]
            others = others[:-1] if intent.kind == "rename" and intent.name is None else others
            intent = replace(intent, alike=self._names.alike(intent.guests, others))
        return found._replace(intent=intent)

    def unfinished(self, text: str, listening: Listening) -> bool:
        """Whether the speaker has probably only paused, as in "sixty ... four"."""
        words, called = self._without_wake(split(text[:MAX_CHARACTERS]))
        said = tuple(word.key for word in words if word.key not in self.grammar.fillers)
        if any(said[-len(ending) :] == ending for ending in self._wait_after):
            return True
        found = self.match(text, listening)
        if found and found.intent.kind not in ("unknown", "attention"):
            return False
        root = self._root(listening.scopes, listening.rules, listening.addressed)
        return called or (
            bool(said) and any(not node.ends for node, _, _ in self._walk(root, words, listening, True))
        )

    def _without_wake(self, words: tuple[Word, ...]) -> tuple[tuple[Word, ...], bool]:
        said = tuple(self._nearest(word.key) for word in words)
        lead = next((n for n, key in enumerate(said) if key not in self.grammar.fillers), 0)
        for wake in self._wake:
            for start in range(lead + 1):
                if said[start : start + len(wake)] == wake:
                    return self._without_wake(words[start + len(wake) :])[0], True
        for wake in self._wake:
            # "Pause, referee" is for us. Without the comma it is "ask the referee".
            if said[-len(wake) :] == wake and (words[-len(wake)].after_break or len(words) == len(wake) + 1):
                return words[: -len(wake)], True
        return words, False

    def _nearest_word(self, key: str) -> str:
        if key in self._known or len(key) < 4 or not key.isalpha():
            return key
        found = process.extractOne(key, self._loose, scorer=fuzz.ratio, score_cutoff=NEAR_MISS)
        return found[0] if found else key

    def _in_other_words(self, words: tuple[Word, ...], listening: Listening, addressed: bool) -> Match | None:
        """Whichever reading accounts best for words that no phrase fits exactly."""
        reading = self.requests.read(words, listening, addressed)
        request = (
            Match(_plain(reading.intent), reading.sure, reading.strange, reading.strange > 0)
            if reading
            else None
        )
        if request and request.sure and not request.cost and "dictation" not in listening.scopes:
            return request
        found = self._nearly(words, listening, addressed)
        if (found is None or found.intent.kind == "names") and "paused" not in listening.scopes:
            found = self._open(words, listening, addressed, found)
        vague = found is None or not found.sure or found.intent.kind in ("unknown", "unclear_rule")
        return request if request and vague else found

    def _answer_and_more(self, words: tuple[Word, ...], listening: Listening) -> Match | None:
        """A yes or no with strange words after it, which is acted on only if it changes nothing."""
        found = self._best(words[:1], listening, False) if len(words) <= LONGEST_ANSWER else None
        if not found or found.intent.kind not in ("yes", "no") or found.intent.form is Form.CASUAL:
            return None
        # Other questions stay open through chatter, and "no, I really had it" declines no rematch.
        safe = found.intent.kind == "no" and listening.costly_answer and "offer" not in listening.scopes
        return Match(replace(found.intent, form=Form.CASUAL), sure=safe, rough=True)

    def _nearly(self, words: tuple[Word, ...], listening: Listening, addressed: bool) -> Match | None:
        mended = tuple(word._replace(key=self._nearest(word.key)) for word in words)
        if mended != words and (found := self._best(mended, listening, addressed)):
            misses = sum(a != b for a, b in zip(mended, words, strict=True))
            if not found.intent.guests and 2 * misses <= len(words) + 1:
                return found._replace(sure=found.sure and 2 * misses <= len(words))
        return self._repetition(words, listening, addressed) if len(words) <= LONGEST_REPETITION else None

    def _repetition(self, words: tuple[Word, ...], listening: Listening, addressed: bool) -> Match | None:
        """One thing said twice, as in "Liar! I doubt it!"."""
        # "15 15" is likelier "fifty-fifty" than four dice, and a recogniser can't check it as it does "15".
        if any(word.key.isdecimal() and len(word.key) == 2 and word.key[0] < word.key[1] for word in words):
            return None
        for cut in range(1, len(words)):
            first = self._best(words[:cut], listening, addressed)
            if first and not first.intent.guests:
                rest = words[cut:]
                second = self._best(rest, listening, addressed) or self._repetition(
                    rest, listening, addressed
                )
                if second and second.intent == first.intent:
                    return first
                if cut > 2:
                    break
        return None

    def _best(self, words: tuple[Word, ...], listening: Listening, addressed: bool) -> Match | None:
        return min(self.readings(words, listening, addressed), key=lambda found: found.cost, default=None)

    def readings(self, words: tuple[Word, ...], listening: Listening, addressed: bool) -> list[Match]:
        """Every phrase that fits, in the order of the grammar."""
        root, found = self._root(listening.scopes, listening.rules, addressed), []
        for node, fields, cost in self._walk(root, words, listening) if words else ():
            for phrase in node.ends:
                filled: dict[str, Any] = {"kind": phrase.kind, "variant": phrase.variant} | fields
                sure = not filled.pop("unsure", False)
                found.append((self._order[id(phrase)], Match(_plain(Intent(**filled)), sure, cost)))
        return [match for _, match in sorted(found, key=lambda pair: pair[0])]

    def _walk(
        self, root: Node, words: tuple[Word, ...], listening: Listening, partial: bool = False
    ) -> Iterator[tuple[Node, dict[str, Any], int]]:
        """The nodes that all of the words lead to, each with its filled slots and its cost."""
        fill = lru_cache(maxsize=None)(lambda slot, at: list(self._slots.fill(slot, words, at, listening)))
        vocatives = "game" in listening.scopes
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

    def _open(
        self, words: tuple[Word, ...], listening: Listening, addressed: bool, names: Match | None
    ) -> Match | None:
        """What no fixed phrase covers: rules in free words, a table rule, or a request that we don't know."""
        scopes = listening.scopes
        content = [word for word in words if word.key not in self.grammar.fillers]
        if not content:
            return Match(Intent("attention")) if addressed and not (words and listening.addressed) else None
        if "dictation" in scopes and len(content) > 1:
            return Match(Intent("table_rule", text=written(words)))
        if "setup" in scopes or (addressed and "game" in scopes):
            # "One life less for Ben" is about Ben, and no rule is.
            playing = "game" in scopes
            personal = playing and self._request_words.about_a_player(words, listening.names)
            reading = (
                None if personal else self._rule_wordings.read(words, listening.rule_sets, playing=playing)
            )
            # "Bee" or "Max" alone is a guest while the referee is asking for names.
            if reading and (names is None or (len(listening.names) > 1 and len(content) > 1 and reading[1])):
                return Match(*reading)
        return names or (Match(Intent("unknown")) if addressed or "setup" in scopes else None)


def _plain(intent: Intent) -> Intent:
    """Without what only the wording needed, so that equal meanings compare equal."""
    if intent.kind in ("claim", "doubt", "believe", "give_up", "hand_back", "reveal", "lifted", "correct"):
        variant = "" if intent.variant in ("mended", "again", "was") else intent.variant
        return replace(intent, name=None, variant=variant)
    if intent.kind in ("that_was", "nobody_doubted"):
        return replace(intent, name=intent.name if intent.kind == "that_was" else None, other=None)
    if intent.kind in ("charge", "refund") and intent.number == 1:
        return replace(intent, number=None)
    if intent.variant == "casual":
        return replace(intent, variant="", form=Form.CASUAL)
    return Intent(intent.kind) if intent.kind in ("yes", "no") else intent
