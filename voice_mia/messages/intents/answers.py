"""Answers to the referee's questions."""

from dataclasses import dataclass, field
from typing import Literal

from voice_mia.messages.intents.base import Intent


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
