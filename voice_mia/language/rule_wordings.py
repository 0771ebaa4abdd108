"""House rules in plain words. A word left unexplained means asking."""

import re
from collections.abc import Sequence

from rapidfuzz import fuzz, process

from voice_mia.language.concepts import Concepts
from voice_mia.language.cues import NUMBER, Cue, Span
from voice_mia.language.grammar import Grammar
from voice_mia.language.rule_sentence import AFFIRMATIONS, IDIOMS, JOINS, NEGATIONS, RuleCue, RuleSentence
from voice_mia.language.words import Word, fold, keys
from voice_mia.messages.intents import Rules, UnclearRule

NEAR_MISS = 83
_SUM = re.compile(r"(\+?)#(?:\*(\d+))?(?:\+(\d+))?")  # as in "#*60+30"


class RuleWordings:
    def __init__(self, grammar: Grammar, ordinary: frozenset[str]) -> None:
        """`ordinary` words are never taken for near misses."""
        data, self._number = grammar.rules, grammar.number
        lists = data["concepts"] | {
            name: data["words"][name] for name in (*NEGATIONS, *JOINS, AFFIRMATIONS, IDIOMS)
        }
        self._concepts = Concepts(lists, self._number)
        by_wording = self._concepts.by_wording
        self._mild = {*data["words"]["mild"], AFFIRMATIONS}
        self._glue = frozenset(map(fold, data["words"]["glue"])) | grammar.fillers
        exact = grammar.exact | {
            key for said, names in by_wording.items() if {*names} & {*NEGATIONS} for key in said
        }
        self.vocabulary = self._concepts.vocabulary | {key for said in grammar.numbers for key in said}
        self._known = self.vocabulary | self._glue | ordinary
        self._loose = sorted(word for word in self.vocabulary - exact if len(word) > 4)
        self._titles = {key: " ".join(keys(rule["name"])) for key, rule in data["rule"].items()}
        self._meanings: list[RuleCue] = []
        for key, rule in data["rule"].items():
            for values, cues in rule["cues"].items():
                plain, negated = (None if value == "?" else {key: value} for value in values.split("/"))
                self._meanings += [
                    RuleCue(key, Cue.parse(cue), plain, negated, weak=cue in rule.get("weak", ()))
                    for cue in cues
                ]
        for bundle in data["bundle"]:
            topic = bundle.get("unclear", "lives")
            self._meanings.append(
                RuleCue(topic, Cue.parse(bundle["cue"]), bundle.get("sets"), bundle.get("negated"))
            )
        self._meanings += [
            RuleCue(name, Cue.parse(p["cue"]), whole="preset") for name, p in data["preset"].items()
        ]

    def _mended(self, key: str) -> str:
        if key in self._known or len(key) < 5:
            return key
        found = process.extractOne(key, self._loose, scorer=fuzz.ratio, score_cutoff=NEAR_MISS)
        return found[0] if found else key

    def _sentence(
        self, words: Sequence[Word], rule_sets: Sequence[str] = ()
    ) -> tuple[RuleSentence, tuple[str, ...]]:
        said = tuple(self._mended(word.key) for word in words)
        found = self._concepts.find(words, said)
        saved = []
        for name in rule_sets:
            if span := self._saved_set(name, words):
                found = {
                    n: [s for s in spans if not set(s.places) & set(span.places)]
                    for n, spans in found.items()
                }
                found["saved"] = [span]
                saved = [RuleCue(name, Cue.parse("saved"), whole="saved")]
        return RuleSentence(words, found, [*saved, *self._meanings]), said

    def _saved_set(self, name: str, words: Sequence[Word]) -> Span | None:
        whole = keys(name)
        for wanted in (whole, tuple(key for key in whole if key not in self._glue)):
            for start in range(len(words) - len(wanted) + 1) if wanted else ():
                here = tuple(word.key for word in words[start : start + len(wanted)])
                numbered = any(self._number((key,)) is not None for key in wanted)
                if here == wanted or (
                    not numbered and fuzz.ratio(" ".join(here), " ".join(wanted)) >= NEAR_MISS
                ):
                    return Span(start, start + len(wanted))
        return None

    def topic(self, words: Sequence[Word], longest: int = 6) -> str | None:
        """The rule or preset that a question is about."""
        asked = " ".join(word.key for word in words)
        if found := process.extractOne(asked, self._titles, scorer=fuzz.ratio, score_cutoff=NEAR_MISS):
            return str(found[2])
        mentions = self._sentence(words)[0].mentions
        return mentions[0].meaning.topic if len(mentions) == 1 and len(words) <= longest else None

    def begins(self, words: Sequence[Word]) -> bool:
        """Whether they speak of who starts."""
        return bool(self._concepts.find(words, tuple(word.key for word in words)).get("begin"))

    def value_of(self, key: str, words: Sequence[Word]) -> Rules | None:
        """A few words in answer to how this rule shall be, such as "covered"."""
        said = tuple(self._mended(word.key) for word in words)
        found = {name: spans for name, spans in self._concepts.find(words, said).items() if spans}
        cues = [each for each in self._meanings if each.topic == key and each.plain and key in each.plain]
        negated = not found.keys().isdisjoint(NEGATIONS)
        known = {name for each in cues for name in (*each.cue.needed, *each.cue.optional)} | {*NEGATIONS}
        explained = {at for name in known & found.keys() for span in found[name] for at in span.places}
        if any(at not in explained and word not in self._glue for at, word in enumerate(said)):
            return None
        scores = {id(each): len(found.keys() & set(each.cue.needed)) for each in cues}
        best = [each for each in cues if scores[id(each)] == max(scores.values()) > 0]
        values = {((each.negated if negated else each.plain) or {}).get(key) for each in best}
        if NUMBER in values and all(_SUM.fullmatch(value or "") for value in values):
            values = {str(self._number(said[span.start : span.end])) for span in found.get(NUMBER, ())}
        return Rules(((key, value),)) if len(values) == 1 and (value := values.pop()) else None

    def read(
        self, words: Sequence[Word], rule_sets: Sequence[str], exact: bool = False, strict: bool = False
    ) -> tuple[Rules | UnclearRule, bool] | None:
        """The rules that a sentence asks for, and whether that reading is safe to act on.

        With `exact`, near misses alone are not enough for that: in mid-game, few requests are about rules.
        With `strict`, no word may be left over, as the sentence sounds like a rule that we don't have.
        """
        sentence, said = self._sentence(words, rule_sets)
        plain: dict[str, str] = {}
        negated: dict[str, str] = {}
        whole, unclear, sure = None, [], sentence.sure
        for mention in sentence.mentions:
            meaning, is_negated = mention.meaning, len(mention.negations) % 2
            settings = meaning.negated if is_negated else meaning.plain
            sure &= not (exact and meaning.weak)
            if meaning.whole and not is_negated:
                sure &= whole is None or whole.topic == meaning.topic
                whole = meaning
            elif settings is None:
                unclear.append(meaning.topic)
            for key, value in (settings or {}).items():
                if terms := _SUM.fullmatch(value):
                    span = mention.sighting.spans[NUMBER]
                    number = self._number(said[span.start : span.end]) or 0
                    value = f"{terms[1]}{number * int(terms[2] or 1) + int(terms[3] or 0)}"
                chosen = negated if is_negated else plain
                sure &= chosen.get(key, value) == value
                chosen[key] = value
        wanted = negated | plain
        unclear = [topic for topic in unclear if topic not in wanted]
        spare = [key for n, key in enumerate(said) if n not in sentence.used and n not in sentence.joins]
        concepts = [self._concepts.of(key) for key in spare if key not in self._glue]
        explained = all(names and names <= self._mild for names in concepts) and not (strict and concepts)
        if not wanted and whole is None:
            return (UnclearRule(unclear[0]), explained) if unclear and unclear[0] in self._titles else None
        sure &= not exact or any(said[place] == words[place].key for place in sentence.used)
        # The classic rules undo all the others, so they allow no spare word at all.
        sure &= explained and not unclear and not (whole and whole.topic == "classic" and concepts)
        if whole is None:
            return Rules(tuple(wanted.items())), sure
        return Rules(
            tuple(wanted.items()), "preset" if whole.whole == "preset" else "saved", whole.topic
        ), sure
