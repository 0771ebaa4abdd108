"""The projection that makes a voiceprint, and the calibration of the distances between them."""

import json
from collections.abc import Callable, Collection, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from itertools import repeat
from pathlib import Path
from random import Random

import numpy as np
from scipy import linalg, optimize
from sklearn.linear_model import LogisticRegression

from fitting.speakers.sittings import Said, Sitting, sitting
from voice_mia.hearing.voiceprints.encoder import PROJECTION, projected
from voice_mia.messages.inputs import GUEST, Voiceprint
from voice_mia.models import voiceprints
from voice_mia.sound import Samples
from voice_mia.speakers.likeness import CALIBRATION, Calibration, Company, clues

SITTINGS, FOLDS, DIMENSIONS = 24, 4, 128
SPECTRUM = 2.0  # its weight beside the embedding's
RIDGE = 0.3  # with so few people, the directions in which no voice has varied can't be trusted
TRIALS, TABLES = 200, 2  # for each sitting and fold

Circle = list[list[Voiceprint]]
"""The prints of each of some people in one room."""


def fit(people: Path, folder: Path, report: Callable[[str], object]) -> None:
    voiceprints.fetch(report)
    with ProcessPoolExecutor() as pool:
        sittings = list(pool.map(sitting, repeat(people), repeat(folder), range(SITTINGS)))
    report(f"{len(sittings[0])} people, in {len(sittings)} sittings")
    np.savez(PROJECTION, allow_pickle=False, **projection(sittings, sittings[0].keys()))
    fitted = calibrated(list(strangers(sittings)))
    CALIBRATION.write_text(json.dumps(fitted._asdict(), indent=1) + "\n", encoding="utf-8")


def _features(said: Sequence[Said]) -> Samples:
    return np.array([np.concatenate([each.embedding, each.spectrum]) for each in said])


def projection(sittings: Sequence[Sitting], names: Collection[str]) -> dict[str, Samples]:
    """Linear discriminants, between people in the same room."""
    voices = [[_features(each[name]) for name in names] for each in sittings]
    within = np.vstack([(x - x.mean(0)) * np.sqrt(len(x) / (len(x) - 1)) for room in voices for x in room])
    between = np.vstack(
        [means - np.mean(means, 0) for room in voices for means in [[x.mean(0) for x in room]]]
    )
    size = len(next(iter(sittings[0].values()))[0].embedding)
    scale = np.r_[
        np.full(size, 1 / np.linalg.norm(within[:, :size])),
        np.full(within.shape[1] - size, SPECTRUM / np.linalg.norm(within[:, size:])),
    ]
    noise = np.cov(within * scale, rowvar=False)
    noise += RIDGE * np.trace(noise) / len(noise) * np.eye(len(noise))
    spreads, axes = linalg.eigh(np.cov(between * scale, rowvar=False), noise)
    spreads, axes = spreads[-DIMENSIONS:], axes[:, -DIMENSIONS:]
    matrix = scale[:, None] * axes * np.sqrt(spreads / (spreads + 1))
    distances = np.square(within @ matrix).sum(axis=1)
    seconds = np.array([said.seconds for each in sittings for name in names for said in each[name]])
    for_a_second, least = np.polyfit(1 / seconds, distances / distances.mean(), 1)
    return {
        "projection": (matrix / np.sqrt(distances.mean())).astype(np.float32),
        "blur": np.array([least, for_a_second], np.float32),
    }


def strangers(sittings: Sequence[Sitting]) -> Iterator[Circle]:
    """Through a projection that has not met them, as nobody at a real table is known to it."""
    names = list(sittings[0])
    for fold in range(FOLDS):
        unmet = names[fold::FOLDS]
        fitted = projection(sittings, [name for name in names if name not in unmet])
        for each in sittings:
            yield [
                [
                    projected(x, said.seconds, fitted)
                    for x, said in zip(_features(each[name]), each[name], strict=True)
                ]
                for name in unmet
            ]


def neighbours(circle: Circle, count: int, random: Random) -> Circle:
    """People whose folders sort together come from one collection, and so through one kind of microphone."""
    first = random.randrange(len(circle) - count + 1)
    return [
        random.sample(prints, len(prints)) for prints in random.sample(circle[first : first + count], count)
    ]


def calibrated(circles: Sequence[Circle]) -> Calibration:
    random, trials = Random(0), []
    for circle in circles:
        for _ in range(TRIALS):
            (new, *own), other = neighbours(circle, 4, random)[:2]
            count = random.randint(1, 6)
            trials += [_trial(new, known[:count]) for known in (own, other)]
    found = np.transpose(clues(*np.transpose(trials)))
    regression = LogisticRegression(C=100, fit_intercept=False).fit(found, np.arange(len(trials)) % 2 == 0)
    same_voice = [round(float(weight), 3) for weight in regression.coef_[0]]
    tables = [neighbours(circle, 5, random) for circle in circles for _ in range(TABLES)]
    best = optimize.minimize_scalar(
        lambda sureness: (
            -np.mean([each for table in tables for each in _played(table, Calibration(same_voice, sureness))])
        ),
        bounds=(0.5, 4),
        options={"xatol": 0.02},
    )
    return Calibration(same_voice, round(float(best.x), 2))


def _trial(new: Voiceprint, known: Sequence[Voiceprint]) -> tuple[float, float]:
    sharpness = [1 / each.blur for each in known]
    centre = np.average([each.point for each in known], axis=0, weights=sharpness)
    return float(np.square(centre - new.point).sum()), new.blur + 1 / sum(sharpness)


def _played(table: Circle, fitted: Calibration) -> Iterator[float]:
    """The log probability of each true speaker after the first lap. The last of them is a guest."""
    players = [str(seat) for seat in range(len(table) - 1)]
    earlier: list[tuple[Voiceprint, str | None]] = []
    for lap, prints in enumerate(zip(*table, strict=False)):
        for name, new in zip((*players, GUEST), prints, strict=True):
            if lap:
                yield np.log(Company(earlier, players, fitted).whose(new)[name])
            earlier.append((new, name or None))
