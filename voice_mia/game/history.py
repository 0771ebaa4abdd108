"""A night of games as its list of moves. Undo, saving and "why did I lose that?" all read this list."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from voice_mia.game.events import Event
from voice_mia.game.house_rules import HouseRules
from voice_mia.game.moves import Move, Start
from voice_mia.game.play import apply
from voice_mia.game.state import State

_EMPTY_TABLE = State(HouseRules())


@dataclass(frozen=True, slots=True)
class Step:
    """The moves of one utterance. What they led to is kept, so that a long night never needs a replay."""

    moves: tuple[Move, ...]
    events: tuple[Event, ...]
    state: State


Edit = tuple[Move, ...] | None
"""A change to the list: a step's moves, or None for taking the last step back."""


class History:
    def __init__(self, edits: Sequence[Edit] = ()) -> None:
        self.steps: list[Step] = []
        self._edits: list[Edit] = []
        for edit in edits:
            if edit is None:
                self.undo()
            else:
                self.play(*edit)
        self._edits.clear()

    @property
    def state(self) -> State:
        return self.steps[-1].state if self.steps else _EMPTY_TABLE

    @property
    def before_last(self) -> State:
        return self.steps[-2].state if len(self.steps) > 1 else _EMPTY_TABLE

    def play(self, *moves: Move) -> Step:
        """All of the moves, or none if one is illegal."""
        state, events = self.state, []
        for move in moves:
            state, happened = apply(state, move)
            events += happened
        self.steps.append(Step(moves, tuple(events), state))
        self._edits.append(moves)
        return self.steps[-1]

    def undo(self) -> Step | None:
        """Take back the last step, but never the seating of the first game."""
        if len(self.steps) < 2:
            return None
        self._edits.append(None)
        return self.steps.pop()

    def take_edits(self) -> list[Edit]:
        """What has changed since the last call, for whoever saves the game."""
        edits, self._edits = self._edits, []
        return edits

    def this_game(self) -> Iterator[Step]:
        """The steps of the current game, latest first."""
        for step in reversed(self.steps):
            yield step
            if isinstance(step.moves[0], Start):
                return
