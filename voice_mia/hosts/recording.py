"""A recorded game, in which the referee's lines take no time."""

from collections.abc import Callable, Iterable

from voice_mia.hearing.ear import Ear
from voice_mia.hearing.unheard import UnheardWords
from voice_mia.hosts.host import Clock, Host, Show
from voice_mia.messages.lines import Line
from voice_mia.sound import Samples
from voice_mia.table import Reply, Table


class Recording(Host):
    def __init__(
        self,
        table: Table,
        ear: Ear,
        show: Show,
        switch: Callable[[str], bool] = bool,
        clock: Clock | None = None,
    ) -> None:
        super().__init__(table, show, clock or (lambda: ear.now), switch)
        self._ear, self._unheard = ear, UnheardWords()

    def _news(self) -> list[Line]:
        return self._unheard.news(self._ear.recogniser, self.table.expectation())

    def feed(self, samples: Samples) -> None:
        self._ear.hear(samples, self.hear)
        if not self.finished and self._ear.stretch is None:
            self.tick()

    def run(self, opening: Reply, blocks: Iterable[Samples]) -> None:
        self.deliver(opening)
        for block in blocks:
            self.feed(block)
            if self.finished:
                return
        self._ear.finish(self.hear)
