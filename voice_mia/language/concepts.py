"""Ideas that can each be put in several ways, and where a sentence holds them."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence

from voice_mia.language.cues import NUMBER, Span
from voice_mia.language.templates import wordings
from voice_mia.language.words import Word, keys

Found = dict[str, list[Span]]


class Concepts:
    def __init__(
        self, lists: Mapping[str, list[str]], number: Callable[[tuple[str, ...]], int | None]
    ) -> None:
        self._number = number
        self.by_wording: dict[tuple[str, ...], list[str]] = defaultdict(list)
        for name, ways in lists.items():
            for said in {keys(text) for text in wordings(ways)}:
                self.by_wording[said].append(name)
        self._longest = max(map(len, self.by_wording))
        self.vocabulary = frozenset(key for said in self.by_wording for key in said)

    def of(self, key: str) -> set[str]:
        return {*self.by_wording.get((key,), ()), *([] if self._number((key,)) is None else [NUMBER])}

    def find(self, words: Sequence[Word], said: tuple[str, ...]) -> Found:
        """`said` has the key of each word, perhaps mended. No concept reaches across a comma."""
        found: Found = defaultdict(list)
        for start in range(len(said)):
            for end in range(min(len(said), start + self._longest), start, -1):
                names = [*self.by_wording.get(said[start:end], ())]
                names += [NUMBER] if self._number(said[start:end]) is not None else []
                if names and not any(word.after_break for word in words[start + 1 : end]):
                    for name in names:
                        found[name].append(Span(start, end))
        # The "one" of "twenty-one" is not a number of its own, nor a concept.
        wholes = [span for span in found[NUMBER] if span.end - span.start > 1]
        for name, spans in found.items():
            found[name] = [
                s for s in spans if not any(w != s and w.start <= s.start and s.end <= w.end for w in wholes)
            ]
        return found
