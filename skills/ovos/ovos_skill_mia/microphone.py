"""The assistant's microphone, borrowed for a game."""

from pathlib import Path
from typing import Any

from ovos_bus_client.message import Message

CONTINUOUS = "continuous"


class Microphone:
    def __init__(self, bus: Any, note: Path) -> None:
        """`note` exists during a game, with any mode to go back to, so that it outlasts a crash."""
        self._bus, self._note = bus, note
        self._handed_over = self.stays_open = False

    def hand_over(self) -> None:
        """The assistant stops listening. Both can have the device open."""
        self._note.write_text("")
        self._handed_over = True
        self._mute(True)

    def keep_open(self, keeps_whole_calls: bool) -> None:
        """Otherwise it shuts after three seconds of silence, and beeps at each reopening."""
        state = self._bus.wait_for_response(Message("recognizer_loop:state.get"), "recognizer_loop:state", 1)
        if state and (keeps_whole_calls or state.data["mode"] == CONTINUOUS):  # not every listener has modes
            self._note.write_text(state.data["mode"])
            self.stays_open = True
            self._set_mode(CONTINUOUS)

    def assistant_speaks(self, speaking: bool) -> None:
        """An open microphone would hear the referee repeat each call. Some listeners unmute after speech."""
        if self.stays_open or self._handed_over:
            self._mute(speaking or self._handed_over)

    def give_back(self) -> None:
        self._handed_over = self.stays_open = False
        if self._note.exists():
            if mode := self._note.read_text():
                self._set_mode(mode)
            self._mute(False)
            self._note.unlink()

    def _mute(self, muted: bool) -> None:
        self._bus.emit(Message("mycroft.mic.mute" if muted else "mycroft.mic.unmute"))

    def _set_mode(self, mode: str) -> None:
        # The listener sets the state before the mode, but a mode takes effect only with a new state.
        for change in ({"mode": mode}, {"state": "wakeword"}):
            self._bus.wait_for_response(
                Message("recognizer_loop:state.set", change), "recognizer_loop:state", 1
            )
