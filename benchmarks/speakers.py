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

from benchmarks.tables import Row, log, ms, percent, show
from material.corpus import TALK_NOISE, Corpus, folder_argument
from material.people import by_telephone, people_argument, recordings
from voice_mia.game.house_rules import HouseRules
from voice_mia.game.play import legal_claims
from voice_mia.game.state import State
from voice_mia.hearing.ear import Ear
from voice_mia.hearing.turns import Voiceprinting
from voice_mia.language import grammar
from voice_mia.language.expectation import Expectation
from voice_mia.messages.inputs import Hypothesis, Tick, Utterance, Voiceprint
from voice_mia.models import engines, voiceprints
from voice_mia.sound import RATE, Samples, silence
from voice_mia.speakers.acquaintance import CALLS, REMARKS
from voice_mia.table import Table

UTTERANCES = 700  # for each row
CLAIMS = 7  # in a round
GUEST_SPEAKS = 0.25  # after a call
TALK = "what a lovely evening"


class Case(NamedTuple):
    players: int
    only: str = ""  # the folders whose names begin so
    telephone: bool = False


class Load(NamedTuple):
    players: int
    cuts: int  # in a row, of about a second each
    whisper: bool = True


class Room:
    """The real ear in one room, with one noise. The recordings hold no calls, so the room is its recogniser.

    It gives the beginning of a call while the recording lasts, and then the words that it was told.
    """

    engine = "prompted"

    def __init__(self, corpus: Corpus, expectation: Expectation, voiceprinter: Voiceprinting | None) -> None:
        self._corpus, self.ear = corpus, Ear(self, expectation, voiceprinter=voiceprinter)
        self._echo, self._noise = corpus.random.choice(corpus.rooms), corpus.random.choice(corpus.noises)
        self._words: list[tuple[float, str]] = []  # and from when
        self.after_the_speech = 0.0  # seconds of the processor

    def hear(self, cut: Samples, words: str) -> Utterance | None:
        corpus, begins, heard = self._corpus, self.ear.now + 1, list[Utterance]()
        speech = corpus.across_the_table(cut, self._echo) * 10 ** (corpus.random.uniform(-3, 3) / 20)
        self._words = [(begins + len(cut) / RATE, words), (begins, "sixty")]
        sound = np.concatenate([silence(1), speech, silence(0.5)])
        sound = corpus.with_noise(sound, TALK_NOISE, self._noise.samples)
        self.ear.hear(sound[: RATE + len(cut)], heard.append)
        start = time.process_time()
        self.ear.hear(sound[RATE + len(cut) :], heard.append)
        self.ear.finish(heard.append)
        self.after_the_speech = time.process_time() - start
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
    room, random = Room(corpus, table.expectation(), voiceprints.load(log)), corpus.random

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
        meant = truth.handle(typed(words))
        if table.conversation.question:
            right = table.consider(typed("yes")).plan.state.position == meant.state.position
            for answer in ("yes",) if right else ("no", words):
                table.handle(typed(answer))
        if meant.phase == "reveal":
            for each in (table, truth):
                each.handle(typed("five and three"))
        if random.random() < GUEST_SPEAKS and said[-1] < len(cuts[-1]):
            speaker = speaker_of(-1, TALK)
            if said[seat] > 2:
                yield "guest, named" if speaker else "guest"


def row(case: Case, people: Path, folder: Path) -> Row:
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
    return {
        "players": f"{case.players}{' men' * bool(case.only)}{', telephone band' * case.telephone}",
        "right": percent(counts["right"], calls),
        "wrong": percent(counts["wrong"], calls),
        "a guest's remark taken for a player's": percent(counts["guest, named"], remarks),
    }


def _in_the_ear(speech: list[Samples], folder: Path, voiceprinter: Voiceprinting | None) -> np.ndarray:
    """The seconds of work after each ends. Rooms and noises are drawn alike, with and without voiceprints."""
    table, times = Table(), []
    table.open(names(3), HouseRules())
    room = Room(Corpus(folder), table.expectation(), voiceprinter)
    for each in speech:
        room.hear(each, "sixty four")
        times.append(room.after_the_speech)
    return np.array(times)


def _at_the_table(players: int, prints: list[Voiceprint] | list[None]) -> np.ndarray:
    """The seconds for each utterance and for the pause after it, with as many prints as are ever kept."""
    table, times = Table(), []
    table.open(names(players), HouseRules(ending="never"))
    for n in range(4 * max(REMARKS, CALLS * players)):
        state = table.conversation.state
        words = TALK if n % 2 else "five and three" if state.phase == "reveal" else next_call(state)
        heard = Utterance((Hypothesis(words),), engine="prompted", voiceprint=prints[n % len(prints)])
        for each in (heard, Tick()):
            start = time.process_time()
            table.handle(each)
            times.append(time.process_time() - start)
    return np.reshape(times[len(times) // 2 :], (-1, 2))


def _work(load: Load, voices: bool, people: Path, folder: Path) -> tuple[np.ndarray, np.ndarray, float]:
    """The seconds before each reply and in the pause after it, and the megabytes of this process."""
    _loaded = engines.load("whisper", None, "en", log) if load.whisper else None
    voiceprinter = voiceprints.load(log) if voices else None
    speakers = list(recordings(people, held_out=True).values())
    speech = [np.concatenate(some[n : n + load.cuts]) for n in (0, 1) for some in speakers]
    prints = [voiceprinter.of(cut) for some in speakers for cut in some] if voiceprinter else [None]
    ear, (table, pause) = _in_the_ear(speech, folder, voiceprinter), _at_the_table(load.players, prints).T
    return np.resize(ear, len(table)) + table, pause, psutil.Process().memory_info().rss / 1e6


def cost(load: Load, people: Path, folder: Path) -> Row:
    """What voices add. Whisper has loaded ONNX Runtime already, and Vosk has not."""
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        both = pool.map(_work, repeat(load), (True, False), repeat(people), repeat(folder))
        reply, pause, memory = (with_them - without for with_them, without in zip(*both, strict=True))
    return {
        "players": load.players,
        "speech": f"{load.cuts} cut{'s' * (load.cuts > 1)}",
        "beside": "Whisper" if load.whisper else "Vosk alone",
        "more before a reply: median": ms(np.median(reply)),
        "95%": ms(np.percentile(reply, 95)),
        "in the next pause": ms(np.median(pause)),
        "more memory": f"{max(0.0, memory):.0f} MB",
    }


@click.command()
@people_argument
@folder_argument
@click.option("--men", metavar="PREFIX", help="How the folders of some men begin, for rows of their own.")
def main(people: Path, folder: Path, men: str | None) -> None:
    voiceprints.fetch(log)
    cases = [*map(Case, (2, 4, 6, 10)), *([Case(4, men), Case(4, men, telephone=True)] if men else [])]
    with ProcessPoolExecutor() as pool:
        show(pool.map(row, cases, repeat(people), repeat(folder)))
    loads = Load(4, 1), Load(4, 1, whisper=False), Load(4, 5), Load(20, 5)
    show(cost(each, people, folder) for each in loads)


if __name__ == "__main__":
    main()
