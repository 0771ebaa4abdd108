"""A simulated room: what a recogniser and a voiceprint make of a sentence.

No real table has been recorded, so the rates here are assumptions. The recogniser is taken to be calibrated:
of the plain calls that it gives 0.7, seven in ten were said.
"""

import math
from collections.abc import Iterator
from dataclasses import replace
from random import Random
from typing import NamedTuple

from material.examples import written_down
from material.sayings import Sayings
from voice_mia.game import dice
from voice_mia.game.state import State
from voice_mia.messages import intents
from voice_mia.messages.inputs import GUEST, Hypothesis, Utterance, surely

NAMED = math.inf  # as a clarity of voices
ENGINE = "simulated"
DISGUISED = 0.03  # the part of utterances in which a voice is shouted, or mixed with another
NOISE = (0.02, 0.16)  # from a quiet room to a pub, as the Dirichlet parameter of what was not said
LIKE_A_CALL = 0.5  # the part of talk that has some call or phrase among its hypotheses
WORDED, RECURRING = 0.3, 0.25  # of the calls that nobody made
MISTAKEN = 2  # so that a rare phrase is calibrated too, like the values among their rivals
SHORT = 4  # words
SPELT = 0.6  # how often a call that is heard as no phrase leaves a scrap of text
AMID_TALK = {True: 0.2, False: 0.6}  # for a call and for talk, after talk
CUT_OUT = 0.3  # of the values in talk, which the ear also hands on alone, as a rival
WORDED_PHANTOMS = ("claim", "claim", "claim", "doubt", "reveal", "reveal:true", "reveal:lie", "yes", "no")
DAMAGED, DESTROYED, MISLEADING = 0.04, 0.4, 0.15  # of all utterances; and of those


class Heard(NamedTuple):
    utterance: Utterance
    found: bool  # what was said is among its hypotheses


class Room:
    def __init__(self, sayings: Sayings, random: Random, aloud: bool, clarity: float) -> None:
        """`clarity` is how far a player's voice stands from the others, in standard deviations."""
        self._sayings, self._random, self.aloud, self.clarity = sayings, random, aloud, clarity
        self._noise, self._sureness = random.uniform(*NOISE), random.uniform(0.7, 1.3)
        self._recurring = random.choice((dice.MEIER, random.choice(dice.VALUES)))

    def voices(self, speaker: str, players: tuple[str, ...]) -> dict[str, float]:
        speaker = speaker if speaker in players else GUEST
        if self.clarity in (0, NAMED):
            return surely(speaker, players) if self.clarity else {}
        if self._random.random() < DISGUISED:
            speaker = self._random.choice((*players, GUEST))
        likeness = {
            name: self._random.gauss(self.clarity * (name == speaker), 1) for name in (*players, GUEST)
        }
        odds = {name: math.exp(self._sureness * self.clarity * each) for name, each in likeness.items()}
        return {name: each / sum(odds.values()) for name, each in odds.items()}

    def heard(self, text: str, meant: bool, value: int | None, state: State, after_talk: bool) -> Heard:
        """`meant` for the referee, or else talk. `value` is one that the text holds."""
        if not self.aloud:
            return Heard(Utterance.typed(text), True)
        random = self._random
        text = written_down(text, random)
        how = Utterance(engine=ENGINE, amid_talk=after_talk and random.random() < AMID_TALK[meant])
        if random.random() < DAMAGED:
            sized = meant or random.random() < 0.4
            how = replace(how, damaged=True, overlap=random.uniform(0.3, 1), call_sized=sized)
            if random.random() < DESTROYED:
                garble = self._talked(self._sayings.talk(), state) if random.random() < 0.5 else ()
                return Heard(replace(how, hypotheses=garble), False)
            if random.random() < MISLEADING:
                return Heard(replace(how, hypotheses=self._said(self._phantom(state), None, state)), False)
        hypotheses = self._said(text, value, state) if meant else self._talked(text, state, value)
        return Heard(replace(how, hypotheses=hypotheses), text in dict(hypotheses))

    def mistaken_for(self, text: str) -> Iterator[Utterance]:
        """The times that something else is heard as this text, for each time that it is said."""
        for _ in range(MISTAKEN):
            if (share := self._shares(2)[0]) > 0.01:
                yield Utterance((Hypothesis(text, share),), engine=ENGINE)

    def echo(self, sentences: tuple[str, ...]) -> Utterance:
        """What the canceller has left of the referee's own words."""
        piece = Hypothesis(self._random.choice(sentences).rstrip(".!?"), self._random.betavariate(2, 0.7))
        return Utterance(
            (piece,), engine=ENGINE, damaged=self._random.random() < 0.5, overlap=1.0, over=sentences
        )

    def _shares(self, true: int) -> list[float]:
        """For two phrases and for anything else, of which this one was said."""
        sizes = (0.6 * self._noise, 0.6 * self._noise, self._noise)
        draws = [self._random.gammavariate(size + (n == true), 1) for n, size in enumerate(sizes)]
        return [draw / sum(draws) for draw in draws]

    def _said(self, text: str, value: int | None, state: State) -> tuple[Hypothesis, ...]:
        """What was said is each of the three as often as its share says, so it may not be found at all."""
        own, rival, rest = shares = self._shares(0)
        texts = [self._rival(value, state) for _ in shares]
        texts[self._random.choices(range(len(shares)), shares)[0]] = text
        own *= self._one_spelling(texts[0])
        rest *= self._random.random() if self._random.random() < SPELT else 0
        return _likely((texts[0], own), (texts[1], rival), (self._scrap(), rest))

    def _one_spelling(self, text: str) -> float:
        """A sentence has many, whether it is a call or talk."""
        return self._random.betavariate(3, 1) if len(text.split()) > SHORT else 1.0

    def _scrap(self) -> str:
        return " ".join(self._sayings.talk().split()[: self._random.randint(1, 2)])

    def _talked(self, text: str, state: State, value: int | None = None) -> tuple[Hypothesis, ...]:
        one, two, other = self._shares(2) if self._random.random() < LIKE_A_CALL else (0, 0, 1)
        share = self._one_spelling(text) if len(text.split()) > SHORT else self._random.random()
        rest = text or self._scrap(), other * share
        cut_out = value and self._random.random() < CUT_OUT and self._sayings.value(value, state)
        return _likely((cut_out or self._phantom(state), one), (self._phantom(state), two), rest)

    def _rival(self, value: int | None, state: State) -> str:
        """A value is misheard as one that shares a die with it."""
        if value is None:
            return self._phantom(state) if self._random.random() < LIKE_A_CALL else self._sayings.talk()
        kept = self._random.choice(divmod(value, 10))
        near = [each for pips in range(1, 7) if (each := dice.value_of(kept, pips)) != value]
        return self._sayings.value(self._random.choice(near), state)

    def _phantom(self, state: State) -> str:
        """Some call or phrase that nobody said."""
        random, sayings = self._random, self._sayings
        if random.random() < WORDED:
            return sayings.worded(random.choice(WORDED_PHANTOMS), state)
        draw = random.random()
        if draw < 0.65:
            value = self._recurring if random.random() < RECURRING else random.choice(dice.VALUES)
            return sayings.value(value, state)
        titles = ("doubt",) * 4 + (
            "yes",
            "yes:casual",
            "no",
            "undo",
            "attention",
            "reveal:true",
            sayings.any_title(intents.Query),
        )
        return sayings.plain(random.choice(titles) if draw < 0.97 else sayings.any_title(), state)


def _likely(*pairs: tuple[str, float]) -> tuple[Hypothesis, ...]:
    return tuple(Hypothesis(text, probability) for text, probability in pairs if text and probability > 0.001)
