"""What the table has seen each player do."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from voice_mia.game.events import Claimed, Event, Happened, Lifted, Paid, Revealed
from voice_mia.game.state import State

Step = tuple[State, tuple[Event, ...]]
"""The state before a step, and the step's events."""

HALF_LIFE = 300  # steps; people change their ways


@dataclass(slots=True)
class Turn:
    """A claim, or giving up, and what came of it."""

    name: str
    faced: int | None
    value: int | None  # None for giving up
    weight: float
    receiver: str | None = None
    doubted: bool | None = None  # None if the receiver didn't get to answer
    true: bool | None = None
    dice: int | None = None


@dataclass
class Observations:
    made: dict[str, list[Turn]] = field(default_factory=lambda: defaultdict(list))
    answered: dict[str, list[Turn]] = field(default_factory=lambda: defaultdict(list))
    last: Turn | None = None  # the claim that still stands

    def answer(self, name: str | None, doubted: bool) -> None:
        if self.last and name and name == self.last.receiver and self.last.doubted is None:
            self.last.doubted = doubted
            self.answered[name].append(self.last)


def before_this_round(seen: Sequence[Step], state: State) -> Sequence[Step]:
    """Without the steps since the table was last clear of claims."""
    if state.standing is None:
        return seen
    return seen[: next((n for n in reversed(range(len(seen))) if _opens(seen[n])), 0)]


def _opens(step: Step) -> bool:
    state, events = step
    return state.standing is None or any(isinstance(e, Happened) and e.kind == "starts" for e in events)


def gather(seen: Sequence[Step]) -> Observations:
    observed = Observations()
    for age, (state, events) in enumerate(seen, 1 - len(seen)):
        weight = 2 ** (age / HALF_LIFE)
        faced = state.standing.value if state.standing else None
        for event in events:
            if isinstance(event, Claimed):
                observed.answer(event.name, doubted=False)
                observed.last = Turn(event.name, faced, event.value, weight, event.receiver)
                observed.made[event.name].append(observed.last)
                faced = event.value
            elif isinstance(event, Happened):
                if event.kind == "starts":
                    observed.last = faced = None
            elif isinstance(event, Lifted):
                observed.answer(event.doubter, doubted=True)
            elif isinstance(event, Revealed) and observed.last:
                observed.last.true, observed.last.dice = event.true, event.dice
            elif isinstance(event, Paid) and event.reason in ("gave_up", "took_meier"):
                observed.answer(event.names[0], doubted=False)
                observed.made[event.names[0]].append(Turn(event.names[0], faced, None, weight))
    return observed
