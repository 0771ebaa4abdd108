"""A recorded game, in which the referee's lines take no time."""

from collections.abc import Iterable

from voice_mia.hosts.by_ear import ByEar
from voice_mia.sound import Samples
from voice_mia.table import Reply


class Recording(ByEar):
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
