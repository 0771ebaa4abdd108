"""Players who note, for each utterance, the referee's options and which of them were true."""

from random import Random

from fitting.following.lattice import Lattice
from fitting.lessons import namesakes
from material.examples import fold_of
from material.games import Game, Row
from material.players import Habits, Players, Rehearsal, Truth
from voice_mia.game import dice
from voice_mia.game.history import History
from voice_mia.game.play import legal_claims, may_doubt
from voice_mia.game.state import Lift, Phase
from voice_mia.language.learned.purposes import TALK
from voice_mia.messages import intents
from voice_mia.messages.inputs import GUEST, Utterance
from voice_mia.messages.intents import value_of
from voice_mia.messages.readings import About, Reading
from voice_mia.referee.following.belief import Option
from voice_mia.referee.scopes import by_phase, listening
from voice_mia.table import Reply

# How often these happen, for each row of a game.
REQUESTS, BREAKS, ECHOES = 0.08, 0.016, 0.04
IN_OTHER_WORDS = 0.08
BREAK = (6, 40)  # utterances
BARE_NUMBERS, GARBLED = 0.02, 0.5  # of those
FROM_AN_ONLOOKER, BY_NAME = 0.05, 0.03  # a plain call that is none; a player named like a value is called
WITH_AN_I = 0.15  # how often an onlooker's call stays in, if it is in the first person
# And these for each utterance of talk while a question is open.
STRAY_YES = {False: 0.03, True: 0.2}  # by whether it has been talked over
# By whether it is a mere check, and has been talked over. `_confirm` has the yes after one remark.
ANSWERS = {(False, False): 0.9, (False, True): 0.25, (True, False): 0.4, (True, True): 0.0}
REPEATS = 4  # of a call that is asked about, so that enough of them are faint
PLAIN_UTTERANCES, REMARKS = 40, 0.02
REVEALS: dict[str, float] = {"reveal": 8, "reveal:true": 2, "reveal:lie": 2}
ON_A_CLAIM = {
    "doubt": 10,
    "doubt:dice": 2,
    "doubt:lie": 0.5,
    "doubt:true": 0.5,
    "give_up": 0.7,
    "one_higher": 0.4,
    "correct": 1,
}


def _talk(option: Option) -> bool:
    return option.reading.intent is None


def _any(kind: type[intents.Intent]) -> Truth:
    return lambda option: isinstance(option.reading.intent, kind)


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

    def _say(self, words: str, speaker: str, meant: bool, value: int | None, truth: Truth) -> Reply | None:
        if meant and not value:
            self._mistaken_for(words, speaker)
        return super()._say(words, speaker, meant, value, truth)

    def _mistaken_for(self, words: str, speaker: str) -> None:
        for heard in self._room.mistaken_for(words) if self._habits.aloud else ():
            self._suppose(heard, speaker, lambda option: option.reading.lost)

    def _suppose_said(self, words: str, speaker: str, truth: Truth, value: int | None = None) -> None:
        heard, found = self._room.heard(words, True, value, self._announced, self._after_talk)
        if found:
            self._suppose(heard, speaker, truth)

    def _suppose(self, utterance: Utterance, speaker: str, truth: Truth) -> None:
        """A lesson that leaves the game as it is."""
        options = self._table.consider(self._from(speaker, utterance)).options
        self._lattice.add(options, truth, len(self._table.conversation.belief) == 1, aside=True)

    def _before(self, row: Row) -> None:
        random = self._random
        if random.random() < REQUESTS:
            self._request(row.speaker)
        if self._habits.aloud and not self._habits.quiet and random.random() < BREAKS:
            self._break(row)
        if not row.moves_the_game:
            self._stray_yes()
        if not self._habits.quiet:
            self._like_a_call(row)

    def _row(self, row: Row) -> None:
        super()._row(row)
        self._real_answer(row.speaker)
        if self._announced == row.after.state and self._random.random() < IN_OTHER_WORDS:
            self._in_other_words()

    def _break(self, row: Row) -> None:
        """Nobody plays. The talk is new to the reader, and some of it is misheard."""
        random, sayings, still = self._random, self._sayings, self._true(row._replace(kind="-"))
        for _ in range(random.randint(*BREAK)):
            self._stray_yes()
            draw, value = random.random(), random.choice(dice.VALUES)
            if draw < BARE_NUMBERS:
                words = sayings.value(value, self._announced)
            elif draw < BARE_NUMBERS + GARBLED:
                words = sayings.garble()
            else:
                words = sayings.unmet(TALK, self._announced, value, fold_of(self._game.name))
            speaker = random.choice(self._game.start.players)
            self._say(words, speaker, False, value if draw < BARE_NUMBERS else None, still)

    def _in_other_words(self) -> None:
        """An example that the reader never met. They hold rarer calls than the games, and harder talk."""
        random, state = self._random, self._announced
        claim, legal = state.standing, legal_claims(state)
        if state.phase is Phase.REVEAL:
            labels = REVEALS | ({"doubt": 5} if claim and claim.lift is Lift.SHOWN else {})
        else:
            labels = ({"claim": 12} if legal else {}) | (ON_A_CLAIM if claim else {})
        if state.over or not labels:
            return
        talk = sum(labels.values()) / (1 if self._habits.quiet else 1 - 0.8 * self._habits.plain)
        label = random.choices([*labels, TALK], [*labels.values(), talk])[0]
        value = random.choice(
            legal[: random.choice((6, len(legal)))]
            if label in ("claim", "correct") and legal
            else dice.VALUES
        )
        words = self._sayings.unmet(label, state, value, fold_of(self._game.name))
        if label == TALK:
            self._suppose_said(words, random.choice(state.names), _talk)
            return

        def true(option: Option) -> bool:
            intent = option.reading.intent
            return (
                bool(option.plan)
                and isinstance(intent, intents.kind_of(label))
                and value_of(intent) in (None, value)
            )

        speaker = claim.claimant if claim and label == "correct" else state.turn
        self._suppose_said(words, speaker, true)
        self._mistaken_for(words, speaker)

    def _stray_yes(self) -> None:
        question, random = self._table.conversation.question, self._random
        if question and not self._habits.quiet and random.random() < STRAY_YES[question.talked_over]:
            title = random.choice(("yes:casual",) * 3 + ("yes", "no"))
            self._suppose_said(self._sayings.plain(title, self._announced), self._onlooker(), _talk)

    def _onlooker(self) -> str:
        state = self._announced
        others = [name for name in state.names if name != state.turn and not may_doubt(state, name)]
        return self._random.choice((GUEST, self._random.choice(others or [GUEST])))

    def _real_answer(self, speaker: str) -> None:
        question, random, sayings = self._table.conversation.question, self._random, self._sayings
        if question and random.random() < ANSWERS[bool(question.about), question.talked_over]:
            title = random.choice(("yes", "no"))
            words = random.choice((sayings.plain, sayings.worded, sayings.worded))(title, self._announced)
            self._suppose_said(words, speaker, _any(intents.Answer))
            self._mistaken_for(words, speaker)

    def _like_a_call(self, row: Row) -> None:
        random, sayings, state = self._random, self._sayings, self._announced
        if self._habits.clarity and not self._habits.one_caller and random.random() < FROM_AN_ONLOOKER:
            value = random.choice(legal_claims(state) or dice.VALUES)
            words = sayings.plain(random.choice(("claim", "doubt", "doubt")), state, value)
            about = self._table.reader.interpret(words, listening(self._table.conversation))[
                -1
            ].mentions.about
            if about is not About.ME or random.random() < WITH_AN_I:
                self._suppose_said(words, self._onlooker(), _talk)
        for name in sorted(set(state.names) & set(namesakes(self._table.reader.grammar))):
            if row.speaker != name and random.random() < BY_NAME * (1 + 6 * (name == state.turn)):
                self._suppose_said(name + random.choice(("?", "?", "?", "!", ".")), row.speaker, _talk)
            if row.value == dice.MEIER and row.kind in ("claim", "dice") and state == row.before.state:
                self._suppose_said(name + random.choice(("!", ".")), row.speaker, _any(intents.Call))

    def _request(self, speaker: str) -> None:
        random, sayings, state = self._random, self._sayings, self._announced
        family = random.choice((intents.Query, intents.Request))
        if random.random() < max(0.4, self._habits.plain):
            title = sayings.any_title(family)
            words = sayings.plain(title, state)
        else:
            title = sayings.any_label(family)
            wake = family is intents.Request or random.random() < 0.5
            words = f"{sayings.wake}, " * wake + sayings.worded(title, state)
        self._suppose_said(words, speaker, _any(intents.kind_of(title)))
        self._mistaken_for(words, speaker)

    def _confirm(self, row: Row) -> None:
        """In any words, or with the call itself, and now and then after somebody's remark."""
        random, state = self._random, self._announced
        for _ in range(REPEATS if self._habits.aloud and row.kind in ("claim", "doubt", "dice") else 0):
            words = self._sayings.move(row.after.moves[-1], row.before.state)
            self._suppose_said(words, row.speaker, self._true(row), row.value)
        if random.random() < 0.3 and not self._habits.quiet:
            self._say(self._sayings.talk(), GUEST, False, None, self._true(row._replace(kind="-")))
        question = self._table.conversation.question
        if question and random.random() < 0.25:
            self._plainly(row)
        elif question:
            worded = random.random() < 0.3 and not self._habits.quiet
            title = "yes:casual" if random.random() < 0.25 and not question.talked_over else "yes"
            self._tell(
                "yes",
                row.speaker,
                self._sayings.worded("yes", state) if worded else self._sayings.plain(title, state),
            )

    def play_at_random(self) -> None:
        """Any plain phrases in any order, as somebody trying it out types them. Each means what it says."""
        for _ in range(PLAIN_UTTERANCES):
            # They go on from what was announced, which must not count against a call that was asked about.
            self._table.settle()
            self._truth = history = self._table.conversation.history
            if not self._table.conversation.in_play or self._table.manner.language != self._game.language:
                return
            if self._random.random() < REMARKS:
                self._say(self._sayings.talk(), GUEST, False, None, _talk)
                continue
            self._real_answer(history.state.turn)
            self._in_other_words() if self._random.random() < 0.6 else None
            words, value = self._any_phrase()
            read = {
                phase: self._table.reader.interpret(words, each)[0]
                for phase, each in by_phase(self._table.conversation).items()
            }
            meant = read[history.state.phase]
            if not any(each.exact for each in read.values()):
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
