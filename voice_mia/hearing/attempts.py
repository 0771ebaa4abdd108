"""Tries at what was said: a whole stretch, one side of a pause in it, and a part that is a plain call."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from voice_mia.hearing.parts import Part
from voice_mia.hearing.recogniser import NO_WORDS, Recogniser
from voice_mia.hearing.segmenter import (
    LEAD_IN,
    LONGEST,
    LONGEST_CALL,
    SHORTEST,
    SHORTEST_WORD,
    Stretch,
    Tape,
    speech_in,
)
from voice_mia.hearing.voice_detector import Frame
from voice_mia.language.expectation import Expectation
from voice_mia.language.learned.filling import LIKELY
from voice_mia.language.sorting import Gist
from voice_mia.messages.inputs import Hypothesis, Utterance
from voice_mia.messages.intents import is_call, value_of
from voice_mia.sound import Samples

# Of the words alone. They settle only when to stop listening, and which sound to hand on.
CLEAR = 0.8  # lower stops sooner, and cuts more sentences in two
FAINT = 0.15  # lower hands on more parts of talk


class Attempt(NamedTuple):
    utterance: Utterance
    expectation: Expectation
    gist: Gist
    speech: Sequence[Samples]  # its frames, without pauses and without the referee
    start: int
    end: int
    wordless: bool

    @classmethod
    def of(
        cls, utterance: Utterance, expectation: Expectation, speech: Sequence[Samples], start: int, end: int
    ) -> "Attempt":
        wordless = NO_WORDS in utterance.hypotheses
        utterance = replace(utterance, hypotheses=()) if wordless else utterance
        gist = expectation.sorter.gist(utterance.hypotheses)
        return cls(utterance, expectation, gist, speech, start, end, wordless)

    @property
    def clear(self) -> bool:
        return self.gist.probability >= CLEAR and self.gist.exact

    @property
    def means_something(self) -> bool:
        return self.gist.probability >= FAINT

    @property
    def settled(self) -> bool:
        """Nothing would come of hearing it in two pieces."""
        for_the_referee = self.gist.probability >= LIKELY and not is_call(self.gist.meaning)
        return self.gist.call or for_the_referee or self.utterance.too_long

    @property
    def due(self) -> bool:
        return value_of(self.gist.meaning) not in self.expectation.too_low


def at_the_whole(stretch: Stretch, tape: Tape, glimpse: bool = False) -> Attempt:
    too_long, decoding = stretch.length > LONGEST, stretch.decoding
    heard = () if too_long else decoding.glimpse() if glimpse else decoding.hypotheses()
    utterance = Utterance(
        tuple(heard),
        too_long=too_long,
        damaged=bool(stretch.damaged),
        call_sized=stretch.damaged >= SHORTEST
        and stretch.voiced >= SHORTEST_WORD
        and stretch.length <= LONGEST_CALL,
        overlap=stretch.overlapped / stretch.voiced,
        engine=decoding.engine,
    )
    speech = [] if too_long else speech_in(tape.between(stretch.start, stretch.end))
    return Attempt.of(utterance, stretch.expectation, speech, stretch.start, stretch.fell_silent)


def at_the_rest(whole: Attempt, pause: range, end: int, tape: Tape, recogniser: Recogniser) -> Attempt:
    """What came after a wait may not have been what was waited for."""
    rest = _after(whole, pause, end, tape, recogniser)
    return rest if rest.clear or rest.gist.probability > whole.gist.probability else whole


def at_one_side(
    whole: Attempt, pause: range, sound: range, tape: Tape, recogniser: Recogniser
) -> Attempt | None:
    """None unless the words before or after the pause are a call, however they are put."""
    sides = (
        _within(whole, tape.between(sound.start, pause.stop), whole.start, pause.start, recogniser),
        _after(whole, pause, sound.stop, tape, recogniser),
    )
    calls = (each for each in sides if each.means_something and is_call(each.gist.meaning))
    finished = (each for each in calls if not each.gist.unfinished)
    return max(finished, key=lambda each: each.gist.probability, default=None)


def with_its_side(whole: Attempt, side: Attempt, changed: float) -> Attempt:
    """Whether or not the speaker has changed, the side with the call is in the caller's voice."""
    if whole.gist.probability < LIKELY and side.gist.probability > whole.gist.probability:
        return as_rivals(side, changed, whole)._replace(speech=side.speech)
    return whole._replace(speech=side.speech) if side.gist.meaning == whole.gist.meaning else whole


def _after(whole: Attempt, pause: range, end: int, tape: Tape, recogniser: Recogniser) -> Attempt:
    sound = tape.between(max(pause.start, pause.stop - LEAD_IN), end)
    return _within(whole, sound, pause.stop, whole.end, recogniser)


def _within(whole: Attempt, sound: Sequence[Frame], start: int, end: int, recogniser: Recogniser) -> Attempt:
    how = replace(whole.utterance, too_long=False)
    heard = _recognised(np.concatenate([each.samples for each in sound]), recogniser, whole.expectation, how)
    return Attempt.of(heard, whole.expectation, speech_in(sound), start, end)


def at_a_part(part: Part, recogniser: Recogniser, expectation: Expectation) -> Attempt | None:
    """None unless it is a plain call."""
    if expectation.free_speech:
        return None
    heard = _recognised(part.samples, recogniser, expectation.for_a_part, Utterance())
    tried = Attempt.of(heard, expectation, part.speech, part.start, part.end)
    return tried if tried.gist.call and tried.means_something else None


def as_rivals(part: Attempt, alone: float, whole: Attempt | None = None) -> Attempt:
    """The part, as far as it is all that its speaker said, and else the words around it."""
    shares: dict[str, float] = defaultdict(float)
    for attempt, share in ((part, alone), (whole, 1 - alone)):
        for text, probability in attempt.utterance.hypotheses if attempt else ():
            shares[text] += share * probability
    first = whole if whole and alone < 0.5 else part
    hypotheses = tuple(sorted(map(Hypothesis._make, shares.items()), key=lambda each: -each.probability))
    return Attempt.of(
        replace(first.utterance, hypotheses=hypotheses),
        first.expectation,
        first.speech,
        first.start,
        first.end,
    )


def _recognised(
    samples: Samples, recogniser: Recogniser, expectation: Expectation, how: Utterance
) -> Utterance:
    decoding = recogniser.begin(expectation)
    decoding.feed(samples)
    hypotheses = tuple(decoding.hypotheses())
    return replace(how, hypotheses=hypotheses, engine=decoding.engine)
