"""Finds the concepts of a cue in a sentence, in any order. docs/adding-a-language.md has the notation."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise, product
from typing import NamedTuple

NUMBER = "#"
WIDEST_GAP = 9  # words of a cue that may lie between its concepts
MOST_ARRANGEMENTS = 64


class Span(NamedTuple):
    start: int
    end: int

    @property
    def places(self) -> range:
        return range(self.start, self.end)


@dataclass(frozen=True, slots=True)
class Cue:
    needed: tuple[str, ...]
    optional: tuple[str, ...]
    vetoes: tuple[str, ...]
    shared: frozenset[str]
    order: tuple[tuple[str, str], ...]

    @classmethod
    def parse(cls, text: str) -> "Cue":
        terms = text.split()
        chains = [term.split(">") for term in terms if term[0] != "!" and term[-1] != "?"]
        return cls(
            tuple(name.rstrip("+") for chain in chains for name in chain),
            tuple(term[:-1] for term in terms if term[-1] == "?"),
            tuple(term[1:] for term in terms if term[0] == "!"),
            frozenset(term[:-1] for term in terms if term[-1] == "+"),
            tuple(pair for chain in chains for pair in pairwise(chain)),
        )


class Sighting(NamedTuple):
    score: float
    spans: dict[str, Span]  # of the needed concepts
    own: frozenset[int]  # the places that no other cue may have
    extras: frozenset[int]  # the places of optional and shared concepts

    @property
    def extent(self) -> Span:
        return Span(min(s.start for s in self.spans.values()), max(s.end for s in self.spans.values()))


def sight(cue: Cue, found: Mapping[str, Sequence[Span]], clauses: Sequence[int]) -> Iterator[Sighting]:
    """Each way in which the sentence holds the cue. `clauses` numbers the clause of every word."""
    for spans in islice(product(*(found.get(name, ()) for name in cue.needed)), MOST_ARRANGEMENTS):
        named = dict(zip(cue.needed, spans, strict=True))
        places = [place for span in spans for place in span.places]
        gap = max(places) + 1 - min(places) - len(places)
        if (
            len(set(places)) < len(places)
            or gap > WIDEST_GAP
            or any(named[a] > named[b] for a, b in cue.order)
        ):
            continue
        touched = {clauses[place] for place in places}
        near = {
            name: [
                s
                for s in found.get(name, ())
                if clauses[s.start] in touched and not set(s.places) & set(places)
            ]
            for name in (*cue.optional, *cue.vetoes)
        }
        if any(near[name] for name in cue.vetoes):
            continue
        extras = {place for name in cue.optional for span in near[name] for place in span.places}
        shared = {place for name in cue.shared for place in named[name].places}
        # More concepts make a more specific cue. Reaching across a comma costs most of one.
        score = 10 * len(spans) - 7 * (len(touched) - 1) + len(places) + 0.5 * len(extras) - 0.3 * gap
        yield Sighting(score, named, frozenset(places) - shared, frozenset(extras | shared))
