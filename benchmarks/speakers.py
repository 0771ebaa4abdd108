"""How often the right player is named, among real people that the fit never heard, and what that costs."""

import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from itertools import repeat
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np
import psutil

from material.corpus import TALK_NOISE, Corpus, folder_argument
from material.people import by_telephone, people_argument, recordings
from voice_mia.game.house_rules import HouseRules
from voice_mia.game.play import legal_claims
from voice_mia.game.state import State
from voice_mia.hearing.ear import Ear
from voice_mia.hearing.turns import Voiceprinting
from voice_mia.language import grammar
from voice_mia.language.expectation import Expectation
from voice_mia.messages.inputs import Hypothesis, Tick, Utterance
from voice_mia.models import voiceprints
from voice_mia.sound import RATE, Samples, silence
from voice_mia.speakers.acquaintance import CALLS, REMARKS
from voice_mia.table import Table

UTTERANCES = 700  # for each row
CLAIMS = 7  # in a round
GUEST_SPEAKS = 0.25  # after a call


class Case(NamedTuple):
    players: int
    only: str = ""  # the folders whose names begin so
    telephone: bool = False


class Room:
    """The real ear in one room, with one noise. The recordings hold no calls, so the room is its recogniser.

    It gives the beginning of a call while the recording lasts, and then the words that it was told.
    """

    engine = "prompted"

    def __init__(self, corpus: Corpus, expectation: Expectation, voiceprinter: Voiceprinting) -> None:
        self._corpus, self.ear = corpus, Ear(self, expectation, voiceprinter=voiceprinter)
        self._echo, self._noise = corpus.random.choice(corpus.rooms), corpus.random.choice(corpus.noises)
        self._words: list[tuple[float, str]] = []  # and from when

    def hear(self, cut: Samples, words: str) -> Utterance | None:
        corpus, begins, heard = self._corpus, self.ear.now + 1, list[Utterance]()
        speech = corpus.across_the_table(cut, self._echo) * 10 ** (corpus.random.uniform(-3, 3) / 20)
        self._words = [(begins + len(cut) / RATE, words), (begins, "sixty")]
        sound = np.concatenate([silence(1), speech, silence(0.5)])
        self.ear.hear(corpus.with_noise(sound, TALK_NOISE, self._noise.samples), heard.append)
        self.ear.finish(heard.append)
        return next((each for each in heard if each.text == words), None)

    def prepare(self, expectation: Expectation) -> None: ...

    def begin(self, expectation: Expectation) -> "Room":
        return self

    def feed(self, samples: Samples, voiced: bool = True) -> None: ...

    def glimpse(self) -> list[Hypothesis]:
        return self.hypotheses()

    def hypotheses(self) -> list[Hypothesis]:
        return [Hypothesis(words) for since, words in self._words if self.ear.now > since][:1]


def names(count: int) -> tuple[str, ...]:
    return tuple(grammar.load("en").words["names"]["first"].split()[::9][:count])


def next_call(state: State) -> str:
    raises = legal_claims(state)
    return str(raises[1]) if len(raises) > 21 - 2 * CLAIMS else "I doubt it"


def game(cuts: list[list[Samples]], corpus: Corpus) -> Iterator[str]:
    """What becomes of each utterance from its speaker's third on. The last person is a guest."""
    players, table, truth, said = names(len(cuts) - 1), Table(), Table(), Counter[int]()
    for each in (table, truth):
        each.open(players, HouseRules(ending="never"))
    room, random = Room(corpus, table.expectation(), voiceprints.load(print)), corpus.random

    def typed(words: str) -> Utterance:
        return replace(Utterance.typed(words), at=room.ear.now)

    def speaker_of(seat: int, words: str) -> str | None:
        said[seat] += 1
        understood = table.handle(room.hear(cuts[seat][said[seat] - 1], words) or typed(words)).understood
        return understood and understood.speaker

    while said[seat := players.index(truth.conversation.state.turn)] < len(cuts[seat]):
        speaker = speaker_of(seat, words := next_call(truth.conversation.state))
        if said[seat] > 2:
            yield "right" if speaker == players[seat] else "wrong" if speaker else "unsure"
        if table.conversation.question:
            table.handle(typed("yes"))
        if truth.handle(typed(words)).phase == "reveal":
            for each in (table, truth):
                each.handle(typed("five and three"))
        if random.random() < GUEST_SPEAKS and said[-1] < len(cuts[-1]):
            speaker = speaker_of(-1, "what a lovely evening")
            if said[seat] > 2:
                yield "guest, named" if speaker else "guest"


def row(case: Case, people: Path, folder: Path) -> str:
    """A table's people come from one collection, or their microphones would tell them apart."""
    corpus, counts = Corpus(folder), Counter[str]()
    known = {
        name: cuts for name, cuts in recordings(people, held_out=True).items() if name.startswith(case.only)
    }
    while counts["right"] + counts["wrong"] + counts["unsure"] < UTTERANCES:
        collection = corpus.random.choice(list(known)).partition("-")[0]
        seated = corpus.random.sample(
            [name for name in known if name.startswith(collection)], case.players + 1
        )
        cuts = [corpus.random.sample(known[name], len(known[name])) for name in seated]
        counts.update(
            game([[by_telephone(cut) if case.telephone else cut for cut in some] for some in cuts], corpus)
        )
    calls, remarks = (
        counts["right"] + counts["wrong"] + counts["unsure"],
        counts["guest"] + counts["guest, named"],
    )
    shares = counts["right"] / calls, counts["wrong"] / calls, counts["guest, named"] / remarks
    who = f"{case.players} {case.only}{', telephone band' * case.telephone}"
    return f"| {who} | {' | '.join(f'{100 * each:.1f}' for each in shares)} |"


def cost(players: int, seconds: float, whisper: bool) -> str:
    """With as many prints as are ever kept. Whisper has loaded ONNX Runtime already, and Vosk has not."""
    if whisper:
        from voice_mia.models import engines

        _loaded = engines.load("whisper", None, "en", print)
    tables, random = (Table(), Table()), np.random.default_rng(0)
    for table in tables:
        table.open(names(players), HouseRules(ending="never"))
    calls = []
    for _ in range(2 * max(REMARKS, CALLS * players)):
        state = tables[0].conversation.state
        words = "five and three" if state.phase == "reveal" else next_call(state)
        for text in (words, "what a lovely evening"):
            start = time.process_time()
            tables[0].handle(heard := Utterance((Hypothesis(text),), engine="prompted"))
            calls.append((heard, time.process_time() - start))
    before = psutil.Process().memory_info().rss
    voiceprinter, extra, afterwards = voiceprints.load(print), [], []
    speech = random.normal(0, 0.1, round(seconds * RATE)).astype(np.float32)
    for heard, without in calls:
        start = time.process_time()
        tables[1].handle(replace(heard, voiceprint=voiceprinter.of(np.roll(speech, len(extra) * 97))))
        extra.append(1000 * (time.process_time() - start - without))
        start = time.process_time()
        tables[1].handle(Tick())
        afterwards.append(1000 * (time.process_time() - start))
    megabytes = (psutil.Process().memory_info().rss - before) / 1e6
    usual, slow = np.percentile(extra[len(extra) // 2 :], (50, 99))
    beside = "Whisper" if whisper else "Vosk"
    times = " | ".join(f"{each:.1f} ms" for each in (usual, slow, np.median(afterwards[len(extra) // 2 :])))
    return f"| {players} | {seconds} s | {beside} | {times} | {megabytes:.0f} MB |"


@click.command()
@people_argument
@folder_argument
@click.option("--men", metavar="PREFIX", help="How the folders of some men begin, for rows of their own.")
def main(people: Path, folder: Path, men: str | None) -> None:
    voiceprints.fetch(print)
    print("| players | speech | beside | median | 99% | in the next pause | memory |")
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        print(*pool.map(cost, (4, 4, 20), (1, 10, 10), (True, False, True)), sep="\n", flush=True)
    cases = [*map(Case, (2, 4, 6, 10)), *([Case(4, men), Case(4, men, telephone=True)] if men else [])]
    print("| players | right | wrong | guest taken for a player |")
    with ProcessPoolExecutor() as pool:
        for each in pool.map(row, cases, repeat(people), repeat(folder)):
            print(each, flush=True)


if __name__ == "__main__":
    main()
