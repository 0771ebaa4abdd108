"""Fits the weights of `weighing.clues`."""

from collections.abc import Hashable, Sequence
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from scipy import optimize, sparse

from fitting.hearing import trials
from fitting.hearing.trials import Heard, Trial
from voice_mia.hearing.whisper.weighing import Candidate, Clues, clues
from voice_mia.language.sorting import Sort

RIDGE = 10.0  # lower is too sure of voices that it has not met
FOR_A_FLAG = 1.0  # a clue that is yes or no only says how common a case is, and some cases are few
# All else counts twice. Talk, answers and people are rarer in the trials than at a table.
COUNTS = {
    "call": 4.0,
    "story": 6.0,
    "near_miss": 8.0,
    "number": 1.0,  # these are far commoner in the trials
    "word": 4.0,
    "remark": 8.0,
    "talk": 8.0,
    "answer": 20.0,
}


class Case(NamedTuple):
    trial: Trial
    clues: list[Clues]
    meanings: list[Hashable]  # of each candidate, and None for "something else"
    meant: Hashable
    right: list[bool]


def case(heard: Heard) -> Case:
    """Where no candidate means what was said, none should be believed. Talk may have been any other talk."""
    trial, candidates = heard.trial, heard.evidence.candidates
    expected, meant = trials.expectation(trial.language, trial.setting, trial.part), trials.meaning(trial)
    said = expected.sorter.fit(trial.said)

    def as_said(each: Candidate) -> bool:
        if not trial.said:
            return each.fit.meaning is None and not each.transcript.mended
        return each.fit.meaning == meant and (each.fit.plain or each.fit.values == said.values)

    right = list(map(as_said, candidates))
    # The referee takes a plain phrase most readily, and then words that leave no doubt.
    for test in attrgetter("clear"), attrgetter("plain"):
        better = [fits and test(each.fit) for fits, each in zip(right, candidates, strict=True)]
        if any(better) and (trial.said == "doubt" or test(said)):
            right = better
    # Talk that was heard letter for letter is not "something else".
    heard_out = any(
        not set(said.spellings).isdisjoint(each.fit.spellings) for each in candidates if each.text
    )
    lost = not any(right) or (meant is None and not heard_out)
    meanings = [*(each.fit.meaning for each in candidates), None]
    return Case(trial, clues(heard.evidence, expected), meanings, meant, [*right, lost])


def _count(trial: Trial) -> float:
    sort = trials.expectation(trial.language, trial.setting).sorter.fit(trial.said).sort
    return COUNTS.get(
        "answer" if sort is Sort.ANSWER and trial.setting in ("question", "who") else trial.kind, 2.0
    )


def fitted(cases: Sequence[Case]) -> dict[str, float]:
    """By maximum likelihood of what was meant."""
    rows = [row for each in cases for row in each.clues]
    names = sorted({name for row in rows for name, value in row.items() if value})
    table = sparse.csr_array(np.array([[row.get(name, 0.0) for name in names] for row in rows]))
    owner = np.repeat(np.arange(len(cases)), [len(each.clues) for each in cases])
    right = np.concatenate([each.right for each in cases])
    counts = np.array([_count(each.trial) for each in cases])

    ridge = np.where(np.isin(table.toarray(), (0, 1)).all(axis=0), FOR_A_FLAG, RIDGE)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = np.exp((table @ weights).clip(-200, 200))
        of_all, of_right = np.bincount(owner, odds), np.bincount(owner, odds * right)
        slope = table.T @ (counts[owner] * odds * (1 / of_all[owner] - right / of_right[owner]))
        return counts @ np.log(of_all / of_right) + ridge * weights @ weights, slope + 2 * ridge * weights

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
