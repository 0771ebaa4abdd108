"""Synthetic players speak a random game, and the real recogniser and referee deal with it."""

from collections.abc import Callable
from random import Random

import numpy as np

from voice_mia.game import dice, moves
from voice_mia.game.house_rules import HouseRules
from voice_mia.game.play import apply, legal_claims
from voice_mia.game.state import Phase
from voice_mia.hearing.ear import Ear, Heard
from voice_mia.hearing.recogniser import Recogniser
from voice_mia.language.phrasing import Phrasing
from voice_mia.sound import RATE, resample, silence
from voice_mia.speaking import synthesiser
from voice_mia.speaking.synthesiser import Synthesiser
from voice_mia.table import Exchange, Table

TRIES = 5
ESPEAK_VARIANTS = ("+f3", "+m3", "+f2", "+m1")
PLAYERS_SPEED = -1

Speak = Callable[[str, str, str, int], object]
"""Takes the speaker's name, the words, the voice and its speed."""


class Demo:
    def __init__(
        self, table: Table, recogniser: Recogniser, synth: Synthesiser, speak: Speak, seed: int | None
    ) -> None:
        self._table, self._synth, self._speak = table, synth, speak
        self._ear = Ear(recogniser, table.context)
        self._random = Random(seed)
        self._grammar = table.context()[0].grammar
        self._words = self._grammar.replies["demo"]
        self._voices: dict[str, str] = {}
        self._referee_voice = ""
        self._under_the_cup = dice.MEIER

    def play(self, players: tuple[str, ...], rules: HouseRules, referee_voice: str) -> None:
        base = self._synth.voice_for(self._grammar.code)
        has_variants = not synthesiser.ONE_SENTENCE_PER_PROCESS
        self._voices = {name: base + ESPEAK_VARIANTS[n % 4] * has_variants for n, name in enumerate(players)}
        self._referee_voice = referee_voice
        self._answer(self._table.open(players, rules))
        while not self._table.talk.state.over:
            self._get_across(self._table.talk.state.turn, self._next_move())

    def _next_move(self) -> moves.Move:
        state = self._table.talk.state
        if state.phase is Phase.REVEAL:
            return moves.Reveal(self._under_the_cup)
        legal = legal_claims(state)
        if state.standing and self._random.random() > (len(legal) / len(dice.VALUES)) ** 0.7:
            return moves.Doubt()
        self._under_the_cup = dice.value_of(self._random.randint(1, 6), self._random.randint(1, 6))
        return moves.Claim(
            self._under_the_cup if self._under_the_cup in legal else self._random.choice(legal[:4])
        )

    def _get_across(self, name: str, move: moves.Move) -> None:
        talk = self._table.talk
        before, wanted = talk.state, apply(talk.state, move)[0]
        for attempt in range(TRIES):
            self._say(name, self._words_for(move, attempt, misheard=talk.state != before))
            if talk.state == wanted:
                return
        # Synthetic voices can be beyond a recogniser. The transcript says so, and the game goes on.
        while talk.state != before and talk.history.undo():
            pass
        talk.question = None
        words = self._words_for(move, 0, misheard=False)
        self._speak(f"{name} ({self._words['typed']})", words, self._voices[name], PLAYERS_SPEED)
        self._answer(self._table.read(words))

    def _words_for(self, move: moves.Move, attempt: int, misheard: bool) -> str:
        talk = self._table.talk
        value = (
            move.value
            if isinstance(move, moves.Claim)
            else move.dice
            if isinstance(move, moves.Reveal)
            else None
        )
        kind = type(move).__name__.lower()
        if misheard:
            same_kind = value and type(talk.history.steps[-1].moves[-1]) is type(move)
            kind = "correct" if same_kind else "undo"
        elif talk.question and (about := talk.question.about) and (about.kind, about.value) == (kind, value):
            kind = "yes" if talk.question.line.key != "ask_either" else kind
        ways = self._words[kind]
        way = self._random.choice(ways) if attempt else self._random.choice(ways[:2])
        high, low = divmod(value or 0, 10)
        return Phrasing(self._grammar, talk.state.rules).format(way, value=value, high=high, low=low)

    def _say(self, name: str, words: str) -> None:
        voice = self._voices[name]
        self._speak(name, words[0].upper() + words[1:], voice, PLAYERS_SPEED)
        spoken = resample(
            self._synth.render(words, voice, PLAYERS_SPEED), synthesiser.RATE, RATE
        ) * np.float32(0.4)
        self._ear.hear(np.concatenate([silence(0.5), spoken, silence(1.5)]), self._heard)

    def _heard(self, heard: Heard) -> None:
        self._answer(self._table.hear(heard.understanding, heard.at))

    def _answer(self, exchange: Exchange) -> None:
        if exchange.said:
            self._speak(self._words["referee"], exchange.said, self._referee_voice, 0)
