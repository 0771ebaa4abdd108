"""Everything that the table can mean. Two intents are equal when they mean the same, however they were put.

An intent's public name, in the grammars and the JSON, is that of its class in snake case: never rename one.
Its fields are filled from the grammars' slots of the same name.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from enum import StrEnum
from typing import Any, ClassVar, Literal, get_args

from voice_mia.game.house_rules import Setting


class Form(StrEnum):
    """How a value was put."""

    NUMBER = "number"
    NAME = "name"
    BACKWARDS = "backwards"  # a number with the lower die first, which is no claim


@dataclass(frozen=True)
class Intent:
    aside: ClassVar[bool] = False  # it leaves an open question open
    blurted: ClassVar[bool] = True  # in the players' own words, it counts without the wake word
    own_words: ClassVar[bool] = False  # it holds words that no two hypotheses need spell alike

    @classmethod
    def kind(cls) -> str:
        return re.sub(r"(?<!^)(?=[A-Z])", "_", cls.__name__).lower()


# Moves


@dataclass(frozen=True)
class Move(Intent):
    """A call of play. It is never booked to other players than it names."""

    name: str | None = None  # who makes it
    claimant: str | None = None  # whose claim it is about


@dataclass(frozen=True)
class Call(Move):
    """One of the moves that every round is made of."""

    value: int | None = None
    form: Form | None = field(default=None, compare=False)


@dataclass(frozen=True)
class Claim(Call):
    variant: Literal["", "believing", "unseen", "same"] = ""


@dataclass(frozen=True)
class Doubt(Call):
    """The dice or the verdict may follow in the same breath."""

    variant: Literal["", "dice", "true", "lie"] = ""


@dataclass(frozen=True)
class Reveal(Call):
    variant: Literal["", "true", "lie"] = ""


@dataclass(frozen=True)
class Lifted(Move):
    """Dice or a verdict while a claim still stands: the cup may have gone up without a word."""

    value: int | None = None
    form: Form | None = field(default=None, compare=False)
    variant: Literal["", "only", "true", "lie"] = ""


class OneHigher(Move): ...


class Same(Move): ...


class Believe(Move): ...


class GiveUp(Move): ...


class PassOn(Move): ...


class HandBack(Move): ...


class ShowIt(Move): ...


class Riedo(Move): ...


# Answers


class Answer(Intent): ...


@dataclass(frozen=True)
class Yes(Answer):
    """People also say a casual yes, such as "okay", to each other."""

    variant: Literal["", "casual"] = field(default="", compare=False)
    value: int | None = field(default=None, compare=False)  # said with it


class No(Answer): ...


@dataclass(frozen=True)
class Name(Answer):
    name: str


@dataclass(frozen=True)
class Choice(Answer):
    variant: Literal["first", "second"]


@dataclass(frozen=True)
class Resume(Answer):
    variant: Literal["", "not"] = ""


@dataclass(frozen=True)
class Hush(Answer):
    """Waves off whatever the referee is saying or asking."""

    variant: Literal["", "never_mind"] = ""


# Queries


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


# Requests


class Request(Intent):
    """Something that the referee is told to do or to note."""

    blurted = False


@dataclass(frozen=True)
class AboutPlayer(Request):
    """Without a name, as after "I" or "she", the referee asks for it."""

    name: str | None = None


@dataclass(frozen=True)
class AboutPlayers(Request):
    """The same, for one player or several."""

    names: tuple[str, ...] = ()


@dataclass(frozen=True)
class Correct(Request):
    """With `said`, the speaker only insists, perhaps on a call that went unheard."""

    blurted = True
    value: int | None = None
    form: Form | None = field(default=None, compare=False)
    variant: Literal["", "said", "true", "lie", "doubt"] = ""
    name: str | None = None  # whose claim it was


@dataclass(frozen=True)
class Undo(Request):
    blurted = True
    number: int = 1


class ThatWas(AboutPlayer):
    blurted = True


class SetTurn(AboutPlayer): ...


class NobodyDoubted(Request):
    blurted = True


@dataclass(frozen=True)
class MissedCall(AboutPlayer):
    value: int | None = None


class MissedDoubt(Request): ...


class MovePenalty(AboutPlayer):
    """The last penalty belongs to this player."""


@dataclass(frozen=True)
class SetLives(AboutPlayers):
    number: int = field(kw_only=True)


class RestartRound(Request): ...


@dataclass(frozen=True)
class Charge(AboutPlayers):
    number: int = 1


@dataclass(frozen=True)
class Refund(AboutPlayers):
    number: int = 1


@dataclass(frozen=True)
class DroppedDie(AboutPlayer):
    number: int = 1
    variant: Literal["", "both"] = ""


class Breach(AboutPlayer): ...


@dataclass(frozen=True)
class TableRule(Request):
    own_words = True
    text: str


@dataclass(frozen=True)
class WithGuests(Request):
    own_words = True
    guests: tuple[str, ...] = ()
    alike: tuple[str, str] | None = field(default=None, compare=False)  # a guest, and whom they sound like


@dataclass(frozen=True)
class Join(WithGuests):
    """After `name`, unless the variant says otherwise."""

    name: str | None = None
    other: str | None = None
    variant: Literal["", "before", "between"] = ""


class Leave(AboutPlayers): ...


class SitOut(AboutPlayers): ...


class ComeBack(AboutPlayers): ...


@dataclass(frozen=True)
class Swap(AboutPlayer):
    other: str = field(kw_only=True)


@dataclass(frozen=True)
class Rules(Request):
    """`settings` are changes, to the preset or saved set `topic` if the variant names one."""

    settings: tuple[Setting, ...] = ()
    variant: Literal["", "preset", "saved"] = ""
    topic: str = ""


@dataclass(frozen=True)
class UnclearRule(Request):
    topic: str


@dataclass(frozen=True)
class SaveRules(Request):
    own_words = True
    text: str


@dataclass(frozen=True)
class PlayWithUs(WithGuests):
    """Seats computer players. Whoever is `alone` may give their name with it."""

    blurted = True
    own_words = False
    number: int = 1
    variant: Literal["", "alone"] = ""


@dataclass(frozen=True)
class Strength(Request):
    variant: Literal["easy", "normal", "best"]


class Teach(Request):
    blurted = True


@dataclass(frozen=True)
class BestOf(Request):
    number: int


@dataclass(frozen=True)
class TakeTurns(Request):
    """To open the games of a night."""

    variant: Literal["", "not"] = ""


@dataclass(frozen=True)
class Forget(Request):
    """In the league. The player need not be at the table."""

    name: str | None = None
    guests: tuple[str, ...] = ()
    variant: Literal["", "all"] = ""


class Pause(Request): ...


class CarryOn(Request): ...


@dataclass(frozen=True)
class NewGame(Request):
    variant: Literal["", "players"] = ""


class Rematch(Request):
    blurted = True


class Quit(Request): ...


@dataclass(frozen=True)
class Manner(Request):
    aside = True
    variant: Literal["louder", "quieter", "faster", "slower", "brief", "normal", "chatty"]


@dataclass(frozen=True)
class Language(Request):
    language: str


class SoundCheck(Request): ...


class Attention(Request):
    """The wake word alone."""

    aside = True


# Set-up


@dataclass(frozen=True)
class Names(WithGuests):
    blurted = True
    variant: Literal["", "more", "spelled"] = ""


@dataclass(frozen=True)
class Rename(WithGuests):
    name: str | None = None  # or else the last one


@dataclass(frozen=True)
class Drop(Request):
    name: str | None = None


@dataclass(frozen=True)
class GoOn(Request):
    blurted = True
    variant: Literal["", "now"] = ""


@dataclass(frozen=True)
class SameAsLastTime(WithGuests):
    blurted = True
    own_words = False
    absent: tuple[str, ...] = ()


class StartOver(Request): ...


# What was meant for the referee, but didn't get through


class Unclear(Intent):
    """It is what is left when no other reading holds."""

    aside = True


@dataclass(frozen=True)
class Unknown(Unclear):
    """In set-up, even what is only `overheard` may be meant for the referee."""

    variant: Literal["", "rule", "overheard"] = ""


class TooLong(Unclear): ...


class NoSuchDice(Unclear):
    """Dice that can't be, as a six and a seven."""


class Missed(Unclear):
    """Spoken over the referee, and destroyed by the echo canceller."""


KINDS: dict[str, type[Intent]] = {
    kind.kind(): kind
    for kind in list(globals().values())
    if isinstance(kind, type) and issubclass(kind, Intent) and not kind.__subclasses__()
}


def kind_of(title: str) -> type[Intent]:
    """A title of the grammars is a kind, or "kind:variant". A third part only keeps two titles apart."""
    return KINDS[title.partition(":")[0]]


def build(title: str, slots: Mapping[str, Any]) -> Intent:
    """Leaves out the slots and variants that only the wording needed. TypeError if a slot is lacking."""
    kind, given = kind_of(title), {"variant": f"{title}:".split(":")[1], **slots}
    if given.get("name"):
        given.setdefault("names", (given["name"],))
    declared = {each.name: each.type for each in fields(kind)}
    if given["variant"] not in get_args(declared.get("variant")):
        del given["variant"]
    return kind(**{name: given[name] for name in declared.keys() & given.keys()})


def is_call(intent: Intent | None) -> bool:
    """Whether it belongs to the play of a round, and so means something else in each account of the game."""
    return isinstance(intent, Move | Correct)


def value_of(intent: Intent | None) -> int | None:
    """The dice value that an intent holds, if any."""
    return getattr(intent, "value", None)
