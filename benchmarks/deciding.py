"""The time from the readings of an utterance to the reply: with few or many players, early or late."""

import time
from dataclasses import replace
from random import Random

import numpy as np

from benchmarks.tables import ms, show
from material import games
from material.players import Rehearsal
from material.room import Room
from material.sayings import Sayings
from voice_mia.game import moves
from voice_mia.game.house_rules import HouseRules
from voice_mia.language import grammar

UTTERANCES = 1000
SHARES = {"median": 50, "99%": 99, f"slowest of {UTTERANCES:,}": 100}
CLARITY = 1.0  # voices this vague keep the most accounts open
ROUND = (moves.Claim(43), moves.Claim(64), moves.Doubt(), moves.Reveal(53))


def times(players: int, earlier_moves: int) -> list[float]:
    """The words are those of the held-out games, one after another, each with the rivals of a noisy room."""
    held_out, random = games.held_out("en"), Random(0)
    names = tuple(name.title() for name in grammar.load("en").words["names"]["first"].split()[:players])
    table = Rehearsal(replace(held_out[0], start=moves.Start(names, HouseRules(ending="never"))))
    history = table.conversation.history
    for n in range(earlier_moves):
        history = history.play(ROUND[n % len(ROUND)])
    table.put_right(history)
    room, found = Room(Sayings("en", random), random, aloud=True, clarity=CLARITY), list[float]()
    for row in [row for game in held_out for row in game.rows][:UTTERANCES]:
        state = table.conversation.state
        heard = room.heard(row.words, row.moves_the_game, row.value, state, after_talk=False).utterance
        speaker = state.turn if row.moves_the_game else random.choice(names)
        heard = replace(heard, voices=room.voices(speaker, names), at=3.0 * len(found))
        table.consider(heard)  # the reader now has these words in its cache, and has a benchmark of its own
        start = time.process_time()
        table.handle(heard)
        found.append(time.process_time() - start)
    return found


def main() -> None:
    rows = []
    for players, earlier_moves in ((4, 0), (20, 0), (20, 10_000)):
        taken = times(players, earlier_moves)
        figures = {title: ms(float(np.percentile(taken, share))) for title, share in SHARES.items()}
        rows.append({"players": players, "moves before": f"{earlier_moves:,}", **figures})
    show(rows)


if __name__ == "__main__":
    main()
