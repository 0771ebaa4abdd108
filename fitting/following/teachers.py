"""Players who note, for each utterance, the referee's options and which of them were true."""

from dataclasses import replace
from random import Random

from fitting.following.lattice import Lattice
from fitting.following.players import Habits, Players, Rehearsal, Truth
from fitting.games import Game, Row
from voice_mia.game import dice
from voice_mia.game.history import History
from voice_mia.game.play import legal_claims
from voice_mia.game.state import Phase
from voice_mia.messages import intents
from voice_mia.messages.inputs import GUEST, Utterance
from voice_mia.messages.readings import Reading
from voice_mia.referee.belief import Option
from voice_mia.referee.scopes import by_phase
from voice_mia.table import Reply

# How often these happen, for each row of a game.
REQUESTS, BREAKS, ECHOES = 0.08, 0.012, 0.04
BREAK = (6, 30)  # utterances
STRAY_YES = 0.15  # for each utterance of talk while a question is open
PLAIN_UTTERANCES = 50


def _talk(option: Option) -> bool:
    return option.reading.intent is None


class Teachers(Players):
    def __init__(
        self, game: Game, table: Rehearsal, habits: Habits, random: Random, lattice: Lattice
    ) -> None:
        super().__init__(game, table, habits, random)
        self._lattice = lattice

    def _hear(self, utterance: Utterance, speaker: str, truth: Truth | None) -> Reply:
        settled, reply = len(self._table.conversation.belief) == 1, super()._hear(utterance, speaker, truth)
        assert reply.transition
        self._lattice.add(reply.transition.options, truth, settled)
        if reply.sentences and self._habits.aloud and self._random.random() < ECHOES:
            self._suppose(self._room.echo(tuple(each.text for each in reply.sentences)), GUEST, _talk)
        return reply

    def _suppose(self, utterance: Utterance, speaker: str, truth: Truth) -> None:
        """A lesson that leaves the game as it is."""
        options = self._table.consider(self._from(speaker, utterance)).options
        self._lattice.add(options, truth, len(self._table.conversation.belief) == 1, aside=True)

    def _row(self, row: Row) -> None:
        random = self._random
        if random.random() < REQUESTS:
            self._request(row.speaker)
        if self._habits.aloud and not self._habits.plain and random.random() < BREAKS:
            still = self._true(row._replace(kind="-"))
            for _ in range(random.randint(*BREAK)):
                self._stray_yes()
                self._say(self._sayings.talk(), random.choice(self._game.start.players), False, None, still)
        if not row.moves_the_game:
            self._stray_yes()
        super()._row(row)

    def _stray_yes(self) -> None:
        question = self._table.conversation.question
        if (
            question
            and not self._habits.plain
            and self._random.random() < STRAY_YES * (1 + 2 * question.talked_over)
        ):
            words = self._sayings.plain(
                self._random.choice(("yes:casual",) * 3 + ("yes", "no")), self._announced
            )
            heard = self._room.heard(words, True, None, self._announced, False)
            self._suppose(
                replace(heard, amid_talk=self._after_talk and self._random.random() < 0.6), GUEST, _talk
            )

    def _request(self, speaker: str) -> None:
        """A request with a question mark or a garbled word is as likely to mean something else."""
        random, sayings, state = self._random, self._sayings, self._announced
        family = random.choice((intents.Query, intents.Request))
        if self._habits.plain or random.random() < 0.4:
            title = sayings.any_title(family)
            words = sayings.plain(title, state)
        else:
            title = sayings.any_label(family)
            wake = family is intents.Request or random.random() < 0.5
            words = f"{sayings.wake}, " * wake + sayings.worded(title, state)
        kind, spoilt = intents.kind_of(title), family is intents.Request and random.random() < 0.3
        words = random.choice((f"{words}?", sayings.garbled(words))) if spoilt else words
        meant = not spoilt or random.random() < 0.5

        def true(option: Option) -> bool:
            if option.reading.loose and not meant:
                return False
            return (
                isinstance(option.reading.intent, kind if meant else kind | intents.Unknown)
                and not option.moved
            )

        self._suppose(self._room.heard(words, True, None, state, self._after_talk), speaker, true)

    def _confirm(self, row: Row) -> None:
        """In any words, or with the call itself, and now and then after somebody's remark."""
        random, state = self._random, self._announced
        if random.random() < 0.15 and not self._habits.plain:
            self._say(self._sayings.talk(), GUEST, False, None, self._true(row._replace(kind="-")))
        question = self._table.conversation.question
        if question and random.random() < 0.25:
            self._plainly(row)
        elif question:
            worded = random.random() < 0.3 and not self._habits.plain
            title = "yes:casual" if random.random() < 0.25 and not question.talked_over else "yes"
            self._tell(
                "yes",
                row.speaker,
                self._sayings.worded("yes", state) if worded else self._sayings.plain(title, state),
            )

    def play_at_random(self) -> None:
        """Any plain phrases in any order, as somebody trying it out types them. Each means what it says."""
        for _ in range(PLAIN_UTTERANCES):
            self._truth = history = self._table.conversation.history
            if not self._table.conversation.in_play or self._table.manner.language != self._game.language:
                return
            words, value = self._any_phrase()
            read = {
                phase: self._table.reader.interpret(words, each)[0]
                for phase, each in by_phase(self._table.conversation).items()
            }
            meant = read[history.state.phase]
            if not any(each.plain and not each.loose for each in read.values()):
                continue

            def true(option: Option, history: History = history, meant: Reading = meant) -> bool:
                if option.parent.history is not history or not meant.plain:
                    return option.account.history is history or bool(option.plan)
                return option.reading.intent == meant.intent and (
                    bool(option.plan) or not intents.is_call(meant.intent)
                )

            claim = history.state.standing
            mends = claim and isinstance(meant.intent, intents.Correct)
            self._say(words, claim.claimant if claim and mends else history.state.turn, True, value, true)

    def _any_phrase(self) -> tuple[str, int | None]:
        random, sayings, state = self._random, self._sayings, self._announced
        draw, legal, value = random.random(), legal_claims(state), random.choice(dice.VALUES)
        if self._table.conversation.question and draw < 0.6:
            return sayings.plain(random.choice(("yes", "yes:casual", "no")), state), None
        if draw < 0.2:
            return sayings.plain(
                sayings.any_title(random.choice((intents.Move, intents.Move, intents.Intent))), state
            ), None
        if draw < 0.25:
            return sayings.plain(
                random.choice(("undo", "correct", "correct:said", "lifted:only")), state
            ), None
        if state.phase is Phase.REVEAL:
            title = random.choice(("reveal",) * 4 + ("reveal:true", "reveal:lie"))
            return sayings.plain(title, state, value), value if title == "reveal" else None
        if state.standing and draw < 0.45:
            return sayings.plain(random.choice(("doubt",) * 5 + ("give_up",)), state), None
        if legal and draw < 0.92:
            value = random.choice(legal[: random.choice((3, len(legal)))])
        elif state.standing and draw > 0.97:
            value = state.standing.value
        return sayings.plain("claim", state, value), value
