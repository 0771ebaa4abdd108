"""The microphone's signal without the referee in it, and news of the devices failing and coming back."""

import time
from collections.abc import Callable

from voice_mia.hearing.echo import Cleaned, EchoFilter
from voice_mia.messages.lines import Line
from voice_mia.room.devices import Kind
from voice_mia.room.sound_card import SoundCard
from voice_mia.sound import RATE
from voice_mia.speaking.mouth import Mouth

RETRY_AFTER = 2.0
DEAD_AFTER = 20 * RATE  # samples of exact silence, which no working microphone gives


class Microphone:
    def __init__(self, card: SoundCard, mouth: Mouth, tell: Callable[[Line], object]) -> None:
        self._card, self._mouth, self._tell = card, mouth, tell
        self._echo = EchoFilter()
        self._lost: set[Kind] = set()
        self._tried = 0.0
        self._zeros: int | None = 0

    def read(self) -> list[Cleaned]:
        """The next few frames. There may be none, and it never blocks for long."""
        block = self._card.read()
        self._keep_connected()
        if block is None:
            return []
        if block.slipped:  # the echo has moved, and what was learned would let it through
            self._echo.start_learning()
        if block.kind == "output":
            self._echo.played(block.samples)
            return []
        # Only a microphone that has never given a sound is suspect: noise gates give zeros too.
        if self._zeros is not None:
            self._zeros = None if block.samples.any() else self._zeros + len(block.samples)
        if self._zeros is not None and self._zeros > DEAD_AFTER:
            self._zeros = None
            self._tell(Line("microphone_dead"))
        return self._echo.recorded(block.samples)

    def _keep_connected(self) -> None:
        lost = set(self._card.lost())
        if not lost and not self._card.worth_reopening:
            return
        for kind in sorted(lost - self._lost):
            self._tell(Line("microphone_lost" if kind == "input" else "loudspeaker_lost"))
        self._lost |= lost
        speaking = self._mouth.busy and "output" not in lost  # reopening would cut the news short
        if time.monotonic() - self._tried > RETRY_AFTER and not speaking:
            self._card.reopen()
            self._tried, self._echo = time.monotonic(), EchoFilter()
            if not self._card.lost():
                self._lost.clear()
                self._tell(Line("microphone_back"))
