"""The short questions for what was heard, but not clearly enough to act on."""

from collections.abc import Callable
from dataclasses import replace

from voice_mia.referee import setup
from voice_mia.referee.conversation import Conversation, Question
from voice_mia.referee.intents import ABOUT_A_PLAYER, ANSWERS, Form, Intent, Understanding
from voice_mia.referee.lines import Line, line

PATIENCE = 10.0  # seconds; the longer a question stays open, the likelier that talk answers it
FAILURES_BEFORE_CHANGING_THE_QUESTION = 2
# It takes more to break into a conversation with a question. One is going on when several things in a row
# were talk, or when nobody answered the last question.
CHATTER, SHY_IN_CHATTER, SHY_WHEN_UNANSWERED = 2, 4.0, 60.0
WORTH_ASKING_ANYWAY = 0.55
VERY_FAINT = 0.2  # worth a question only when nothing else is being said

_PUT_BACK = frozenset({"undo", "nobody_doubted", "restart_round", "pause", "carry_on"})


class MakingSure:
    def __init__(self, talk: Conversation, act: Callable[[Intent], object]) -> None:
        self._talk, self._act = talk, act
        self._failures = self._chatter = 0
        self._shy_until = 0.0
        self._passed_over: Intent | None = None

    def play_went_on(self) -> None:
        self._failures, self._chatter, self._shy_until, self._passed_over = 0, 0, 0.0, None

    def overheard(self, now: float) -> None:
        self._chatter += 1
        self._passed_over = None
        if self._chatter >= CHATTER:
            self._shy_until = max(self._shy_until, now + SHY_IN_CHATTER)

    def missed(self, now: float) -> None:
        """Somebody spoke over us, and too little of it got through. It may have been only a laugh."""
        if now >= self._shy_until:
            self._talk.say("once_more")
            self._shy_until = now + SHY_WHEN_UNANSWERED

    def maybe_called(self, understood: Understanding, now: float) -> bool:
        """Only the wake word came through, and faintly. Says whether we now wait for a request."""
        if understood.certainty < WORTH_ASKING_ANYWAY and (now < self._shy_until or self._chatter):
            return False
        self._talk.say("listening")
        return True

    def lapsed(self, question: Question, now: float) -> None:
        self._failures = 0
        if question.about:
            self._shy_until = now + SHY_WHEN_UNANSWERED

    def ask(self, understood: Understanding, now: float) -> None:
        talk, intent, rival = self._talk, understood.intent, understood.rival
        assert intent
        question = talk.question or talk.offer
        faint = understood.certainty < WORTH_ASKING_ANYWAY
        if intent.kind in ANSWERS:
            if question and not faint and not question.repeated:
                question.repeated = question is not talk.offer
                talk.ask(question)
            elif talk.setup and not question:
                setup.prompt(talk)
            return
        if intent.kind == "repeat":  # a question of ours would become the thing to repeat
            self._act(intent)
            return
        shy = now < self._shy_until or (question and question.talked_over)
        if understood.certainty < VERY_FAINT and (shy or self._chatter) and not intent.addressed:
            return
        # Whoever really made that call says it again, and is then asked.
        if faint and shy and not intent.addressed and intent != self._passed_over:
            self._passed_over = intent
            return
        talk.correctable &= intent.kind == "correct"
        self._failures += 1
        intent = replace(intent, form=Form.NUMBER) if intent.form is Form.BACKWARDS else intent
        if self._failures > FAILURES_BEFORE_CHANGING_THE_QUESTION and (
            intent.value or intent.kind == "doubt"
        ):
            self._change_the_question(intent)
        elif rival and rival.value and intent.value and not self._secret(intent):
            self._either(intent, rival)
        else:
            self._confirm(intent)

    def _change_the_question(self, intent: Intent) -> None:
        self._failures = 0
        asked = line("ask_differently" if intent.value else "ask_doubt_differently")
        self._talk.ask(Question(asked, patience=PATIENCE))

    def _either(self, first: Intent, second: Intent) -> None:
        def chosen(answer: Intent) -> bool:
            said = [one for one in (first, second) if answer.kind == "claim" and one.value == answer.value]
            if answer.kind == "choice":
                said = [first if answer.variant == "first" else second]
            if said:
                self._act(replace(said[0], form=answer.form or said[0].form))
            return bool(said)

        # "Yes" and "no" pick neither, so they narrow the question down to one value.
        asked = line("ask_either", value=first.value, other=second.value)
        yes, no = (lambda: self._confirm(first)), (lambda: self._confirm(second))
        self._talk.ask(Question(asked, yes, no, chosen, about=first, costly=True, patience=PATIENCE))

    def _secret(self, intent: Intent) -> bool:
        return self._talk.state.rules.say_once and intent.kind != "reveal"

    def _question_about(self, intent: Intent) -> Line:
        name = self._talk.state.turn
        if intent.kind == "rules" and not intent.variant:
            return line("ask_rules_meant", settings=dict(intent.settings))
        if intent.kind == "doubt":
            return line("ask_doubt", name=name)
        if intent.value and intent.kind in ("claim", "correct", "reveal"):
            return (
                line("say_again", name=name)
                if self._secret(intent)
                else line("ask_value", value=intent.value)
            )
        # A request is put back as it was understood, which may differ from the words that were used.
        name_meant = intent.guests[0] if intent.kind == "join" and intent.guests else intent.name
        if intent.kind in _PUT_BACK or (intent.kind in (*ABOUT_A_PLAYER, "join") and name_meant):
            return line(
                f"meant_{intent.kind}", name=name_meant, other=intent.other, points=intent.number or 1
            )
        return line("ask_said", text=intent.words)

    def _confirm(self, intent: Intent) -> None:
        talk = self._talk

        def no() -> None:
            if self._failures >= FAILURES_BEFORE_CHANGING_THE_QUESTION and intent.value:
                self._change_the_question(intent)
            elif intent.kind == "doubt":
                talk.say_standing()
            else:
                talk.say("once_more")

        asked = self._question_about(intent)
        talk.ask(Question(asked, lambda: self._act(intent), no, about=intent, costly=True, patience=PATIENCE))
