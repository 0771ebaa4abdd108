"""Vosk answers by itself where it is sure and little is at stake. On all else, Whisper's word stands."""

from collections.abc import Callable

from voice_mia.hearing.kaldi.agreement import SAME
from voice_mia.hearing.recogniser import Decoding, Recogniser
from voice_mia.language.expectation import Expectation
from voice_mia.messages.inputs import Hypothesis
from voice_mia.sound import Samples


class TwoEars:
    engine = "auto"

    def __init__(self, first: Recogniser, second: Recogniser) -> None:
        self.first, self.second = first, second

    def prepare(self, expectation: Expectation) -> None:
        self.first.prepare(expectation)
        self.second.prepare(expectation)

    def begin(self, expectation: Expectation) -> Decoding:
        if expectation.part:  # a piece cut out of talk is never Vosk's to decide
            return self.second.begin(expectation)
        return TwoDecodings(self.first.begin(expectation), self.second.begin(expectation), expectation)


class TwoDecodings:
    def __init__(self, first: Decoding, second: Decoding, expectation: Expectation) -> None:
        self._first, self._second, self._expectation = first, second, expectation
        self.engine = second.engine

    def feed(self, samples: Samples, voiced: bool = True) -> None:
        self._first.feed(samples, voiced)
        self._second.feed(samples, voiced)  # Whisper only keeps it, until it is asked

    def glimpse(self) -> list[Hypothesis]:
        return self._either(self._second.glimpse)

    def hypotheses(self) -> list[Hypothesis]:
        return self._either(self._second.hypotheses)

    def _either(self, second_opinion: Callable[[], list[Hypothesis]]) -> list[Hypothesis]:
        heard = self._first.hypotheses()
        if heard and heard[0].probability >= SAME:
            gist = self._expectation.sorter.gist(heard)
            if gist.call and gist.exact and not (gist.lifts or gist.unfinished):
                self.engine = self._first.engine
                return heard
        # Vosk's "this is only talk" would be no safer than its model, so Whisper hears that too.
        self.engine = self._second.engine
        return second_opinion()
