"""What the words mean for having come from this player."""

from collections.abc import Sequence
from dataclasses import replace

from voice_mia.game.events import Paid
from voice_mia.game.play import may_doubt
from voice_mia.messages import intents
from voice_mia.messages.inputs import Utterance
from voice_mia.messages.readings import IN_PASSING, About, Loose, Reading
from voice_mia.referee.conversation import Conversation

SURELY = 0.85  # less, and it asks who is meant
FOR_OTHERS = 0.45  # of the last calls; from here on, somebody is calling for the table


def as_meant(readings: Sequence[Reading], utterance: Utterance, conversation: Conversation) -> list[Reading]:
    """With the speaker's name filled in, wherever they mean themselves."""
    if not (utterance.speaker and conversation.in_play):
        return list(readings)
    sure = utterance.chance_of(utterance.speaker) >= SURELY
    unprompted = [
        each for talk in readings if sure for each in _unprompted(talk, utterance.speaker, conversation)
    ]
    return [_as_meant(each, utterance.speaker, sure, conversation) for each in unprompted or readings]


def _unprompted(reading: Reading, name: str, conversation: Conversation) -> list[Reading]:
    """A player needs no wake word to speak for themselves. What costs them something is confirmed first."""
    history, request = conversation.history, reading.mentions.if_addressed
    payments = (each for step in history.this_game() for each in step.events if isinstance(each, Paid))
    match request:
        case _ if reading.intent:
            return [reading]
        case intents.SitOut() | intents.ComeBack() if history.state.seat(name).away != isinstance(
            request, intents.SitOut
        ):
            return [
                replace(reading, intent=request, plain=True),
                replace(reading, plain=True, wording=IN_PASSING),
            ]
        case intents.Charge() if name not in next((paid.names for paid in payments), ()):  # or it is old news
            return [replace(reading, intent=request, plain=True, loose=Loose.WORDS), reading]
    return [reading]


def _as_meant(reading: Reading, name: str, sure: bool, conversation: Conversation) -> Reading:
    state, about = conversation.state, reading.mentions.about
    out_of_turn = name != state.turn and conversation.belief[0].by_proxy < FOR_OTHERS
    mine = sure and about in (About.ME, About.MY_SCORE)
    match reading.intent:
        case intents.Doubt(name=None) as doubt if out_of_turn and may_doubt(state, name):
            loose = reading.loose or (None if sure else Loose.WORDS)
            return replace(reading, intent=replace(doubt, name=name), loose=loose)
        case intents.GiveUp(name=None) as giving_up if out_of_turn and sure and about is not About.ANOTHER:
            return replace(reading, intent=replace(giving_up, name=name))
        case intents.AboutPlayers(names=()) as request if mine:
            return replace(reading, intent=replace(request, names=(name,)))
        case intents.AboutPlayer(name=None) | intents.Why(name=None) | intents.Against(name=None) as one if (
            mine
        ):
            return replace(reading, intent=replace(one, name=name))
        case intents.Score(name=None) if sure and about is About.MY_SCORE:
            return replace(reading, intent=intents.Score(name))
    return reading
