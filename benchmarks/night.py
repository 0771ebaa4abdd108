"""Three hours of recorded game and talk, and the memory that they take."""

import tempfile
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import click
import psutil

from benchmarks.tables import log, show
from material.corpus import CALL_GROUPS, TALK_NOISE, Corpus, folder_argument
from voice_mia.cli import give_memory_back, options
from voice_mia.game.house_rules import HouseRules
from voice_mia.game.play import legal_claims
from voice_mia.game.state import Phase
from voice_mia.hearing.ear import Ear
from voice_mia.hosts.recording import Recording
from voice_mia.models import voiceprints
from voice_mia.sound import Samples, silence
from voice_mia.storage.keeper import Keeper
from voice_mia.table import Reply, Table

SETTLED = 600  # seconds
TALK_AFTER_A_CALL = 0.3


def _evening(corpus: Corpus, table: Table, ear: Ear, seconds: float) -> Iterator[Samples]:
    """Players who call what the game allows, and talk in between."""
    clips, talk, random = corpus.clips(*CALL_GROUPS), corpus.talk(10), corpus.random
    while ear.now < seconds:
        state = table.conversation.state
        higher = [str(value) for value in legal_claims(state)[:6]] if state.phase is Phase.CLAIM else []
        doubting = state.phase is Phase.CLAIM and state.standing and (not higher or random.random() < 0.3)
        wanted = ["doubt"] if doubting else higher
        yield corpus.call(random.choice([c for c in clips if c.expect in wanted] or clips), TALK_NOISE)
        yield next(talk) if random.random() < TALK_AFTER_A_CALL else corpus.with_noise(silence(2), TALK_NOISE)


@click.command(help=__doc__)
@folder_argument
@click.option("--engine", default="whisper")
@click.option("--model")
@click.option("--hours", default=3.0)
def main(folder: Path, engine: str, model: str | None, hours: float) -> None:
    give_memory_back()
    with tempfile.TemporaryDirectory() as home, closing(Keeper(Path(home))) as keeper:
        table, memory = Table(keeper=keeper), []
        recogniser = options.load_recogniser(engine, model, "en")
        ear = Ear(recogniser, table.expectation(), voiceprinter=voiceprints.load(log))

        def note(reply: Reply) -> None:
            if reply.at > SETTLED:
                memory.append(psutil.Process().memory_info().rss / 1e6)

        opening = table.open(("Anna", "Ben", "Cleo"), HouseRules(ending="never"))
        Recording(table, ear, note).run(opening, _evening(Corpus(folder), table, ear, hours * 3600))
    sizes = {"after ten minutes": memory[0], "half way": memory[len(memory) // 2], "at the end": memory[-1]}
    shown = {when: f"{size:.0f} MB" for when, size in (sizes | {"at most": max(memory)}).items()}
    show([{"hours": f"{ear.now / 3600:.1f}", "moves": table.conversation.history.length, **shown}])


if __name__ == "__main__":
    main()
