"""House rules in plain words. Any word that is left unexplained, above all a negation or a number, means asking."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate

from rapidfuzz import fuzz, process

from voice_mia.language.cues import NUMBER, Cue, Sighting, Span, sight
from voice_mia.language.grammar import Grammar
from voice_mia.language.templates import wordings
from voice_mia.language.words import Word, fold, keys
from voice_mia.referee.intents import Intent

NEAR_MISS = 83
NEGATIONS = ("negations", "wide_negations", "late_negations")
JOINS = ("and", "or", "but")
MOST_STRANGE_WORDS = 2


@dataclass(frozen=True)
class Meaning:
    """What a cue sets, plain and negated. None means that the wording leaves it open."""

    topic: str
    cue: Cue
    plain: dict[str, str] | None = None
    negated: dict[str, str] | None = None
    whole: str = ""  # "preset" or "saved", if `topic` names a whole set of rules


@dataclass
class Mention:
    meaning: Meaning
    sighting: Sighting
    negations: list[str] = field(default_factory=list)


class Sentence:
    """The concepts of one utterance, and the rules that they add up to."""

    def __init__(
        self, words: Sequence[Word], found: dict[str, list[Span]], meanings: Sequence[Meaning]
    ) -> None:
        self.found, self.sure = found, True
        self.joins = {span.start: join for join in JOINS for span in found.get(join, ())}
        self.clauses = list(
            accumulate(int(word.after_break or n in self.joins) for n, word in enumerate(words))
        )
        self.mentions: list[Mention] = []
        self.used: set[int] = set()
        sightings = [(s, meaning) for meaning in meanings for s in sight(meaning.cue, found, self.clauses)]
        for sighting, meaning in sorted(sightings, key=lambda pair: -pair[0].score):
            if sighting.score > 0 and not sighting.own & self.used and not self._spare(sighting):
                self.used |= sighting.own
                self.mentions.append(Mention(meaning, sighting))
        self.mentions.sort(key=lambda mention: min(mention.sighting.own))
        self.used |= {place for mention in self.mentions for place in mention.sighting.extras}
        if self.mentions:
            self._negate()
            self._spread_negations()

    def _spare(self, sighting: Sighting) -> bool:
        """Whether a better cue already accounts for one of these words."""
        spoken_for = {place for mention in self.mentions for place in mention.sighting.extras}
        return bool(sighting.own & spoken_for)

    def _clauses_of(self, mention: Mention) -> set[int]:
        return {self.clauses[span.start] for span in mention.sighting.spans.values()}

    def _negate(self) -> None:
        spans = [(span, kind) for kind in NEGATIONS for span in self.found.get(kind, ())]
        for span, kind in sorted(spans, key=lambda pair: (pair[0].start - pair[0].end, pair[0].start)):
            if set(span.places) <= self.used or span.start in self.used:
                continue
            self.used |= set(span.places)
            near = [m for m in self.mentions if self.clauses[span.start] in self._clauses_of(m)]
            around = [m for m in near if m.sighting.extent.start < span.start < m.sighting.extent.end]
            before = [m for m in near or self.mentions if m.sighting.extent.end <= span.start]
            after = [m for m in near or self.mentions if m.sighting.extent.start >= span.end]
            target = (
                around or (before[-1:] if kind == "late_negations" else []) or after or before[-1:] or near
            )[:1]
            for mention in target or self.mentions[:1]:
                # "No, hamburger" is a negation only if the recogniser misplaced its comma.
                stray = not near and kind == "negations" and span.start == 0
                if stray and (mention.meaning.negated is None or mention.negations):
                    continue
                self.sure &= bool(near) or kind == "late_negations"
                for sharer in self.mentions:
                    if sharer is mention or self._shares(sharer, mention, span):
                        sharer.negations.append(kind)
        self.sure &= all(len(mention.negations) < 2 for mention in self.mentions)

    @staticmethod
    def _shares(one: Mention, other: Mention, negation: Span) -> bool:
        """In "don't reverse on doubles or Meier", the negation belongs to the word that both rules use."""
        return any(
            one.sighting.spans[name] == other.sighting.spans.get(name)
            and negation.start <= one.sighting.spans[name].start
            for name in one.meaning.cue.shared
        )

    def _spread_negations(self) -> None:
        """In "without bee and bully", the second rule is meant to go too."""
        for first, second in zip(self.mentions, self.mentions[1:], strict=False):
            between = range(first.sighting.extent.end, second.sighting.extent.start)
            joins = {self.joins[place] for place in between if place in self.joins}
            bare = (
                len(between) <= 2 and len(second.sighting.spans) == 1 and second.meaning.negated is not None
            )
            if first.negations and not second.negations and "but" not in joins:
                if "or" in joins or (bare and first.negations[0] == "wide_negations"):
                    second.negations.append(first.negations[0])
                elif bare and joins and len(between) == 1 and first.negations[0] == "negations":
                    self.sure = False
            elif second.negations == ["late_negations"] and not first.negations and joins - {"but"} and bare:
                self.sure = False  # "bee and bully off"
                if first.meaning.negated is not None:
                    first.negations.append("late_negations")


class RuleWordings:
    def __init__(self, grammar: Grammar) -> None:
        data, self._numbers = grammar.rules, grammar.numbers
        lists = data["concepts"] | {name: data["words"][name] for name in (*NEGATIONS, *JOINS)}
        self._concepts: dict[tuple[str, ...], list[str]] = defaultdict(list)
        for name, ways in lists.items():
            for said in {keys(text) for text in wordings(ways)}:
                self._concepts[said].append(name)
        for said in self._numbers:
            self._concepts[said].append(NUMBER)
        self._longest = max(map(len, self._concepts))
        self._glue = frozenset(map(fold, data["words"]["glue"])) | grammar.fillers
        exact = grammar.exact | {
            key for said, names in self._concepts.items() if {*names} & {*NEGATIONS} for key in said
        }
        self._vocabulary = {key for said in self._concepts for key in said}
        self._known = self._vocabulary | self._glue | set(map(fold, grammar.words["common"]))
        self._loose = sorted(word for word in self._vocabulary - exact if len(word) > 4)
        self._titles = {key: " ".join(keys(rule["name"])) for key, rule in data["rule"].items()}
        self._meanings: list[Meaning] = []
        for key, rule in data["rule"].items():
            for values, cues in rule["cues"].items():
                plain, negated = (None if value == "?" else {key: value} for value in values.split("/"))
                self._meanings += [Meaning(key, Cue.parse(cue), plain, negated) for cue in cues]
        for bundle in data["bundle"]:
            topic = bundle.get("unclear", "lives")
            self._meanings.append(
                Meaning(topic, Cue.parse(bundle["cue"]), bundle.get("sets"), bundle.get("negated"))
            )
        self._meanings += [
            Meaning(name, Cue.parse(p["cue"]), whole="preset") for name, p in data["preset"].items()
        ]

    def _mended(self, key: str) -> str:
        if key in self._known or len(key) < 5:
            return key
        found = process.extractOne(key, self._loose, scorer=fuzz.ratio, score_cutoff=NEAR_MISS)
        return found[0] if found else key

    def _sentence(
        self, words: Sequence[Word], rule_sets: Sequence[str] = ()
    ) -> tuple[Sentence, tuple[str, ...]]:
        said = tuple(self._mended(word.key) for word in words)
        found: dict[str, list[Span]] = defaultdict(list)
        for start in range(len(said)):
            for end in range(min(len(said), start + self._longest), start, -1):
                if not any(word.after_break for word in words[start + 1 : end]):
                    for name in self._concepts.get(said[start:end], ()):
                        found[name].append(Span(start, end))
            if said[start].isdecimal() and (said[start],) not in self._numbers:
                found[NUMBER].append(Span(start, start + 1))
        # The "one" of "twenty-one" is not a number of its own, nor a concept.
        wholes = [span for span in found[NUMBER] if span.end - span.start > 1]
        for name, spans in found.items():
            found[name] = [
                s for s in spans if not any(w != s and w.start <= s.start and s.end <= w.end for w in wholes)
            ]
        saved = []
        for name in rule_sets:
            if span := self._saved_set(name, words):
                found = {
                    n: [s for s in spans if not set(s.places) & set(span.places)]
                    for n, spans in found.items()
                }
                found["saved"] = [span]
                saved = [Meaning(name, Cue.parse("saved"), whole="saved")]
        return Sentence(words, found, [*saved, *self._meanings]), said

    def _saved_set(self, name: str, words: Sequence[Word]) -> Span | None:
        whole = keys(name)
        for wanted in (whole, tuple(key for key in whole if key not in self._glue)):
            for start in range(len(words) - len(wanted) + 1) if wanted else ():
                here = tuple(word.key for word in words[start : start + len(wanted)])
                numbered = any((key,) in self._numbers for key in wanted)
                if here == wanted or (
                    not numbered and fuzz.ratio(" ".join(here), " ".join(wanted)) >= NEAR_MISS
                ):
                    return Span(start, start + len(wanted))
        return None

    def topic(self, words: Sequence[Word]) -> str | None:
        """The rule or preset that a question is about."""
        asked = " ".join(word.key for word in words)
        if found := process.extractOne(asked, self._titles, scorer=fuzz.ratio, score_cutoff=NEAR_MISS):
            return str(found[2])
        mentions = self._sentence(words)[0].mentions
        return mentions[0].meaning.topic if len(mentions) == 1 and len(words) <= 6 else None

    def read(self, words: Sequence[Word], rule_sets: Sequence[str]) -> tuple[Intent, bool] | None:
        """The rules that a sentence asks for, and whether that reading is safe to act on."""
        sentence, said = self._sentence(words, rule_sets)
        plain: dict[str, str] = {}
        negated: dict[str, str] = {}
        whole, unclear, sure = None, [], sentence.sure
        for mention in sentence.mentions:
            meaning, is_negated = mention.meaning, len(mention.negations) % 2
            settings = meaning.negated if is_negated else meaning.plain
            if meaning.whole and not is_negated:
                sure &= whole is None or whole.topic == meaning.topic
                whole = meaning
            elif settings is None:
                unclear.append(meaning.topic)
            for key, value in (settings or {}).items():
                if value == NUMBER:
                    span = mention.sighting.spans[NUMBER]
                    value = str(self._numbers.get(said[span.start : span.end], said[span.start]))
                chosen = negated if is_negated else plain
                sure &= chosen.get(key, value) == value
                chosen[key] = value
        wanted = negated | plain
        unclear = [topic for topic in unclear if topic not in wanted]
        if not wanted and whole is None:
            return (
                (Intent("unclear_rule", text=unclear[0]), True)
                if unclear and unclear[0] in self._titles
                else None
            )

        spare = [key for n, key in enumerate(said) if n not in sentence.used and n not in sentence.joins]
        spare = [key for key in spare if key not in self._glue]
        telling = any((key,) in self._concepts or key.isdecimal() for key in spare)
        sure &= not unclear and not telling and len(spare) <= MOST_STRANGE_WORDS
        variant, text = (whole.whole, whole.topic) if whole else ("", "")
        return Intent("rules", variant, text=text, settings=tuple(wanted.items())), sure
