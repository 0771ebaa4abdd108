"""The one run loop, and what every host does with a reply."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Generic, Protocol, Self, TypeVar

from voice_mia.messages.effects import CheckSound, Effect, Exit, OpenPage, SwitchLanguage
from voice_mia.messages.inputs import Input, Report, Tick, Utterance
from voice_mia.messages.lines import Line
from voice_mia.table import Reply, Table

Clock = Callable[[], float]
Show = Callable[[Reply], object]
Piece = TypeVar("Piece")


class Watching(Protocol):
    """The page. It also gets the replies that say nothing, as a question lapses in silence."""

    def show(self, reply: Reply) -> None: ...

    def open(self) -> bool: ...


class Host(ABC, Generic[Piece]):
    """A host says only what a piece of its input is, such as a line or some sound, and how to take one."""

    def __init__(self, table: Table, show: Show, clock: Clock, switch: Callable[[str], bool] = bool) -> None:
        """`switch` gets ready for another language, and says whether it could."""
        self.table, self.clock, self.finished = table, clock, False
        self._show, self._switch = show, switch
        self.last_reply: Reply
        self._page: Watching | None = None

    def watched_by(self, page: Watching | None) -> Self:
        self._page = page
        return self

    def run(self, opening: Reply, pieces: Iterable[Piece]) -> None:
        """Until the table quits or the input ends. Waiting for a piece may block, so none is read ahead."""
        self.deliver(opening)
        for piece in pieces:
            self.feed(piece)
            if self.finished:
                return
        self._ran_out()

    @abstractmethod
    def feed(self, piece: Piece, /) -> None:
        """One turn of the loop. A host whose input is pushed to it calls this itself."""

    def _ran_out(self) -> None:
        """The input has ended in mid-game."""

    def hear(self, utterance: Utterance) -> None:
        if not self.finished:
            self._send(utterance)

    def tick(self, speaking: bool = False) -> None:
        self._send(Tick(speaking=speaking))

    def _send(self, happened: Input) -> None:
        reply = self.table.handle(replace(happened, at=self.clock()))
        if reply.understood or reply.sentences:
            self.deliver(reply)
        elif self._page:
            self._page.show(reply)

    def deliver(self, reply: Reply) -> None:
        for effect in reply.effects:
            if not self._carry_out(effect):
                refusal = self.table.handle(Report(effect, False, reply.at))
                # The opening's own words must be said, whatever else went wrong.
                unsaid = () if reply.understood else reply.sentences
                reply = replace(refusal, understood=reply.understood, sentences=(*refusal.sentences, *unsaid))
        self._announce(reply)

    def _announce(self, reply: Reply) -> None:
        self.last_reply = replace(reply, sentences=(*self.table.phrase(self._news()), *reply.sentences))
        if self._page:  # first, as a view may take as long as the speech
            self._page.show(self.last_reply)
        self._show(self.last_reply)

    def _news(self) -> list[Line]:
        """What the table should know first, and only the host can tell."""
        return []

    def _carry_out(self, effect: Effect) -> bool:
        self.finished |= isinstance(effect, Exit)
        if isinstance(effect, SwitchLanguage):
            return self._switch(effect.language)
        if isinstance(effect, OpenPage):
            return bool(self._page and self._page.open())
        return not isinstance(effect, CheckSound)
