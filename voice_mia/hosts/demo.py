"""Synthetic players speak a game, and the real recogniser and referee deal with it."""

from collections.abc import Callable, Iterator
from random import Random

import numpy as np

from voice_mia.game import dice, moves
from voice_mia.game.house_rules import HouseRules
from voice_mia.game.play import apply, legal_claims
from voice_mia.game.state import Phase, State
from voice_mia.hearing.ear import Ear
from voice_mia.hearing.recogniser import Recogniser
from voice_mia.hosts.by_ear import ByEar
from voice_mia.hosts.host import Clock
from voice_mia.language import grammar
from voice_mia.language.phrasing import Phrasing
from voice_mia.messages.inputs import Utterance
from voice_mia.messages.intents import value_of
from voice_mia.messages.readings import Decision
from voice_mia.sound import RATE, resample, silence
from voice_mia.speaking import synthesiser
from voice_mia.speaking.synthesiser import Synthesiser
from voice_mia.strategy import player
from voice_mia.strategy.player import Knowledge, Skill
from voice_mia.table import Reply, Table

TRIES = 5
ESPEAK_VARIANTS = ("+f3", "+m3", "+f2", "+m1")
PLAYERS_SPEED = -1

Speak = Callable[[str, str, str, int], object]
"""Takes the speaker's name, the words, the voice and its speed."""


class Demo(ByEar[moves.Move]):
    def __init__(
        self,
        table: Table,
        recogniser: Recogniser,
        synth: Synthesiser,
        speak: Speak,
        seed: int | None,
        clock: Clock | None = None,
    ) -> None:
        super().__init__(table, Ear(recogniser, table.expectation()), self._answer, clock=clock)
        self._synth, self._speak = synth, speak
        self._random = Random(seed)
        self._grammar = grammar.load(table.manner.language)
        self._words = self._grammar.replies["demo"]
        self._voices: dict[str, str] = {}
        self._referee_voice = ""
        self._under_the_cup = dice.MEIER
        self._shown = dict.fromkeys(("banter", "correction", "meier"), False)

    @property
    def _state(self) -> State:
        return self.last_reply.state

    def play(self, players: tuple[str, ...], rules: HouseRules, referee_voice: str) -> None:
        base = self._synth.voice_for(self._grammar.code)
        has_variants = not synthesiser.ONE_SENTENCE_PER_PROCESS
        self._voices = {name: base + ESPEAK_VARIANTS[n % 4] * has_variants for n, name in enumerate(players)}
        self._referee_voice = referee_voice
        self.run(self.table.open(players, rules), self._moves())

    def _moves(self) -> Iterator[moves.Move]:
        while not self._state.over:
            yield self._next_move()

    def _next_move(self) -> moves.Move:
        state = self._state
        if state.phase is Phase.REVEAL:
            return moves.Reveal(self._under_the_cup)
        known = Knowledge(state, ())
        if not self._shown["meier"] and self._shown["correction"] and self._shown["banter"]:
            self._shown["meier"], self._under_the_cup = True, dice.MEIER
            return moves.Claim(dice.MEIER)
        if self._shown["meier"] and (answer := player.respond(known, Skill.NORMAL, self._random)):
            return answer
        self._under_the_cup = dice.value_of(self._random.randint(1, 6), self._random.randint(1, 6))
        if not self._shown["meier"]:  # the first round stays low, so that it has room for all three
            return moves.Claim(self._random.choice(legal_claims(state)[2:6]))
        return player.claim(known, self._under_the_cup, Skill.NORMAL, self._random)

    def feed(self, move: moves.Move) -> None:
        """The first round shows banter, a correction and a Meier."""
        name = self._state.turn
        if not self._shown["banter"] or not isinstance(move, moves.Claim) or self._shown["correction"]:
            self._get_across(name, move, "" if self._shown["banter"] else "banter")
            self._shown["banter"] = True
            return
        before = self._state
        self._get_across(name, moves.Claim(legal_claims(before)[0]))
        self._get_across(name, move, before=before)
        self._shown["correction"] = True

    def _get_across(
        self, name: str, move: moves.Move, first_try: str = "", before: State | None = None
    ) -> None:
        """With `before`, the move corrects what has been said since then."""
        before = before or self._state
        wanted = apply(before, move)[0]
        for attempt in range(TRIES):
            self._say(
                name, self._words_for(move, attempt, self._state != before, "" if attempt else first_try)
            )
            if self._state == wanted:
                return
        # Synthetic voices can be beyond a recogniser. The transcript says so, and the game goes on.
        for _ in range(TRIES + 1):
            if self._state != before:
                self._type(name, self._words["undo"][0])
        self._type(name, self._words_for(move, 0, misheard=False))

    def _words_for(self, move: moves.Move, attempt: int, misheard: bool, style: str = "") -> str:
        value = (
            move.value
            if isinstance(move, moves.Claim)
            else move.dice
            if isinstance(move, moves.Reveal)
            else None
        )
        kind = "give_up" if isinstance(move, moves.GiveUp) else type(move).__name__.lower()
        _, taken_for, decision, *_ = ((attempt or misheard) and self.last_reply.understood) or (
            "",
            None,
            Decision.IGNORE,
        )
        same_kind = taken_for is not None and taken_for.kind() in (kind, "correct")
        if misheard:
            kind = "correct" if value and same_kind and decision is Decision.ACT else "undo"
        elif decision is Decision.ASK and same_kind and value_of(taken_for) == value:
            kind = "yes"
        ways = self._words[style or kind]
        way = self._random.choice(ways) if attempt else self._random.choice(ways[:2])
        high, low = divmod(value or 0, 10)
        return Phrasing(self._grammar, self._state.rules).format(way, value=value, high=high, low=low)

    def _type(self, name: str, words: str) -> None:
        self._speak(f"{name} ({self._words['typed']})", words, self._voices[name], PLAYERS_SPEED)
        self.hear(Utterance.typed(words))

    def _say(self, name: str, words: str) -> None:
        voice = self._voices[name]
        self._speak(name, words[0].upper() + words[1:], voice, PLAYERS_SPEED)
        spoken = resample(
            self._synth.render(words, voice, PLAYERS_SPEED), synthesiser.RATE, RATE
        ) * np.float32(0.4)
        self._ear.hear(np.concatenate([silence(0.5), spoken, silence(1.5)]), self.hear)

    def _answer(self, reply: Reply) -> None:
        if reply.said:
            self._speak(self._words["referee"], reply.said, self._referee_voice, 0)
