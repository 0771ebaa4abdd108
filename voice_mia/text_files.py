"""Text as editors and shells save it: UTF-8, UTF-16 or Windows-1252."""

import io
import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from charset_normalizer import CharsetMatch

ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # the strictest first: the last fits nearly any bytes
BYTES = "latin-1"  # one character for each byte, to find the line ends in


def _match(data: bytes) -> "CharsetMatch | None":
    from charset_normalizer import from_bytes  # 3 MB, which a spoken game seldom needs

    # No threshold, as a line such as "64 €" is too short to look like prose.
    fitting = from_bytes(data, cp_isolation=ENCODINGS, threshold=math.inf, preemptive_behaviour=False)
    return min(fitting, key=lambda match: ENCODINGS.index(match.encoding), default=None)


def decoded(data: bytes) -> str:
    """Bytes that are no text become replacement characters. UTF-16 without its mark leaves zeros."""
    match = _match(data)
    return (str(match) if match else data.decode("ascii", "replace")).replace("\0", "")


def lines(stream: io.BufferedReader, limit: int) -> Iterator[str]:
    """Each as soon as it has ended, and cut to the limit. A byte order mark holds for them all."""
    start = _match(stream.peek()[:2])
    marked = start.encoding if start and start.bom else None
    text = io.TextIOWrapper(stream, marked or BYTES, errors="replace")
    while line := (rest := text.readline(limit)):
        while len(rest) == limit and not rest.endswith("\n"):
            rest = text.readline(limit)
        yield line if marked else decoded(line.encode(BYTES))
