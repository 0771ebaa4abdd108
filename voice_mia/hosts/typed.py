"""A game of typed lines. Without a clock no time passes, so no question lapses."""

import io
from collections.abc import Callable, Iterator
from typing import BinaryIO, cast

import click

from voice_mia import text_files
from voice_mia.game.state import MAX_NAME_LENGTH
from voice_mia.hosts.host import Clock, Host, Show
from voice_mia.language.reader import MAX_CHARACTERS
from voice_mia.language.words import keys
from voice_mia.messages.inputs import GUEST, Utterance, surely
from voice_mia.table import Table


def lines_of(stream: BinaryIO, warn: Callable[[str], object]) -> Iterator[str]:
    for line in text_files.lines(cast(io.BufferedReader, stream), 4 * MAX_CHARACTERS):
        if "\N{REPLACEMENT CHARACTER}" in line:
            warn(f"The line {line.strip()[:40]!r} has bytes that are no text. Give the game as UTF-8.")
        # Files that were joined have a byte order mark in the middle.
        if line := click.unstyle(line).strip("\ufeff").strip():
            yield line


class Typed(Host[str]):
    def __init__(self, table: Table, show: Show, clock: Clock = float) -> None:
        super().__init__(table, show, clock)

    def type(self, text: str) -> None:
        """The line may begin with who spoke: a seated player's name or `guest`, and a colon."""
        players = self.table.conversation.shown_state.names
        speakers = {("guest",): GUEST} | {keys(name): name for name in players}
        who, colon, words = text.partition(":")
        speaker = speakers.get(keys(who)) if colon and len(who) <= 2 * MAX_NAME_LENGTH else None
        voices = surely(speaker, players) if speaker is not None and players else None
        self.hear(Utterance.typed((text if speaker is None else words.strip())[: MAX_CHARACTERS + 1], voices))

    feed = type
