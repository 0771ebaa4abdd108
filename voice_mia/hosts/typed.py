"""A game of typed lines. Without a clock no time passes, so no question lapses."""

from collections.abc import Iterable, Iterator
from typing import BinaryIO

from voice_mia.hosts.host import Clock, Host, Show
from voice_mia.language.reader import MAX_CHARACTERS
from voice_mia.messages.inputs import Utterance
from voice_mia.table import Reply, Table


def lines_of(stream: BinaryIO) -> Iterator[str]:
    limit = 4 * (MAX_CHARACTERS + 2)
    while data := stream.readline(limit):
        rest = data
        while len(rest) == limit and not rest.endswith(b"\n"):  # too long, so the rest needn't be kept
            rest = stream.readline(limit)
        try:
            text = data.decode("utf-8-sig")
        except UnicodeDecodeError:
            text = data.decode("cp1252", errors="replace")
        if text.strip():
            yield text.strip()


class Typed(Host):
    def __init__(self, table: Table, show: Show, clock: Clock = float) -> None:
        super().__init__(table, show, clock)

    def type(self, text: str) -> None:
        self.hear(Utterance.typed(text[: MAX_CHARACTERS + 1]))

    def run(self, opening: Reply, lines: Iterable[str]) -> None:
        self.deliver(opening)
        for text in lines:
            self.type(text)
            if self.finished:
                return
