"""The loop of a recorded game, in which the referee's lines take no time."""

from collections.abc import Iterable, Iterator

from voice_mia.hearing.ear import Ear, Heard
from voice_mia.sound import Samples
from voice_mia.table import Exchange, Table


def referee_recording(table: Table, ear: Ear, blocks: Iterable[Samples]) -> Iterator[Exchange]:
    exchanges: list[Exchange] = []

    def on_heard(heard: Heard) -> None:
        if not table.talk.finished:
            exchanges.append(table.hear(heard.understanding, heard.at))

    for block in blocks:
        ear.hear(block, on_heard)
        yield from exchanges
        exchanges.clear()
        if table.talk.finished:
            return
        if ear.utterance is None and (reminder := table.tick(ear.now)):
            yield reminder
    ear.finish(on_heard)
    yield from exchanges
