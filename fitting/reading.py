"""Fits the reader's heads by logistic regression."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from fitting import examples
from fitting.lessons import Lesson, Teacher
from voice_mia import paths
from voice_mia.language import grammar
from voice_mia.language.learned import heads
from voice_mia.language.learned.heads import Head, Heads

LOOSENESS = 1.5  # scikit-learn's C. Higher is surer of itself, also where it is wrong.
FEWEST_LESSONS = 3  # for a feature to be kept
LEAST_WEIGHT = 0.03
SAMPLE = 12  # every so many examples go through the features for the digest


def digest(language: str) -> str:
    """It changes with the examples, with the features of a sample of them, and with the constants here."""
    found = hashlib.sha256(repr((LOOSENESS, FEWEST_LESSONS, LEAST_WEIGHT)).encode())
    teacher = Teacher(grammar.load(language), SAMPLE)
    for part in (*examples.written(language), sorted(teacher.vocabulary), *teacher.lessons()):
        found.update(repr(part).encode())
    return found.hexdigest()


def fit(language: str, report: Callable[[str], object]) -> None:
    teacher, by_head = Teacher(grammar.load(language)), defaultdict(list)
    for lesson in teacher.lessons():
        by_head[str(lesson.head)].append(lesson)
    fitted = {}
    for name, lessons in sorted(by_head.items()):
        fitted[name] = head(lessons)
        report(f"{language} {name}: {len(lessons)} lessons, {len(fitted[name].keys)} features")
    Heads(fitted, teacher.vocabulary, digest(language)).save(paths.GRAMMARS / language / heads.FILE)


def head(lessons: Sequence[Lesson]) -> Head:
    counts = Counter(feature for lesson in lessons for feature in lesson.features)
    keys = {feature: heads.hashed(feature) for feature, count in counts.items() if count >= FEWEST_LESSONS}
    columns = DictVectorizer(dtype=np.float32)
    rows = columns.fit_transform(
        {keys[f]: amount for f, amount in lesson.features.items() if f in keys} for lesson in lessons
    )
    fitted = LogisticRegression(C=LOOSENESS, max_iter=300, tol=2e-4).fit(
        rows, [lesson.label for lesson in lessons]
    )
    weights = fitted.coef_.T
    kept, scale = np.abs(weights).max(axis=1) > LEAST_WEIGHT, float(np.abs(weights).max()) / 127
    return Head(
        tuple(fitted.classes_.tolist()),
        np.array(columns.feature_names_, np.uint32)[kept],
        np.round(weights[kept] / scale).astype(np.int8),
        scale,
        fitted.intercept_.astype(np.float32),
    )
