"""The voiceprints of one night, and whose each is by the announced game.

A print belongs to the call that it was heard as, in any account, and not to a name. So it gets its name
when that call is announced, and loses or changes it with every undo, repair and change of mind.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from voice_mia.game import moves
from voice_mia.game.history import History
from voice_mia.game.play import apply
from voice_mia.game.state import State
from voice_mia.messages import intents
from voice_mia.messages.inputs import Utterance, Voiceprint
from voice_mia.messages.readings import Decision
from voice_mia.referee.referee import Transition
from voice_mia.speakers.likeness import Company, calibration

CALLS, REMARKS = 12, 60  # the latest that are kept, of each player and of all talk
ALL_CALLS = 120  # at a large table; gathering more would hold up the ear
OVERLAP = 0.3  # of a sample; a table that doesn't wait begins most calls over the referee's last word
OUT_OF_STEP = intents.SetTurn, intents.MovePenalty, intents.Swap


@dataclass(eq=False)
class Sample:
    voiceprint: Voiceprint
    calls: list[moves.Move] = field(default_factory=list)  # the very objects, as equal calls recur
    name: str | None = None


class Acquaintance:
    def __init__(self) -> None:
        self._samples: list[Sample] = []
        self._asked_about: Sample | None = None
        self._company: Company | None = None

    @property
    def names(self) -> list[str | None]:
        """Of the prints that are kept, in order."""
        return [sample.name for sample in self._samples]

    def voices(self, voiceprint: Voiceprint, state: State) -> dict[str, float]:
        return company.whose(voiceprint) if (company := self.gather(state)) else {}

    def gather(self, state: State) -> Company | None:
        """None until somebody at this table has made a call. In a pause, it saves the next reply the time."""
        people = [name for name in state.names if name not in state.computers]
        if set(people).isdisjoint(self.names):
            return None
        if not self._company or self._company.players != people:
            earlier = [(sample.voiceprint, sample.name) for sample in self._samples]
            self._company = Company(earlier, people, calibration())
        return self._company

    def learn(self, utterance: Utterance, transition: Transition, before: History, after: History) -> None:
        intent = transition.reading.intent if transition.reading else None
        sample = self._keep(utterance, transition)
        if transition.decision is Decision.ASK and not isinstance(intent, intents.Answer):
            self._asked_about = sample if _own_call(intent) else None
        elif transition.decision is Decision.ACT and not (intent and intent.aside):
            if self._asked_about and isinstance(intent, intents.Yes | intents.Choice):
                self._asked_about.calls += transition.plan.conversation.history.moves[-1:]
            elif self._asked_about and intents.is_call(intent):
                # The next call has shown that one was made, even if its value is lost.
                self._asked_about.calls += (each for each in after.moves if isinstance(each, moves.SetTurn))
            self._asked_about = None
        if self._samples:
            misled = transition.decision is Decision.ACT and isinstance(intent, OUT_OF_STEP)
            self._name(before, after, misled)
            self._company = None

    def _keep(self, utterance: Utterance, transition: Transition) -> Sample | None:
        """The referee's echo, laughter and words that ran into others make bad samples."""
        if not (utterance.voiceprint and utterance.text) or utterance.overlap > OVERLAP:
            return None
        calls = [
            option.account.history.moves[-1]
            for option in transition.options
            if option.moved and _own_call(option.reading.intent)
        ]
        self._samples.append(Sample(utterance.voiceprint, calls))
        return self._samples[-1]

    def _name(self, before: History, after: History, misled: bool) -> None:
        """If the table had to put the turn right, the calls before that may all be a seat out."""
        gone, new = after.fork(before)
        names: dict[int, str | None] = {
            id(move): None
            for step in (*gone, *(_last_round(before) if misled else ()))
            for move in step.moves
        }
        names |= {id(move): name for step in new for move, name in _callers(step)}
        renames = [(move.other, move.name) for move in _renames(gone)[::-1]]
        for old, name in (*renames, *((move.name, move.other) for move in _renames(new))):
            for sample in (each for each in self._samples if each.name == old):
                sample.name = name
        for sample in self._samples:
            if changes := [names[id(call)] for call in sample.calls if id(call) in names]:
                sample.name = next(filter(None, changes), None)
        self._samples = _latest(self._samples, min(CALLS, ALL_CALLS // max(1, len(after.state.seats))))


def _renames(steps: Sequence[History]) -> list[moves.Rename]:
    return [move for step in steps for move in step.moves if isinstance(move, moves.Rename)]


def _own_call(intent: intents.Intent | None) -> bool:
    """One that names its player may come from anybody."""
    return isinstance(intent, intents.Move) and not intent.name


def _callers(step: History) -> Iterator[tuple[moves.Move, str]]:
    """Of the calls that only the player on turn makes. Anybody may read out the dice."""
    state = step.earlier.state
    for move in step.moves:
        doubt = isinstance(move, moves.Doubt) and state.rules.doubter == "next"
        if doubt or isinstance(move, moves.Claim | moves.SetTurn):  # the last stands for an unheard claim
            yield move, state.turn
        state = apply(state, move)[0]


def _last_round(history: History) -> Iterator[History]:
    for step in history.this_game():
        yield step
        if step.state.standing and not step.earlier.state.standing:
            return


def _latest(samples: Sequence[Sample], calls: int) -> list[Sample]:
    seen, kept = Counter[str | None](), []
    for sample in reversed(samples):
        seen[sample.name] += 1
        if seen[sample.name] <= (calls if sample.name else REMARKS):
            kept.append(sample)
    return kept[::-1]
