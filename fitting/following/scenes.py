"""Short scenes, and what a good referee does in each. They hold the fit where the games teach too little.

A scene sets no weight. It demands that by the referee's own costs, its response is the cheapest.
"""

import math
import re
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from fitting.following.lattice import Lattice
from material.room import ENGINE
from voice_mia.game.house_rules import HouseRules
from voice_mia.messages.inputs import GUEST, Hypothesis, Utterance, surely
from voice_mia.messages.intents import Missed
from voice_mia.messages.readings import Decision
from voice_mia.referee.conversation import Conversation
from voice_mia.referee.following.belief import Option
from voice_mia.referee.following.choice import Choice, choices
from voice_mia.referee.handlers.catching_up import ChangeMind
from voice_mia.referee.referee import as_of
from voice_mia.table import Table

FILE = Path(__file__).with_name("scenes.txt")
PLAYERS = ("Ida", "Jon", "Kim")
RIVALS = 4  # the cheapest other responses
SURE, PERHAPS = 0.92, 0.08
NUDGE = 1e-7
RESPONSES = {
    (Decision.IGNORE, False): "wait",
    (Decision.ASK, False): "ask",
    (Decision.ACT, False): "act",
    (Decision.ASK, True): "ask to correct",
    (Decision.ACT, True): "correct",
}


class Cue(NamedTuple):
    row: str
    utterance: Utterance
    responses: set[str]  # empty where any will do
    sure: bool  # of how the game then stands


def scenes() -> Iterator[list[Cue]]:
    for block in FILE.read_text(encoding="utf-8").split("\n\n"):
        cues, at = [], 0.0
        for row in (row for row in block.splitlines() if not row.startswith("#")):
            said, _, response = row.partition(" => ")
            said, _, times = said.partition(" * ")
            utterance = _utterance(said, at)
            responses = set(response.removesuffix(", sure").split(" or ")) - {""}
            cues += [Cue(row, utterance, responses, response.endswith(", sure"))] * int(times or 1)
            at = utterance.at
        yield cues


def _utterance(said: str, at: float) -> Utterance:
    speaker, _, said = said.rpartition(": ")
    words, *circumstances = said.split("; ")
    how: dict[str, Any] = {"at": at, "voices": _voices(speaker) if speaker else {}}
    for name, _, number in (each.partition("=") for each in circumstances):
        how[name] = float(number) if number else True
    heard = [Hypothesis(text, float(share)) for text, share in re.findall(r" ?(.*?) \(([\d.]+)\)", words)]
    return Utterance(tuple(heard), engine=ENGINE, **how) if heard else replace(Utterance.typed(words), **how)


def _voices(speaker: str) -> dict[str, float]:
    if shares := {name: float(share) for name, share in re.findall(r"(\w+) ([\d.]+)", speaker)}:
        return shares | {GUEST: 1 - sum(shares.values())}
    likely, _, other = speaker.replace("guest", GUEST).partition(" or ")
    return surely(likely, PLAYERS) | ({likely: 1 - PERHAPS, other: PERHAPS} if other else {})


def rehearse(weights: Mapping[str, float]) -> tuple[Lattice, list[str]]:
    """The demands, and the rows that these weights get wrong. A scene ends at such a row."""
    lattice, wrong = Lattice(), []
    for cues in scenes():
        table = Table()
        table.weights = weights
        table.open(PLAYERS, HouseRules())
        for cue in cues:
            before = as_of(table.conversation, cue.utterance.at)
            transition = table.handle(cue.utterance).transition
            assert transition
            options, settled = transition.options, len(before.belief) == 1
            for gains in _gains(options, before, cue) if cue.responses else ():
                lattice.demand(options, gains, settled)
            ours = [each.account.key == table.conversation.belief[0].key for each in options]
            if cue.sure:
                lattice.demand(options, [each - SURE for each in ours], settled)
            lattice.add(options, None, settled)
            unsure = cue.sure and math.exp(table.conversation.belief[0].weight) < SURE
            if unsure or (cue.responses and not _fits(transition.choices[0], cue)):
                wrong.append(cue.row)
                break
    return lattice.close(), wrong


def _fits(choice: Choice, cue: Cue) -> bool:
    """It is a wanted response, and to the first of the hypotheses."""
    if isinstance(choice.course.intent, Missed):
        return "ask for a repeat" in cue.responses
    reading = choice.course.option.reading if choice.course.option else None
    about_it = not reading or (reading.text == cue.utterance.hypotheses[0].text and not reading.lost)
    response = RESPONSES[choice.decision, isinstance(choice.course.deed, ChangeMind)]
    claim = choice.course.state.standing
    exactly = claim and f"{response}, to {claim.claimant}'s {claim.value}"
    return about_it and not cue.responses.isdisjoint((response, exactly))


def _gains(options: Sequence[Option], conversation: Conversation, cue: Cue) -> Iterator[list[float]]:
    """For each rival response, how much cheaper the wanted one is if each option is the true one."""

    def name(choice: Choice) -> Hashable:
        return choice.decision, choice.course.state.position, choice.course.intent, choice.rival is None

    def costs(ranked: Sequence[Choice]) -> dict[Hashable, float]:
        return {name(each): each.cost for each in reversed(ranked)}

    def nudging(one: Option) -> list[Option]:
        return [replace(each, weight=math.log(each.probability + NUDGE * (each is one))) for each in options]

    ranked = choices(options, conversation)
    if not (wanted := next((name(each) for each in ranked if _fits(each, cue)), None)):
        return
    # A cost is linear in the probabilities, so a nudge to each gives its part.
    now = costs(ranked)
    nudged = [now | costs(choices(nudging(one), conversation)) for one in options]
    for rival in [name(each) for each in ranked if not _fits(each, cue)][:RIVALS]:
        gain = now[rival] - now[wanted]
        parts = [(each[rival] - each[wanted] - gain) / NUDGE for each in nudged]
        rest = gain - sum(option.probability * part for option, part in zip(options, parts, strict=True))
        yield [rest + part for part in parts]
