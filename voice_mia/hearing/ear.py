"""From a stream of sound to utterances. Microphones and recordings both come through here.

An utterance ends at a pause, or where another voice takes over. A part of it that is a call goes along
as a rival, or takes its place if it clearly stands alone.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace

from voice_mia.hearing import attempts
from voice_mia.hearing.attempts import Attempt
from voice_mia.hearing.cup import Cup
from voice_mia.hearing.echo import Echo
from voice_mia.hearing.endpoint import Endpoint
from voice_mia.hearing.parts import OWN_END, Part, Parts
from voice_mia.hearing.recogniser import Recogniser
from voice_mia.hearing.segmenter import LEAD_IN, LONGEST, LONGEST_CALL, SHORTEST, SHORTEST_WORD, Stretch, Tape
from voice_mia.hearing.turns import CHANGED, SIDE, Turns, Voiceprinting
from voice_mia.hearing.voice_detector import FRAME, FRAME_SECONDS, Frame, VoiceDetector, frames
from voice_mia.language.expectation import Expectation
from voice_mia.messages.inputs import Utterance
from voice_mia.messages.lines import Line
from voice_mia.sound import Frames, Samples

LOOK_BACK_EVERY = frames(0.25)  # while they talk, for another voice and for a call among it
STALE = frames(4.0)  # a part that is older is no longer handed on
BREATH = frames(0.8)  # a longer pause is seldom inside a sentence


class Ear:
    def __init__(
        self,
        recogniser: Recogniser,
        expectation: Expectation,
        detector: VoiceDetector | None = None,
        voiceprinter: Voiceprinting | None = None,
    ) -> None:
        """Whoever listens keeps `expectation` up to date."""
        self.recogniser, self.expectation = recogniser, expectation
        self.detector, self._endpoint = detector or VoiceDetector(), Endpoint()
        self._cutter, self._tape, self._finder = Frames(FRAME), Tape(), Parts()
        self._turns, self._cup = Turns(self._tape, voiceprinter), Cup()
        self.news: list[Line] = []  # about its models, for whoever listens to tell the table
        self.stretch: Stretch | None = None
        self._attempt: Attempt | None = None  # at the stretch, since its last voiced frame
        self._parts: list[Part] = []  # not tried yet
        self._calls: list[tuple[Part, Attempt]] = []
        self._talk = range(-BREATH, -BREATH)  # the last utterance that meant nothing
        self._ended = 0  # the sound before this frame belongs to earlier utterances
        self._answered = 0  # and that before this one to those that meant something

    @property
    def now(self) -> float:
        return self._tape.end * FRAME_SECONDS

    def take_news(self) -> list[Line]:
        news, self.news = self.news, []
        return news

    def prepare(self) -> None:
        self.recogniser.prepare(self.expectation)

    def hear(self, samples: Samples, on_heard: Callable[[Utterance], object], echo: Echo = Echo.NONE) -> None:
        """`on_heard` runs before any later sound is looked at, because it changes what is listened for."""
        for frame in self._cutter.cut(samples):
            for heard in self._frame(self.detector.frame(frame, echo)):
                on_heard(self._given(heard))

    def finish(self, on_heard: Callable[[Utterance], object]) -> None:
        """The recording has ended, perhaps straight after a call."""
        for heard in self._earlier_speakers(finished=True):
            on_heard(self._given(heard))
        for heard in self._close(self.stretch) if self.stretch else ():
            on_heard(self._given(heard))

    def _frame(self, frame: Frame) -> Iterator[Attempt]:
        self._cup.add(frame, self._tape.end)
        self._tape.add(frame)
        self._parts += self._finder.add(frame)
        if self.stretch:
            self.stretch.add(frame)
        elif frame.voiced:
            self.stretch = self._stretch(self._tape.end - 1, self._tape.end)
        if frame.voiced:
            self._attempt = None
        if not self.stretch:  # a voice that the detector took for noise
            yield from self._call_among_talk(self._ended, patience=0)
        elif not frame.voiced:
            yield from self._pause(self.stretch)
        elif self._parts or self.stretch.voiced % LOOK_BACK_EVERY == 0:
            yield from self._earlier_speakers(finished=False)
            self._turns.work_ahead(self.stretch.start, self.stretch.end)
            yield from self._call_among_talk(self.stretch.start, patience=SIDE)

    def _stretch(self, start: int, end: int) -> Stretch:
        begins, decoding = max(self._ended, start - LEAD_IN), self.recogniser.begin(self.expectation)
        return Stretch(self._tape, begins, start, end, decoding, self.expectation)

    def _pause(self, stretch: Stretch) -> Iterator[Attempt]:
        glimpse, guess = self._endpoint.moments(self.detector.prominence)
        if stretch.quiet == glimpse and self._call_sized(stretch):
            seen = attempts.at_the_whole(stretch, self._tape, glimpse=True)
            self._attempt = seen if seen.clear and seen.gist.call else None
        if stretch.quiet in (guess, self._endpoint.usual) and not self._attempt:
            yield from self._earlier_speakers(finished=True)
            stretch = self.stretch or stretch
            if stretch.voiced >= SHORTEST and (stretch.quiet > guess or self._call_sized(stretch)):
                self._attempt = attempts.at_the_whole(stretch, self._tape)
        if stretch.quiet >= self._endpoint.pause_after(self._attempt if stretch.length <= LONGEST else None):
            yield from self._close(stretch)

    @staticmethod
    def _call_sized(stretch: Stretch) -> bool:
        return stretch.voiced >= SHORTEST and stretch.length <= LONGEST_CALL

    def _earlier_speakers(self, finished: bool) -> Iterator[Attempt]:
        """Ends their utterances. The stretch goes on with the last voice."""
        while (whole := self.stretch) and not (self._attempt or whole.expectation.free_speech):
            pause = self._turns.first_change(whole.start, whole.fell_silent, finished)
            if pause is None:
                return
            yield from self._close(self._stretch(whole.start, pause.stop))
            self._ended = max(self._ended, pause.start)
            self.stretch = self._stretch(pause.stop, whole.end)

    def _close(self, stretch: Stretch) -> Iterator[Attempt]:
        whole = self._whole(stretch) if stretch.voiced >= SHORTEST else None
        if whole:
            self._parts = [each for each in self._parts if not each.spans(whole.start, whole.end)]
        found = None if whole and whole.clear else self._likeliest_call(stretch.start, stretch.end)
        self._end(stretch.fell_silent)
        if found and (not whole or found[0].gist.probability > whole.gist.probability):
            yield attempts.as_rivals(*found, whole)
        elif whole and (whole.utterance.damaged or not whole.wordless):
            yield self._with_its_sides(whole, stretch)

    def _whole(self, stretch: Stretch) -> Attempt:
        whole, pause = self._attempt or attempts.at_the_whole(stretch, self._tape), stretch.last_wait
        if whole.clear or not (pause and SHORTEST < whole.end - pause.stop <= LONGEST - LEAD_IN):
            return whole
        return attempts.at_the_rest(whole, pause, stretch.end, self._tape, self.recogniser)

    def _with_its_sides(self, whole: Attempt, stretch: Stretch) -> Attempt:
        """Two who sound alike may have been taken for one."""
        if whole.settled or not (change := self._turns.possible_change(whole.start, whole.end)):
            return whole
        pause, changed = change
        sound = range(max(stretch.begins, whole.start - LEAD_IN), stretch.end)
        side = attempts.at_one_side(whole, pause, sound, self._tape, self.recogniser)
        return attempts.with_its_side(whole, side, changed) if side else whole

    def _call_among_talk(self, start: int, patience: int) -> Iterator[Attempt]:
        """With `patience`, the words after an unclear one may yet make it clear. Then the talk goes on."""
        if found := self._likeliest_call(start, self._tape.end):
            call, alone = found
            heard, waited = attempts.as_rivals(call, alone), self._tape.end - call.end >= patience
            if heard.clear or (waited and alone > CHANGED and heard.means_something):
                self._end(call.end + OWN_END)
                yield heard

    def _likeliest_call(self, start: int, end: int) -> tuple[Attempt, float] | None:
        """Of the parts, with the probability that it stands alone."""
        new = (each for each in self._parts if each.start >= self._answered and each.end <= end)
        tried = [(each, attempts.at_a_part(each, self.recogniser, self.expectation)) for each in new]
        self._parts = [each for each in self._parts if each.end > end]
        self._calls = [
            (part, call) for part, call in (*self._calls, *tried) if call and end - part.end < STALE
        ]
        calls = ((call, self._turns.alone(part, start, end)) for part, call in self._calls if part.end <= end)
        return max(calls, key=lambda pair: pair[0].gist.probability * pair[1], default=None)

    def _end(self, frame: int) -> None:
        self.stretch, self._attempt, self._ended = None, None, frame
        self._calls = [(part, call) for part, call in self._calls if part.start >= frame]

    def _given(self, heard: Attempt) -> Utterance:
        pause = range(self._talk.stop, heard.start)
        amid_talk = len(pause) < BREATH and self._turns.change(self._talk.start, pause, heard.end) < CHANGED
        if heard.means_something:
            self._answered = self._ended
        elif len(heard.speech) >= SHORTEST_WORD or heard.utterance.too_long:
            self._talk = range(heard.start, heard.end)
        return replace(
            heard.utterance,
            at=self.now,
            lasted=self.now - heard.start * FRAME_SECONDS,
            amid_talk=amid_talk,
            shaken=self._cup.shaken_before(heard.end - SHORTEST_WORD),
            voiceprint=self._turns.voiceprint(heard.speech),
        )
