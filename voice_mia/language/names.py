"""Players' names: an open vocabulary among the game's closed one."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from rapidfuzz import fuzz
from rapidfuzz.distance import Levenshtein

from voice_mia.language.grammar import Grammar
from voice_mia.language.sounds import sounds
from voice_mia.language.words import Word, fold, keys, places, written

NEAR_ENOUGH = 75  # "Clio" for Cleo


class Names:
    def __init__(self, grammar: Grammar) -> None:
        data = grammar.words["names"]
        self.titles = set(map(fold, data["titles"]))
        self._between = frozenset(map(keys, data["between"]))
        self._fillers = grammar.fillers
        self._numbers = grammar.exact
        self.also_words = frozenset(map(fold, data["allowed"]))
        ordinary = grammar.vocabulary | set(map(fold, grammar.words["common"]))
        self._ordinary = ordinary - self.also_words
        self.first = frozenset(map(fold, data["first"].split()))
        self._letters = {
            fold(way): letter for letter, ways in grammar.words["letters"].items() for way in (letter, *ways)
        }
        self.sound = lru_cache(maxsize=512)(sounds(grammar.code).of)
        self.seated = lru_cache(maxsize=2048)(self._seated)

    def alike(self, guests: Sequence[str], seated: Iterable[str]) -> tuple[str, str] | None:
        """The first guest who could be taken for someone else, and that other."""
        others = [name for name in seated if name not in guests]
        for guest in guests:
            for other in others:
                one, two = self.sound(guest), self.sound(other)
                # One letter apart is alike if the names rhyme (Ben, Ken), or are long enough to hide it.
                close = Levenshtein.distance(one, two) == 1 and (one[-2:] == two[-2:] or len(one + two) > 6)
                if fold(guest) != fold(other) and (one == two or close):
                    return guest, other
            others.append(guest)
        return None

    def namesake(self, said: str, names: Sequence[str]) -> bool:
        """Whether a player sounds like this name of a value, as Mia and Max do."""
        return self.sound(said) in map(self.sound, names)

    def _seated(self, said: str, names: tuple[str, ...]) -> tuple[str, bool] | None:
        """The one player whom these folded letters can mean, and whether they are spelled exactly so."""
        for name in names:
            if "".join(keys(name)) == said:
                return name, True
        if said in self._numbers or sum(said in keys(name) for name in names) > 1:
            return None
        sound = self.sound(said)
        scores = sorted(((fuzz.ratio(sound, self.sound(name)), name) for name in names), reverse=True)
        needed = 100 if said in self._ordinary else NEAR_ENOUGH
        if sound and scores and scores[0][0] >= needed and (len(scores) == 1 or scores[1][0] < scores[0][0]):
            return scores[0][1], False
        return None

    def guests(self, words: tuple[Word, ...]) -> tuple[str, ...]:
        """The names in a list such as "Anna, big Ben and Cleo", or nothing if it is no such list."""
        groups = self._groups(words)
        # Commas prove that "Mary Jane" is one name only where they divide the whole list.
        commas = (
            len(groups) > 2 and any(word.after_break for word in words[1:]) and max(map(len, groups)) == 2
        )
        found: list[tuple[Word, ...]] = []
        doubtful = 0
        for group in groups:
            for n, word in enumerate(group):
                titled = word.key in self.titles and n + 1 < len(group)
                initial = n > 0 and len(word.key) == 1
                if (
                    not word.key.isalpha()
                    or word.key in self._numbers
                    or (len(word.key) == 1 and not initial)
                ):
                    return ()
                if word.key in self._ordinary and not titled and not initial:
                    if len(group) > 1:
                        return ()
                    doubtful += 1  # an ordinary word alone between names is a misheard one
                if n and (commas or initial or word.gap == "-" or group[n - 1].key in self.titles):
                    found[-1] += (word,)
                else:
                    found.append((word,))
        return tuple(capitalised(written(name)) for name in found) if 2 * doubtful < len(found) else ()

    def _groups(self, words: tuple[Word, ...]) -> list[list[Word]]:
        groups: list[list[Word]] = [[]]
        said, at = tuple(word.key for word in words), 0
        joins = {place.start: len(place) for place in reversed([*places(said, self._between)])}
        while at < len(words):
            skip = joins.get(at) or int(said[at] in self._fillers)
            if skip or words[at].after_break:
                groups.append([])
            if not skip:
                groups[-1].append(words[at])
            at += skip or 1
        return [group for group in groups if group]

    def spelled(self, words: tuple[Word, ...]) -> str | None:
        if len(words) < 2 or any(word.key not in self._letters for word in words):
            return None
        return "".join(self._letters[word.key] for word in words).capitalize()


def capitalised(name: str) -> str:
    return name.title() if name.islower() or name.isupper() else name[0].upper() + name[1:]
