"""The rounds in which the right player pays, in the written games that no fit has seen."""

from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from itertools import product
from random import Random

from benchmarks.tables import Row, percent, show
from material import games
from material.players import Habits, Players, Rehearsal
from material.room import NAMED
from voice_mia.language import grammar

# At 1.6, a voice is given to the right one of four players three times in four.
SPEAKERS = {"unknown": 0.0, "guessed": 1.6, "known": NAMED}


def played(written: Sequence[games.Game], clarity: float) -> list[Counter[str]]:
    """By a heedless table and a careful one."""
    counts = [Counter[str](), Counter[str]()]
    for game, repairs in product(written, (0, 1)):
        players = Players(game, Rehearsal(game), Habits(repairs, clarity=clarity), Random(game.name))
        players.play()
        counts[repairs] += players.counts
    return counts


def figures(heedless: Counter[str], careful: Counter[str]) -> Row:
    rounds, moves = heedless["rounds"], careful["moves"]
    return {
        "rounds": rounds,
        "rounds right": percent(heedless["right rounds"], rounds),
        "games right": f"{heedless['right games']} of {heedless['games']}",
        "questions a round": f"{heedless['questions'] / rounds:.2f}",
        "careful: moves right": percent(careful["right"], moves),
        "false moves": percent(careful["false moves"], moves),
        "extra utterances": percent(careful["extra"], moves),
    }


def row(case: tuple[str, str]) -> Row:
    language, speaker = case
    counts = played(games.held_out(language), SPEAKERS[speaker])
    return {"language": language, "who spoke": speaker, **figures(*counts)}


def main() -> None:
    with ProcessPoolExecutor() as pool:
        show(pool.map(row, product(grammar.languages(), SPEAKERS)))


if __name__ == "__main__":
    main()
