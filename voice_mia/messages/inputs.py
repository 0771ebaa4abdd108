"""What a host can tell the table. Each carries its time in seconds, as the core has no clock."""

from dataclasses import dataclass
from typing import NamedTuple

from voice_mia.messages.effects import Effect


class Hypothesis(NamedTuple):
    """What the probabilities of one utterance leave of 1 is "something else"."""

    text: str
    probability: float = 1.0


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

    @classmethod
    def typed(cls, text: str) -> "Utterance":
        return cls((Hypothesis(text),))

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
