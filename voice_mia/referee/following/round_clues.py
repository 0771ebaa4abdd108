"""The clues in how a reading and its voice fit one account of the round."""

import math
from collections import defaultdict
from collections.abc import Mapping

from voice_mia.game import dice
from voice_mia.game.events import Revealed
from voice_mia.game.history import History
from voice_mia.game.play import legal_claims
from voice_mia.game.state import Lift, State
from voice_mia.messages import intents
from voice_mia.messages.inputs import GUEST
from voice_mia.messages.intents import value_of
from voice_mia.messages.readings import Loose, Reading, moment
from voice_mia.referee.conversation import Account, TooLow
from voice_mia.referee.following.clues import Clues, Scene, log, sort_of
from voice_mia.referee.following.unheard import Gap
from voice_mia.referee.risk import payers

UNNOTICED = 0.02  # the part of calls that leave no trace at all


def of_the_account(scene: Scene, account: Account, reading: Reading) -> Clues:
    """The table hears the referee, and mostly follows it."""
    floor, question = scene.conversation.floor, scene.conversation.question
    if account.history is scene.conversation.history:
        return {}
    asked, fresh = (question.about, not question.talked_over) if question else (None, False)
    unconfirmed = asked is not None and asked == account.last_move != reading.intent
    play_on = intents.is_call(reading.intent)
    charged = bool(payers(account.history.state, scene.conversation.state))  # wrongly, in this account
    return {
        "unannounced": 1,
        "unannounced, and they play on": play_on,
        "unannounced, and they take a wrong penalty": play_on and charged,
        "unannounced, at a table that repairs": floor.repairing,
        "unannounced, in a long talk": (not play_on) * (1 - math.exp(-scene.long_talk)),
        "unconfirmed, and they play on": unconfirmed and play_on,
        "unconfirmed, and they talk": unconfirmed and fresh and not reading.intent,
    }


def of_talk_in(scene: Scene, account: Account, reading: Reading) -> Clues:
    state, mentions = account.history.state, reading.mentions
    if not scene.conversation.in_play or state.over:
        return {}
    standing, phase = state.standing, "opening" if not state.standing else state.phase
    found = {
        f"talk: {phase}": 1,
        "talk: at such a moment": _moment(scene, state, mentions.moments) * scene.conversation.floor.lively,
        f"talk: {phase}, names the player on turn": state.turn in mentions.players,
        "talk: names the claimant": bool(standing and standing.claimant in mentions.players),
        "talk: from a guest": scene.share(GUEST),
    }
    # The first remarks tell where the round stands. Thirty more tell nothing, and must not add up to a move.
    found = {name: amount * math.exp(-scene.long_talk) for name, amount in found.items()}
    higher = dice.above(standing.value, state.rules) if standing and mentions.values else ()
    return found | {
        f"talk: {phase}, with a value": bool(mentions.values),
        "talk: repeats the claim": bool(standing and standing.value in mentions.values),
        "talk: repeats the last round": not mentions.values.isdisjoint(_just_shown(account.history)),
        "talk: with a higher value": not mentions.values.isdisjoint(higher),
    }


def _moment(scene: Scene, state: State, moments: Mapping[str, float]) -> float:
    """How well the words suit this part of the round, from whoever's voice it may be."""
    speakers: dict[str, list[str]] = defaultdict(list)
    for name in (*state.names, GUEST):
        speakers[moment(state, name)].append(name)
    return (
        log(sum(moments.get(each, 0.0) * scene.voice(*names) for each, names in speakers.items()))
        if moments
        else 0.0
    )


def of_a_call_in(scene: Scene, account: Account, gap: Gap, reading: Reading) -> Clues:
    """`gap.history` is the account's, with whatever went unheard before this call."""
    state, intent, players = gap.history.state, reading.intent, reading.mentions.players
    sort, value, standing = sort_of(intent), value_of(intent), state.standing
    # How people play is learnt from tables that talk. A quiet one may be trying things out.
    lively, for_all = scene.conversation.floor.lively, account.by_proxy**2
    voice = log((1 - for_all) * scene.caller(state, intent) + for_all * scene.same_caller)
    found = {
        f"{sort}: in their voice": max(voice, 0.0),
        f"{sort}: in another voice": min(voice, 0.0) * (1 - account.by_proxy),
        f"{sort}: in another voice at all": max(voice, -2.0) * (1 - account.by_proxy) * (voice < 0),
        "call: from a guest": scene.share(GUEST) * (1 - account.by_proxy),
    }
    if players and not state.over and not getattr(intent, "name", None):
        found |= {
            f"{sort}: names the claimant": lively * bool(standing and standing.claimant in players),
            f"{sort}: names the next player": lively * (state.after(state.turn) in players),
        }
    found |= _of_the_cup(scene, account, gap, sort)
    if reading.loose is Loose.NAMESAKE:
        found["a player's name: who is on turn"] = state.turn.casefold() in reading.words.casefold()
    if gap.call:
        found |= {
            f"unheard {gap.call}: any": 1.0,
            f"unheard {gap.call}: aloud": bool(scene.utterance.engine),
            f"unheard {gap.call}: after a murmur": math.log1p(account.murmur / UNNOTICED),
            f"unheard {gap.call}: after their voice": account.spoke,
            f"unheard {gap.call}: after other odd voices": account.by_proxy * max(voice, 0.0),
            f"unheard {gap.call}: large raise": math.log1p(gap.steps),
        }
    height = dice.rank(standing.value, state.rules) / len(dice.VALUES) if standing else 0.0
    found[f"{sort}: height of the standing claim"] = lively * height
    if value and sort == "claim":
        steps = dice.rank(value, state.rules) - (dice.rank(standing.value, state.rules) if standing else 0)
        how = "raise" if standing else "opening"
        found |= {
            f"claim: {how}": lively,
            f"claim: large {how}": lively * math.log1p(max(0, steps)) * (value != dice.MEIER),
            "claim: Meier": lively * (value == dice.MEIER),
            "claim: repeats the last round": max(lively, not reading.plain)
            * (value in _just_shown(gap.history)),
        }
    elif value and sort == "dice" and standing:
        shown = "shown" if standing.lift is Lift.SHOWN else "doubted"
        found |= {f"dice: as {shown}": lively * (value == standing.value), f"dice: {shown}": lively}
    return found


def _of_the_cup(scene: Scene, account: Account, gap: Gap, sort: str) -> Clues:
    """Each claim has a roll of its own, and whoever doubts hasn't rolled."""
    clues, shaken = scene.conversation.floor.rolling.clues, scene.shaken(account)
    if gap.call != "claim" or shaken is None:
        return clues(sort, shaken)
    if sort == "claim":
        return clues("unheard claim", account.shaken) | clues(sort, scene.utterance.shaken)
    return clues("unheard claim", shaken)


def of_no_move(scene: Scene, account: Account, reading: Reading) -> Clues:
    """The call changes nothing in this account: it is refused, asked about, or was made already."""
    state, intent, value = account.history.state, reading.intent, value_of(reading.intent)
    standing, how = state.standing, "plain" if reading.exact else "worded"
    if account.history is not scene.conversation.history and account.last_move == intent:
        return {"said again": 1}
    sort = "named call" if getattr(intent, "name", None) else sort_of(intent)
    repeats = bool(standing and (standing.lift if sort == "doubt" else standing.value == value))
    if sort == "doubt" and standing and standing.lift is Lift.SHOWN:
        return {"no move: doubt of a cup that is shown anyway": 1}
    covered = bool(standing and dice.is_covered(standing.value, state.rules))
    if sort == "claim" and not repeats and (covered or value in legal_claims(state)):
        return {}  # a house rule has a question about it
    return {
        "no move: lively table": scene.conversation.floor.lively,
        "no move: too low again": isinstance(account.last_call, TooLow) and account.last_call.value != value,
        "no move: unannounced": account.history is not scene.conversation.history,
        f"no move: {how} {sort}": 1,
        "no move: repeats the claim": repeats,
        "no move: repeats the claim, as a question": repeats and reading.mentions.question_mark,
    }


def _just_shown(history: History) -> set[int | None]:
    """The last round's claim and dice, until the next one opens."""
    shown = (event for event in history.events if isinstance(event, Revealed) and not history.state.standing)
    return {value for event in shown for value in (event.claim, event.dice)}
