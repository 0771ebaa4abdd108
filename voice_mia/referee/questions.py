"""The referee's open questions. Each turns an answer into the intent that follows from it."""

from dataclasses import dataclass, replace

from voice_mia.game.house_rules import MOST, VALUES, Setting, default
from voice_mia.game.moves import Move
from voice_mia.messages import intents
from voice_mia.messages.intents import Intent
from voice_mia.messages.lines import Line
from voice_mia.messages.listening import Scope


@dataclass(frozen=True)
class Question:
    """A question for yes or no. It lapses when play goes on, or after `patience` seconds."""

    line: Line
    yes: Intent | None = None
    no: Intent | None = None
    scope: Scope = Scope.ANSWER
    patience: float = 20.0
    outlasts_queries: bool = False
    about: Intent | None = None  # saying this again is as good as a yes
    certainty: float = 1.0  # with which it was heard the first time
    talked_over: bool = False  # the table has heard it, and said something else
    repeated: bool = False

    def answer(self, intent: Intent) -> Intent | None:
        """None if the intent doesn't settle the question."""
        if isinstance(intent, intents.Yes):
            values = {intent.value, intents.value_of(self.about or self.yes)} - {None}
            return self.yes if len(values) < 2 else None
        if intent == self.about:
            return self.yes
        return self.no if isinstance(intent, intents.No) else None


class ReadBack(Question):
    """Of words that are not kept yet, so "undo" is about them."""

    def answer(self, intent: Intent) -> Intent | None:
        return self.no if intent == intents.Undo() else super().answer(intent)


@dataclass(frozen=True, kw_only=True)
class Who(Question):
    """`request` is carried out for whoever is named."""

    request: intents.AboutPlayer | intents.AboutPlayers | intents.Against | intents.Wins | intents.Neighbour
    scope: Scope = Scope.WHO

    def answer(self, intent: Intent) -> Intent | None:
        if not isinstance(intent, intents.Name):
            return super().answer(intent)
        if isinstance(self.request, intents.AboutPlayers):
            return replace(self.request, names=(intent.name,))
        return replace(self.request, name=intent.name)


@dataclass(frozen=True, kw_only=True)
class WhichPlayer(Question):
    """Of those whose names have the one in them that was said."""

    requests: tuple[tuple[str, Intent], ...]
    scope: Scope = Scope.WHO

    def answer(self, intent: Intent) -> Intent | None:
        if isinstance(intent, intents.Choice):
            return self.requests[intent.variant == "second"][1]
        return (
            dict(self.requests).get(intent.name)
            if isinstance(intent, intents.Name)
            else super().answer(intent)
        )


@dataclass(frozen=True, kw_only=True)
class WhatClaim(Question):
    """The value of a claim that went unheard. `then` is what the table said after it."""

    missed: intents.MissedCall
    then: tuple[Intent, ...] = ()

    def answer(self, intent: Intent) -> Intent | None:
        anothers = isinstance(intent, intents.Move) and intent.name not in (None, self.missed.name)
        if (
            isinstance(intent, intents.Call | intents.Lifted | intents.Correct)
            and intent.value
            and not anothers
        ):
            return InTurn((replace(self.missed, value=intent.value), *self.then))
        return super().answer(intent)


@dataclass(frozen=True, kw_only=True)
class Either(Question):
    """Between two values that were heard about equally well."""

    first: Intent
    second: Intent

    def answer(self, intent: Intent) -> Intent | None:
        if isinstance(intent, intents.Choice):
            return self.first if intent.variant == "first" else self.second
        # A call that names its player stands alone, as it may be somebody else's.
        if isinstance(intent, intents.Call) and intent.value and not intent.name:
            for option in (self.first, self.second):
                if intent.value == intents.value_of(option):
                    return option
        return super().answer(intent)


@dataclass(frozen=True, kw_only=True)
class WhoPays(Question):
    """Yes and no pick between two accounts, and so does the name of a payer."""

    payers: tuple[tuple[str, ...], tuple[str, ...]]
    scope: Scope = Scope.WHO

    def answer(self, intent: Intent) -> Intent | None:
        if not isinstance(intent, intents.Name):
            return super().answer(intent)
        assert self.yes
        named = (
            deed for deed, names in zip((self.yes, self.no), self.payers, strict=True) if intent.name in names
        )
        return next(named, InTurn((self.yes, intents.MovePenalty(intent.name))))


@dataclass(frozen=True, kw_only=True)
class WhichRule(Question):
    """Between the `new` rule of a request, and an `old` one that it conflicts with."""

    request: intents.Rules
    new: Setting
    old: Setting
    scope: Scope = Scope.CHOICE
    patience: float = 60.0

    @property
    def rules(self) -> tuple[str, ...]:
        return self.new[0], self.old[0]

    def answer(self, intent: Intent) -> Intent | None:
        said = dict(intent.settings) if isinstance(intent, intents.Rules) else {}
        if isinstance(intent, intents.No):
            return self._without(self.new)
        if isinstance(intent, intents.Choice):
            return self._without(self.old if intent.variant == "first" else self.new)
        if (self.new[0] in said) != (self.old[0] in said):
            named, other = (self.new, self.old) if self.new[0] in said else (self.old, self.new)
            return self._without(other if said[named[0]] == named[1] else named)
        return None

    def _without(self, loser: Setting) -> intents.Rules:
        key, value = loser
        rest = tuple(setting for setting in self.request.settings if setting[0] != key)
        return replace(self.request, settings=rest if value == default(key) else (*rest, (key, default(key))))


@dataclass(frozen=True, kw_only=True)
class WhichValue(Question):
    """Of a rule that has just been explained, with its values in their order."""

    rules: tuple[str]
    scope: Scope = Scope.CHOICE
    patience: float = 60.0

    def answer(self, intent: Intent) -> Intent | None:
        key, values = self.rules[0], list(VALUES[self.rules[0]])
        if "on" in values and isinstance(intent, intents.Yes | intents.No):
            return intents.Rules(((key, "on" if isinstance(intent, intents.Yes) else "off"),))
        if isinstance(intent, intents.Choice) and "off" not in values and key not in MOST and len(values) > 1:
            return intents.Rules(((key, values[intent.variant == "second"]),))
        return super().answer(intent)


# What can follow from any answer. Nobody says these, so they have no public names.


@dataclass(frozen=True)
class Say(Intent):
    line: Line


@dataclass(frozen=True)
class Ask(Intent):
    question: Question


@dataclass(frozen=True)
class Make(Intent):
    moves: tuple[Move, ...]


@dataclass(frozen=True)
class InTurn(Intent):
    """One after the other, until one is refused or asks something."""

    steps: tuple[Intent, ...]
