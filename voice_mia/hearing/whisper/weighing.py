"""Turns the scores of Whisper and the speller into probabilities that can be compared with a threshold.

It is a conditional logit over the texts and "something else", which is whatever was said but never found.
`script/fit hearing` fits a weight to each clue that is named here.
"""

import math
from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from voice_mia.hearing.whisper.search import Transcript
from voice_mia.language.expectation import Expectation
from voice_mia.language.sorting import Fit, Sort
from voice_mia.messages.inputs import Hypothesis

FAR, FARTHEST = -7.0, -9.0  # Whisper's search looks no further behind its best; the speller's texts may be
NEGLIGIBLE = 0.001  # reading each text takes the referee a millisecond or two

Clues = dict[str, float]


class Candidate(NamedTuple):
    text: str
    fit: Fit
    transcript: Transcript
    unheard: float  # Whisper's score for it in a sound without speech, if it is a plain phrase
    spelt: float  # the speller's score
    usual: float  # the phrasebook's score

    @property
    def dictated(self) -> float:
        return self.spelt + self.usual


class Evidence(NamedTuple):
    candidates: Sequence[Candidate]  # Whisper's best first
    clarity: float  # dB from the noise to the peak
    no_speech: float  # Whisper's score for that
    letters: str | None  # the speller's likeliest, if it knows the model and the language
    vagueness: float = 0.0  # what a speller's score lacks of a log-probability
    hasty: bool = False  # the search was narrow


def pooled(candidates: Sequence[Candidate]) -> list[Candidate]:
    """Plain phrases of one meaning count as one: Whisper may write "Meyer" where the speller has "meier"."""
    pools: dict[Hashable, list[Candidate]] = defaultdict(list)
    for each in candidates:
        pools[(each.fit.meaning, each.fit.padded) if each.fit.plain else each.text].append(each)
    return [
        first._replace(
            transcript=first.transcript._replace(
                score=np.logaddexp.reduce([e.transcript.score for e in pool])
            ),
            spelt=max(each.spelt for each in pool),
            usual=max(each.usual for each in pool),
        )
        for pool in pools.values()
        for first in pool[:1]
    ]


def clues(evidence: Evidence, expectation: Expectation) -> list[Clues]:
    """For each candidate, and last for "something else"."""
    candidates, best = evidence.candidates, evidence.candidates[0]
    for_us = expectation.free_speech or any(each.fit.request for each in candidates[:2])
    best_spelt, noise = max(each.spelt for each in candidates), _noise(evidence.clarity)

    tokens, best_letters = best.transcript.tokens + 1, len(best.fit.spellings[0]) + 1
    hardly_spelt = 0.0 if evidence.letters is None else 1 / (1 + len(evidence.letters))
    vague = min(2.0, evidence.vagueness / (len(evidence.letters or "") + 3))

    likeliest = max(each.dictated for each in candidates)
    # Where Whisper's best is no likely reading of the letters, one of the two is lost.
    at_odds = -_softened(best.dictated - likeliest) / 10
    # Noise seldom turns a call into a number that no dice show, such as "sixteen".
    another_number = best.fit.sort is Sort.TALK and expectation.sorter.is_a_number(best.text)

    def of(candidate: Candidate) -> Clues:
        fit, lead = candidate.fit, candidate.transcript.score - best.transcript.score
        score = max(lead, FARTHEST)
        letters, spelt = len(fit.spellings[0]) + 1, _softened(candidate.spelt)
        behind = _softened(candidate.spelt - best_spelt)
        scores = {
            "score": score,
            f"score in {expectation.language}": score,
            "score in noise": score * noise,
            f"far behind the best score in {expectation.language}": float(score < FAR),
            "near the best score": math.exp(min(0.0, score)),
            "spelt behind the best": behind,
            "spelt behind the best, by the letter": behind * 10 / (best_letters + 5),
            "spelt by the letter": max(-3.0, candidate.spelt / letters),
            "letters": math.log(letters),
            "the best score": _softened(best.transcript.score),
            "noise": noise,
            "probability": math.exp(candidate.transcript.score),
            "broken off": float(_broken_off(candidate, candidates)),
            "no speech": max(FAR, evidence.no_speech) / -FAR,
            "hardly spelt": hardly_spelt,
            "surely spelt": _softened(candidate.spelt - evidence.vagueness),
            "vaguely spelt": vague,
            "dictated behind the best": _softened(candidate.dictated - likeliest),
            "dictated first": math.exp((candidate.dictated - likeliest) / 2),
            "dictated by the letter": max(-3.0, candidate.dictated / letters),
            "score, at odds": score * at_odds,
        }
        if fit.plain:
            scores |= {
                "spelt": spelt,
                "unusual": _softened(candidate.unheard),
                "padded": float(fit.padded),
            }
        # Each counts for all texts, and a little more or less for those of one family.
        family = "call" if fit.sort is Sort.CALL else "phrase" if fit.plain else "free"
        found = scores | {f"{family}: {name}": value for name, value in scores.items()}
        found[str(fit.sort)] = 1.0
        if fit.sort is Sort.WORDED:  # the longer a garble, the less likely it means something by chance
            found["worded: letters"] = scores["letters"]
            found["worded: leaves no doubt"] = float(fit.clear)
        if fit.sort is Sort.CALL:
            found |= {"call: in a part": float(expectation.part), f"call: in {expectation.language}": 1.0}
            found["call: hasty"] = float(evidence.hasty)
            found["call: behind another number"] = float(another_number)
        if not fit.plain and fit.values != best.fit.values:
            gain = _softened(candidate.spelt - best_spelt) - _softened(best.spelt - best_spelt)
            found |= {
                "other values": 1.0,
                "other values: score": _softened(score),
                "other values: spelt": gain,
            }
            found["other values: a call"] = float(fit.sort is Sort.WORDED)
        if candidate.transcript.mended:
            found |= {
                "mended": 1.0,
                "mended: score": _softened(lead),
                "mended: score by the letter": max(-3.0, lead / letters),
                "mended: at odds": at_odds,
                "mended: Whisper's score by the token": best.transcript.score / tokens,
            }
        if expectation.who_prompt:  # Whisper has been told the names, and the speller knows none
            found |= {"to who: score": score, "to who: spelt behind the best": behind}
        if fit.sort is Sort.ANSWER:
            found["answer: to who"] = float(bool(expectation.who_prompt))
        if fit.sort is Sort.TALK:
            found |= {"talk: for us": float(for_us)}
        return found

    something_else = {
        "else: the best score": _softened(best.transcript.score),
        "else: score by the token": best.transcript.score / tokens,
        "else: tokens": math.log(tokens),
        "else: spelt by the letter": max(-3.0, best_spelt / best_letters),
        "else: for us": float(for_us),
        "else: to who": float(bool(expectation.who_prompt)),
        "else: noise": noise,
        "else: no speech": math.exp(evidence.no_speech),
    }
    return [*map(of, candidates), something_else]


def weigh(evidence: Evidence, expectation: Expectation, weights: Mapping[str, float]) -> list[Hypothesis]:
    # A language that was never fitted has no weights of its own.
    logits = [
        sum(weights.get(name, 0.0) * value for name, value in each.items())
        for each in clues(evidence, expectation)
    ]
    total = np.logaddexp.reduce(logits)
    likeliest = sorted(zip(logits, (each.text for each in evidence.candidates), strict=False), reverse=True)
    heard = [Hypothesis(text, math.exp(logit - total)) for logit, text in likeliest if text]
    return [*heard[:1], *(each for each in heard[1:] if each.probability > NEGLIGIBLE)]


def _softened(score: float) -> float:
    """The step from bad to worse tells less than that from good to bad."""
    return -4 * math.log1p(max(0.0, -score) / 4)


def _noise(clarity: float) -> float:
    """From 0 in a quiet room to 1 in a pub."""
    return float(np.interp(clarity, (10, 26), (1, 0)))


def _broken_off(candidate: Candidate, others: Sequence[Candidate]) -> bool:
    """As "give Ben a life" is, beside a better "give Ben a life back"."""
    own = candidate.transcript
    return any(
        each.transcript.score > own.score and each.transcript.squashed.startswith(own.squashed)
        for each in others
    )
