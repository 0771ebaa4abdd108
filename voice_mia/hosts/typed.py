"""A game of typed lines. Without a clock no time passes, so no question lapses."""

import io
from collections.abc import Callable, Iterable, Iterator
from typing import BinaryIO

import click

from voice_mia import text_files
from voice_mia.hosts.host import Clock, Host, Show
from voice_mia.language.reader import MAX_CHARACTERS
from voice_mia.messages.inputs import Utterance
from voice_mia.table import Reply, Table

LOOK_AHEAD = 2**20  # bytes that tell the encoding


def lines_of(stream: BinaryIO, warn: Callable[[str], object]) -> Iterator[str]:
    # Only what has arrived can be looked at, since a player may be waiting for the answer to it.
    buffered, limit = (
        io.BufferedReader(io.FileIO(stream.fileno(), closefd=False), LOOK_AHEAD),
        4 * MAX_CHARACTERS,
    )
    text = io.TextIOWrapper(buffered, text_files.encoding_of(buffered.peek()), errors="replace")
    while line := (rest := text.readline(limit)):
        while len(rest) == limit and not rest.endswith("\n"):  # too long, so the rest needn't be kept
            rest = text.readline(limit)
        line = click.unstyle(line).removeprefix(text_files.BOM).strip()
        if "\N{REPLACEMENT CHARACTER}" in line:
            warn(f"The line {line[:40]!r} is not in the encoding of the first ones. Give it all as UTF-8.")
        if line:
            yield line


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
