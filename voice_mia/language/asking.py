"""A question that had no answer is put in other words the next time."""

from voice_mia.language.phrasing import Phrasing, sentences
from voice_mia.messages.lines import Line


class Asked:
    """The questions since the game last moved."""

    def __init__(self) -> None:
        self._when: dict[str, int] = {}
        self._count = 0

    def afresh(self, line: Line, phrasing: Phrasing) -> str:
        """The first wording that is new, or else the one that was used longest ago."""
        text = phrasing.say(line)
        if line.speaker or not _questions(text):
            return text
        if self._last_used(text):
            text = min((text, *phrasing.again(line)), key=self._last_used)
        self._count += 1
        self._when |= dict.fromkeys(_questions(text), self._count)
        return text

    def _last_used(self, text: str) -> int:
        return max((self._when.get(each, 0) for each in _questions(text)), default=0)


def _questions(text: str) -> list[str]:
    return [each for each in sentences(text) if each.endswith("?")]
