"""What the words mean for having come from this player."""

from collections.abc import Sequence
from dataclasses import replace

from voice_mia.game.events import Paid
from voice_mia.game.history import History
from voice_mia.game.play import may_doubt
from voice_mia.messages import intents
from voice_mia.messages.inputs import Utterance
from voice_mia.messages.readings import IN_PASSING, About, Loose, Reading
from voice_mia.referee.conversation import Conversation

SURELY = 0.85  # less, and it asks who is meant
HARDLY = 0.03  # more, and the player on turn may only sound like another
FOR_OTHERS = 0.45  # of the last calls; from here on, somebody is calling for the table


def as_meant(readings: Sequence[Reading], utterance: Utterance, conversation: Conversation) -> list[Reading]:
    """With the speaker's name filled in, wherever they mean themselves."""
    if not (conversation.in_play and (name := utterance.speaker)):
        return list(readings)
    if utterance.chance_of(name) >= SURELY:
        told = [each for reading in readings for each in _unprompted(reading, name, conversation.history)]
        if len(told) > len(readings):  # the words are explained, and no scrap of a call
            readings = [each for each in told if not isinstance(each.intent, intents.Missed)]
    return [_as_meant(each, name, utterance, conversation) for each in readings]


def _unprompted(reading: Reading, name: str, history: History) -> list[Reading]:
    """A player needs no wake word to speak for themselves. What costs them something is confirmed first."""
    if reading.intent or not (request := reading.mentions.if_addressed):
        return [reading]
    told = replace(reading, intent=request, plain=True)
    if isinstance(request, intents.ComeBack if history.state.seat(name).away else intents.SitOut):
        return [told, replace(reading, plain=True, wording=IN_PASSING)]
    if isinstance(request, intents.Charge) and name not in _last_to_pay(history):  # or it is old news
        return [replace(told, loose=Loose.WORDS), reading]
    return [reading]


def _last_to_pay(history: History) -> tuple[str, ...]:
    events = (event for step in history.this_game() for event in step.events)
    return next((event.names for event in events if isinstance(event, Paid)), ())


def _as_meant(reading: Reading, name: str, utterance: Utterance, conversation: Conversation) -> Reading:
    state, about, sure = conversation.state, reading.mentions.about, utterance.chance_of(name) >= SURELY
    out_of_turn = name != state.turn and conversation.belief[0].by_proxy < FOR_OTHERS
    never_theirs = out_of_turn and utterance.chance_of(state.turn) < HARDLY
    mine = sure and about in (About.ME, About.MY_SCORE)
    match reading.intent:
        case intents.Doubt(name=None) as doubt if out_of_turn and may_doubt(state, name):
            loose = reading.loose or (None if sure else Loose.WORDS)
            return replace(reading, intent=replace(doubt, name=name), loose=loose)
        case intents.GiveUp(name=None) as giving_up if never_theirs and about is not About.ANOTHER:
            return replace(reading, intent=replace(giving_up, name=name))
        case intents.AboutPlayers(names=()) as request if mine:
            return replace(reading, intent=replace(request, names=(name,)))
        case intents.AboutPlayer() | intents.Why() | intents.Against() as one if mine and not one.name:
            return replace(reading, intent=replace(one, name=name))
        case intents.Wins(name=None) | intents.Neighbour(name=None) as asked if mine:
            return replace(reading, intent=replace(asked, name=name))
        case intents.Score(name=None) if sure and about is About.MY_SCORE:
            return replace(reading, intent=intents.Score(name))
    return reading
