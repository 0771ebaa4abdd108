"""What a host can tell the table. Each carries its time in seconds, as the core has no clock."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from voice_mia.messages.effects import Effect

GUEST = ""
"""Among the voices, anybody who has no seat."""

CLEARLY_THEIRS = 0.8


class Hypothesis(NamedTuple):
    """What the probabilities of one utterance leave of 1 is "something else"."""

    text: str
    probability: float = 1.0


def surely(speaker: str, players: Sequence[str]) -> dict[str, float]:
    """The voices of an utterance whose speaker is all but certain."""
    return {name: 0.999 if name == speaker else 0.001 / len(players) for name in (*players, GUEST)}


@dataclass(frozen=True, slots=True)
class Utterance:
    """What somebody may have said, and how it was heard."""

    hypotheses: tuple[Hypothesis, ...] = ()
    at: float = 0.0
    amid_talk: bool = False  # it came straight after talk
    cut: bool = False  # other words ran into it, and are left out
    too_long: bool = False  # to be decoded
    damaged: bool = False  # the echo canceller left holes in it
    call_sized: bool = False  # as long as a call is
    overlap: float = 0.0  # the part of it that was spoken over the referee
    over: tuple[str, ...] = ()  # the referee's sentences at that time
    engine: str | None = None  # whose hearing this is
    voices: Mapping[str, float] = field(default_factory=dict, hash=False)  # how likely each is the speaker's

    @classmethod
    def typed(cls, text: str, voices: Mapping[str, float] | None = None) -> "Utterance":
        return cls((Hypothesis(text),), voices=voices or {})

    @property
    def speaker(self) -> str | None:
        """The player whose voice it is, if that is clear."""
        return next((name for name, share in self.voices.items() if share >= CLEARLY_THEIRS), None) or None

    @property
    def text(self) -> str:
        """The likeliest."""
        return max(self.hypotheses, key=lambda each: each.probability).text if self.hypotheses else ""


@dataclass(frozen=True, slots=True)
class Tick:
    """Time has passed in which nobody at the table spoke."""

    at: float = 0.0
    speaking: bool = False  # the referee's last lines are still sounding


@dataclass(frozen=True, slots=True)
class Report:
    """How an effect went. Only a failure or a finished sound check needs one."""

    effect: Effect
    done: bool
    at: float = 0.0


Input = Utterance | Tick | Report
