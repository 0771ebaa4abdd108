"""One satellite's table, which gives its replies back instead of speaking them."""

import time
from collections.abc import Callable, Sequence
from pathlib import Path

from voice_mia.game.house_rules import HouseRules
from voice_mia.game.moves import Start
from voice_mia.game.state import Phase
from voice_mia.hosts.home_assistant.holder import Holder
from voice_mia.hosts.home_assistant.words import words
from voice_mia.hosts.host import Host, Show
from voice_mia.messages.inputs import Utterance
from voice_mia.messages.lines import Line
from voice_mia.referee.conversation import Manner
from voice_mia.storage.keeper import Keeper
from voice_mia.table import Table

DESERTED = 30 * 60  # seconds without a turn, after which the table has probably gone home


def deserted(last_turn: float) -> bool:
    return time.time() - last_turn > DESERTED


class Game(Host[Utterance]):
    def __init__(
        self, satellite: str, language: str, home: Path, show: Show, switch: Callable[[str], bool]
    ) -> None:
        self._keeper = Keeper(home)
        super().__init__(
            Table(Manner(language), self._keeper, watch=time.monotonic), show, lambda: self.now, switch
        )
        self.satellite, self._language = satellite, language
        # Time is the sound that was heard. The satellite is deaf while it speaks, so no question lapses then.
        self.now = 0.0
        self.last_turn = time.time()

    def open(self, news: Sequence[Line]) -> str:
        self.deliver(self.table.open((), HouseRules(), first=news))
        return self.last_reply.said

    def go_on(self, holder: Holder) -> None:
        """The table never stopped playing, so it is not asked whether to resume."""
        # A game without a move has no file yet, and is only remembered as the last table.
        last = self._keeper.memory.last_table or Start(holder.players, HouseRules())
        computers = tuple(name for name in last.computers if name in holder.players)
        self.deliver(self.table.open(holder.players, last.rules, computers=computers))
        if self.last_reply.phase == Phase.SETUP:
            self.hear(Utterance.typed(words(self.table.manner.language).resume))
        self.last_turn = holder.last_turn

    def feed(self, utterance: Utterance) -> None:
        self.hear(utterance)
        self.last_turn = time.time()

    @property
    def holder(self) -> Holder | None:
        """None unless there is a game to go on with."""
        state = self.last_reply.state
        if self.last_reply.phase == Phase.SETUP or state.over or not state.seats:
            return None
        return Holder(self.satellite, self._language, state.names, self.last_turn)

    def close(self) -> None:
        self._keeper.close()
