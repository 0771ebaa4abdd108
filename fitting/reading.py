"""Fits the reader's heads by logistic regression."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from fitting.lessons import Lesson, Teacher
from material import examples, games
from voice_mia import paths
from voice_mia.language import grammar
from voice_mia.language.learned import heads
from voice_mia.language.learned.heads import Head, Heads
from voice_mia.language.learned.purposes import MOMENT, PLAY, QUERY, SEQUEL, TALK

LOOSENESS = 1.5  # scikit-learn's C. Higher is surer of itself, also where it is wrong.
EXAMPLE_OF_PLAY = 0.5  # beside a row of a game, which is nearer to what a table says
OF_TALK = 0.025  # words tell little of the moment and the sequel, so those heads must stay modest
FEWEST_LESSONS = 3  # for a feature to be kept
LEAST_WEIGHT = 0.03
SAMPLE = 12  # every so many examples and games go through the features for the digest
HARMLESS = (QUERY, "believe")  # a game's writer calls these talk, as they move nothing


def digest(language: str) -> str:
    """It changes with the examples and games, with the features of a sample, and with the constants here."""
    found = hashlib.sha256(repr((LOOSENESS, EXAMPLE_OF_PLAY, OF_TALK, FEWEST_LESSONS, LEAST_WEIGHT)).encode())
    teacher = Teacher(grammar.load(language), SAMPLE)
    rows = (row[:4] for game in games.to_fit_on(language) for row in game.rows)
    for part in (
        *examples.written(language),
        *rows,
        sorted(teacher.vocabulary),
        teacher.lexicon.entries,
        *teacher.lessons(),
    ):
        found.update(repr(part).encode())
    return found.hexdigest()


def fit(language: str, report: Callable[[str], object]) -> None:
    teacher = Teacher(grammar.load(language))
    fitted = {}
    for name, lessons in sorted(lessons_by_head(teacher).items()):
        fitted[name] = head(lessons)
        report(f"{language} {name}: {len(lessons)} lessons, {len(fitted[name].keys)} features")
    Heads(fitted, teacher.vocabulary, teacher.lexicon, digest(language)).save(
        paths.GRAMMARS / language / heads.FILE
    )


def lessons_by_head(teacher: Teacher) -> dict[str, list[Lesson]]:
    by_head = defaultdict(list)
    for lesson in teacher.lessons():
        by_head[str(lesson.head)].append(lesson)
    by_the_examples = head([lesson for lesson in by_head[PLAY] if not lesson.game][::2])

    def harmless(lesson: Lesson) -> bool:
        found = by_the_examples.probabilities(lesson.features)
        return max(found, key=found.__getitem__) in HARMLESS

    by_head[PLAY] = [
        each for each in by_head[PLAY] if not (each.game and each.label == TALK and harmless(each))
    ]
    return by_head


def unaware_of(fold: int, fitted: Heads, by_head: Mapping[str, Sequence[Lesson]]) -> Heads:
    """With heads that have never met this fold, and so are as sure of it as of a real table."""
    anew = {
        name: head([each for each in by_head[name] if examples.fold_of(each.game or each.example) != fold])
        for name in (PLAY, MOMENT, SEQUEL)
    }
    return Heads({**fitted.heads, **anew}, fitted.vocabulary, fitted.lexicon, "")


def _weight(lesson: Lesson, rarity: float) -> float:
    """All sequels count the same, so that their head tells only what the words add."""
    by_head = {PLAY: 1 if lesson.game else EXAMPLE_OF_PLAY, MOMENT: OF_TALK, SEQUEL: OF_TALK * rarity}
    return by_head.get(lesson.head, 1)


def head(lessons: Sequence[Lesson]) -> Head:
    counts = Counter(feature for lesson in lessons for feature in lesson.features)
    keys = {feature: heads.hashed(feature) for feature, count in counts.items() if count >= FEWEST_LESSONS}
    labels = Counter(lesson.label for lesson in lessons)
    columns = DictVectorizer(dtype=np.float32)
    rows = columns.fit_transform(
        {keys[f]: amount for f, amount in lesson.features.items() if f in keys} for lesson in lessons
    )
    fitted = LogisticRegression(C=LOOSENESS, solver="newton-cg", tol=2e-4).fit(
        rows,
        [lesson.label for lesson in lessons],
        [_weight(lesson, len(lessons) / len(labels) / labels[lesson.label]) for lesson in lessons],
    )
    weights = fitted.coef_.T
    kept, scale = np.abs(weights).max(axis=1) > LEAST_WEIGHT, float(np.abs(weights).max()) / 127
    return Head(
        fitted.classes_.tolist(),
        np.array(columns.feature_names_, np.uint32)[kept],
        np.round(weights[kept] / scale).astype(np.int8),
        scale,
        fitted.intercept_.astype(np.float32),
    )
