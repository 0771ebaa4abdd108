"""How often table talk moves the game or makes the referee speak, while a claim of 32 stands."""

from collections import Counter
from itertools import islice, pairwise
from pathlib import Path

import click

from benchmarks.tables import log, show
from material.corpus import Corpus, folder_argument
from voice_mia.cli import options
from voice_mia.game.house_rules import HouseRules
from voice_mia.hearing.ear import Ear
from voice_mia.hearing.recogniser import Recogniser
from voice_mia.hosts.recording import Recording
from voice_mia.messages.inputs import Utterance
from voice_mia.models import voiceprints
from voice_mia.referee.conversation import Manner
from voice_mia.sound import RATE, Frames
from voice_mia.table import Reply, Table

STRETCH = 2  # minutes, after which the game starts afresh
FALSE_MOVES, REMARKS = "false moves", "needless remarks"


def reactions(recogniser: Recogniser, corpus: Corpus, minutes: int) -> Counter[str]:
    """Also the seconds of talk, and the utterances by the engine whose word stood."""
    voiceprints.fetch(log)
    counts, voiceprinter = Counter[str](), voiceprints.load(log)
    for talk in islice(corpus.talk(60 * STRETCH), minutes // STRETCH):
        table, replies = Table(Manner(corpus.language)), list[Reply]()
        table.open(("Anna", "Ben", "Cleo"), HouseRules())
        host = Recording(
            table, Ear(recogniser, table.expectation(), voiceprinter=voiceprinter), replies.append
        )
        host.run(table.handle(Utterance.typed("32")), Frames(RATE).cut(talk))
        counts["seconds"] += len(talk) // RATE
        for before, reply in pairwise(replies):
            if reply.understood:
                counts[str(reply.understood.engine)] += 1
            if reply.understood and reply.said:
                counts[FALSE_MOVES if reply.state != before.state else REMARKS] += 1
                log(f"{reply.understood.text} => {reply.said}")
    if not counts:
        raise click.ClickException("The corpus has no talk in this language.")
    return counts


@click.command(help=__doc__)
@folder_argument
@options.recogniser
@click.option("--seed", default=0)
@click.option("--minutes", default=8, type=click.IntRange(STRETCH))
def main(folder: Path, engine: str, model: str | None, language: str, seed: int, minutes: int) -> None:
    recogniser = options.load_recogniser(engine, model, language)
    counts = reactions(recogniser, Corpus(folder, language, seed, held_out=True), minutes)
    show(
        [
            {
                "minutes": round(counts["seconds"] / 60),
                **{each: counts[each] for each in (FALSE_MOVES, REMARKS)},
            }
        ]
    )


if __name__ == "__main__":
    main()
