"""The referee: routes what was understood, and asks when it isn't sure."""

from collections.abc import Callable
from dataclasses import replace

from voice_mia.game import dice
from voice_mia.game.events import Happened
from voice_mia.game.history import History
from voice_mia.game.house_rules import HouseRules
from voice_mia.game.moves import Join
from voice_mia.game.play import legal_claims
from voice_mia.game.state import Phase
from voice_mia.referee import calls, night, queries, repairs, rule_changes, setup
from voice_mia.referee.conversation import Conversation, Manner, Memory, Question
from voice_mia.referee.intents import (
    ABOUT_A_PLAYER,
    QUESTIONS,
    Form,
    Intent,
    Listening,
    Understanding,
    Verdict,
)
from voice_mia.referee.lines import Line, line
from voice_mia.referee.making_sure import MakingSure

HANDLERS = calls.HANDLERS | repairs.HANDLERS | queries.HANDLERS | rule_changes.HANDLERS | night.HANDLERS

REMINDER_AFTER = 60.0  # seconds in which nobody has said anything at all
ATTENTION = 8.0  # seconds for which a bare "Referee" addresses the next utterance

_WHILE_OFFERING = frozenset({"quit", "language", "manner", "attention", "sound_check"})


class Referee:
    def __init__(self, manner: Manner | None = None, memory: Memory | None = None) -> None:
        self.talk = Conversation(History(), manner or Manner(), memory or Memory())
        self._spoken_to_at = self._heard_at = 0.0
        self._called = self._reminded = False
        self._making_sure = MakingSure(self.talk, self._act)

    def open(
        self, players: tuple[str, ...], rules: HouseRules, unfinished: History | None = None
    ) -> list[Line]:
        """The first words of the night."""
        talk = self.talk

        def afresh() -> None:
            talk.offer = None
            if players:
                talk.start(players, rules)
            else:
                setup.begin(talk, rules)

        if unfinished is None:
            afresh()
            return self._reply()

        def resume() -> None:
            talk.offer, talk.history, talk.correctable = None, unfinished, True
            queries.score(talk, Intent("score"))
            talk.say_standing()

        def chosen(answer: Intent) -> bool:
            if answer.kind == "resume":
                (afresh if answer.variant == "not" else resume)()
            elif answer.kind == "same_as_last_time" and not players:
                afresh()
                talk.lines.clear()
                setup.same_as_last_time(talk, answer)
            return talk.offer is None

        asked = line("ask_resume", names=unfinished.state.names)
        talk.offer = Question(asked, resume, afresh, chosen, costly=True)
        talk.ask(talk.offer)
        return self._reply()

    @property
    def phase(self) -> str:
        if self.talk.paused:
            return "paused"
        return Phase.SETUP if self.talk.setup else self.talk.state.phase

    def listening(self) -> Listening:
        talk, state = self.talk, self.talk.state
        question = talk.question or talk.offer
        scopes = {"answer", question.scope} if question else set()
        names = (*state.names, *(move.name for move in state.waiting if isinstance(move, Join)))
        rules, too_low = state.rules, frozenset[int]()
        if talk.paused:
            scopes |= {"paused"}
        elif talk.offer:
            scopes |= {"offer"}
        elif talk.setup:
            scopes |= {"setup", "answer", talk.setup.step}
            names, rules = tuple(talk.setup.players), talk.setup.rules
        elif state.phase is not Phase.SETUP:
            scopes |= {"game", state.phase.value}
            if Happened("makes_rule", state.rule_maker) in talk.history.steps[-1].events:
                scopes |= {"dictation"}
            if (
                state.phase is Phase.CLAIM
                and state.standing
                and not dice.is_covered(state.standing.value, rules)
            ):
                too_low = frozenset(dice.VALUES) - set(legal_claims(state))
        costly = bool(question and question.costly)
        return Listening(
            frozenset(scopes), rules, names, tuple(talk.memory.rule_sets), too_low, self._called, costly
        )

    def carry_on(self) -> list[Line]:
        """After a break that the table didn't ask for by name, such as the sound check."""
        night.say_where_we_are(self.talk)
        return self._reply()

    def still_speaking(self, now: float) -> None:
        self._spoken_to_at = self._heard_at = now

    def tick(self, now: float) -> list[Line]:
        """Let time pass. Call this before `listening`, and now and then while nobody speaks."""
        talk, waited = self.talk, now - self._spoken_to_at
        if waited > ATTENTION:
            self._called = False
        if talk.question and waited > talk.question.patience:
            self._making_sure.lapsed(talk.question, now)
            talk.question = None
        playing = self.phase in (Phase.CLAIM, Phase.REVEAL)
        if playing and not self._reminded and now - self._heard_at > REMINDER_AFTER:
            self._reminded = True
            night.remind(talk)
            self._spoken_to_at = now
        return self._reply()

    def hear(self, understood: Understanding, now: float = 0.0) -> list[Line]:
        talk, intent = self.talk, understood.intent
        self._heard_at = now
        question = talk.question or talk.offer
        # Once the table has talked on, an "okay" is not meant for us.
        if intent is None or (intent.form is Form.CASUAL and question and question.talked_over):
            self._making_sure.overheard(now)
            if question and question.costly:
                question.talked_over = question is not talk.offer
            return []
        if intent.kind == "missed":
            self._making_sure.missed(now)
            return self._reply()
        if intent.kind == "attention" and understood.verdict is Verdict.ASK:
            self._called = self._making_sure.maybe_called(understood, now)
            self._spoken_to_at = now if self._called else self._spoken_to_at
            return self._reply()
        self._called = intent.kind == "attention"
        if question and question.about == intent and intent.form is not Form.BACKWARDS:
            # Heard twice running, which is certain enough.
            self._answer(question.again or (lambda: self._act(intent)))
        elif understood.verdict is Verdict.ASK:
            self._making_sure.ask(understood, now)
        elif not (question and self._answered(question, intent)):
            self._act(intent)
        if talk.lines:
            self._spoken_to_at, self._reminded = now, False
        return self._reply()

    def _reply(self) -> list[Line]:
        lines, self.talk.lines = self.talk.lines, []
        self.talk.last_said = lines or self.talk.last_said
        return lines

    def _answer(self, action: Callable[[], object]) -> None:
        self.talk.question = None
        action()

    def _answered(self, question: Question, intent: Intent) -> bool:
        talk = self.talk
        if intent.kind in ("yes", "no", "hush"):
            action = question.yes if intent.kind == "yes" else question.no
            if action and not (intent.kind == "hush" and question is talk.offer):
                self._answer(action)
            elif intent.form is not Form.CASUAL:
                talk.ask(question)
            return True
        if question.other:
            talk.question = None
            if question.other(intent):
                return True
            talk.question = question
        if talk.offer and intent.kind not in _WHILE_OFFERING:
            talk.ask(talk.offer)
            return True
        return False

    def _act(self, intent: Intent) -> None:
        talk = self.talk
        self._making_sure.play_went_on()
        patient = talk.question and talk.question.outlasts_queries and intent.kind in QUESTIONS
        if not patient and intent.kind not in ("repeat", "manner", "attention", "unknown"):
            talk.question = None
        handlers = HANDLERS | setup.HANDLERS if talk.setup else HANDLERS
        if intent.kind in ABOUT_A_PLAYER and intent.name is None:  # "I'm leaving"
            talk.ask_who(line("ask_whom"), lambda name: self._act(replace(intent, name=name)))
        elif handler := handlers.get(intent.kind):
            handler(talk, intent)
        elif talk.question is None and not talk.setup and not talk.paused:  # an answer that came too late
            talk.say_standing()
