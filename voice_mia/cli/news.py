"""Notices go to the screen, and those that affect play to the table as well."""

from collections.abc import Callable
from dataclasses import replace

from voice_mia.errors import Notice, Notify
from voice_mia.messages.lines import Line


class News:
    def __init__(self, show: Notify) -> None:
        self._show = show
        self._lines: list[Line] = []
        self.on_wait: Callable[[Line], object] = bool

    def __call__(self, text: str) -> None:
        self._show(text)
        if isinstance(text, Notice) and text.passing:
            self.on_wait(text.line)
        elif isinstance(text, Notice):
            self._lines.append(replace(text.line, vital=True))

    def take(self) -> list[Line]:
        """What is still to be said."""
        lines, self._lines = self._lines, []
        return lines
