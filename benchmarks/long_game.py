"""What a move costs early and late in a game of 10,000, from the words to the saved and phrased reply."""

import tempfile
import time
from contextlib import closing
from itertools import cycle
from pathlib import Path
from statistics import mean

from benchmarks.tables import ms, show
from voice_mia.game.house_rules import HouseRules
from voice_mia.messages.inputs import Utterance
from voice_mia.storage.keeper import Keeper
from voice_mia.table import Table

MOVES, SAMPLE = 10_000, 1000
ROUND = ("forty-three", "six and a two", "no, sixty-four", "I doubt it", "five and three")


def main() -> None:
    with tempfile.TemporaryDirectory() as home, closing(Keeper(Path(home))) as keeper:
        table, words, times = Table(keeper=keeper), cycle(ROUND), []
        table.open(("Anna", "Ben", "Cleo"), HouseRules(ending="never"))
        while table.conversation.history.length < MOVES:
            start = time.perf_counter()
            table.handle(Utterance.typed(next(words)))
            times.append(time.perf_counter() - start)
    early, late = mean(times[len(ROUND) : SAMPLE]), mean(times[-SAMPLE:])  # the first round loads the grammar
    show([{f"mean of the first {SAMPLE:,}": ms(early), f"of the last {SAMPLE:,}": ms(late)}])


if __name__ == "__main__":
    main()
