"""From a stream of sound to utterances. Microphones and recordings both come through here."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Protocol

import numpy as np

from voice_mia.hearing.echo import Echo
from voice_mia.hearing.recogniser import LONGEST_SECONDS, Decoding, Recogniser, recognise
from voice_mia.hearing.voice_detector import FRAME, FRAME_SECONDS, VoiceDetector
from voice_mia.language.expectation import Expectation
from voice_mia.messages.inputs import Hypothesis, Utterance
from voice_mia.messages.readings import Decision, Preview
from voice_mia.sound import Frames, Samples


def _frames(seconds: float) -> int:
    return round(seconds / FRAME_SECONDS)


LEAD_IN = _frames(0.45)  # soft beginnings come before the detector is sure
GUESS_AFTER = _frames(0.16)  # decoding starts here, so that it is done when the pause proves to be the end
GUESS_IN_NOISE = _frames(0.29)  # noise hides the ends of words from the detector
NOISY = 18.0  # dB from the room to the voice
END_OF_A_CALL = _frames(0.26)  # a clear call needs no more proof that it is over
END_AFTER = _frames(0.35)  # shorter answers sooner, but cuts "I paid ... sixty-four" in two
END_OF_FREE_SPEECH = _frames(0.75)  # people pause between names
WAIT_FOR_THE_REST = _frames(1.25)  # after "sixty ..."
BREATH = _frames(0.8)  # a longer pause is seldom inside a sentence
SHORTEST = _frames(0.09)
SHORTEST_WORD = _frames(0.25)
LONGEST_CALL = _frames(3.0)
LONGEST = _frames(LONGEST_SECONDS)


class Listener(Protocol):
    """Whoever the ear listens for."""

    def expectation(self) -> Expectation: ...

    def preview(self, utterance: Utterance) -> Preview: ...


class Attempt(NamedTuple):
    """One try at what has been said so far."""

    utterance: Utterance
    preview: Preview


@dataclass
class Stretch:
    """Sound that is still going on, and will become an utterance."""

    expectation: Expectation
    decoding: Decoding
    length: int = 0
    voiced: int = 0
    quiet: int = 0  # frames since the last voiced one
    overlapped: int = 0  # voiced frames during the referee's own speech
    damaged: int = 0  # those of them that the canceller has left holes in
    last_part: list[Samples] = field(default_factory=list)  # since the last pause
    after_waiting: bool = False  # whether that pause was long enough to have been the end
    attempt: Attempt | None = None
    amid_talk: bool = False


class Ear:
    def __init__(
        self, recogniser: Recogniser, listener: Listener, detector: VoiceDetector | None = None
    ) -> None:
        self.recogniser, self._listener = recogniser, listener
        self.detector = detector or VoiceDetector()
        self._cutter = Frames(FRAME)
        self._recent: deque[Samples] = deque(maxlen=LEAD_IN + 1)
        self._frames_heard = 0
        self._talk_ended = -BREATH
        self.stretch: Stretch | None = None

    @property
    def now(self) -> float:
        return self._frames_heard * FRAME_SECONDS

    def prepare(self) -> None:
        self.recogniser.prepare(self._listener.expectation())

    def hear(self, samples: Samples, on_heard: Callable[[Utterance], object], echo: Echo = Echo.NONE) -> None:
        """`on_heard` runs before the next frame is looked at, because it changes what is listened for."""
        for frame in self._cutter.cut(samples):
            if heard := self._frame(frame, echo):
                on_heard(heard)

    def finish(self, on_heard: Callable[[Utterance], object]) -> None:
        """The recording has ended, perhaps straight after a call."""
        if self.stretch and (heard := self._close(self.stretch)):
            on_heard(heard)

    def _frame(self, frame: Samples, echo: Echo) -> Utterance | None:
        self._frames_heard += 1
        voiced = self.detector.voiced(frame, echo is Echo.ONLY)
        self._recent.append(frame)
        stretch = self.stretch
        if stretch is None:
            if not voiced:
                return None
            expectation = self._listener.expectation()
            decoding = self.recogniser.begin(expectation)
            amid_talk = self._frames_heard - self._talk_ended < BREATH
            stretch = self.stretch = Stretch(expectation, decoding, amid_talk=amid_talk)
            for earlier in list(self._recent)[:-1]:
                decoding.feed(earlier, voiced=False)
                stretch.length += 1
        stretch.length += 1
        if stretch.length <= LONGEST:
            stretch.decoding.feed(frame, voiced)
        if stretch.last_part and len(stretch.last_part) <= LONGEST:
            stretch.last_part.append(frame)

        if not voiced:
            stretch.quiet += 1
            return self._pause(stretch)
        if stretch.quiet > GUESS_AFTER and (stretch.quiet >= END_AFTER or not stretch.after_waiting):
            stretch.last_part = list(self._recent)[-min(stretch.quiet, LEAD_IN) :]
            stretch.after_waiting = stretch.quiet >= END_AFTER
        stretch.voiced += 1
        stretch.overlapped += echo is not Echo.NONE
        stretch.damaged += echo is Echo.CANCELLED
        stretch.quiet, stretch.attempt = 0, None
        return None

    def _pause(self, stretch: Stretch) -> Utterance | None:
        if (
            stretch.quiet == (GUESS_IN_NOISE if self.detector.prominence < NOISY else GUESS_AFTER)
            and stretch.length <= LONGEST_CALL
            and stretch.voiced >= SHORTEST
        ):
            self._so_far(stretch)
        seen = stretch.attempt.preview if stretch.attempt else Preview()
        clear = seen.decision is Decision.ACT and seen.call and not seen.unfinished
        if stretch.quiet < (END_OF_A_CALL if clear else END_AFTER):
            return None
        if stretch.voiced >= SHORTEST and stretch.length <= LONGEST:
            seen = self._so_far(stretch).preview
            if stretch.quiet < (
                WAIT_FOR_THE_REST if seen.unfinished else END_OF_FREE_SPEECH * seen.open_ended
            ):
                return None
        return self._close(stretch)

    def _so_far(self, stretch: Stretch) -> Attempt:
        if stretch.attempt is None:
            too_long = stretch.length > LONGEST

            def judge(hypotheses: Sequence[Hypothesis]) -> Preview:
                return self._attempt(stretch, hypotheses, stretch.amid_talk).preview

            hypotheses = () if too_long else stretch.decoding.hypotheses(judge)
            stretch.attempt = self._attempt(stretch, hypotheses, stretch.amid_talk, too_long)
        return stretch.attempt

    def _attempt(
        self,
        stretch: Stretch,
        hypotheses: Sequence[Hypothesis],
        amid_talk: bool = False,
        too_long: bool = False,
    ) -> Attempt:
        utterance = Utterance(
            tuple(hypotheses),
            self.now,
            amid_talk=amid_talk,
            too_long=too_long,
            damaged=bool(stretch.damaged),
            call_sized=stretch.damaged >= SHORTEST
            and stretch.voiced >= SHORTEST_WORD
            and stretch.length <= LONGEST_CALL,
            overlap=stretch.overlapped / stretch.voiced,
            engine=stretch.decoding.engine,
        )
        return Attempt(utterance, self._listener.preview(utterance))

    def _close(self, stretch: Stretch) -> Utterance | None:
        self.stretch = None
        # The next lead-in must not hold this utterance's end.
        for _ in range(len(self._recent) - stretch.quiet):
            self._recent.popleft()
        if stretch.voiced < SHORTEST:
            return None
        heard = self._so_far(stretch)
        if heard.preview.decision is not Decision.ACT:
            heard = self._last_part(stretch, heard)
        if heard.preview.meaning is None and stretch.voiced >= SHORTEST_WORD:
            self._talk_ended = self._frames_heard - stretch.quiet
        return replace(heard.utterance, at=self.now)

    def _last_part(self, stretch: Stretch, whole: Attempt) -> Attempt:
        """A call may follow laughter or somebody's story with hardly a breath between."""
        longest = LONGEST if stretch.after_waiting else LONGEST_CALL * 2 // 3
        if not SHORTEST + GUESS_AFTER < len(stretch.last_part) - stretch.quiet <= longest:
            return whole
        part = self._attempt(
            stretch, recognise(self.recogniser, np.concatenate(stretch.last_part), stretch.expectation)
        )
        sure = part.preview.decision is Decision.ACT
        if stretch.after_waiting:
            return part if sure or part.preview.certainty > whole.preview.certainty else whole
        if not (sure and part.preview.call):
            return whole
        # If there were other words before it, it might be the end of a sentence.
        alone = part.preview.meaning == whole.preview.meaning
        return part if alone else part._replace(utterance=replace(part.utterance, cut=True))
