"""What the hosts with an ear share."""

from collections.abc import Callable

from voice_mia.hearing.ear import Ear
from voice_mia.hearing.unheard import UnheardWords
from voice_mia.hosts.host import Clock, Host, Piece, Show
from voice_mia.messages.inputs import Input
from voice_mia.messages.lines import Line
from voice_mia.table import Reply, Table


class ByEar(Host[Piece]):
    """It tells the ear what to expect, as the ear knows nothing of the table."""

    def __init__(
        self,
        table: Table,
        ear: Ear,
        show: Show,
        switch: Callable[[str], bool] = bool,
        clock: Clock | None = None,
    ) -> None:
        super().__init__(table, show, clock or (lambda: ear.now), switch)
        self._ear, self._unheard = ear, UnheardWords()

    def _ran_out(self) -> None:
        self._ear.finish(self.hear)

    def _send(self, happened: Input) -> None:
        super()._send(happened)
        self._ear.expectation = self.table.expectation()

    def _announce(self, reply: Reply) -> None:
        self._ear.expectation = self.table.expectation()
        super()._announce(reply)

    def _news(self) -> list[Line]:
        return [*self._ear.take_news(), *self._unheard.news(self._ear.recogniser, self._ear.expectation)]
