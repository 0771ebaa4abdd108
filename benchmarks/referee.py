"""A game of three that a benchmark can speak to, or type to."""

from typing import NamedTuple

from voice_mia.game.house_rules import HouseRules
from voice_mia.hearing.ear import Ear
from voice_mia.hearing.recogniser import Recogniser
from voice_mia.hosts.recording import Recording
from voice_mia.messages import intents
from voice_mia.messages.inputs import Utterance
from voice_mia.referee.conversation import Manner
from voice_mia.sound import RATE, Frames, Samples
from voice_mia.table import Reply, Table


class Answer(NamedTuple):
    heard: str
    kind: str  # of the intent
    value: int | None
    said: str


class Referee:
    def __init__(self, recogniser: Recogniser | None = None, language: str = "en", lives: int = 3) -> None:
        self._table, self._replies, self._cutter = Table(Manner(language)), list[Reply](), Frames(RATE // 10)
        self.state = self._table.open(("Anna", "Ben", "Cleo"), HouseRules(lives=lives)).state
        if recogniser:
            self._host = Recording(
                self._table, Ear(recogniser, self._table.expectation()), self._replies.append
            )

    def type(self, *texts: str) -> "Referee":
        for text in texts:
            self.state = self._table.handle(Utterance.typed(text)).state
        return self

    def listen(self, samples: Samples) -> list[Answer]:
        """What it said to whatever it took for a player."""
        self._replies.clear()
        for block in self._cutter.cut(samples):
            self._host.feed(block)
        self.state = self._table.conversation.state
        return [
            Answer(heard.text, heard.intent.kind(), intents.value_of(heard.intent), reply.said)
            for reply in self._replies
            if (heard := reply.understood) and heard.intent and reply.said
        ]
