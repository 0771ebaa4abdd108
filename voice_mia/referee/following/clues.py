"""How well a reading fits what was heard and an account, as numbers that `script/fit following` weighs.

An option starts from the reader's and the recogniser's own probabilities, and each clue shifts its log odds.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from voice_mia.game.play import may_doubt
from voice_mia.game.state import State
from voice_mia.messages import intents
from voice_mia.messages.inputs import Utterance
from voice_mia.messages.intents import Intent
from voice_mia.messages.readings import Reading
from voice_mia.referee.conversation import Account, Conversation

Clues = dict[str, float]
Weights = Mapping[str, float]

NEVER = 1e-4  # no probability counts as less, so that other clues can still outweigh it


def log(probability: float) -> float:
    return math.log(max(probability, NEVER))


def weigh(clues: Clues, weights: Weights) -> float:
    return sum(weights.get(name, 0.0) * amount for name, amount in clues.items())


def sort_of(intent: Intent | None) -> str:
    match intent:
        case None:
            return "talk"
        case intents.Reveal(value=value):
            return "dice" if value else "verdict"
        case intents.Doubt(variant=variant) if variant:
            return "doubt with dice" if variant == "dice" else "doubt with a verdict"
        case intents.Claim() | intents.Doubt() | intents.Lifted() | intents.Correct() | intents.Missed():
            return intent.kind()
    return next(
        (family.kind() for family in (intents.Move, intents.Answer) if isinstance(intent, family)), "wish"
    )


@dataclass(frozen=True)
class Scene:
    """One utterance, and all that is known of it whichever account is true."""

    conversation: Conversation
    utterance: Utterance
    readings: Sequence[Reading]
    literal: bool = False  # the table is taken at its word, so nothing went unheard

    def voice(self, *names: str) -> float:
        """How many times likelier than anybody's it is that the voice is one of theirs."""
        voices = self.utterance.voices
        return sum(voices.get(name, 0.0) for name in names) * len(voices) / len(names) if voices else 1.0

    @cached_property
    def long_talk(self) -> float:
        return math.log1p(self.conversation.floor.chatter**2 / 10)

    def shaken(self, account: Account) -> float | None:
        """The account's, with this utterance."""
        heard = self.utterance.shaken
        return None if heard is None else 1.0 if heard else account.shaken

    def share(self, name: str) -> float:
        voices = self.utterance.voices
        return voices.get(name, 0.0) - 1 / len(voices) if voices else 0.0

    @cached_property
    def same_caller(self) -> float:
        """How much likelier than anybody's it is that the voice is that of the last call."""
        last = self.conversation.floor.last_caller
        return sum(share * self.voice(name) for name, share in last.items()) if last else 1.0

    def caller(self, state: State, intent: Intent | None) -> float:
        """How much likelier than anybody's it is that the voice is of a player who would make this call."""
        return self.voice(*names) if (names := _callers(state, intent)) else 1.0


def _callers(state: State, intent: Intent | None) -> tuple[str, ...]:
    """The players who would make this call. One that names its player may come from anybody."""
    claimant = state.standing.claimant if state.standing else state.turn
    if isinstance(intent, intents.Reveal | intents.Lifted):
        return state.turn, claimant
    if isinstance(intent, intents.Correct):
        return (claimant,)
    if isinstance(intent, intents.Move) and intent.name:
        return ()
    doubters = (
        name for name in state.playing if isinstance(intent, intents.Doubt) and may_doubt(state, name)
    )
    return tuple(doubters) or (state.turn,)
