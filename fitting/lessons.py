"""Turns the examples into lessons for each head: in many states, amid other words, and unpunctuated."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random
from typing import NamedTuple

from fitting import examples
from fitting.examples import Example, Filling
from voice_mia.game import dice
from voice_mia.game.house_rules import HouseRules
from voice_mia.language.grammar import Grammar
from voice_mia.language.learned.features import Describer, Features
from voice_mia.language.learned.purposes import QUERY, REQUEST, TALK, is_query
from voice_mia.language.learned.tokens import Token, Tokeniser
from voice_mia.language.names import Names
from voice_mia.language.rule_wordings import RuleWordings
from voice_mia.language.slots import Slots
from voice_mia.language.words import keys, places, split
from voice_mia.messages import intents
from voice_mia.messages.listening import Listening, Round, Scope

ROLE = "role"
SHORT_ASIDE = 5  # words
ANSWERS = ("yes", "no", "hush:never_mind")


class Lesson(NamedTuple):
    head: str
    label: str
    features: Features


class Use(NamedTuple):
    """One way to learn from an example."""

    head: str
    label: str
    copies: float
    addressed: float = 0.0  # how often


class Teacher:
    def __init__(self, grammar: Grammar, every: int = 1) -> None:
        """With `every`, only so many examples give lessons."""
        self._random = Random(0)
        written = list(examples.written(grammar.code))
        self._examples = [*written, *examples.from_the_grammar(grammar, {each.label for each in written})]
        counts = Counter(
            key for each in self._examples for key in set(keys(re.sub(r"\{\w+\}", "", each.text)))
        )
        # Words that occur once stand in for those that a real table will bring.
        self.vocabulary = frozenset(key for key, count in counts.items() if count > 1) | grammar.vocabulary
        self._examples = self._examples[::every]
        names = Names(grammar)
        slots = Slots(grammar, names, RuleWordings(grammar, self.vocabulary))
        self._tokeniser, self._describer = (
            Tokeniser(grammar, names, slots, self.vocabulary),
            Describer(grammar),
        )
        self._filling = Filling(grammar, self._random)
        self._question_openings = grammar.listed("asking") | grammar.listed("polite")
        self._fillers = sorted(grammar.words["fillers"])
        talk = (
            each.text for each in written if each.label == TALK and not each.context and "{" not in each.text
        )
        clauses = (part.strip() for text in talk for part in re.split(r"[,.!?]", text))
        self._asides = sorted(
            {text for text in clauses if 0 < len(keys(text)) <= SHORT_ASIDE and self._neutral(text)}
        )

    def _neutral(self, text: str) -> bool:
        tokens = self._tokeniser.tokens(split(text), Listening(frozenset()))
        return not any(token.number for token in tokens)

    def lessons(self) -> Iterator[Lesson]:
        for example in self._examples:
            for use in self._uses(example):
                for copy in range(int(use.copies + self._random.random())):
                    yield from self._lessons(example, use, copy)

    def _uses(self, example: Example) -> Iterator[Use]:
        label, context = example.label, example.context
        kind = intents.KINDS.get(label.partition(":")[0], intents.Intent)
        if label == TALK:
            yield Use(Scope.CLAIM, TALK, {"": 2.3, "claim": 3, "opening": 3}.get(context, 1), 0.02)
            yield Use(Scope.REVEAL, TALK, {"": 1.2, "reveal": 3}.get(context, 0.7), 0.02)
            yield Use(Scope.SETUP, TALK, 4 if context == "setup" else 0.3)
            yield Use(REQUEST, "unknown", 0.1, 0.3)
            yield Use(Scope.ANSWER, TALK, 4 if context == "answer" else 0.4)
        elif label in ANSWERS:
            yield Use(Scope.ANSWER, label, 5, 0.1)
            yield Use(Scope.SETUP, label if label != "hush:never_mind" else TALK, 1.2)
            if label == "hush:never_mind":
                yield from self._request_uses(label, 1.0)
            elif label == "yes":
                yield Use(Scope.CLAIM, TALK, 0.3)
        elif issubclass(kind, intents.Move | intents.Correct):
            yield from self._move_uses(label)
        elif issubclass(kind, intents.Query):
            yield Use(REQUEST, label, 3, 0.6)
            yield from (
                Use(head, QUERY, copies, 0.5)
                for head, copies in ((Scope.CLAIM, 4), (Scope.REVEAL, 1.5), (Scope.SETUP, 1))
            )
            yield Use(Scope.ANSWER, TALK, 0.3, 0.5)
        elif context == "setup":
            yield Use(Scope.SETUP, label, 5, 0.05)
        else:
            yield from self._request_uses(label, 0.6 if kind.blurted and kind is not intents.Unknown else 1.0)

    def _move_uses(self, label: str) -> Iterator[Use]:
        kind, _, variant = label.partition(":")
        if kind != "reveal":
            yield Use(Scope.CLAIM, label, 3, 0.25 if kind == "correct" else 0.04)
        if kind in ("reveal", "lifted") or (kind == "doubt" and variant):
            yield Use(
                Scope.REVEAL,
                f"reveal:{variant}" if variant in ("true", "lie") else "reveal",
                1 if kind == "doubt" else 3,
                0.04,
            )
        elif kind == "correct":
            yield Use(Scope.REVEAL, label, 1, 0.25)
        yield Use(Scope.ANSWER, TALK, 1 if kind == "correct" else 0.2)

    def _request_uses(self, label: str, addressed: float) -> Iterator[Use]:
        yield Use(REQUEST, label, 3, addressed)
        yield from (
            Use(head, REQUEST, copies, addressed)
            for head, copies in ((Scope.CLAIM, 1.5), (Scope.REVEAL, 0.5))
        )
        yield Use(Scope.SETUP, "rules", 3, 0.3) if label == "rules" else Use(Scope.SETUP, REQUEST, 0.3, 1.0)
        if label != "hush:never_mind":
            yield Use(Scope.ANSWER, TALK, 0.2, 1.0)

    def _situation(self, example: Example, use: Use) -> tuple[Listening, int]:
        """A state in which the example could be said, and the value that it would hold."""
        random, label = self._random, example.label
        players = tuple(random.sample(self._filling.first_names, 4))
        order, scopes = (
            dice.ranking(HouseRules()),
            {Scope.GAME, Scope.REVEAL if use.head == Scope.REVEAL else Scope.CLAIM},
        )
        standing: int | None = random.choice(order if use.head == Scope.REVEAL else order[:-1])
        answers_a_claim = "{old}" in example.text or example.context == "claim" or use.head == Scope.REVEAL
        needs_a_claim = label.startswith(("doubt", "lifted", "believe", "give_up", "one_higher"))
        if example.context == "opening" or (
            not answers_a_claim and random.random() < (0.02 if needs_a_claim else 0.3)
        ):
            standing = None
        if use.head == Scope.SETUP:
            step = (
                Scope.NAMES
                if label in ("names", "play_with_us:alone")
                else random.choice((Scope.NAMES, Scope.RULES, Scope.READY))
            )
            scopes, standing, players = (
                {Scope.SETUP, step},
                None,
                players[: random.choice((0, 0, 2))] if step is Scope.NAMES else players,
            )
        elif random.random() < (0.8 if label == "carry_on" else 0.1 * (use.addressed == 1)):
            scopes = {Scope.PAUSED}
        elif use.head != Scope.REVEAL and random.random() < (
            0.8 if label == "rematch" else 0.03 * (label == TALK)
        ):
            scopes, standing = {Scope.GAME, Scope.OVER}, None
        value = random.choice(order)
        if standing and label == "claim" and random.random() < 0.95:
            value = random.choice(dice.above(standing, HouseRules()))
        elif standing and use.label == "reveal" and "{old}" not in example.text and random.random() < 0.2:
            value = standing
        listening = Listening(frozenset(scopes), names=players, round=Round(standing))
        return replace(listening, addressed=random.random() < use.addressed), value

    def _lessons(self, example: Example, use: Use, copy: int) -> Iterator[Lesson]:
        random = self._random
        listening, value = self._situation(example, use)
        template = (
            self._amid_other_words(example.text) if random.random() < (0.5 if copy else 0.1) else example.text
        )
        asks = any(place.start == 0 for place in places(keys(example.text)[:4], self._question_openings))
        if asks and random.random() < 0.9:
            template = template.rstrip("?.!") + "?" * (template.endswith(example.text))
        filled = self._filling.fill(template, value, listening.round.standing, listening.names)
        text = filled.text if random.random() < 0.5 else re.sub(r"[,.!?;]", " ", filled.text).lower()
        tokens = self._tokeniser.tokens(split(text), listening)
        yield Lesson(use.head, use.label, self._describer.sentence(tokens, text.endswith("?"), listening))
        if use.label not in (TALK, QUERY, REQUEST) and not is_query(use.label):
            yield from self._roles(tokens, filled.roles, use.label, listening)

    def _roles(
        self, tokens: Sequence[Token], roles: dict[int, str], label: str, listening: Listening
    ) -> Iterator[Lesson]:
        label = "reveal" if label.startswith("reveal") else label
        for at, token in enumerate(tokens):
            if token.mention:
                role = roles.get(token.start, "none")
                role = "value" if role == "die" and token.form else role
                yield Lesson(ROLE, role, self._describer.mention(tokens, at, label, listening))

    def _amid_other_words(self, text: str) -> str:
        aside = self._random.choice(
            self._random.choices((self._asides, self._fillers, ["{someone}"]), (5, 3, 2))[0]
        )
        return f"{aside}, {text}" if self._random.random() < 0.55 else f"{text}, {aside}"
