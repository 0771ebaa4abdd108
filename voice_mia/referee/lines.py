"""What the referee says, before it is put into any language."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Line:
    """A key of the grammars' replies, with its blanks filled. A `vital` line is never dropped as stale."""

    key: str
    blanks: Mapping[str, object] = field(default_factory=dict)
    vital: bool = False


def line(key: str, /, **blanks: object) -> Line:
    return Line(key, blanks)
