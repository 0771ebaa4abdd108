"""What an utterance may mean, and what is to be done about it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum, StrEnum, auto

from voice_mia.game.state import State
from voice_mia.messages.intents import Intent

IN_PASSING = 0.01  # the odds that a plain phrase is only talk, before any clue
FIGURE = "figure"
"""As a sequel, talk that begins with a value, like the reply to "how old is she?"."""


class Loose(StrEnum):
    """What a reading leaves unexplained."""

    WORDS = "loose words"
    NAMESAKE = "a player's name"  # as Mia is
    SUPPOSED = "only supposed"  # or remembered
    BACKWARDS = "the low die first"  # "forty-six" is no claim, though it may be the dice
    HALVES = "the other die"  # the first came in an utterance of its own


class About(StrEnum):
    """Whom the words are about. The first that fits counts."""

    ANOTHER = auto()
    MY_SCORE = auto()
    ME = auto()


def moment(state: State, speaker: str) -> str:
    """The part of the round in which something is said, and by whom."""
    claimant = state.standing and state.standing.claimant
    who = "on turn" if speaker == state.turn else "claimant" if speaker == claimant else "other"
    return f"{state.phase if claimant else 'opening'}, {who}"


@dataclass(frozen=True, slots=True)
class Mentions:
    """What a text holds, whatever it means."""

    values: frozenset[int] = frozenset()
    players: frozenset[str] = frozenset()
    die: int | None = None  # that is read out alone
    question_mark: bool = False
    call: float = 0.0  # the probability that words like these are some call of play
    # If it is talk, the probabilities of the moments at which it is said, and of what follows it.
    moments: Mapping[str, float] = field(default_factory=dict, hash=False)
    sequels: Mapping[str, float] = field(default_factory=dict, hash=False)
    as_a_sequel: str = "talk"  # which of those it is itself
    about: About | None = None
    asks: bool = False  # in any of its sentences
    if_addressed: Intent | None = None  # the plain request that talk in the first person would be
    meier_word: str | None = None  # what it calls 21; nothing is the language's own word


@dataclass(frozen=True, slots=True)
class Reading:
    intent: Intent | None  # None for talk
    wording: float = 1.0  # the probability that the words mean this, if they were said
    text: str = ""
    words: str = ""  # the text without the wake word
    addressed: bool = False
    plain: bool = False  # the words are a phrase of the grammar
    padded: bool = False  # but for some that were skipped
    of_the_manual: bool = False  # the words are a phrase for some moment, where a table keeps to such
    loose: Loose | None = None
    mentions: Mentions = Mentions()
    heard: float = 1.0  # the probability that they were said
    seconded: float = 0.0  # and that other words were, which probably mean the same
    by_ear: bool = False  # a recogniser wrote them down
    lost: bool = False  # it stands for words that the recogniser never found
    ours: bool = False  # the referee was saying the same at that time

    @property
    def probability(self) -> float:
        return self.heard * self.wording

    @property
    def exact(self) -> bool:
        return self.plain and not self.loose


class Risk(IntEnum):
    """The most that a plan does, from least to most."""

    NOTHING = auto()  # it answers or asks
    REFUSAL = auto()  # which tells a player what it took them to say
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
