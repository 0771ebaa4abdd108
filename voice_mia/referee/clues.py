"""How well a reading fits what was heard and an account, as numbers that `script/fit following` weighs.

An option starts from the reader's and the recogniser's own probabilities, and each clue shifts its log odds.
"""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from voice_mia.game import dice
from voice_mia.game.events import Revealed
from voice_mia.game.history import History
from voice_mia.game.play import legal_claims
from voice_mia.game.state import Lift, State
from voice_mia.messages import intents
from voice_mia.messages.inputs import GUEST, Utterance
from voice_mia.messages.intents import Form, Intent, value_of
from voice_mia.messages.readings import Loose, Reading, moment
from voice_mia.referee.conversation import Account, Conversation
from voice_mia.referee.unheard import Gap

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
    def murmur(self) -> float:
        """The probability that it was not plainly talk."""
        talk = (each for each in self.readings if each.intent is None and not each.lost)
        return max(0.0, 1 - sum(each.heard * (1 - each.mentions.call) for each in talk))

    def of_the_words(self, reading: Reading) -> Clues:
        """The same in every account. Games teach the weights, so outside of play only the sound counts."""
        found = self._of_the_sound(reading) if reading.intent else {}
        if not self.conversation.in_play:
            return found
        if reading.intent is None:
            sort = "talk with a value" if reading.mentions.values else "talk"
            return self._of_talk(reading) | self._of_the_sequel(sort)
        sort, call = sort_of(reading.intent), intents.is_call(reading.intent)
        found |= self._of_the_sequel(sort) | self._of_the_moment(
            reading, "plain" if reading.exact else "worded"
        )
        if call and reading.loose:
            found[f"{'plain' if reading.plain else 'worded'} call: {reading.loose}"] = 1
            found[f"call: {reading.loose}, as a question"] = reading.mentions.question_mark
        if call and not reading.plain:
            found[f"worded {sort}: wording"] = log(reading.wording)
            found[f"worded {sort}: likely"] = reading.wording
            found[f"worded {sort}: like a call"] = log(reading.mentions.call)
        elif not reading.plain and not reading.lost:
            found["unlike a call"] = log(1 - reading.mentions.call)
        return found

    def _of_the_sequel(self, sort: str) -> Clues:
        """A number after "how old is she?" is an answer, and after "your go" a claim."""
        last = self.conversation.floor.last_talk
        return (
            {f"as a sequel: {sort}": log(last.sequels[sort] * len(last.sequels))}
            if last and sort in last.sequels
            else {}
        )

    def _of_talk(self, reading: Reading) -> Clues:
        lively, unlike = self.conversation.floor.lively, log(1 - reading.mentions.call)
        if reading.lost:
            return {
                "lost words": 1,
                "lost words: lively table": lively,
                "lost words: in a long talk": self._long_talk,
            }
        phrase = next((each for each in self.readings if each.text == reading.text and each.exact), None)
        if not (phrase and phrase.intent):
            return {"unlike a call": unlike}
        return self._of_the_moment(phrase, "talk like a") | {"plain talk: unlike a call": unlike * lively}

    def _of_the_sound(self, reading: Reading) -> Clues:
        heard = self.utterance
        if not heard.engine:
            return {}
        return {
            "amid talk": heard.amid_talk and not reading.addressed,
            "unclear": isinstance(reading.intent, intents.Missed) and not heard.damaged,
            "cut out of talk": heard.cut,
            "damaged": heard.damaged,
            "our own words": heard.overlap * reading.ours,
            "faint, while we spoke": heard.overlap * (1 - reading.heard) * (not reading.lost),
            "aloud, in a long talk": self._long_talk * (not reading.addressed),
            "aloud, and we were ignored": self.conversation.floor.ignored and not reading.addressed,
        }

    @cached_property
    def _long_talk(self) -> float:
        return math.log1p(self.conversation.floor.chatter**2 / 10)

    def _of_the_moment(self, reading: Reading, how: str) -> Clues:
        floor, question, intent = self.conversation.floor, self.conversation.question, reading.intent
        sort, answer = sort_of(intent), isinstance(intent, intents.Answer)
        family = (
            "value"
            if value_of(intent)
            else "call"
            if intents.is_call(intent)
            else "answer"
            if answer
            else "wish"
        )
        found = {
            "addressed": reading.addressed,
            "question mark": reading.mentions.question_mark,
            "after talk": min(1.0, floor.chatter),
            "in a long talk": self._long_talk,
            "after their question": bool(floor.last_talk and floor.last_talk.question_mark),
            "padded": reading.padded,
            "aloud": bool(self.utterance.engine),
            "backwards": getattr(intent, "form", None) is Form.BACKWARDS,
            "asked about": question is not None and question.about == intent,
        }
        if question and answer:
            found |= {
                "casual": getattr(intent, "variant", "") == "casual",
                "talked over": question.talked_over,
                "to a real question": not question.about,
                "late": question.talked_over
                * bool(question.about)
                * math.log1p(self.utterance.at - floor.spoke_at),
                "yes to a faint guess": isinstance(intent, intents.Yes) * log(question.certainty),
                "from a guest": self.utterance.voices.get(GUEST, 0.0),
            }
        if (
            family == "wish"
        ):  # the simulated ones are the reader's own examples, so they can't judge its words
            found = {name: found[name] for name in ("after talk", "in a long talk", "aloud", "addressed")}
            if how == "worded":
                return {}
        of_its_sort = {f"{how} {sort}": 1.0, f"{how} {sort}: lively table": floor.lively * reading.exact}
        return of_its_sort | {f"{how} {family}: {name}": amount for name, amount in found.items()}

    def of_an_answer(self) -> Clues:
        """The call is made in answer to the open question."""
        question = self.conversation.question
        assert question
        return {"a call as an answer": 1, "a call as an answer, after talk": question.talked_over}

    def of_the_account(self, account: Account, reading: Reading) -> Clues:
        """The table hears the referee, and mostly follows it."""
        floor, question = self.conversation.floor, self.conversation.question
        if account.history is self.conversation.history:
            return {}
        asked = question and not question.talked_over and question.about
        unconfirmed = bool(asked) and asked == account.last_move and asked != reading.intent
        unconfirmed &= not isinstance(reading.intent, intents.Answer)
        return {
            "unannounced": 1,
            "unannounced, and they play on": intents.is_call(reading.intent),
            "unannounced, at a table that repairs": floor.repairing,
            "unconfirmed": unconfirmed,
            "unconfirmed, at a table that answers": unconfirmed and floor.answering,
        }

    def of_talk_in(self, account: Account, reading: Reading) -> Clues:
        state, mentions, lively = account.history.state, reading.mentions, self.conversation.floor.lively
        if not self.conversation.in_play or state.over:
            return {}
        standing, phase = state.standing, "opening" if not state.standing else state.phase
        how = "talk" if not reading.plain else "plain talk"
        found = {
            f"talk: {phase}": lively,
            f"{how}: {phase}": 1,
            f"{how}: at such a moment": self._moment(state, mentions.moments)
            * (lively if reading.plain else 1),
            f"talk: {phase}, from the player on turn": self._share(state.turn),
            f"talk: {phase}, names the player on turn": state.turn in mentions.players,
            "talk: from a guest": self._share(GUEST),
        }
        if standing:
            found[f"talk: {phase}, from the claimant"] = self._share(standing.claimant)
            found["talk: names the claimant"] = standing.claimant in mentions.players
        if mentions.values:
            higher = dice.above(standing.value, state.rules) if standing else ()
            found |= {
                f"{how}: {phase}, with a value": 1,
                f"{how}: repeats the claim": bool(standing and standing.value in mentions.values),
                f"{how}: repeats the last round": not mentions.values.isdisjoint(
                    _just_shown(account.history)
                ),
                f"{how}: with a higher value": not mentions.values.isdisjoint(higher),
            }
        return found

    def _moment(self, state: State, moments: Mapping[str, float]) -> float:
        """How well the words suit this part of the round, from whoever's voice it may be."""
        speakers: dict[str, list[str]] = defaultdict(list)
        for name in (*state.names, GUEST):
            speakers[moment(state, name)].append(name)
        return (
            log(sum(moments.get(each, 0.0) * self.voice(*names) for each, names in speakers.items()))
            if moments
            else 0.0
        )

    def _share(self, name: str) -> float:
        voices = self.utterance.voices
        return voices.get(name, 0.0) - 1 / len(voices) if voices else 0.0

    def caller(self, state: State, intent: Intent | None) -> float:
        """How much likelier than anybody's it is that the voice is of a player who would make this call."""
        claimant = state.standing.claimant if state.standing else state.turn
        if isinstance(intent, intents.Reveal | intents.Lifted):
            return self.voice(state.turn, claimant)
        if isinstance(intent, intents.Correct):
            return self.voice(claimant)
        named = isinstance(intent, intents.Move) and intent.name
        anyone = isinstance(intent, intents.Doubt) and state.rules.doubter == "anyone"
        return 1.0 if named or anyone else self.voice(state.turn)

    def of_a_call_in(self, account: Account, gap: Gap, reading: Reading) -> Clues:
        """`gap.history` is the account's, with whatever went unheard before this call."""
        state, intent, floor = gap.history.state, reading.intent, self.conversation.floor
        sort, value, standing, players = (
            sort_of(intent),
            value_of(intent),
            state.standing,
            reading.mentions.players,
        )
        # A table that keeps to plain phrases is taken at its word, however it plays.
        lively, voice = floor.lively if reading.exact else 1.0, log(self.caller(state, intent))
        found = {
            f"{sort}: in their voice": max(voice, 0.0),
            f"{sort}: in another voice": min(voice, 0.0) * (1 - account.by_proxy),
            f"{sort}: in another voice at all": max(voice, -2.0) * (1 - account.by_proxy) * (voice < 0),
            "one voice calls for all": voice * account.by_proxy,
            "call: from a guest": self._share(GUEST) * (1 - account.by_proxy),
        }
        if players and not getattr(intent, "name", None):
            found |= {
                f"{sort}: names its own player": lively * (state.turn in players),
                f"{sort}: names the claimant": lively * bool(standing and standing.claimant in players),
                f"{sort}: names the next player": lively * (state.after(state.turn) in players),
            }
        if reading.loose is Loose.NAMESAKE:
            found["a player's name: who is on turn"] = state.turn.casefold() in reading.words.casefold()
        if gap.call:
            unheard = {
                "any": 1.0,
                "lively table": floor.lively,
                "aloud": bool(self.utterance.engine),
                "with voices": bool(self.utterance.voices),
                "before a plain phrase": reading.exact,
                "then a call in its own voice": max(voice, 0.0),
                "after a murmur": account.murmur,
                "in a long talk": self._long_talk,
                "large raise": math.log1p(gap.steps),
            }
            found |= {f"unheard {gap.call}: {name}": amount for name, amount in unheard.items()}
        height = dice.rank(standing.value, state.rules) / len(dice.VALUES) if standing else 0.0
        found[f"{sort}: height of the standing claim"] = lively * height
        if value and sort == "claim":
            steps = dice.rank(value, state.rules) - (
                dice.rank(standing.value, state.rules) if standing else 0
            )
            how = "raise" if standing else "opening"
            found |= {
                f"claim: {how}": lively,
                f"claim: large {how}": lively * math.log1p(max(0, steps)) * (value != dice.MEIER),
                "claim: Meier": lively * (value == dice.MEIER),
                "claim: repeats the last round": lively * (value in _just_shown(gap.history)),
            }
        elif value and sort == "dice" and standing:
            shown = "shown" if standing.lift is Lift.SHOWN else "doubted"
            found |= {f"dice: as {shown}": lively * (value == standing.value), f"dice: {shown}": lively}
        return found

    def of_no_move(self, account: Account, reading: Reading) -> Clues:
        """The call changes nothing in this account: it is refused, asked about, or was made already."""
        state, intent, value = account.history.state, reading.intent, value_of(reading.intent)
        standing, how = state.standing, "plain" if reading.exact else "worded"
        if account.history is not self.conversation.history and account.last_move == intent:
            return {"said again": 1, "said again, when asked": bool(self.conversation.question)}
        sort = "named call" if getattr(intent, "name", None) else sort_of(intent)
        repeats = bool(standing and (standing.lift if sort == "doubt" else standing.value == value))
        if sort == "doubt" and standing and standing.lift is Lift.SHOWN:
            return {"no move: doubt of a cup that is shown anyway": 1}
        if sort == "claim" and not repeats and value in legal_claims(state):
            return {}  # a house rule has a question about it
        lively = self.conversation.floor.lively if reading.exact else 1.0
        return {
            f"no move: {how} {sort}": 1,
            f"no move: {how} {sort}, lively table": lively * reading.exact,
            f"no move: {how}, repeats the claim": repeats * lively,
            "no move: repeats the claim, as a question": repeats and reading.mentions.question_mark,
            "no move: repeats the claim, padded": repeats and reading.padded,
        }


def _just_shown(history: History) -> set[int | None]:
    """The last round's claim and dice, until the next one opens."""
    shown = (event for event in history.events if isinstance(event, Revealed) and not history.state.standing)
    return {value for event in shown for value in (event.claim, event.dice)}
