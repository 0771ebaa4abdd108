"""How often table talk moves the game or makes the referee speak, while a claim of 32 stands."""

from itertools import islice, pairwise
from pathlib import Path

import click

from material.corpus import Corpus, folder_argument
from voice_mia.cli import options
from voice_mia.game.house_rules import HouseRules
from voice_mia.hearing.ear import Ear
from voice_mia.hearing.recogniser import Recogniser
from voice_mia.hosts.recording import Recording
from voice_mia.messages.inputs import Utterance
from voice_mia.referee.conversation import Manner
from voice_mia.sound import RATE, Frames, Samples
from voice_mia.table import Reply, Table

STRETCH = 120  # seconds, after which the game starts afresh


def _reactions(recogniser: Recogniser, language: str, talk: Samples) -> list[tuple[bool, str]]:
    """For each reply, whether the game moved, and what was said."""
    table = Table(Manner(language))
    table.open(("Anna", "Ben", "Cleo"), HouseRules())
    replies: list[Reply] = []
    Recording(table, Ear(recogniser, table.expectation()), replies.append).run(
        table.handle(Utterance.typed("32")), Frames(RATE).cut(talk)
    )
    return [
        (reply.state != before.state, f"{reply.understood.text} => {reply.said}")
        for before, reply in pairwise(replies)
        if reply.understood and reply.said
    ]


@click.command(help=__doc__)
@folder_argument
@options.recogniser
@click.option("--seed", default=0)
@click.option("--minutes", default=60)
def main(folder: Path, engine: str, model: str | None, language: str, seed: int, minutes: int) -> None:
    recogniser, moves, seconds = options.load_recogniser(engine, model, language), [], 0.0
    for talk in islice(Corpus(folder, language, seed, held_out=True).talk(STRETCH), minutes * 60 // STRETCH):
        seconds += len(talk) / RATE
        for moved, words in _reactions(recogniser, language, talk):
            print("false move:" if moved else "remark:    ", words, flush=True)
            moves.append(moved)
    if not seconds:
        raise click.ClickException(f"{folder} has no talk in this language.")
    print(
        f"{seconds / 60:.0f} minutes: {moves.count(True)} false moves, {moves.count(False)} needless remarks"
    )


if __name__ == "__main__":
    main()
