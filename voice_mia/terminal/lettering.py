"""Text made to fit: enlarged to block letters, or shortened. Widths are in terminal cells."""

from collections.abc import Sequence
from functools import lru_cache

from pyfiglet import Figlet
from rapidfuzz.distance import Prefix
from rich.cells import cell_len, set_cell_size

from voice_mia.language.words import fold

LETTER_ROWS = 5
_HEART = ("▄██▄██▄ ", "▀█████▀ ", "  ▀█▀   ")
_BLOCKS = " ▄▀█"  # by index: 2 for the upper half, plus 1 for the lower


@lru_cache(maxsize=128)
def _letters(text: str) -> tuple[str, ...]:
    if text and not text.strip("♥ "):
        return tuple(row * text.count("♥") for row in _HEART)
    letters = fold(text)
    if not all(letter.isascii() and (letter.isalnum() or letter in " -?") for letter in letters):
        return ()
    return tuple(Figlet(font="ansi_regular", width=1000).renderText(letters).splitlines()[:LETTER_ROWS])


def _scaled(row: str, scale: int) -> list[str]:
    """The font draws in half cells, so each half is enlarged by itself."""
    cells = [divmod(_BLOCKS.index(block), 2) for block in row]
    halves = [0] * scale + [1] * scale
    return [
        "".join(_BLOCKS[2 * cell[upper] + cell[lower]] * scale for cell in cells)
        for upper, lower in zip(halves[::2], halves[1::2], strict=True)
    ]


def big(text: str, width: int, height: int) -> list[str]:
    """Rows of the largest block letters that fit. No rows, if none do or the font lacks a letter."""
    rows = _letters(text)
    scale = min(width // len(rows[0]), height // len(rows)) if rows and rows[0] else 0
    return [scaled for row in rows for scaled in _scaled(row, max(0, scale))]


def cut(text: str, width: int) -> str:
    return text if cell_len(text) <= width else set_cell_size(text, max(0, width - 1)).rstrip() + "…"


def short_names(names: Sequence[str], width: int) -> list[str]:
    """Names that begin alike keep the part in which they differ."""
    plain = [cut(name, width) for name in names]

    def telling(name: str) -> str:
        start = max((Prefix.similarity(name, other) for other in names if other != name), default=0)
        head = cut(name, width // 2)
        room = max(0, width - cell_len(head))
        while start and cell_len(name[start - 1 :]) <= room:
            start -= 1
        return head + set_cell_size(name[start:], room).strip()

    return [
        telling(name) if short != name and plain.count(short) > 1 else short
        for name, short in zip(names, plain, strict=True)
    ]
