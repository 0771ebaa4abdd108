"""Starts and stops a game, and carries words between the assistant and the referee."""

# mypy: disable-error-code="misc, untyped-decorator"

import re
import time
from pathlib import Path
from threading import RLock, Thread
from typing import Any

from ovos_bus_client.message import Message, dig_for_message
from ovos_bus_client.session import Session, SessionManager
from ovos_utils import classproperty
from ovos_utils.process_utils import RuntimeRequirements
from ovos_workshop.decorators import intent_handler
from ovos_workshop.intents import IntentBuilder

from ovos_skill_mia.listener import keeps_whole_calls, may_be_online
from ovos_skill_mia.markup import without_markup
from ovos_skill_mia.microphone import Microphone
from ovos_skill_mia.referee import Referee, find, has_sound_card

try:
    from ovos_workshop.skills.converse import ConversationalSkill

    REFUSED_STOP_IS_DROPPED = True
except ImportError:  # before ovos-workshop 7, every skill could converse
    from ovos_workshop.skills import OVOSSkill as ConversationalSkill

    REFUSED_STOP_IS_DROPPED = False  # its core goes on to `converse`

DESERTED = 30 * 60  # seconds without a reply, after which the table has probably gone home
HERE = "default"  # the session of the assistant's own microphone


def _session(message: Message) -> str:
    return str(SessionManager.get(message).session_id)


def _raw_words(message: Message) -> str | None:
    """`utterances` has been through the normaliser, which makes "1 4" of "eine drei und eine eins"."""
    heard = message.context.get("transcriptions")
    return heard[0][0] if heard else None


class MiaSkill(ConversationalSkill):
    """A method that speaks takes a message, used or not: the base class finds the session on the stack."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        self._lock = RLock()
        self._referee: Referee | None = None
        self._latest = Message("")  # from the table
        self._replied_at = 0.0
        self._listens = False  # without the wake word
        self._sound_card: bool | None = None
        super().__init__(*args, **kwargs)

    @classproperty
    def runtime_requirements(self) -> RuntimeRequirements:
        return RuntimeRequirements(
            network_before_load=False,
            internet_before_load=False,
            requires_network=False,
            requires_internet=False,
            no_network_fallback=True,
            no_internet_fallback=True,
        )

    def initialize(self) -> None:
        self._microphone = Microphone(self.bus, Path(self.file_system.path) / "borrowed-microphone")
        self._microphone.give_back()  # if the core died in a game
        self.add_event("recognizer_loop:audio_output_start", self._speech_begins)
        self.add_event("recognizer_loop:audio_output_end", self._speech_ends)
        self.add_event("recognizer_loop:speech.recognition.unknown", self._listen_again)
        self.add_event("ovos.utterance.cancelled", self._cancelled)
        self.add_event("mycroft.stop", self._stop_everything)
        Thread(target=self._look_for_sound_card, daemon=True).start()

    @property
    def _command(self) -> str | None:
        return find(self.settings.get("command") or "voice-mia")

    def _look_for_sound_card(self) -> None:
        """Ahead of a game, because it takes a second or two."""
        if command := self._command:
            self._sound_card = has_sound_card(command)

    # Starting. The keywords are for cores without Padatious, and are whole phrases, unlike "play Mamma Mia".

    @intent_handler(IntentBuilder("PlayMia").require("start"))
    def start_by_keywords(self, message: Message) -> None:
        self.start(message)

    @intent_handler("start.intent")
    def start(self, message: Message) -> None:
        command = self._command
        if not command:
            self.speak_dialog("not_installed")
            return
        if self._sound_card is None:
            self._look_for_sound_card()
        with self._lock:
            if self._referee and _session(message) != _session(self._latest):
                self.speak_dialog("taken")
                return
            self._end()
            hand_over = (
                self._sound_card and self.settings.get("hand_over", True) and _session(message) == HERE
            )
            if hand_over:
                self.speak_dialog("one_moment")
            self._begin(message, command, typed=not hand_over)

    def _begin(self, message: Message, command: str, typed: bool) -> None:
        language, options = self.lang.split("-")[0], self.settings.get("options", "")
        try:
            referee = self._referee = Referee(command, language, typed, options)
        except (OSError, ValueError) as error:  # its Python has been removed, or a quote is unclosed
            self.log.error(
                f"Can't run `{command} play {options}`: {error}. Install it again, or mend the options."
            )
            self.speak_dialog("cannot_start")
            return
        self._latest, self._replied_at = message, time.monotonic()
        self._listens = typed and self._may_listen(message)
        if typed and not self._listens:
            self.speak_dialog("wake_word_needed")
        Thread(target=self._follow, args=(message, referee, command), daemon=True).start()
        Thread(target=self._keep_awake, args=(message, referee), daemon=True).start()

    def _may_listen(self, message: Message) -> bool:
        """The recogniser would get all the table's talk. A satellite's is its own, and we can't see it."""
        offline = _session(message) == HERE and not may_be_online(self.config_core)
        return offline or self.settings.get("trust_recogniser") is True

    # The game

    def _follow(self, message: Message, referee: Referee, command: str) -> None:
        began = False
        try:
            for reply in referee.replies():
                with self._lock:
                    if referee is not self._referee:
                        break
                    if not began:
                        self._borrow_microphone(message, referee)
                    began = True
                    self._pass_on(self._latest, referee, reply)
        finally:
            failed = referee.failed()
            with self._lock:
                if referee is self._referee:
                    self._end()
                    if not began and not referee.typed:  # it couldn't open the device, or has no model
                        self._begin(message, command, typed=True)
                    elif failed:
                        self.speak_dialog("crashed" if began else "cannot_start")
            self._look_for_sound_card()

    def _borrow_microphone(self, message: Message, referee: Referee) -> None:
        """Only once the referee is ready, so that "stop" is heard while a model downloads."""
        if not referee.typed:
            self._microphone.hand_over()
        elif self._listens and _session(message) == HERE:
            self._microphone.keep_open(keeps_whole_calls(self.config_core))

    def _pass_on(self, message: Message, referee: Referee, reply: dict[str, Any]) -> None:
        if not reply["said"]:
            self._listen_again(message)
            return
        self._replied_at = time.monotonic()
        if referee.typed:
            said = without_markup(reply["said"], self.dialog_renderer.render("ampersand"))
            self.speak(said, expect_response=self._must_reopen and not reply.get("ended"))

    @property
    def _must_reopen(self) -> bool:
        return self._listens and not self._microphone.stays_open

    def _listen_again(self, message: Message) -> None:
        if self.can_converse(message) and self._must_reopen:
            # The listener's own messages are addressed to the skills, and it ignores an order that is.
            self.bus.emit(self._latest.forward("mycroft.mic.listen"))

    def _speech_begins(self, message: Message) -> None:
        with self._lock:
            self._microphone.assistant_speaks(True)

    def _speech_ends(self, message: Message) -> None:
        with self._lock:
            self._microphone.assistant_speaks(False)

    def _keep_awake(self, message: Message, referee: Referee) -> None:
        """The core drops an idle skill without telling it."""
        idle = self.config_core.get("skills", {}).get("converse", {}).get("timeout", 300)
        while True:
            with self._lock:
                if referee is not self._referee:
                    return
                if time.monotonic() - self._replied_at > DESERTED:
                    self._end()
                    self.speak_dialog("deserted")
                    return
                self.activate()
            time.sleep(min(idle / 3, 60))

    def can_converse(self, message: Message) -> bool:
        referee = self._referee
        return bool(referee and referee.typed and _session(message) == _session(self._latest))

    def converse(self, message: Message) -> bool:
        referee = self._referee
        if not (referee and self.can_converse(message)):
            return False
        self._latest = message
        text = _raw_words(message) or message.data["utterances"][0]
        if self._asks_to_stop(text):
            self._end()
        else:
            referee.type(text)
        return True

    def _cancelled(self, message: Message) -> None:
        """The core drops whatever ends in words like "cancel that", which at this table take a call back."""
        referee, text = self._referee, _raw_words(message)
        if referee and text and self.can_converse(message):
            referee.type(text)
        else:
            self._listen_again(message)

    # Stopping

    def _asks_to_stop(self, text: str) -> bool:
        """The core takes a bare "stop". An open microphone leaves the wake word in front of it."""
        wake = self.config_core.get("listener", {}).get("wake_word", "").lower().split("_")
        words = [word for word in re.findall(r"\w+", text.lower()) if word not in wake]
        return bool(self.voc_match(" ".join(words), "stop", exact=True))

    def can_stop(self, message: Message) -> bool:
        return bool(self._referee) and _session(message) == _session(self._latest)

    def stop_session(self, session: Session) -> bool:
        """The core has more words for it than we have. Without a wake word, they are said to the table."""
        if session.session_id != _session(self._latest):
            return False
        referee, message = self._referee, dig_for_message()
        text = message and message.msg_type == f"{self.skill_id}.stop" and _raw_words(message)
        if not (referee and self._listens and text) or self._asks_to_stop(text):
            return self._end()
        if REFUSED_STOP_IS_DROPPED:
            referee.type(text)
        return False

    def _stop_everything(self, message: Message) -> None:
        """Whoever said it, the listener has unmuted itself."""
        if _session(self._latest) == HERE:
            self._end()

    def shutdown(self) -> None:
        self._end()

    def _end(self) -> bool:
        with self._lock:
            referee, self._referee = self._referee, None
            if referee:
                referee.end()
                self._microphone.give_back()
                self.deactivate()
        return bool(referee)
