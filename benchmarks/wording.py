"""What the reader costs: its start-up, an ordinary sentence, and the longest that is allowed."""

import time
from collections.abc import Callable
from functools import partial
from random import Random
from statistics import median, quantiles

from benchmarks.tables import Row, ms, show
from material import examples
from voice_mia import paths
from voice_mia.game.house_rules import HouseRules
from voice_mia.language import grammar
from voice_mia.language.learned import heads
from voice_mia.language.reader import MAX_CHARACTERS
from voice_mia.messages.inputs import Utterance
from voice_mia.referee.conversation import Manner
from voice_mia.table import Table

PLAYERS = ("Anna", "Ben", "Cleo")
SENTENCES, LONG_ONES = 1000, 100


def _seconds(work: Callable[[], object]) -> float:
    """Of the processor, which other programs don't distort."""
    start = time.process_time()
    work()
    return time.process_time() - start


def row(language: str) -> Row:
    loading = _seconds(partial(heads.Heads.load, paths.GRAMMARS / language / heads.FILE))
    table, random = Table(Manner(language)), Random(0)
    table.open(PLAYERS, HouseRules())
    table.handle(Utterance.typed("43"))
    filling, wake = examples.Filling(grammar.load(language), random), grammar.load(language).wake[0]
    written = random.sample(list(examples.written(language)), SENTENCES)
    texts = [
        random.choice(("", f"{wake}, ")) + filling.fill(each.text, 54, 43, PLAYERS).text for each in written
    ]
    long = [" ".join(random.sample(texts, 30))[:MAX_CHARACTERS] for _ in range(LONG_ONES)]
    usual, longest = (
        [_seconds(partial(table.consider, Utterance.typed(text))) for text in some] for some in (texts, long)
    )
    return {
        "language": language,
        "loading the weights": ms(loading),
        "a sentence: median": ms(median(usual)),
        "99%": ms(quantiles(usual, n=100, method="inclusive")[-1]),
        f"slowest of {SENTENCES:,}": ms(max(usual)),
        f"{MAX_CHARACTERS} characters: median": ms(median(longest)),
    }


def main() -> None:
    show(map(row, grammar.languages()))


if __name__ == "__main__":
    main()
