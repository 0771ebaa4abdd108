"""What passes between the referee and the interpreter."""

from dataclasses import dataclass, field
from enum import StrEnum

from voice_mia.game.house_rules import HouseRules, Setting

CALLS = frozenset({"claim", "doubt", "reveal"})
ANSWERS = frozenset({"yes", "no", "name", "choice", "resume"})
QUESTIONS = frozenset(
    {"whose_turn", "to_beat", "score", "repeat", "what_happened", "why", "what_beats", "help"}
    | {"rules_in_force", "list_rules", "explain", "how_to_play", "which_table_rule"}
)
# These only get an answer or a question, so acting on them is no worse than asking about them.
HARMLESS = QUESTIONS | {"lifted", "quit", "new_game"}
ABOUT_A_PLAYER = frozenset(
    {"that_was", "set_turn", "charge", "refund", "leave", "sit_out", "come_back", "swap"}
)


class Form(StrEnum):
    """How a value or a yes was put."""

    NUMBER = "number"
    NAME = "name"
    BACKWARDS = "backwards"  # "forty-six"
    CASUAL = "casual"  # "okay", which people also say to each other


class Verdict(StrEnum):
    ACT = "act"
    ASK = "ask"
    IGNORE = "ignore"


@dataclass(frozen=True, slots=True)
class Intent:
    """Two intents are equal when they mean the same, however they were put."""

    kind: str
    variant: str = ""
    value: int | None = None
    name: str | None = None
    other: str | None = None
    number: int | None = None
    guests: tuple[str, ...] = ()
    text: str = ""
    settings: tuple[Setting, ...] = ()
    form: Form | None = field(default=None, compare=False)
    alike: tuple[str, str] | None = field(default=None, compare=False)  # a guest who sounds like another
    words: str = field(default="", compare=False)
    addressed: bool = field(default=False, compare=False)


@dataclass(frozen=True, slots=True)
class Understanding:
    heard: str
    intent: Intent | None = None
    verdict: Verdict = Verdict.IGNORE
    rival: Intent | None = None
    certainty: float = 0.0


@dataclass(frozen=True, slots=True)
class Listening:
    """What the referee listens for. `scopes` are the values of `when` in the grammars."""

    scopes: frozenset[str]
    rules: HouseRules = field(default_factory=HouseRules)
    names: tuple[str, ...] = ()
    rule_sets: tuple[str, ...] = ()
    too_low: frozenset[int] = frozenset()
    addressed: bool = False  # the referee was just called by name
    costly_answer: bool = False
