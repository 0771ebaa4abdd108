"""One stream of sound from a satellite, which lasts until somebody speaks to the referee."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache

from voice_mia.game.house_rules import HouseRules
from voice_mia.hearing.ear import Ear
from voice_mia.hearing.recogniser import Recogniser
from voice_mia.hearing.turns import Voiceprinting
from voice_mia.hosts.home_assistant.agent import NOTHING, Agent, start_language
from voice_mia.hosts.home_assistant.game import DESERTED, deserted
from voice_mia.hosts.home_assistant.words import words
from voice_mia.language.expectation import Expectation
from voice_mia.messages.inputs import Utterance
from voice_mia.referee.conversation import Manner
from voice_mia.sound import Samples
from voice_mia.table import Table

AFTER_THE_WAKE_WORD = 15.0  # seconds to ask for a game in


@cache  # a recogniser keeps what it has prepared for an expectation
def _before_a_game(language: str) -> Expectation:
    """A table that asks for names takes any words."""
    table = Table(Manner(language))
    table.open((), HouseRules())
    usual, ours = table.expectation(), words(language)
    return replace(usual, phrases=(*usual.phrases, ours.favoured), prompt=ours.prompt)


class Recognition:
    """It makes no move: the sound may be another room's, and only the turn that follows says whose it was."""

    def __init__(
        self,
        agent: Agent,
        recogniser: Callable[[str], Recogniser],
        language: str,
        voiceprinter: Voiceprinting | None = None,
    ) -> None:
        self._agent, self._game = agent, agent.game
        self._began = self._game.now if self._game else 0.0
        expectation = self._game.table.expectation() if self._game else _before_a_game(language)
        self._ear = Ear(recogniser(expectation.language), expectation, voiceprinter=voiceprinter)
        self.transcript: str | None = None  # empty if it ended without one

    def feed(self, samples: Samples) -> None:
        if self._game is not self._agent.game:  # it has ended, or one has begun elsewhere
            self._game = None
        self._ear.hear(samples, self._heard)
        if self.transcript is None and self._ear.now > (DESERTED if self._game else AFTER_THE_WAKE_WORD):
            self._finish()

    def cut_off(self) -> None:
        """Home Assistant has ended the stream. It may do so at every pause, which must not end the game."""
        self._finish()
        if not self.transcript and self._game and not deserted(self._game.last_turn):
            self.transcript = self._agent.follow_ups.transcribe(NOTHING)

    def _finish(self) -> None:
        self._ear.finish(self._heard)
        self.transcript = self.transcript or ""

    def _heard(self, utterance: Utterance) -> None:
        if self.transcript is not None:
            return
        if not self._game:
            self.transcript = self._agent.follow_ups.transcribe(utterance) if utterance.text else None
            return
        self._game.now = max(self._game.now, self._began + utterance.at)
        if _needs_an_answer(replace(utterance, at=self._game.now), self._game.table):
            self.transcript = self._agent.follow_ups.transcribe(utterance)
        else:
            self._game.hear(utterance)  # talk makes the referee slower to butt in
            self._ear.expectation = self._game.table.expectation()


def _needs_an_answer(utterance: Utterance, table: Table) -> bool:
    language = table.manner.language
    if start_language(utterance.text, language) or words(language).stops(utterance.text):
        return True
    return bool(table.consider(utterance).plan.lines)
