"""What the referee says, before it is put into any language."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Line:
    """A key of the grammars' replies, with its blanks filled."""

    key: str
    blanks: Mapping[str, object] = field(default_factory=dict, hash=False)
    vital: bool = False  # never dropped as stale
    otherwise: "Line | None" = None  # said if the language has no such key
    speaker: str | None = None  # a computer player, or else the referee
    nth: int | None = None  # how often the key had been said before, which picks the wording


def line(key: str, /, **blanks: object) -> Line:
    return Line(key, blanks)
