"""What there is to show after a reply. It is frozen, so the server's thread can read it at its leisure."""

from dataclasses import dataclass, replace
from datetime import date

from voice_mia.game.state import Phase
from voice_mia.game.tally import Tally
from voice_mia.messages.effects import Exit
from voice_mia.referee.conversation import Conversation
from voice_mia.table import Phrased, Reply

Nights = tuple[tuple[date, Tally], ...]
"""Oldest first."""

DRIFT = 2.0  # seconds by which the page's clock may differ from the referee's


@dataclass(frozen=True, slots=True)
class Scene:
    language: str
    conversation: Conversation | None = None
    words: tuple[Phrased, ...] = ()  # the referee's last, without the question
    question: tuple[Phrased, ...] = ()  # while it is open
    at: float = 0.0
    ended: bool = False

    def after(self, reply: Reply, now: float) -> "Scene":
        """This very scene if the reply changes nothing, as with table talk."""
        conversation, before = reply.conversation, self.conversation
        assert conversation
        key = conversation.question and conversation.question.line.key
        asked = tuple(each for each in reply.sentences if each.line and each.line.key == key)
        question = asked or (self.question if key else ())
        same = before and before.history is conversation.history and before.mode is conversation.mode
        on_time = abs((self.seconds_left(now) or 0) - (conversation.seconds_left or 0)) < DRIFT
        if same and on_time and not reply.sentences and question == self.question:
            return self
        words = (
            tuple(each for each in reply.sentences if each not in asked) if reply.sentences else self.words
        )
        ended = Exit() in reply.effects
        language = conversation.manner.language
        return replace(
            self,
            language=language,
            conversation=conversation,
            words=words,
            question=question,
            at=now,
            ended=ended,
        )

    @property
    def clock_runs(self) -> bool:
        playing = self.conversation and self.conversation.phase in (Phase.CLAIM, Phase.REVEAL)
        return bool(playing) and not self.ended

    def seconds_left(self, now: float) -> float | None:
        left = self.conversation.seconds_left if self.conversation else None
        return left and max(0.0, left - (now - self.at) * self.clock_runs)

    @property
    def nights(self) -> Nights:
        """Those of the league, with this one."""
        if not self.conversation:
            return ()
        league = self.conversation.saved_league
        return (
            *league.nights,
            (league.tonight or date.today(), league.counted(self.conversation.history.tally)),
        )
