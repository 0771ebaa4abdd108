"""What each saved night adds to the league. It follows from the files alone, in whatever order they come.

A reset names the records that it covers, and a copy shares records with its original. Both are left out.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, TypeVar

from voice_mia.game.moves import Forget, Move, Rename
from voice_mia.game.naming import renamed
from voice_mia.game.tally import Tally
from voice_mia.spelling import identity
from voice_mia.storage.night import Night
from voice_mia.storage.records import Record

AnyMove = TypeVar("AnyMove", bound=Move)


class Cut(NamedTuple):
    records: int  # the first so many of a night don't count
    name: str = ""  # for this player, or for anybody


def counted(nights: Sequence[Night]) -> dict[Path, Tally]:
    cuts: dict[str, list[Cut]] = defaultdict(list)
    for night in _fullest(nights):
        for reset, covers in _in_force(night, Forget):
            for name, count in covers.items():
                cuts[name].append(Cut(count, reset.name))
    found, copies = {}, defaultdict[str, list[Night]](list)
    for night in sorted(nights, key=_fullness, reverse=True):
        name = night.header.night
        shared = [Cut(_shared(night, other)) for other in copies[name]]
        bases = [(_left_of(night, cut.records), cut.name) for cut in (*cuts[name], *shared) if cut.records]
        found[night.path] = night.tally().beyond(bases)
        copies[name].append(night)
    return found


def under_their_names(tallies: dict[Path, Tally], nights: Sequence[Night]) -> dict[Path, Tally]:
    """A new name reaches the nights that there were at the time. A later namesake is somebody else."""
    renames = [each for night in _fullest(nights) for each in _in_force(night, Rename) if each[0].keeps_row]
    for move, covers in sorted(renames, key=lambda each: sum(each[1].values())):
        reached = (night.path for night in nights if night.header.night in covers)
        tallies = tallies | {path: tallies[path].renamed(move.name, move.other) for path in reached}
    return tallies


def former_names(name: str, nights: Sequence[Night]) -> set[str]:
    """Those that have no row any more, as it went to this name."""
    renames = [
        move
        for night in _fullest(nights, b'"Rename"')
        for move, _ in _in_force(night, Rename)
        if move.keeps_row
    ]
    names = {name}
    for _ in renames:
        names |= {move.name for move in renames if identity(move.other) in map(identity, names)}
    rows = Tally().then(*under_their_names(counted(nights), nights).values()).standings()
    return {each for each in names - {name} if identity(each) not in map(identity, rows)}


def _fullness(night: Night) -> tuple[int, int]:
    last_tally = next((n for n, _ in night.holding(b'"tally"')), -1)
    return last_tally, len(night.lines)


def is_a_copy(night: Night, nights: Sequence[Night]) -> bool:
    """Whether another file has all of it, and more."""
    twins = (each for each in nights if each.header.night == night.header.night)
    return any(_shared(night, each) == len(night.lines) < len(each.lines) for each in twins)


def _fullest(nights: Sequence[Night], holding: bytes = b'"covers"') -> Iterator[Night]:
    """A reset that has been undone still stands in an older copy."""
    return (night for night in nights if any(night.holding(holding)) and not is_a_copy(night, nights))


def _shared(one: Night, other: Night) -> int:
    """Records that both begin with. One may be damaged, or have had a name erased."""
    for n, (line, twin) in enumerate(zip(one.lines, other.lines, strict=False)):
        first, second = (one.record(n), other.record(n)) if line != twin else (None, None)
        if first and second and _shape(first) != _shape(second):
            return n
    return min(len(one.lines), len(other.lines))


def _shape(record: Record) -> object:
    return [edit and [renamed(move, lambda _: "", lambda _: "") for move in edit] for edit in record.edits]


def _in_force(night: Night, kind: type[AnyMove]) -> list[tuple[AnyMove, dict[str, int]]]:
    """The moves of this kind that were not undone, with what each covers."""
    steps: list[list[tuple[AnyMove, dict[str, int]]]] = []
    for record in filter(None, night.records):
        for edit in record.edits:
            if edit is None:
                del steps[-1:]
            else:
                steps.append([(move, record.covers) for move in edit if isinstance(move, kind)])
    return [reset for step in steps for reset in step]


def _left_of(night: Night, count: int) -> Tally:
    """The tally of the first records, less what has been undone since."""
    depth, lowest, end = 0, 0, count
    for n in range(count, len(night.lines)):
        for edit in record.edits if (record := night.record(n)) else ():
            depth += -1 if edit is None else 1
            if depth < lowest:
                lowest, end = depth, n + 1
    return night.tally(end)
