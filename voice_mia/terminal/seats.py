"""Every player and their lives: on cards where there is room, and otherwise as a list in columns."""

from math import ceil

from rich.cells import cell_len, set_cell_size
from rich.text import Text

from voice_mia.game.state import Seat, State
from voice_mia.language.words import printable
from voice_mia.terminal.lettering import LETTER_ROWS, big, short_names

MOST_HEARTS = 8
COMPUTER = "¤"  # where the word doesn't fit
FRAME = 4  # a card's two edges, and a space inside each


def arrow(state: State) -> str:
    return "→" if state.direction == 1 else "←"


def _lives(seat: Seat, state: State, labels: dict[str, str]) -> tuple[str, str]:
    """In full, and in brief."""
    if seat.out or seat.away:
        return (labels["out"], "×") if seat.out else (labels["away"], "–")
    if state.rules.ending == "never":
        return str(seat.paid), str(seat.paid)
    brief = f"{seat.lives}♥"
    hearts = " ".join("♥" * seat.lives) if seat.lives <= MOST_HEARTS else brief
    return hearts or labels["swimming"], brief


def _has_turn(seat: Seat, state: State) -> bool:
    return seat.name == state.turn and not state.over


def _style(seat: Seat, state: State) -> str:
    return "dim" if seat.out or seat.away else "bold black on yellow" if _has_turn(seat, state) else "bold"


def _grid(blocks: list[list[str]], state: State, columns: int) -> list[Text]:
    styled = [
        [Text(row, _style(seat, state)) for row in block]
        for seat, block in zip(state.seats, blocks, strict=True)
    ]
    return [
        Text().join(pieces)
        for first in range(0, len(styled), columns)
        for pieces in zip(*styled[first : first + columns], strict=True)
    ]


def _card(rows: list[str], width: int, height: int, title: str) -> list[str]:
    inner = width - 2
    title = title and (f" {title} " if len(title) + 2 <= inner else COMPUTER)
    rows = rows + [""] * (height - len(rows))
    centred = (set_cell_size(" " * ((inner - cell_len(row)) // 2) + row, inner) for row in rows)
    return [f"╭{title.center(inner, '─')}╮", *(f"│{row}│" for row in centred), f"╰{'─' * inner}╯"]


def cards(state: State, labels: dict[str, str], width: int, height: int) -> list[Text]:
    """In block letters if they fit for everyone. No rows, if even plain cards don't fit."""
    plain = [[printable(seat.name), _lives(seat, state, labels)[0]] for seat in state.seats]
    for enlarged in (True, False):
        for rows in range(1, len(plain) + 1):
            columns = ceil(len(plain) / rows)
            room, faces = width // columns - FRAME, plain
            if enlarged:
                if not all(names := [big(name, room, LETTER_ROWS) for name, _ in plain]):
                    continue
                faces = [
                    [*name, "", *(big(lives, room, LETTER_ROWS) or [lives])]
                    for name, (_, lives) in zip(names, plain, strict=True)
                ]
            tallest = max(map(len, faces))
            if rows * (tallest + 2) <= height and all(cell_len(r) <= room for face in faces for r in face):
                framed = [
                    _card(face, room + FRAME, tallest, labels["computer"] * seat.computer)
                    for face, seat in zip(faces, state.seats, strict=True)
                ]
                return _grid(framed, state, columns)
    return []


def listed(state: State, labels: dict[str, str], width: int, height: int) -> list[Text]:
    """In the fewest rows that leave the names whole. Failing that, the names are shortened."""
    names = [printable(seat.name) for seat in state.seats]
    lives = [_lives(seat, state, labels)[1] for seat in state.seats]
    longest, digits = max(map(cell_len, names)), max(map(len, lives))
    beside = digits + 2  # the arrow, and a space
    columns = max(width // (longest + beside + 1), ceil(len(names) / max(1, height)))
    room = max(1, min(longest, width // columns - beside))
    gap = " " * min(1, width // columns - room - beside)
    marks = [
        arrow(state) if _has_turn(seat, state) else COMPUTER if seat.computer else " " for seat in state.seats
    ]
    blocks = [
        [f"{mark}{set_cell_size(name, room)} {left:>{digits}}{gap}"]
        for mark, name, left in zip(marks, short_names(names, room), lives, strict=True)
    ]
    rows = _grid(blocks, state, columns)
    rows[-1].pad_right(rows[0].cell_len - rows[-1].cell_len)  # so that it stays in line when centred
    return rows
