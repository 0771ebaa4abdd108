"""The whole fit. The referee plays with the weights so far, and they are fitted again to what it then met."""

import json
from collections.abc import Callable, Mapping
from concurrent.futures import ProcessPoolExecutor
from itertools import repeat
from random import Random

from fitting import lessons, reading
from fitting.following import lattice, scenes
from fitting.following.lattice import Lattice
from fitting.following.teachers import Teachers
from fitting.lessons import Teacher
from material import games
from material.examples import FOLDS, fold_of
from material.players import Habits, Rehearsal, Shaking
from material.room import NAMED
from voice_mia.language import grammar
from voice_mia.language.learned.heads import Heads
from voice_mia.language.reader import Reader, reader
from voice_mia.table import WEIGHTS

PASSES = (0.1, 0.4, 1.5)  # evenings for each game
PLAIN = (0, 0, 0, 0.5, 0.7, 0.85, 1, 1)  # the written games are wordier than most tables
REHEARSALS = 6  # a scene's later rows count only once its earlier ones go right
# Only so that the first pass finds the true accounts at all.
FIRST_WEIGHTS = {"unlike a call": 1.0, "unannounced": -0.3}
FIRST_WEIGHTS |= {f"unheard {call}: any": -6.0 for call in ("claim", "doubt", "dice")}


def fit(report: Callable[[str], object]) -> None:
    languages = [language for language in grammar.languages() if games.to_fit_on(language)]
    weights, kept = FIRST_WEIGHTS, list[Lattice]()
    with ProcessPoolExecutor() as pool:
        readers = list(pool.map(unaware_heads, languages))
        for evenings in PASSES:
            played = list(pool.map(play, languages, readers, repeat(weights), repeat(evenings)))
            # The first weights play too badly to learn from for long.
            kept += played if weights is not FIRST_WEIGHTS else []
            weights, loss = lattice.fitted(kept or played, weights)
            report(f"{sum(each.steps for each in kept or played)} utterances, loss {loss:.4f}")
    weights = held_to_the_scenes(kept, weights)
    for row in scenes.rehearse(weights)[1]:
        report(f"Not met, in {scenes.FILE.name}: {row}")
    WEIGHTS.write_text(json.dumps(weights, indent=1) + "\n", encoding="utf-8")


def held_to_the_scenes(played: list[Lattice], weights: dict[str, float]) -> dict[str, float]:
    rehearsals: list[Lattice] = []
    for _ in range(REHEARSALS):
        rehearsals.append(scenes.rehearse(weights)[0])
        weights = lattice.fitted([*played, *rehearsals], weights)[0]
    return weights


def unaware_heads(language: str) -> list[Heads]:
    """For each fold, the reader's heads as they would be without it."""
    taught = reading.lessons_by_head(Teacher(grammar.load(language)))
    return [reading.unaware_of(fold, reader(language).fitted, taught) for fold in range(FOLDS)]


def play(language: str, heads: list[Heads], weights: Mapping[str, float], evenings: float) -> Lattice:
    found, random, readers = (
        Lattice(),
        Random(f"{language} {evenings}"),
        [Reader(language, each) for each in heads],
    )
    for written in games.to_fit_on(language):
        for _ in range(int(evenings + random.random())):
            namesake = random.choice(lessons.namesakes(grammar.load(language)))
            game = written.with_a_player_called(namesake) if random.random() < 0.15 else written
            plain = Habits(
                aloud=random.random() < 0.3, plain=1, quiet=True, clarity=random.choice((0, 0, 0, NAMED))
            )
            for habits in (_habits(random), plain):
                table = Rehearsal(game, readers[fold_of(game.name)])
                table.weights = weights
                teachers = Teachers(game, table, habits, random, found)
                teachers.play_at_random() if habits is plain else teachers.play()
    return found.close()


def _habits(random: Random) -> Habits:
    aloud, plain = random.random() < 0.45, random.choice(PLAIN)
    vague, good = random.uniform(0.5, 2), random.uniform(2, 3.5)
    clarity = random.choice((0, 0, vague, good, good, good) if aloud else (0, 0, NAMED, NAMED, NAMED, vague))
    return Habits(
        repairs=random.choice((0, 0, 0.5, 1)),
        confirms=random.choice((0.6, 0.9, 1)),
        denies=random.choice((0, 0.3, 0.8)),
        aloud=aloud,
        clarity=clarity,
        drowned=0.02 * (aloud or bool(clarity)) * (1 + 2 * (plain == 1) * bool(clarity)),
        plain=plain,
        quiet=plain == 1 and random.random() < 0.4,
        one_caller=bool(clarity) and random.random() < 0.05,
        cup=_cup(random) if aloud else None,
    )


def _cup(random: Random) -> Shaking:
    """At one table in five, the dice can't be heard."""
    fiddled = random.uniform(0.02, 0.3)
    return Shaking(random.uniform(0.5, 0.95) * (random.random() > 0.2), fiddled, random.uniform(0, 0.5))
