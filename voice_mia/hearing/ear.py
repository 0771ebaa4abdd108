"""From a stream of sound to utterances. Microphones and recordings both come through here.

An utterance is usually a stretch of speech between two pauses. Where that means nothing, or has no end, a
part of it that is a plain call takes its place.
"""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Protocol

import numpy as np

from voice_mia.hearing.echo import Echo
from voice_mia.hearing.parts import Frame, Part, Parts
from voice_mia.hearing.recogniser import LONGEST_SECONDS, Decoding, Recogniser
from voice_mia.hearing.voice_detector import FRAME, FRAME_SECONDS, VoiceDetector, frames
from voice_mia.language.expectation import Expectation
from voice_mia.language.sorting import Gist
from voice_mia.messages.inputs import Utterance, Voiceprint
from voice_mia.sound import Frames, Samples

LEAD_IN = frames(0.45)  # soft beginnings come before the detector is sure
GUESS_AFTER = frames(0.16)  # decoding starts here, so that it is done when the pause proves to be the end
GUESS_IN_NOISE = frames(0.29)  # noise hides the ends of words from the detector
NOISY = 18.0  # dB from the room to the voice
END_OF_A_CALL = frames(0.26)  # a clear call needs no more proof that it is over
END_AFTER = frames(0.35)  # shorter answers sooner, but cuts "I paid ... sixty-four" in two
END_OF_FREE_SPEECH = frames(0.75)  # people pause between names
WAIT_FOR_THE_REST = frames(1.25)  # after "sixty ..."
WAIT_TO_ASK = frames(1.2)  # after an unclear part; the words around it may yet make it clear
STALE = frames(4.0)  # a part that is older is no longer asked about
BREATH = frames(0.8)  # a longer pause is seldom inside a sentence
SHORTEST = frames(0.09)
SHORTEST_WORD = frames(0.25)
LONGEST_CALL = frames(3.0)
LONGEST = frames(LONGEST_SECONDS)
FADE = frames(0.1)  # after a voiced frame, the sound is still the speaker's
# Of the words alone. They settle only when to stop listening, and which sound to hand on.
CLEAR = 0.8  # lower stops sooner, and cuts more sentences in two
LIKELY = 0.5  # a whole that means something else stands against a clear part
FAINT = 0.15  # lower hands on more parts of talk


class Voiceprinting(Protocol):
    def of(self, speech: Samples) -> Voiceprint: ...


class Attempt(NamedTuple):
    """One try at what has been said."""

    utterance: Utterance
    gist: Gist
    speech: Sequence[Samples]  # its frames, without pauses and without the referee
    part: Part | None = None

    @property
    def clear(self) -> bool:
        return self.gist.probability >= CLEAR and self.gist.exact and not self.utterance.cut

    @property
    def means_something(self) -> bool:
        """A few syllables out of a sentence easily sound like a call."""
        return self.gist.probability >= (CLEAR if self.utterance.cut else FAINT)

    @property
    def rank(self) -> tuple[bool, bool, float]:
        return self.clear, self.means_something, self.gist.probability


@dataclass
class Stretch:
    """Sound that is still going on, and will become an utterance."""

    expectation: Expectation
    decoding: Decoding
    start: int
    amid_talk: bool
    length: int = 0
    voiced: int = 0
    quiet: int = 0  # frames since the last voiced one
    overlapped: int = 0  # voiced frames during the referee's own speech
    damaged: int = 0  # those of them that the canceller has left holes in
    rest: list[Samples] = field(default_factory=list)  # since a pause that could have been the end
    speech: list[Samples] = field(default_factory=list)
    rest_begins: int = 0  # in `speech`
    attempt: Attempt | None = None
    parts: list[Part] = field(default_factory=list)  # not tried yet
    best_part: Attempt | None = None


class Ear:
    def __init__(
        self,
        recogniser: Recogniser,
        expectation: Expectation,
        detector: VoiceDetector | None = None,
        voiceprinter: Voiceprinting | None = None,
    ) -> None:
        """Whoever listens keeps `expectation` up to date."""
        self.recogniser, self.expectation, self._voiceprinter = recogniser, expectation, voiceprinter
        self.detector = detector or VoiceDetector()
        self._cutter, self._parts = Frames(FRAME), Parts()
        self._recent: deque[Samples] = deque(maxlen=LEAD_IN + 1)
        self._frames_heard = 0
        self._talk_ended = -BREATH
        self._settled = 0  # the sound before this frame has had its answer
        self.stretch: Stretch | None = None

    @property
    def now(self) -> float:
        return self._frames_heard * FRAME_SECONDS

    def prepare(self) -> None:
        self.recogniser.prepare(self.expectation)

    def hear(self, samples: Samples, on_heard: Callable[[Utterance], object], echo: Echo = Echo.NONE) -> None:
        """`on_heard` runs before the next frame is looked at, because it changes what is listened for."""
        for frame in self._cutter.cut(samples):
            voiced = self.detector.voiced(frame, echo is Echo.ONLY)
            if heard := self._frame(
                Frame(frame, self.detector.level, self.detector.probability, voiced, echo)
            ):
                on_heard(self._given(heard))

    def finish(self, on_heard: Callable[[Utterance], object]) -> None:
        """The recording has ended, perhaps straight after a call."""
        if self.stretch and (heard := self._close(self.stretch)):
            on_heard(self._given(heard))

    def _frame(self, frame: Frame) -> Attempt | None:
        self._frames_heard += 1
        self._recent.append(frame.samples)
        parts = [part for part in self._parts.add(frame) if part.start >= self._settled]
        stretch = self.stretch or (self._open() if frame.voiced else None)
        if stretch is None:  # a voice that the detector took for noise
            return _best(*map(self._tried, parts))
        self._add(stretch, frame)
        stretch.parts += parts
        if stretch.quiet >= GUESS_AFTER:
            return self._pause(stretch)
        return self._while_they_talk(stretch) if frame.voiced else None

    def _open(self) -> Stretch:
        expectation = self.expectation
        amid_talk = self._frames_heard - self._talk_ended < BREATH
        self.stretch = Stretch(expectation, self.recogniser.begin(expectation), self._frames_heard, amid_talk)
        for earlier in list(self._recent)[:-1]:
            self.stretch.decoding.feed(earlier, voiced=False)
            self.stretch.length += 1
        return self.stretch

    def _add(self, stretch: Stretch, frame: Frame) -> None:
        stretch.length += 1
        if stretch.length <= LONGEST:
            stretch.decoding.feed(frame.samples, frame.voiced)
        if stretch.rest and len(stretch.rest) <= LONGEST:
            stretch.rest.append(frame.samples)
        whole = frame.echo in (Echo.NONE, Echo.SUBTRACTED)
        if whole and (frame.voiced or stretch.quiet < FADE) and stretch.length <= LONGEST:
            stretch.speech.append(frame.samples)
        if not frame.voiced:
            stretch.quiet += 1
            return
        if stretch.quiet >= END_AFTER:
            stretch.rest = list(self._recent)[-min(stretch.quiet, LEAD_IN) :]
            stretch.rest_begins = max(0, len(stretch.speech) - 1)
        stretch.voiced += 1
        stretch.overlapped += frame.echo is not Echo.NONE
        stretch.damaged += frame.echo is Echo.CANCELLED
        stretch.quiet, stretch.attempt = 0, None

    def _while_they_talk(self, stretch: Stretch) -> Attempt | None:
        best = self._best_part(stretch)
        if not best or not best.part or best.part.leads:
            return None
        return best if best.clear or self._frames_heard - best.part.end >= WAIT_TO_ASK else None

    def _pause(self, stretch: Stretch) -> Attempt | None:
        if (
            stretch.quiet == (GUESS_IN_NOISE if self.detector.prominence < NOISY else GUESS_AFTER)
            and stretch.length <= LONGEST_CALL
            and stretch.voiced >= SHORTEST
        ):
            self._so_far(stretch)
        tried = stretch.attempt
        clear = tried and tried.clear and tried.gist.call and not tried.gist.unfinished
        if stretch.quiet < (END_OF_A_CALL if clear else END_AFTER):
            return None
        if stretch.voiced >= SHORTEST and stretch.length <= LONGEST:
            seen = self._so_far(stretch).gist
            if stretch.quiet < (
                WAIT_FOR_THE_REST if seen.unfinished else END_OF_FREE_SPEECH * seen.open_ended
            ):
                return None
        return self._close(stretch)

    def _so_far(self, stretch: Stretch) -> Attempt:
        if stretch.attempt is None:
            how = Utterance(
                amid_talk=stretch.amid_talk,
                too_long=stretch.length > LONGEST,
                damaged=bool(stretch.damaged),
                call_sized=stretch.damaged >= SHORTEST
                and stretch.voiced >= SHORTEST_WORD
                and stretch.length <= LONGEST_CALL,
                overlap=stretch.overlapped / stretch.voiced,
            )
            heard = () if how.too_long else tuple(stretch.decoding.hypotheses())
            how = replace(how, hypotheses=heard, engine=stretch.decoding.engine)
            stretch.attempt = self._attempt(how, () if how.too_long else stretch.speech)
        return stretch.attempt

    def _recognised(self, samples: Samples, expectation: Expectation, how: Utterance) -> Utterance:
        decoding = self.recogniser.begin(expectation)
        decoding.feed(samples)
        hypotheses = tuple(decoding.hypotheses())
        return replace(how, hypotheses=hypotheses, engine=decoding.engine)

    def _attempt(self, utterance: Utterance, speech: Sequence[Samples], part: Part | None = None) -> Attempt:
        return Attempt(utterance, self.expectation.sorter.gist(utterance.hypotheses), speech, part)

    def _close(self, stretch: Stretch) -> Attempt | None:
        whole = self._whole(stretch) if stretch.voiced >= SHORTEST else None
        end = self._frames_heard - stretch.quiet
        stretch.parts = [each for each in stretch.parts if not (whole and each.spans(stretch.start, end))]
        part = None if whole and whole.clear else self._best_part(stretch)
        self._end(end)
        heard = whole if whole and part and _stands(whole, part) else _best(whole, part)
        if heard and not heard.means_something and stretch.voiced >= SHORTEST_WORD:
            self._talk_ended = end
        return heard

    def _whole(self, stretch: Stretch) -> Attempt:
        """What came after a wait may not have been what was waited for."""
        whole = self._so_far(stretch)
        if whole.clear or not SHORTEST + GUESS_AFTER < len(stretch.rest) - stretch.quiet <= LONGEST:
            return whole
        how = replace(whole.utterance, amid_talk=False, too_long=False)
        heard = self._recognised(np.concatenate(stretch.rest), stretch.expectation, how)
        rest = self._attempt(heard, stretch.speech[stretch.rest_begins :])
        return rest if rest.clear or rest.gist.probability > whole.gist.probability else whole

    def _best_part(self, stretch: Stretch) -> Attempt | None:
        kept = stretch.best_part
        fresh = kept and kept.part and self._frames_heard - kept.part.end < STALE
        stretch.best_part = _best(kept if fresh else None, *map(self._tried, stretch.parts))
        stretch.parts.clear()
        return stretch.best_part

    def _tried(self, part: Part) -> Attempt | None:
        """None unless it is a plain call."""
        expectation, stretch = self.expectation, self.stretch
        if expectation.free_speech:
            return None
        talk_ended = part.start if stretch and stretch.start < part.start - LEAD_IN else self._talk_ended
        how = Utterance(amid_talk=part.start - talk_ended < BREATH, cut=part.follows or part.leads)
        tried = self._attempt(self._recognised(part.samples, expectation.for_a_part, how), part.speech, part)
        return tried if tried.gist.call and tried.means_something else None

    def _given(self, heard: Attempt) -> Utterance:
        if heard.part and self.stretch:  # the talk goes on, as a new stretch
            self._end(heard.part.end + GUESS_AFTER)
        if heard.means_something:
            self._settled = self._frames_heard - len(self._recent) if not heard.part else heard.part.end
        return replace(heard.utterance, at=self.now, voiceprint=self._voiceprint(heard.speech))

    def _voiceprint(self, speech: Sequence[Samples]) -> Voiceprint | None:
        enough = len(speech) >= SHORTEST_WORD
        return self._voiceprinter.of(np.concatenate(speech)) if self._voiceprinter and enough else None

    def _end(self, frame: int) -> None:
        """The next lead-in must not hold this utterance's end."""
        self.stretch = None
        while len(self._recent) > self._frames_heard - frame:
            self._recent.popleft()


def _stands(whole: Attempt, part: Attempt) -> bool:
    """Whether the whole means something else than its part, and is the better guess."""
    if not whole.means_something or whole.gist.meaning == part.gist.meaning:
        return False
    return not part.clear or whole.gist.probability > LIKELY


def _best(*attempts: Attempt | None) -> Attempt | None:
    return max(filter(None, attempts), key=lambda each: each.rank, default=None)
