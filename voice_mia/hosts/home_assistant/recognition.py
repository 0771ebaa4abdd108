"""One stream of sound from a satellite, which lasts until somebody speaks to the referee."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache

from voice_mia.game.house_rules import HouseRules
from voice_mia.hearing.ear import Ear
from voice_mia.hearing.recogniser import Recogniser
from voice_mia.hosts.home_assistant.agent import Agent, start_language
from voice_mia.hosts.home_assistant.game import DESERTED
from voice_mia.hosts.home_assistant.words import words
from voice_mia.language.expectation import Expectation
from voice_mia.messages import intents
from voice_mia.messages.inputs import Utterance
from voice_mia.messages.readings import Decision, Preview
from voice_mia.referee.conversation import Manner
from voice_mia.sound import Samples
from voice_mia.table import Table

AFTER_THE_WAKE_WORD = 15.0  # seconds to ask for a game in


@dataclass(frozen=True)
class TableSince:
    """The table, for an ear whose clock began later than the table's."""

    table: Table
    began: float

    def expectation(self) -> Expectation:
        return self.table.expectation()

    def preview(self, utterance: Utterance) -> Preview:
        return self.table.preview(replace(utterance, at=self.began + utterance.at))


class NoGame:
    """What the ear listens for until a game begins. A table that asks for names takes any words."""

    def __init__(self, language: str) -> None:
        table = Table(Manner(language))
        table.open((), HouseRules())
        usual, ours = table.expectation(), words(language)
        self._expectation = replace(usual, phrases=(*usual.phrases, ours.favoured), prompt=ours.prompt)
        self.preview = table.preview

    def expectation(self) -> Expectation:
        return self._expectation


_no_game = cache(NoGame)  # a recogniser keeps what it has prepared for an expectation


class Recognition:
    """It makes no move: the sound may be another room's, and only the turn that follows says whose it was."""

    def __init__(self, agent: Agent, recogniser: Callable[[str], Recogniser], language: str) -> None:
        self._agent, self._game = agent, agent.game
        self._began = self._game.now if self._game else 0.0
        # Not `self`: in a cycle, every past stream's voice detector would wait for the garbage collector.
        self._listener = TableSince(self._game.table, self._began) if self._game else _no_game(language)
        self._ear = Ear(
            recogniser(self._game.table.manner.language if self._game else language), self._listener
        )
        self.transcript: str | None = None  # empty if it ended without one

    def feed(self, samples: Samples) -> None:
        if self._game is not self._agent.game:  # it has ended, or one has begun elsewhere
            self._game = None
        self._ear.hear(samples, self._heard)
        if self.transcript is None and self._ear.now > (DESERTED if self._game else AFTER_THE_WAKE_WORD):
            self.finish()

    def finish(self) -> None:
        self._ear.finish(self._heard)
        self.transcript = self.transcript or ""

    def _heard(self, utterance: Utterance) -> None:
        if self.transcript is not None:
            return
        if not self._game:
            self.transcript = self._agent.transcribe(utterance) if utterance.text else None
            return
        self._game.now = max(self._game.now, self._began + utterance.at)
        if self._needs_an_answer(utterance, self._game.table.manner.language):
            self.transcript = self._agent.transcribe(utterance)
        else:
            self._game.hear(utterance)  # talk makes the referee slower to butt in

    def _needs_an_answer(self, utterance: Utterance, language: str) -> bool:
        if start_language(utterance.text, language) or words(language).stops(utterance.text):
            return True
        seen = self._listener.preview(utterance)
        return seen.decision is not Decision.IGNORE and seen.meaning != intents.Hush()
