"""The one interface of both recognisers."""

from typing import Protocol, runtime_checkable

from voice_mia.language.expectation import Expectation
from voice_mia.messages.inputs import Hypothesis
from voice_mia.sound import Samples

LONGEST_SECONDS = 12.0  # of an utterance
# Surely none, as in dice or laughter. No hypotheses at all may be words that were lost.
NO_WORDS = Hypothesis("")


class Decoding(Protocol):
    """One utterance. More may be fed after the hypotheses have been asked for."""

    engine: str  # whose hearing gave the last hypotheses

    def feed(self, samples: Samples, voiced: bool = True) -> None: ...

    def glimpse(self) -> list[Hypothesis]:
        """The hypotheses if they are quickly found, as those of a plain call are, and else none."""

    def hypotheses(self) -> list[Hypothesis]: ...


class Recogniser(Protocol):
    engine: str

    def prepare(self, expectation: Expectation) -> None:
        """Do now, while nobody is waiting, what `begin` would otherwise have to do."""

    def begin(self, expectation: Expectation) -> Decoding: ...


@runtime_checkable
class WithLexicon(Protocol):
    """A recogniser that can hear only the words on its list."""

    def knows(self, phrase: str) -> bool: ...


def recognise(recogniser: Recogniser, samples: Samples, expectation: Expectation) -> list[Hypothesis]:
    decoding = recogniser.begin(expectation)
    decoding.feed(samples)
    return decoding.hypotheses()
