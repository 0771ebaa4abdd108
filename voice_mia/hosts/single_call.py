"""A whole recording as one call in mid-round, as `hear` and the sound check take it."""

from collections.abc import Iterable

from voice_mia.game import dice
from voice_mia.game.house_rules import HouseRules
from voice_mia.hearing.ear import Ear
from voice_mia.hearing.recogniser import Recogniser
from voice_mia.hearing.silero import Silero
from voice_mia.hearing.voice_detector import VoiceDetector
from voice_mia.messages import intents
from voice_mia.messages.inputs import Utterance
from voice_mia.messages.readings import Decision
from voice_mia.referee.conversation import Manner
from voice_mia.sound import Samples
from voice_mia.table import Table, Understood

PLAYERS = ("Anna", "Ben", "Cleo")


def _opening(language: str) -> Table:
    table = Table(Manner(language))
    table.open(PLAYERS, HouseRules())
    return table


def mid_round(language: str) -> Table:
    """A table at which the lowest claim stands."""
    table = _opening(language)
    table.handle(Utterance.typed(str(dice.VALUES[0])))
    return table


def _judged(utterance: Utterance, language: str) -> tuple[tuple[bool, bool, float, int], Understood]:
    """A doubt needs a standing claim, and any claim is legal only without one."""
    table = mid_round(language)
    gist = table.expectation().sorter.gist(utterance.hypotheses)
    understood = (
        (_opening(language) if isinstance(gist.meaning, intents.Claim) else table)
        .handle(utterance)
        .understood
    )
    assert understood
    decision = understood.decision
    return (
        decision is Decision.ACT,
        decision is Decision.ASK,
        gist.probability,
        len(utterance.text),
    ), understood


def hear_call(
    recogniser: Recogniser, blocks: Iterable[Samples], language: str, silero: Silero | None = None
) -> Understood:
    """Where the recording holds several utterances, the one that the referee would take most seriously."""
    heard: list[Utterance] = []
    ear = Ear(recogniser, mid_round(language).expectation(), VoiceDetector(silero))
    for block in blocks:
        ear.hear(block, heard.append)
    ear.finish(heard.append)
    return max((_judged(each, language) for each in heard or [Utterance()]), key=lambda pair: pair[0])[1]
