"""The rounds in which the right player pays, in the written games that no fit has seen."""

from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from itertools import product
from random import Random

from material import games
from material.players import Habits, Players, Rehearsal
from material.room import NAMED
from voice_mia.language import grammar

# At 1.6, a voice is given to the right one of four players three times in four.
SPEAKERS = {"unknown": 0.0, "guessed": 1.6, "known": NAMED}


def played(language: str, habits: Habits) -> Counter[str]:
    counts = Counter[str]()
    for game in (game for game in games.written(language) if game.held_out):
        players = Players(game, Rehearsal(game), habits, Random(game.name))
        players.play()
        counts += players.counts
    return counts


def row(case: tuple[str, str]) -> str:
    language, speaker = case
    habits = Habits(clarity=SPEAKERS[speaker])
    heedless, careful = played(language, habits), played(language, replace(habits, repairs=1))
    rounds, moves = heedless["rounds"], careful["moves"]
    figures = (
        f"{100 * heedless['right rounds'] / rounds:.1f} of {rounds}",
        f"{heedless['right games']} of {heedless['games']}",
        *(f"{heedless[each] / rounds:.2f}" for each in ("questions", "changes of mind")),
        *(f"{100 * careful[each] / moves:.1f}" for each in ("right", "false moves", "extra")),
    )
    return f"| {language} | {speaker} | {' | '.join(figures)} |"


def main() -> None:
    print(
        "| language | who spoke | rounds right | games right | questions | changes of mind"
        " | careful: right | false moves | extra |"
    )
    with ProcessPoolExecutor() as pool:
        print(*pool.map(row, product(grammar.languages(), SPEAKERS)), sep="\n")


if __name__ == "__main__":
    main()
