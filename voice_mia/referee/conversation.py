"""What the referee keeps in mind between utterances, and the few things that every part of it does."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from voice_mia.game import seating
from voice_mia.game.history import History
from voice_mia.game.house_rules import HouseRules
from voice_mia.game.moves import Move, Start
from voice_mia.game.state import Illegal, State
from voice_mia.referee import announcing, recap
from voice_mia.referee.intents import Intent
from voice_mia.referee.lines import Line, line

Action = Callable[[], object]

STEPS = 3
"""How far volume and speed go in each direction."""
STYLES = ("brief", "normal", "chatty")


@dataclass(frozen=True, slots=True)
class Manner:
    language: str = "en"
    volume: int = 0
    speed: int = 0
    style: str = "normal"


@dataclass(frozen=True, slots=True)
class Memory:
    """What outlasts the night."""

    last_table: Start | None = None
    rule_sets: Mapping[str, HouseRules] = field(default_factory=dict)


@dataclass(slots=True)
class Question:
    """An open question. It lapses when play goes on, or after `patience` seconds."""

    line: Line
    yes: Action | None = None
    no: Action | None = None
    other: Callable[[Intent], bool] | None = None  # takes an answer in `scope`, and says whether it fitted
    scope: str = "answer"
    about: Intent | None = None  # hearing this again settles it, however faintly
    again: Action | None = None  # what that does, if not simply to act on it
    costly: bool = False
    patience: float = 20.0
    outlasts_queries: bool = False
    talked_over: bool = False  # the table has said something else since
    repeated: bool = False


@dataclass(slots=True)
class Setup:
    rules: HouseRules
    players: list[str] = field(default_factory=list)
    step: str = "names"  # then "rules", then "ready"
    mending: int | None = None  # the seat whose name is being said again
    failures: int = 0


@dataclass
class Conversation:
    history: History
    manner: Manner
    memory: Memory
    setup: Setup | None = None
    question: Question | None = None
    offer: Question | None = None  # to resume a game; it never lapses
    paused: bool = False
    correctable: bool = False  # whether "no, ..." is about the last step, and not about a refused call
    finished: bool = False
    check_wanted: bool = False
    lines: list[Line] = field(default_factory=list)
    last_said: list[Line] = field(default_factory=list)

    @property
    def state(self) -> State:
        return self.history.state

    @property
    def coming_rules(self) -> HouseRules:
        """The rules with every change that has been asked for, in force yet or not."""
        return self.setup.rules if self.setup else seating.next_round(self.state).rules

    def say(self, key: str, /, **blanks: object) -> None:
        self.lines.append(line(key, **blanks))

    def ask(self, question: Question) -> None:
        self.question = question
        self.lines.append(question.line)

    def ask_who(self, asked: Line, then: Callable[[str], object], again: str = "") -> None:
        """Voices all sound the same to us. The answer is a name, or the intent `again` with a name in it."""

        def named(answer: Intent) -> bool:
            if answer.name is None or answer.kind not in ("name", again):
                return False
            then(answer.name)
            return True

        self.ask(Question(asked, no=self.say_standing, other=named, scope="who", costly=True))

    def say_standing(self) -> None:
        self.lines.append(announcing.standing(self.state))

    def play(self, *moves: Move) -> bool:
        """Make the moves as one step and announce it, or say why not."""
        was_over = self.state.over
        try:
            step = self.history.play(*moves)
        except Illegal as illegal:
            self.refuse(illegal)
            return False
        self.correctable = True
        self.lines += announcing.announce(step.events, step.state)
        if step.state.over and not was_over:
            self.lines += recap.recap(self.history)
            if len(step.state.seats) > 1:
                self.ask(
                    Question(
                        line("rematch"),
                        self.rematch,
                        self._no_rematch,
                        scope="rematch",
                        patience=120,
                        outlasts_queries=True,
                    )
                )
        return True

    def refuse(self, illegal: Illegal) -> None:
        self.correctable = False
        self.say(illegal.reason, name=illegal.name or self.state.turn)
        if illegal.reason in ("too_low", "must_raise"):
            self.lines.append(announcing.to_beat(self.state))

    def start(self, players: tuple[str, ...], rules: HouseRules) -> None:
        table = Start(players, rules)
        if self.play(table):
            self.setup = None
            self.memory = Memory(table, self.memory.rule_sets)

    def rematch(self) -> None:
        coming = seating.next_round(self.state)
        self.start(coming.names, coming.rules)

    def _no_rematch(self) -> None:
        self.say("no_rematch")


Handler = Callable[[Conversation, Intent], object]
