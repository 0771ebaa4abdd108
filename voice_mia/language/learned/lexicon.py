"""Which words people use for each kind of request or question. Any other may change what is meant."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from voice_mia.language.learned.tokens import Mention, Token

STEM = 5  # letters, so that an ending makes no other word
WIDELY = 7  # kinds; a word that so many use belongs to none
ANY = "*"


class Lexicon:
    def __init__(self, entries: Iterable[str]) -> None:
        """Each is a kind and a stem, with a space between them."""
        self.entries = sorted(entries)
        self._stems: dict[str, set[str]] = defaultdict(set)
        for kind, stem in map(str.split, self.entries):
            self._stems[kind].add(stem)

    @classmethod
    def of(cls, used: Iterable[tuple[str, str]], things: Iterable[str]) -> "Lexicon":
        """From labels, each with a word. The `things` always matter: to swap lives is not to swap."""
        pairs = {(_kind(label), key[:STEM]) for label, key in used}
        general = {stem for stem, count in Counter(stem for _, stem in pairs).items() if count >= WIDELY}
        general -= {key[:STEM] for key in things}
        return cls({" ".join((ANY if stem in general else kind, stem)) for kind, stem in pairs})

    def strange(self, label: str, tokens: Sequence[Token], names: Iterable[str] = ()) -> list[Token]:
        """The words that neither the label nor one of the `names` accounts for."""
        known, named = self._stems[_kind(label)] | self._stems[ANY], " ".join(names).casefold().split()
        words = (each for each in tokens if each.mention in (None, Mention.RARE))
        unknown = (each for each in words if each.key[:STEM] not in known)
        return [each for each in unknown if each.name.casefold() not in named]


def _kind(label: str) -> str:
    return label.partition(":")[0]
