"""The written games that no fit has seen, in voices that no fit has heard, beside the same games typed."""

from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from itertools import cycle, pairwise, product
from multiprocessing import get_context
from pathlib import Path

import click
import numpy as np

from benchmarks import rounds
from benchmarks.tables import Row, log, show
from material import games
from material.corpus import SPEECH_LEVEL, TALK_NOISE, Corpus, folder_argument, trimmed
from material.players import Habits, Players, Rehearsal, Truth
from material.room import NAMED
from material.voices import CACHE, Saying, Voices
from voice_mia.hearing.ear import Ear
from voice_mia.hearing.recogniser import Recogniser
from voice_mia.hosts.recording import Recording
from voice_mia.language import grammar
from voice_mia.models import engines, voiceprints
from voice_mia.sound import RATE, Samples, silence
from voice_mia.table import Reply

# The fit has used all of Kokoro's native English voices, so these have accents.
CAST = (
    *("jf_alpha", "zm_yunxi", "zf_xiaoxiao", "em_santa", "jf_gongitsune", "zm_yunjian"),
    *("jf_tebukuro", "jm_kumo", "zf_xiaoyi", "zm_yunyang"),
)
STEP = 0.25  # seconds
PATIENCE = 2.0  # seconds that a caller waits for a reply
LETTERS_A_SECOND = 15  # of the referee's
SHAKEN, LAUGHED, HASTY = 0.8, 0.5, 0.3  # before a claim; after a penalty; of the remarks after a move
GUEST_LEVEL = -6  # dB


class Air:
    """One room with one noise, and the sound in it that has yet to reach the microphone."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus, self._room = corpus, corpus.random.choice(corpus.rooms)
        noise = corpus.random.choice(corpus.noises).samples
        self._noise = noise * SPEECH_LEVEL / noise.std() / 10 ** (TALK_NOISE / 20)
        self._coming, self._played = silence(0), 0

    def add(self, clip: Samples, decibels: float, after: float = 0.0) -> float:
        """Gives the seconds until it ends."""
        heard = self._corpus.across_the_table(clip, self._room) * 10 ** (decibels / 20)
        sound = np.concatenate([silence(after), heard])
        self._coming = np.pad(self._coming, (0, max(0, len(sound) - len(self._coming))))
        self._coming[: len(sound)] += sound
        return after + len(clip) / RATE

    def next_step(self) -> Samples:
        length = round(STEP * RATE)
        sound = np.pad(self._coming, (0, length))[:length]
        sound += self._noise.take(np.arange(length) + self._played, mode="wrap")
        self._coming, self._played = self._coming[length:], self._played + length
        return sound


class SpeakingPlayers(Players):
    """They shake the cup, laugh, and talk on without waiting for the referee."""

    def __init__(self, game: games.Game, habits: Habits, corpus: Corpus, recogniser: Recogniser) -> None:
        corpus.random.seed(game.name)
        super().__init__(game, table := Rehearsal(game), habits, random := corpus.random)
        self._air, self._voices, self._replies = Air(corpus), Voices(CACHE), list[Reply]()
        self._noises = {group: corpus.clips(group) for group in ("dice", "laughter")}
        speakers = dict.fromkeys([*game.start.players, *(row.speaker for row in game.rows)])
        self._cast = dict(zip(speakers, cycle(random.sample(CAST, len(CAST)))))
        self._seats = {name: random.uniform(-3, 3) for name in game.start.players}
        self._hasty = {
            id(move): remark
            for move, remark in pairwise(game.rows)
            if move.moves_the_game and remark.kind == games.TALK and random.random() < HASTY
        }
        self._on_its_heels: games.Row | None = None
        self._takes = Counter[str]()
        ear = Ear(recogniser, table.expectation(), voiceprinter=voiceprints.load(log))
        self._referee = Recording(table, ear, self._replies.append)

    def _row(self, row: games.Row) -> None:
        if any(row is remark for remark in self._hasty.values()):
            return
        if row.kind == "claim" and self._random.random() < SHAKEN:
            self._noise("dice")
        self._on_its_heels = self._hasty.get(id(row))
        super()._row(row)
        if row.after.state.seats != row.before.state.seats and self._random.random() < LAUGHED:
            self._noise("laughter")

    def _noise(self, group: str) -> None:
        before, clip = self._announced.position, trimmed(self._random.choice(self._noises[group]).samples)
        self._wait(self._air.add(clip[: 3 * RATE], -3) + self._random.uniform(0.2, 1))
        self.counts["false moves"] += self._announced.position not in (before, self._truth.state.position)

    def _say(self, words: str, speaker: str, meant: bool, value: int | None, truth: Truth) -> Reply | None:
        self._replies.clear()
        end, remark, self._on_its_heels = self._speak(words, speaker), self._on_its_heels, None
        if remark:
            end = self._speak(remark.words, remark.speaker, end + self._random.uniform(0.2, 0.6))
        self._wait(end if meant else end + self._random.uniform(0, 0.9))
        for _ in range(round(PATIENCE / STEP) * meant):
            if not any(reply.said for reply in self._replies):
                self._wait(STEP)
        spoken = [reply for reply in self._replies if reply.said]
        self._wait(sum(len(reply.said) for reply in spoken) / LETTERS_A_SECOND)
        return spoken[-1] if spoken else None

    def _speak(self, words: str, speaker: str, after: float = 0.0) -> float:
        language, self._takes[words] = self._game.language, self._takes[words] + 1
        text = grammar.load(language).in_words(words)
        clip = self._voices.say(Saying(f"kokoro:{self._cast[speaker]}", language, text, self._takes[words]))
        return self._air.add(clip, self._seats.get(speaker, GUEST_LEVEL) + self._random.uniform(-2, 2), after)

    def _wait(self, seconds: float) -> None:
        for _ in range(int(np.ceil(seconds / STEP))):
            self._referee.feed(self._air.next_step())


@cache
def _whisper(language: str) -> Recogniser:
    return engines.load("whisper", None, language, log)


def _spoken(language: str, number: int, folder: Path) -> list[Counter[str]]:
    """By a heedless table and a careful one, which share most of their recordings."""
    game, corpus, counts = games.held_out(language)[number], Corpus(folder, language, held_out=True), []
    for habits in (Habits(), Habits(repairs=1)):
        players = SpeakingPlayers(game, habits, corpus, _whisper(language))
        players.play()
        counts.append(players.counts)
    log(f"{language} {game.name}: {counts}")
    return counts


@click.command(help=__doc__)
@folder_argument
@click.option("--games", "count", default=4, type=click.IntRange(1), help="For each language.")
def main(folder: Path, count: int) -> None:
    Voices(CACHE), voiceprints.fetch(log), _whisper("en")  # each downloads once, and not in every worker
    rows = list[Row]()
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
        begun = {
            case: pool.submit(_spoken, *case, folder) for case in product(grammar.languages(), range(count))
        }
        for language in grammar.languages():
            typed = rounds.played(games.held_out(language)[:count], NAMED)
            each_game = (begun[language, number].result() for number in range(count))
            aloud = [sum(counts, Counter[str]()) for counts in zip(*each_game, strict=True)]
            for how, counts in (("typed, with names", typed), ("aloud", aloud)):
                rows.append({"language": language, "played": how, **rounds.figures(*counts)})
    show(rows)


if __name__ == "__main__":
    main()
