"""A whole recording as one call in mid-round, as `hear` and the sound check take it."""

from collections.abc import Iterable

from voice_mia.game import dice
from voice_mia.game.house_rules import HouseRules
from voice_mia.hearing.ear import Ear
from voice_mia.hearing.recogniser import Recogniser
from voice_mia.hearing.voice_detector import Silero, VoiceDetector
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


def _judged(utterance: Utterance, language: str) -> tuple[bool, bool, float, int, Table]:
    """A doubt needs a standing claim, and any claim is legal only without one."""
    table = _opening(language)
    if not isinstance(table.preview(utterance).meaning, intents.Claim):
        table = mid_round(language)
    seen = table.preview(utterance)
    return (
        seen.decision is Decision.ACT,
        seen.decision is Decision.ASK,
        seen.certainty,
        len(utterance.text),
        table,
    )


def hear_call(
    recogniser: Recogniser, blocks: Iterable[Samples], language: str, silero: Silero | None = None
) -> Understood:
    """Where the recording holds several utterances, the one that the referee would take most seriously."""
    heard: list[Utterance] = []
    ear = Ear(recogniser, mid_round(language), VoiceDetector(silero))
    for block in blocks:
        ear.hear(block, heard.append)
    ear.finish(heard.append)
    judged = [(_judged(utterance, language), utterance) for utterance in heard or [Utterance()]]
    (*_, table), utterance = max(judged, key=lambda pair: pair[0][:-1])
    understood = table.handle(utterance).understood
    assert understood
    return understood
