"""The accounts of the game that the referee holds, and how an utterance grows them."""

import math
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

from voice_mia.game.state import State
from voice_mia.messages import intents
from voice_mia.messages.readings import Reading
from voice_mia.referee.conversation import Account, Conversation, Playing
from voice_mia.referee.following import clues
from voice_mia.referee.following.clues import Clues, Scene, Weights
from voice_mia.referee.following.rolling import faded
from voice_mia.referee.following.round_clues import of_a_call_in, of_no_move, of_talk_in, of_the_account
from voice_mia.referee.following.unheard import Gap, gaps
from voice_mia.referee.following.word_clues import of_an_answer, of_the_words
from voice_mia.referee.plan import Plan

ACCOUNTS = 8  # more add next to nothing
PLANS = 16  # for one utterance; each takes about a fifth of a millisecond
HOPELESS = 11.0  # log odds behind the best option
PROXY_MEMORY = 0.5  # the part that the last call has in it
PROXY_WHEN_OVERRULED = 0.8

Readings = Mapping[str, Sequence[Reading]]
"""By phase, since the same words are a claim in one account and the dice in another."""


@dataclass(slots=True)
class Option:
    """One way that things may stand: an account, and what the utterance was in it."""

    parent: Account
    reading: Reading
    clues: Clues
    weight: float  # log odds, and in the end the logarithm of its probability
    account: Account  # afterwards
    plan: Plan | None = None  # where it only goes on from the announced account
    answers: bool = False  # the open question

    @property
    def probability(self) -> float:
        return math.exp(self.weight)

    @property
    def moved(self) -> bool:
        return self.account.history is not self.parent.history


class Call(NamedTuple):
    """An option before it is planned."""

    weight: float
    parent: Account
    gap: Gap
    reading: Reading
    clues: Clues
    answers: bool = False  # the open question


def grow(scene: Scene, readings: Readings, weights: Weights) -> list[Option]:
    """Every account with every reading, likeliest first."""
    options = list(_standing_still(scene, weights))
    calls = sorted(_calls(scene, readings, weights), key=lambda call: -call.weight)[:PLANS]
    best = max((option.weight for option in options), default=-math.inf)
    for call in calls:
        if call.weight > best - HOPELESS and (option := _planned(call, scene, weights)):
            options.append(option)
            best = max(best, option.weight)
    total = best + math.log(sum(math.exp(option.weight - best) for option in options))
    for option in options:
        option.weight -= total
    return sorted(options, key=lambda option: -option.weight)


def prior(reading: Reading) -> float:
    return math.log(max(reading.heard, clues.NEVER**2)) + clues.log(reading.wording)


def _standing_still(scene: Scene, weights: Weights) -> Iterator[Option]:
    """Talk, and what is said to the referee. Neither changes an account."""
    conversation = scene.conversation
    said = [
        (each, of_the_words(scene, each))
        for each in scene.readings
        if not conversation.takes_as_a_call(each.intent)
    ]
    for account in conversation.belief:
        turn = account.history.state.turn
        theirs = min(1.0, scene.voice(turn))
        for reading, in_the_words in said:
            found = in_the_words | of_the_account(scene, account, reading)
            missed = isinstance(reading.intent, intents.Missed)
            found |= (
                {} if missed or (reading.intent and reading.exact) else of_talk_in(scene, account, reading)
            )
            murmur = max(account.murmur, theirs * (1 if missed else reading.mentions.call))
            spoke = max(account.spoke, scene.share(turn) * (missed or not reading.intent))
            weight = account.weight + prior(reading) + clues.weigh(found, weights)
            shaken = scene.shaken(account) if missed or reading.lost else faded(scene.shaken(account))
            after = replace(account, murmur=murmur, spoke=spoke, shaken=shaken)
            yield Option(account, reading, found, weight, after)


def _calls(scene: Scene, readings: Readings, weights: Weights) -> Iterator[Call]:
    calls = {
        phase: [
            (each, of_the_words(scene, each))
            for each in some
            if scene.conversation.takes_as_a_call(each.intent)
        ]
        for phase, some in readings.items()
    }
    for account in scene.conversation.belief if any(calls.values()) else ():
        for gap in islice(gaps(account), 1 if scene.literal else None):
            for reading, in_the_words in calls.get(gap.history.state.phase, ()):
                if isinstance(reading.intent, gap.then):
                    found = in_the_words | of_the_account(scene, account, reading)
                    found |= of_a_call_in(scene, account, gap, reading)
                    weight = account.weight + prior(reading) + clues.weigh(found, weights)
                    call = Call(weight, account, gap, reading, found)
                    yield from (
                        _with_its_answer(call, scene, weights)
                        if gap.history is scene.conversation.history
                        else [call]
                    )


def _with_its_answer(call: Call, scene: Scene, weights: Weights) -> Iterator[Call]:
    """A value answers "what did Ben claim?", but after other talk it may be the next call."""
    question, intent = scene.conversation.question, call.reading.intent
    if not (question and intent and question.answer(intent)):
        yield call
        return
    answering = of_an_answer(scene)
    yield call._replace(
        weight=call.weight + clues.weigh(answering, weights), clues=call.clues | answering, answers=True
    )
    if intent != question.about and question.talked_over:
        yield call


def _planned(call: Call, scene: Scene, weights: Weights) -> Option | None:
    """The handlers make the move, so every house rule holds in every account."""
    weight, parent, gap, reading, found, answers = call
    conversation = scene.conversation
    announced = gap.history is conversation.history
    assert reading.intent
    if not announced:
        conversation = replace(conversation, history=gap.history, last_call=parent.last_call, mode=Playing())
    plan = Plan(conversation if answers else replace(conversation, question=None)).hear(reading.intent)
    history, last_call = plan.conversation.history, plan.conversation.last_call
    if history is gap.history or history.state == gap.history.state:
        if gap.call:
            return None
        no_move = of_no_move(scene, parent, reading)
        found, weight = found | no_move, weight + clues.weigh(no_move, weights)
        return Option(
            parent,
            reading,
            found,
            weight,
            replace(parent, last_call=last_call, shaken=scene.shaken(parent)),
            plan if announced else None,
            answers,
        )
    if gap.call in ("claim", "doubt"):
        history = history.in_one_step_since(parent.history)
    by_proxy = _by_proxy(parent.by_proxy, scene, gap.history.state, reading.intent)
    guessed = gap.guessed and history.state.standing is not None
    account = Account(
        history, last_call, shaken=0.0, by_proxy=by_proxy, guessed=guessed, last_move=reading.intent
    )
    return Option(parent, reading, found, weight, account, plan if announced else None, answers)


def _by_proxy(before: float, scene: Scene, state: State, call: intents.Intent) -> float:
    """The dice tell nothing, and nor does the own turn of somebody who has just called for another."""
    fits = scene.caller(state, call)
    again = fits > 1 and scene.same_caller > fits / 2 and before > PROXY_MEMORY
    if again or not scene.utterance.voices or isinstance(call, intents.Reveal | intents.Lifted):
        return before
    return before + PROXY_MEMORY * (max(0.0, 1 - fits) - before)


def merged(options: Sequence[Option]) -> dict[Hashable, list[Option]]:
    """Options that leave the table in the same position are one account from here on."""
    groups: dict[Hashable, list[Option]] = {}
    for option in options:
        groups.setdefault(option.account.key, []).append(option)
    return groups


def settled(options: Sequence[Option], after: Conversation, overruled: bool) -> tuple[Account, ...]:
    """The announced account alone. If a change of mind was `overruled`, a voice has probably misled it."""
    by_proxy = max(options[0].parent.by_proxy, overruled * PROXY_WHEN_OVERRULED)
    return (Account(after.history, after.last_call, by_proxy=by_proxy),)


def kept(options: Sequence[Option], after: Conversation) -> tuple[Account, ...]:
    """The likeliest accounts, and the announced one however unlikely it is. It comes first."""
    ours, accounts = Account(after.history).key, []
    for key, group in merged(options).items():
        total = sum(option.probability for option in group) + clues.NEVER**2
        murmur = sum(option.probability * option.account.murmur for option in group) / total
        account = replace(group[0].account, weight=clues.log(total), murmur=murmur)
        if key == ours:
            accounts.append(replace(account, history=after.history))
        elif account.weight > math.log(clues.NEVER):
            accounts.append(account)
    accounts.sort(key=lambda account: (account.history is not after.history, -account.weight))
    return tuple(accounts[:ACCOUNTS])
