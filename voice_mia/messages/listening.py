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
    PRACTICE = "practice"
    NO_DICE = "no_dice"  # the referee rolls for the one person
    COMPUTERS = "computers"  # one person plays against them
    SETUP = "setup"  # together with one of the next three
    NAMES = "names"
    RULES = "rules"
    READY = "ready"
    PAUSED = "paused"
    BREAK = "break"  # a paused game, whose questions are answered after the wake word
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
class Listening:
    scopes: frozenset[Scope]
    rules: HouseRules = field(default_factory=HouseRules)
    names: tuple[str, ...] = ()
    rule_sets: tuple[str, ...] = ()
    choices: tuple[str, ...] = ()  # the rules between which the table is asked to choose
    addressed: bool = False  # the referee was just called by name
    playing: tuple[str, ...] = ()
    die: int | None = None  # one die has been read out, and the other is to come
    by_the_book: bool = False  # the table has said nothing but phrases of the manual

    @property
    def free_speech(self) -> bool:
        """Whether names or rules may come, in any words and with pauses."""
        return self.addressed or not self.scopes.isdisjoint({Scope.SETUP, Scope.DICTATION, Scope.CHOICE})
