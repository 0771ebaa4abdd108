"""Questions from the table."""

from dataclasses import dataclass
from typing import Literal

from voice_mia.game.house_rules import Setting
from voice_mia.messages.intents.base import Intent


class Query(Intent):
    """A question from the table. None changes the game."""


class WhoseTurn(Query): ...


class ToBeat(Query): ...


@dataclass(frozen=True)
class Score(Query):
    name: str | None = None


class Repeat(Query):
    aside = True


class WhatHappened(Query): ...


@dataclass(frozen=True)
class Why(Query):
    name: str | None = None


@dataclass(frozen=True)
class Help(Query):
    """In a practice game, it brings advice."""

    variant: Literal["", "advice"] = ""


@dataclass(frozen=True)
class WhatBeats(Query):
    value: int | None = None
    rival: int | None = None


@dataclass(frozen=True)
class RulesInForce(Query):
    """All of them, or whether `settings` hold, or how the rule `topic` is set."""

    variant: Literal["", "one"] = ""
    settings: tuple[Setting, ...] = ()
    topic: str = ""


@dataclass(frozen=True)
class ListRules(Query):
    start: int = 0


@dataclass(frozen=True)
class Explain(Query):
    topic: str


class HowToPlay(Query): ...


class WhichTableRule(Query): ...


class Seats(Query): ...


@dataclass(frozen=True)
class Neighbour(Query):
    """Of the player on turn, unless another is named."""

    variant: Literal["after", "before"]
    name: str | None = None
    mine: bool = False  # as in "who's after me?"


@dataclass(frozen=True)
class WhoPlays(Query):
    variant: Literal["", "away", "out"] = ""


@dataclass(frozen=True)
class Wins(Query):
    name: str | None = None
    span: Literal["tonight", "ever"] = "ever"


class ClaimsSoFar(Query): ...


class Odds(Query): ...


class DidItCheat(Query):
    blurted = False  # among people, "cheat!" is a doubt


@dataclass(frozen=True)
class League(Query):
    variant: Literal["table", "last", "champion", "liar", "drinker"]
    span: Literal["tonight", "ever"] = "ever"


@dataclass(frozen=True)
class Against(Query):
    """How `name` does against `other`, or against a guest who isn't here tonight."""

    name: str | None = None
    other: str | None = None
    guests: tuple[str, ...] = ()
    span: Literal["tonight", "ever"] = "ever"


class RuleSets(Query): ...


class TimeLeft(Query): ...


class Recap(Query): ...


class EndGame(Query):
    """As in "we have to stop, who won?". It only brings the question whether to."""

    blurted = False


@dataclass(frozen=True)
class Advise(Query):
    """A learner tells their roll."""

    value: int


class IsItGood(Query): ...


class WhyLie(Query): ...
