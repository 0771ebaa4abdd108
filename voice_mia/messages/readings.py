"""What an utterance may mean, and what is to be done about it."""

from collections.abc import Hashable
from dataclasses import dataclass
from enum import IntEnum, StrEnum, auto

from voice_mia.messages.intents import Intent


@dataclass(frozen=True, slots=True)
class Reading:
    intent: Intent
    probability: float  # that these words were said, and that they mean this
    wording: float = 1.0  # that they mean this, if they were said
    text: str = ""
    words: str = ""  # the text without the wake word
    addressed: bool = False
    plain: bool = False  # the words are a phrase of the grammar
    padded: bool = False  # but for some that were skipped
    ours: bool = False  # the referee was saying the same at that time


class Risk(IntEnum):
    """The most that a plan does, from least to most."""

    NOTHING = auto()  # it answers or asks
    DRAFT = auto()  # names in set-up, which are read back and confirmed
    CLAIM = auto()  # or anything else that one word takes back
    LIFT = auto()  # a cup goes up, and can't be covered again
    PENALTY = auto()
    TABLE = auto()  # a rule or a seat
    DISCARD = auto()  # a game is thrown away, or the night ends


class Decision(StrEnum):
    ACT = "act"
    ASK = "ask"
    IGNORE = "ignore"


@dataclass(frozen=True, slots=True)
class Preview:
    """What the table would make of an utterance if it ended here. It tells the ear when to stop listening."""

    decision: Decision = Decision.IGNORE
    certainty: float = 0.0
    risk: Risk = Risk.NOTHING
    meaning: Hashable = None  # equal for utterances that mean the same, and None for talk
    call: bool = False  # a claim, a doubt or the dice, in a plain phrase
    unfinished: bool = False  # the words are only the beginning of a phrase
    open_ended: bool = False  # free words, in which people pause to think
