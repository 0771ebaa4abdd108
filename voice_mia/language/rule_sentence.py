"""Which rules one sentence mentions, and which of them it negates."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate, pairwise

from voice_mia.language.cues import NUMBER, Cue, Sighting, Span, sight
from voice_mia.language.words import Word

# These are lists under [words] in rules.toml, where each is explained.
PLAIN, WIDE, LATE, REPLACING = NEGATIONS = ("negations", "wide_negations", "late_negations", "replacing")
JOINS = ("and", "or", "but")
AFFIRMATIONS, IDIOMS = "affirmations", "idioms"


@dataclass(frozen=True)
class RuleCue:
    """What a cue sets, plain and negated. None means that the wording leaves it open."""

    topic: str
    cue: Cue
    plain: dict[str, str] | None = None
    negated: dict[str, str] | None = None
    whole: str = ""  # "preset" or "saved", if `topic` names a whole set of rules
    weak: bool = False  # in mid-game, the words are as often about something else


@dataclass
class RuleMention:
    meaning: RuleCue
    sighting: Sighting
    negations: list[str] = field(default_factory=list)


class RuleSentence:
    def __init__(
        self, words: Sequence[Word], found: dict[str, list[Span]], meanings: Sequence[RuleCue]
    ) -> None:
        self._found, self.sure = found, True
        self.joins = {span.start: join for join in JOINS for span in found.get(join, ())}
        self._clauses = list(
            accumulate(int(word.after_break or n in self.joins) for n, word in enumerate(words))
        )
        self.mentions: list[RuleMention] = []
        self.used: set[int] = set()
        sightings = [(s, meaning) for meaning in meanings for s in sight(meaning.cue, found, self._clauses)]
        for sighting, meaning in sorted(sightings, key=lambda pair: -pair[0].score):
            if sighting.score > 0 and not sighting.own & self.used:
                self.used |= sighting.own | sighting.extras
                self.mentions.append(RuleMention(meaning, sighting))
        self.mentions.sort(key=lambda mention: min(mention.sighting.own))
        self.used |= self._places(IDIOMS)
        if self.mentions:
            negations = [(span, kind) for kind in NEGATIONS for span in found.get(kind, ())]
            # The longest first, and an opening "no" last: it may be just an answer.
            for span, kind in sorted(negations, key=lambda pair: (-len(pair[0].places), pair[0].start == 0)):
                if not self.used.intersection(span.places):
                    self.used |= set(span.places)
                    self._negate(span, kind)
            self.sure &= all(len(mention.negations) < 2 for mention in self.mentions)
            self._spread_negations()

    def _places(self, concept: str) -> set[int]:
        return {place for span in self._found.get(concept, ()) for place in span.places}

    def _negate(self, negation: Span, kind: str) -> None:
        clause = self._clauses[negation.start]
        near = [
            m
            for m in self.mentions
            if any(self._clauses[s.start] == clause for s in m.sighting.spans.values())
        ]
        if not near and any(self._clauses[place] == clause for place in self._places(NUMBER)):
            return  # it rules out a number, not a rule: "five lives, not six"
        around = [m for m in near if m.sighting.extent.start < negation.start < m.sighting.extent.end]
        before = [m for m in near or self.mentions if m.sighting.extent.end <= negation.start][-1:]
        after = [m for m in near or self.mentions if m.sighting.extent.start >= negation.end]
        if kind == REPLACING:
            targets = after if near else []
        else:
            targets = around or (before if kind == LATE else []) or after or before or self.mentions
        for target in targets[:1]:
            opening = not near and kind == PLAIN and negation.start == 0
            if opening and (target.meaning.negated is None or target.negations):
                return
            # A negation in another clause counts only if the recogniser misplaced its comma.
            self.sure &= bool(near) or kind == LATE
            for mention in self.mentions:
                if mention is target or _shares(mention, target, negation):
                    mention.negations.append(kind)

    def _spread_negations(self) -> None:
        """A negation may also cover the rules that are joined on, as in "without bee and bully"."""
        affirmed = self._places(AFFIRMATIONS)
        for first, second in pairwise(self.mentions):
            between = range(first.sighting.extent.end, second.sighting.extent.start)
            joins = {self.joins[place] for place in between if place in self.joins}
            if "but" in joins or affirmed.intersection([*between, second.sighting.extent.end]):
                continue
            bare = (
                len(between) <= 2 and len(second.sighting.spans) == 1 and second.meaning.negated is not None
            )
            if first.negations and not second.negations:
                if "or" in joins or (bare and first.negations == [WIDE]):
                    second.negations.append(first.negations[0])
                elif bare and joins and first.negations == [PLAIN]:
                    self.sure = False
            elif (
                second.negations == [LATE]
                and not first.negations
                and joins
                and bare
                and first.meaning.negated
            ):
                first.negations.append(LATE)  # a late negation reaches back: "bee and bully off"
                self.sure = False


def _shares(one: RuleMention, other: RuleMention, negation: Span) -> bool:
    """A negation before a word that two rules share covers both: "don't reverse on doubles or Meier"."""
    ours, theirs = one.sighting.spans, other.sighting.spans
    return any(ours[name] == theirs.get(name) and negation < ours[name] for name in one.meaning.cue.shared)
