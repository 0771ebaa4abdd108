"""What the referee is listening for."""

from dataclasses import dataclass, field
from enum import StrEnum

from voice_mia.game.house_rules import HouseRules


class Scope(StrEnum):
    """A part of the grammars that can be open. These are the values of `when` there."""

    GAME = "game"  # together with one of the next three
    CLAIM = "claim"
    REVEAL = "reveal"
    OVER = "over"
    DICTATION = "dictation"  # a table rule is due, in any words
    SETUP = "setup"  # together with one of the next three
    NAMES = "names"
    RULES = "rules"
    READY = "ready"
    PAUSED = "paused"
    OFFER = "offer"  # to resume a game
    ANSWER = "answer"  # to any question; the rest add the answers of particular ones
    WHO = "who"
    CHOICE = "choice"
    MORE = "more"
    MANNER = "manner"
    NEW_GAME = "new_game"
    QUIT = "quit"
    REMATCH = "rematch"
    REMINDER = "reminder"


@dataclass(frozen=True, slots=True)
class Round:
    """As much of play as helps to tell what was meant."""

    standing: int | None = None
    just_shown: frozenset[int] = frozenset()  # the last round's claim and dice, until the next one opens
    playing: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Listening:
    scopes: frozenset[Scope]
    rules: HouseRules = field(default_factory=HouseRules)
    names: tuple[str, ...] = ()
    rule_sets: tuple[str, ...] = ()
    choices: tuple[str, ...] = ()  # the rules between which the table is asked to choose
    addressed: bool = False  # the referee was just called by name
    round: Round = Round()
