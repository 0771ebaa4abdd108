"""One table for one night: utterances in, saved and phrased replies out. Every input drives this."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from voice_mia.game.house_rules import HouseRules
from voice_mia.game.state import Seat, State
from voice_mia.language.expectation import Hypothesis
from voice_mia.language.interpreter import Interpreter, interpreter
from voice_mia.language.matcher import MAX_CHARACTERS
from voice_mia.language.phrasing import Phrasing, sentences
from voice_mia.referee.conversation import Manner
from voice_mia.referee.intents import Listening, Understanding
from voice_mia.referee.lines import Line, line
from voice_mia.referee.referee import Referee
from voice_mia.storage.keeper import Keeper


class Said(NamedTuple):
    text: str
    vital: bool


@dataclass(frozen=True, slots=True)
class Exchange:
    """`understood` is None when the referee speaks unprompted."""

    at: float
    understood: Understanding | None
    sentences: tuple[Said, ...]
    phase: str
    state: State
    language: str

    @property
    def said(self) -> str:
        return " ".join(sentence.text for sentence in self.sentences)


class Table:
    def __init__(self, manner: Manner | None = None, keeper: Keeper | None = None) -> None:
        self.keeper = keeper
        self.referee = Referee(manner, keeper.memory if keeper else None)
        self.talk = self.referee.talk
        # Gets ready for another language, or says that it can't.
        self.switch_language: Callable[[str], bool] = lambda language: True
        self.can_check_sound = False

    def open(
        self, players: tuple[str, ...], rules: HouseRules, new: bool = False, first: Sequence[Line] = ()
    ) -> Exchange:
        unfinished = self.keeper.unfinished(players) if self.keeper and not new else None
        lines = self.referee.open(players, rules, unfinished)
        return self.announce([*first, *self._save(), *lines], 0.0)

    def context(self) -> tuple[Interpreter, Listening]:
        return interpreter(self.talk.manner.language), self.referee.listening()

    def read(self, text: str) -> Exchange:
        """A typed utterance."""
        reader, listening = self.context()
        return self.hear(reader.understand([Hypothesis(text[: MAX_CHARACTERS + 1])], listening), 0.0)

    def hear(self, understood: Understanding, at: float) -> Exchange:
        talk, language = self.talk, self.talk.manner.language
        lines = self.referee.hear(understood, at)
        if talk.manner.language != language and not self.switch_language(talk.manner.language):
            talk.manner, lines = replace(talk.manner, language=language), [line("no_such_language")]
        if talk.check_wanted and not self.can_check_sound:
            talk.check_wanted, lines = False, [line("check_needs_microphone")]
        return replace(self.announce([*self._save(), *lines], at), understood=understood)

    def tick(self, at: float) -> Exchange | None:
        lines = self.referee.tick(at)
        return self.announce(lines, at) if lines else None

    def _save(self) -> list[Line]:
        return self.keeper.save(self.talk) if self.keeper else []

    def phrase(self, lines: Sequence[Line]) -> tuple[Said, ...]:
        manner = self.talk.manner
        phrasing = Phrasing(interpreter(manner.language).grammar, self._state().rules, manner.style)
        return tuple(Said(text, said.vital) for said in lines for text in sentences(phrasing.say(said)))

    def sentence(self, *lines: Line) -> str:
        return " ".join(said.text for said in self.phrase(lines))

    def announce(self, lines: Sequence[Line], at: float) -> Exchange:
        return Exchange(
            at, None, self.phrase(lines), self.referee.phase, self._state(), self.talk.manner.language
        )

    def _state(self) -> State:
        """During set-up, the table as far as it has been described."""
        if setup := self.talk.setup:
            return State(setup.rules, tuple(Seat(name, setup.rules.lives) for name in setup.players))
        return self.talk.state
