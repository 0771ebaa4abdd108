"""What a host can tell the table. Each carries its time in seconds, as the core has no clock."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from voice_mia.messages.effects import Effect
from voice_mia.sound import Samples

GUEST = ""
"""Among the voices, anybody who has no seat."""

GUESTS = 0.3  # how often they speak, against any one player
LEAD = 2.1  # of the speaker over the next likeliest; less names one of two who sound alike


class Hypothesis(NamedTuple):
    """What the probabilities of one utterance leave of 1 is "something else"."""

    text: str
    probability: float = 1.0


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Voiceprint:
    """Biometric data, so it has no printed form, and is never stored."""

    point: Samples  # near those of the same voice
    blur: float  # the squared distance from that voice's centre that is usual for so much speech


def surely(speaker: str, players: Sequence[str]) -> dict[str, float]:
    """The voices of an utterance whose speaker is all but certain."""
    return {name: 0.999 if name == speaker else 0.001 / len(players) for name in (*players, GUEST)}


@dataclass(frozen=True, slots=True)
class Utterance:
    """What somebody may have said, and how it was heard."""

    hypotheses: tuple[Hypothesis, ...] = ()
    at: float = 0.0
    lasted: float | None = None  # seconds from its first sound until then
    amid_talk: bool = False  # it came straight after talk, perhaps in the same voice
    shaken: bool | None = None  # dice have rattled since the last utterance, where they can be heard
    too_long: bool = False  # to be decoded
    damaged: bool = False  # the echo canceller left holes in it
    call_sized: bool = False  # as long as a call is
    overlap: float = 0.0  # the part of it that was spoken over the referee
    over: tuple[str, ...] = ()  # the referee's sentences at that time
    engine: str | None = None  # whose hearing this is
    voiceprint: Voiceprint | None = None
    voices: Mapping[str, float] = field(default_factory=dict, hash=False)  # how likely each is the speaker's

    @classmethod
    def typed(cls, text: str, voices: Mapping[str, float] | None = None) -> "Utterance":
        return cls((Hypothesis(text),), voices=voices or {})

    @property
    def speaker(self) -> str | None:
        """The player whose voice it is more likely than not, and clearly more than any other's."""
        *others, name = sorted(self.voices.keys() - {GUEST}, key=self.chance_of) or [GUEST]
        least = max([0.5, *(LEAD * self.chance_of(other) for other in others)])
        return name if name != GUEST and self.chance_of(name) > least else None

    def chance_of(self, player: str) -> float:
        return self.voices.get(player, 0.0) / (1 - (1 - GUESTS) * self.voices.get(GUEST, 0.0))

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
