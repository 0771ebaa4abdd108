"""Fits the weights of `weighing.clues`."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np
from scipy import optimize, sparse

from fitting.hearing import trials
from fitting.hearing.trials import Heard, Trial
from voice_mia.hearing.whisper.recogniser import WhisperRecogniser
from voice_mia.hearing.whisper.weighing import Clues, Evidence, clues
from voice_mia.language.expectation import Expectation
from voice_mia.language.sorting import Sort

RIDGE = 0.5
COUNTS = {"call": 1.0, "story": 6.0}  # all else counts twice; talk is rarer in the trials than at a table


class Case(NamedTuple):
    trial: Trial
    clues: list[Clues]
    meanings: list[Hashable]  # of each candidate, and None for "something else"
    meant: Hashable
    right: list[bool]


def case(heard: Heard, recogniser: WhisperRecogniser, with_speller: bool) -> Case | None:
    """None for a part that is never searched."""
    trial = heard.trial
    expected = trials.expectation(trial.language, trial.setting, trial.part)
    spelling = recogniser.spell(heard.frames.astype(np.float32), expected) if with_speller else None
    if trial.part and spelling and not recogniser.calls_spelt(spelling, expected):
        return None
    evidence = recogniser.evidence(heard.transcripts, spelling, heard.clarity, expected)
    return labelled(trial, trials.meaning(trial), evidence, expected)


def labelled(trial: Trial, meant: Hashable, evidence: Evidence, expected: Expectation) -> Case:
    """Where no candidate means what was said, none should be believed. Talk may have been any free words."""
    fits = [each.fit for each in evidence.candidates]
    meanings = [*(fit.meaning for fit in fits), None]
    right = [meaning == (meant if meant in meanings else None) for meaning in meanings]
    for n, fit in enumerate(fits):
        right[n] |= not trial.said and fit.sort is Sort.WORDED
    return Case(trial, clues(evidence, expected), meanings, meant, right)


def fitted(cases: Sequence[Case]) -> dict[str, float]:
    """By maximum likelihood of what was meant."""
    rows = [row for each in cases for row in each.clues]
    names = sorted({name for row in rows for name, value in row.items() if value})
    table = sparse.csr_array(np.array([[row.get(name, 0.0) for name in names] for row in rows]))
    owner = np.repeat(np.arange(len(cases)), [len(each.clues) for each in cases])
    right = np.concatenate([each.right for each in cases])
    counts = np.array([COUNTS.get(each.trial.kind, 2.0) for each in cases])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = np.exp((table @ weights).clip(-200, 200))
        of_all, of_right = np.bincount(owner, odds), np.bincount(owner, odds * right)
        slope = table.T @ (counts[owner] * odds * (1 / of_all[owner] - right / of_right[owner]))
        return counts @ np.log(of_all / of_right) + RIDGE * weights @ weights, slope + 2 * RIDGE * weights

    best = optimize.minimize(
        loss, np.zeros(len(names)), jac=True, method="L-BFGS-B", options={"maxcor": 50}
    ).x
    return {name: round(float(weight), 3) for name, weight in zip(names, best, strict=True)}


def verdict(case: Case, weights: dict[str, float]) -> tuple[Hashable, float]:
    """The likeliest meaning that isn't talk, and its probability."""
    logits = np.array(
        [sum(weights.get(name, 0.0) * value for name, value in row.items()) for row in case.clues]
    )
    shares: dict[Hashable, float] = {}
    for meaning, share in zip(case.meanings, np.exp(logits - np.logaddexp.reduce(logits)), strict=True):
        shares[meaning] = shares.get(meaning, 0.0) + share * (meaning is not None)
    return max(shares.items(), key=lambda pair: pair[1])
