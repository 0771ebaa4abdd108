"""How long the league takes with 1,000 saved nights: a new process, from its start to the answer."""

import os
import resource
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from benchmarks.tables import show
from voice_mia.game.house_rules import HouseRules
from voice_mia.messages.inputs import Utterance
from voice_mia.storage.keeper import Keeper
from voice_mia.table import Table

NIGHTS, GAMES = 1000, 5
PLAYERS = ("Anna", "Ben", "Cleo", "David")
ROUND = ("43", "54", "62", "I doubt it", "41")


def _seconds(home: Path, *arguments: str, typed: str = "") -> str:
    """Of the processor, which other programs don't distort."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    command, env = [sys.executable, "-m", "voice_mia", *arguments], os.environ | {"VOICE_MIA_HOME": str(home)}
    subprocess.run(command, input=typed, text=True, env=env, check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return f"{after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime:.1f} s"


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        with closing(Keeper(home)) as keeper:
            table = Table(keeper=keeper)
            table.open(PLAYERS, HouseRules())
            for game in range(GAMES):
                while not table.conversation.state.over:
                    for words in ROUND:
                        table.handle(Utterance.typed(words))
                table.handle(Utterance.typed("yes" if game + 1 < GAMES else "no"))
        (night,) = (home / "games").glob("*.jsonl")
        rows, asking = [], ("play", "--text", "--new", "--players", ",".join(PLAYERS))
        for count in (1, NIGHTS):
            for n in range(1, count):
                other = night.read_bytes().replace(night.stem.encode(), f"night-{n}".encode())
                night.with_stem(f"night-{n}").write_bytes(other)
            rows.append(
                {
                    "nights": f"{count:,}",
                    "moves in each": table.conversation.history.length,
                    "`league`": _seconds(home, "league"),
                    "starting a game, and asking who lies most": _seconds(
                        home, *asking, typed="who lies most"
                    ),
                }
            )
    show(rows)


if __name__ == "__main__":
    main()
