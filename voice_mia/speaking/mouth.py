"""The queue of what the referee has to say: what goes stale, what is repeated, and what is rendered ahead."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from voice_mia.errors import Trouble
from voice_mia.sound import Samples, resample, silence
from voice_mia.speaking import synthesiser
from voice_mia.speaking.synthesiser import Synthesiser

BETWEEN_SENTENCES = 0.14
PEAK = 0.45  # leaves room for three steps of "louder"
VOLUME_STEP = 1.3
TRIES = 2


@dataclass(eq=False)
class Sentence:
    text: str
    voice: str
    speed: int = 0
    vital: bool = False
    pitch: int = 0  # steps; playing it faster changes the timbre too, so it sounds like somebody else
    pause: float = 0.0  # seconds before it
    interrupted: bool = False
    samples: Samples | None = None
    played: int = 0
    failures: int = 0


class Mouth:
    """`pull` runs in the sound card's callback, rendering in two threads, and the rest in the main loop."""

    def __init__(self, synth: Synthesiser, on_trouble: Callable[[Trouble], object]) -> None:
        self._synth, self._on_trouble = synth, on_trouble
        self.rate, self.volume = synthesiser.RATE, 0
        self._queue: deque[Sentence] = deque()
        self._ahead: deque[Sentence] = deque()
        self._changed = threading.Condition()
        self._held = self._closed = self._failing = False
        self.recent: deque[tuple[float, str]] = deque(maxlen=8)  # when each sentence was last audible
        for work in (self._render_replies, self._render_ahead):
            threading.Thread(target=work, daemon=True).start()

    @property
    def busy(self) -> bool:
        return bool(self._queue)

    @property
    def held(self) -> bool:
        return self._held

    def say(self, sentences: Iterable[Sentence], replacing: bool = True) -> None:
        with self._changed:
            if replacing:  # the table has moved on, and only penalties and the like are still news
                self._queue = deque(sentence for sentence in self._queue if sentence.vital)
            self._queue.extend(sentences)
            self._held = False
            self._changed.notify_all()

    def render_ahead(self, sentences: Iterable[Sentence]) -> None:
        with self._changed:
            self._ahead = deque(s for s in sentences if not self._synth.has_ready(s.text, s.voice, s.speed))
            self._changed.notify_all()

    def interrupt(self) -> None:
        """Fall silent. A sentence gives way only once, or a chatty table would never hear it."""
        with self._changed:
            if self._queue and not self._held and not self._queue[0].interrupted:
                self._queue[0].interrupted, self._queue[0].played, self._held = True, 0, True

    def go_on(self) -> None:
        self._held = False

    def use_rate(self, rate: int) -> None:
        with self._changed:
            self.rate = rate
            for sentence in self._queue:
                sentence.samples, sentence.played = None, 0
            self._changed.notify_all()

    def pull(self, count: int) -> Samples:
        block, filled = np.zeros(count, np.float32), 0
        with self._changed:
            while filled < count and self._queue and not self._held:
                sentence = self._queue[0]
                if sentence.samples is None:
                    break
                part = sentence.samples[sentence.played : sentence.played + count - filled]
                block[filled : filled + len(part)] = part
                filled, sentence.played = filled + len(part), sentence.played + len(part)
                if self.recent and self.recent[-1][1] == sentence.text:
                    self.recent.pop()
                self.recent.append((time.monotonic(), sentence.text))
                if sentence.played >= len(sentence.samples):
                    self._queue.popleft()
        return block * np.float32(PEAK * VOLUME_STEP**self.volume)

    def _unrendered(self) -> Sentence | None:
        return next((sentence for sentence in self._queue if sentence.samples is None), None)

    def _render_ahead(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(
                    lambda: self._closed or (self._ahead and not self._failing and not self._unrendered())
                )
                if self._closed:
                    return
                sentence = self._ahead.popleft()
            with suppress(Trouble):  # it is told when a reply needs the voice
                self._synth.render(sentence.text, sentence.voice, sentence.speed, ahead=True)

    def _render_replies(self) -> None:
        while True:
            with self._changed:
                while not self._closed and (sentence := self._unrendered()) is None:
                    self._changed.wait()
                if self._closed or sentence is None:
                    return
                rate = self.rate
            try:
                rendered = self._synth.render(sentence.text, sentence.voice, sentence.speed - sentence.pitch)
                self._failing = False
            except Trouble as trouble:
                if not self._failing and not self._closed:
                    self._on_trouble(trouble)
                self._failing, sentence.failures = True, sentence.failures + 1
                if sentence.failures < TRIES:
                    continue
                rendered = silence(0)  # it is on the screen, and must not block what follows
            spoken = resample(rendered, synthesiser.RATE * synthesiser.STEP**sentence.pitch, rate)
            samples = np.concatenate(
                [silence(sentence.pause, rate), spoken, silence(BETWEEN_SENTENCES, rate)]
            )
            with self._changed:
                sentence.samples = samples if rate == self.rate else None
                self._changed.notify_all()

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()
