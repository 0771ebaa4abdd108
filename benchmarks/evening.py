"""Whole games in a closed loop. The players call, banter, talk, laugh, repeat themselves and answer.

They never notice or mend a mistake of the referee's, so one wrong penalty spoils a game's score.
"""

from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np

from benchmarks.referee import Answer, Referee
from material.corpus import CALL_GROUPS, SPEECH_LEVEL, TALK_NOISE, Corpus, folder_argument, trimmed
from tests.support import flite
from voice_mia.cli import options
from voice_mia.game import dice
from voice_mia.hearing.recogniser import Recogniser
from voice_mia.language import grammar
from voice_mia.sound import RATE, Samples, silence

VOICES = ("rms", "slt", "awb")
BANTER = (
    "I can offer you {}",
    "the dice have spoken, {}",
    "hold on to your hats, it's {}",
    "{}, and not a point less",
    "this time I really do have {}",
    "let's try {} and see what you do",
)
DOUBTS = ("I doubt it", "liar", "I don't believe you", "not with that face, lift the cup")
SITUATIONS = ("alone", "after dice", "after talk", "before talk", "before laughter", "over talk", "in banter")
LIVES = 2
PATIENCE = 2.0  # seconds, after which a player says it again
MOST_TRIES = 4
FURTHER_AWAY = 10 ** (-9 / 20)


class Call(NamedTuple):
    kind: str
    value: int | None = None


class Room:
    """What has been said in it, as far as the referee has yet to hear it."""

    def __init__(self, corpus: Corpus, referee: Referee) -> None:
        self._corpus, self._referee = corpus, referee
        self._room, noise = corpus.random.choice(corpus.rooms), corpus.random.choice(corpus.noises).samples
        self._noise = noise * SPEECH_LEVEL / noise.std() / 10 ** (TALK_NOISE / 20)
        self._coming, self._played = silence(0), 0

    def say(self, speech: Samples, after: float = 0.0, gain: float = 1.0) -> float:
        """Gives the seconds until it ends."""
        sound = np.concatenate([silence(after), self._corpus.across_the_table(speech, self._room) * gain])
        self._coming = np.pad(self._coming, (0, max(0, len(sound) - len(self._coming))))
        self._coming[: len(sound)] += sound
        return after + len(speech) / RATE

    def wait(self, seconds: float) -> list[Answer]:
        length = round(seconds * RATE)
        sound = np.pad(self._coming, (0, length))[:length]
        sound += self._noise.take(np.arange(length) + self._played, mode="wrap")
        self._coming, self._played = self._coming[length:], self._played + length
        return self._referee.listen(sound)


class Evening:
    def __init__(self, corpus: Corpus, recogniser: Recogniser) -> None:
        self._corpus, self._random, self._recogniser = corpus, corpus.random, recogniser
        self._people = [clip for clip in corpus.clips(*CALL_GROUPS) if clip.source != "synthetic"]
        self._others = {group: corpus.clips(group) for group in ("dice", "laughter", "talk")}
        self._others["talk"] = [clip for clip in self._others["talk"] if len(clip.samples) > 2 * RATE]
        self.first_time: dict[str, Counter[bool]] = defaultdict(Counter)
        self.extra = self.given_up = 0

    def game(self, seed: int) -> bool:
        """Whether it ends with the true score."""
        self._random.seed(seed)
        truth, referee, turn = Referee(lives=LIVES), Referee(self._recogniser, lives=LIVES), 0
        room = Room(self._corpus, referee)
        while not truth.state.over:
            for call in self._round():
                truth.type(str(call.value or DOUBTS[0]))
                self._make(call, room, referee, truth, VOICES[turn % len(VOICES)])
                # Whatever the referee has made them repeat, the same game goes on.
                self._random.seed(f"{seed} {(turn := turn + 1)}")
            room.wait(room.say(self._other("talk"), room.say(self._other("laughter"))) + 1)
        return referee.state.seats == truth.state.seats

    def _round(self) -> list[Call]:
        values = dice.VALUES[:-1]
        claims = sorted(self._random.sample(values, self._random.randint(1, 4)), key=values.index)
        return [
            *(Call("claim", value) for value in claims),
            Call("doubt"),
            Call("reveal", self._random.choice(values)),
        ]

    def _other(self, group: str) -> Samples:
        return trimmed(trimmed(self._random.choice(self._others[group]).samples)[: 4 * RATE])

    def _spoken(self, call: Call, voice: str, banter: bool = False) -> Samples:
        if call.value is None:
            return flite.speak(DOUBTS[-1] if banter else self._random.choice(DOUBTS[:-1]), voice)
        if banter:
            return flite.speak(
                self._random.choice(BANTER).format(grammar.load("en").number_words(call.value)[0]), voice
            )
        return trimmed(self._random.choice([c for c in self._people if c.expect == str(call.value)]).samples)

    def _make(self, call: Call, room: Room, referee: Referee, truth: Referee, voice: str) -> None:
        situation = self._random.choice(SITUATIONS[: -1 if call.kind == "reveal" else None])
        before = referee.state
        end, others_end = self._scene(situation, self._spoken(call, voice, situation == "in banter"), room)
        answers, tries = room.wait(end + PATIENCE), 1
        taken = referee.state != before and any((each.kind, each.value) == call for each in answers)
        self.first_time[situation][taken] += 1
        answers += room.wait(max(0.0, others_end - end - PATIENCE + 0.5))
        while referee.state == before != truth.state and tries < MOST_TRIES:
            asked_rightly = bool(answers) and answers[-1].said.endswith("?") and answers[-1][1:3] == call
            speech = flite.speak("yes", voice) if asked_rightly else self._spoken(call, voice)
            answers, tries = room.wait(room.say(speech) + PATIENCE), tries + 1
        self.extra += tries - 1
        self.given_up += referee.state == before

    def _scene(self, situation: str, call: Samples, room: Room) -> tuple[float, float]:
        """When the call ends, and when the others do."""
        gap = self._random.uniform(0.2, 0.6)
        match situation.split():
            case ["after", group]:
                return room.say(call, room.say(self._other(group)) + gap), 0.0
            case ["before", group]:
                return (end := room.say(call)), room.say(self._other(group), end + gap)
            case ["over", group]:
                others_end = room.say(self._other(group), gain=FURTHER_AWAY)
                return room.say(call, max(0.0, others_end - len(call) / RATE) / 2), others_end
        return room.say(call), 0.0


@click.command(help=__doc__)
@folder_argument
@click.option("--engine", default="whisper")
@click.option("--model")
@click.option("--seed", default=0)
@click.option("--games", default=10)
def main(folder: Path, engine: str, model: str | None, seed: int, games: int) -> None:
    evening = Evening(Corpus(folder, held_out=True), options.load_recogniser(engine, model, "en"))
    true_scores = sum(evening.game(seed + n) for n in range(games))
    every = sum(evening.first_time.values(), Counter())
    for situation, count in (*((each, evening.first_time[each]) for each in SITUATIONS), ("all", every)):
        share = 100 * count[True] / max(1, count.total())
        print(f"{situation:16} {share:3.0f}% of {count.total()} taken first time")
    print(f"{100 * evening.extra / every.total():.0f} extra utterances for each hundred calls")
    print(f"{evening.given_up} calls never taken; {true_scores} of {games} games end with the true score")


if __name__ == "__main__":
    main()
