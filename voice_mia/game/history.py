"""A night of games as its list of moves. Undo, saving and "why did I lose that?" all read this list."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import reduce

from voice_mia.game.events import Event
from voice_mia.game.house_rules import HouseRules
from voice_mia.game.moves import Automatic, Move, Rename, Start
from voice_mia.game.naming import after_renaming
from voice_mia.game.play import apply
from voice_mia.game.state import State
from voice_mia.game.tally import Tally

Edit = tuple[Move, ...] | None
"""A change to the list: a step's moves, or None for taking the last step back."""

_EMPTY_TABLE, _NOTHING_YET = State(HouseRules()), Tally()


@dataclass(frozen=True, slots=True, eq=False)
class History:
    """The last step, which is the moves of one utterance, and the history before it.

    Histories share their past, so trying a move out costs the same however long the night is.
    """

    moves: tuple[Move, ...] = ()
    events: tuple[Event, ...] = ()
    state: State = _EMPTY_TABLE
    start: Start | None = None  # of the current game
    length: int = 0
    tally: Tally = _NOTHING_YET
    _earlier: "History | None" = field(default=None, repr=False)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, History):
            return NotImplemented
        theirs, ours = ([step.moves for step in steps] for steps in self.fork(other))
        return theirs == ours

    def __hash__(self) -> int:
        return hash((self.length, self.moves))

    @property
    def earlier(self) -> "History":
        return self._earlier or self

    @property
    def by_people(self) -> "History":
        """Without the computer players' answers to the last thing that a person did."""
        return next((step for step in self.steps() if not isinstance(step.moves[0], Automatic)), self)

    def play(self, *moves: Move) -> "History":
        """Raises `Illegal` if any of the moves is."""
        state, start, tally, events = self.state, self.start, self.tally, []
        for move in moves:
            before, (state, happened) = state, apply(state, move)
            tally = tally.after(before, move, state, happened)
            start = move if isinstance(move, Start) else start
            events += happened
        return History(moves, tuple(events), state, start, self.length + 1, tally, self)

    def undo(self) -> "History":
        """The seating of the first game is never taken back."""
        return self.earlier if self.length > 1 else self

    def edited(self, edits: Iterable[Edit]) -> "History":
        history = self
        for edit in edits:
            history = history.undo() if edit is None else history.play(*edit)
        return history

    def steps(self) -> Iterator["History"]:
        """Latest first."""
        step = self
        while step.length:
            yield step
            step = step.earlier

    def this_game(self) -> Iterator["History"]:
        """The steps of the current game, latest first."""
        for step in self.steps():
            yield step
            if isinstance(step.moves[0], Start):
                return

    def told(self, whole_night: bool = False) -> Iterator[tuple["History", tuple[Event, ...]]]:
        """The steps of this game, latest first, with their events in the names that the players have now."""
        renames: list[Rename] = []
        for step in self.steps() if whole_night else self.this_game():
            yield step, reduce(after_renaming, renames, step.events)
            renames[:0] = (move for move in step.moves if isinstance(move, Rename))

    def fork(self, former: "History") -> tuple[list["History"], list["History"]]:
        """The steps that only `former` has, and those that only this has, each in order."""
        gone: list[History] = []
        new: list[History] = []
        latest = self
        while former is not latest and (former.length or latest.length):
            if former.length > latest.length:
                gone.append(former)
                former = former.earlier
            else:
                new.append(latest)
                latest = latest.earlier
        return gone[::-1], new[::-1]

    def in_one_step_since(self, former: "History") -> "History":
        """So that one undo takes it all back."""
        return former.play(*(move for step in self.fork(former)[1] for move in step.moves))

    def edits_since(self, former: "History") -> list[Edit]:
        gone, new = self.fork(former)
        return [*(None for _ in gone), *(step.moves for step in new)]
