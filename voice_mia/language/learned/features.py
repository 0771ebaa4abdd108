"""What the model sees of a sentence, and of each mention in it. After a change here, run script/fit."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from voice_mia.game import dice
from voice_mia.language.grammar import Grammar
from voice_mia.language.learned.tokens import Mention, Token
from voice_mia.messages.listening import Listening, Scope

Features = dict[str, float]

LETTERS = 0.35  # a word has many runs of letters, which together should count as one word does
NEAR = 3  # tokens
_PEOPLE = (Mention.PLAYER, Mention.STRANGER)


def _text(token: Token) -> str:
    if token.mention in _PEOPLE:
        return "<person>"
    if token.namesake:
        return "<namesake>"
    return (
        "<die>" if token.mention is Mention.NUMBER and 1 <= token.number <= 6 else token.mention or token.key
    )


def _highest(token: Token, tokens: Sequence[Token]) -> bool:
    values = [other.number for other in tokens if other.mention is Mention.VALUE]
    return token.number == max(values, key=dice.VALUES.index)


def _runs(texts: Sequence[str], longest: int) -> Iterator[str]:
    for length in range(1, longest + 1):
        yield from (" ".join(texts[at : at + length]) for at in range(len(texts) - length + 1))


def _size(count: int) -> int:
    """Steps that widen."""
    return count if count < 4 else 4 + (count > 5) + (count > 7) + (count > 10) + (count > 14)


class Describer:
    def __init__(self, grammar: Grammar) -> None:
        self._negations = {said[0] for said in grammar.listed("negations")}
        self._fillers = grammar.fillers

    def sentence(self, tokens: Sequence[Token], question_mark: bool, listening: Listening) -> Features:
        texts = [_text(token) for token in tokens]
        letters = (f" {token.key} " for token in tokens if token.mention in (None, Mention.RARE))
        features = {
            f"c:{word[at : at + n]}": LETTERS
            for word in letters
            for n in (3, 4, 5)
            for at in range(len(word) - n + 1)
        }
        whole = [
            *_runs(["^", *texts, "$"], 3),
            *self._word_order(tokens, texts),
            *self._values(tokens, texts),
            *self._situation(tokens, question_mark, listening),
        ]
        return features | dict.fromkeys(whole, 1.0)

    def _word_order(self, tokens: Sequence[Token], texts: Sequence[str]) -> Iterator[str]:
        core = [text for text in texts if text not in self._fillers] or [""]
        yield from (f"first:{core[0]}", f"first:{' '.join(core[:2])}", f"last:{core[-1]}")
        yield from (f"{one} _ {other}" for one, other in zip(texts, texts[2:], strict=False))
        for at, (before, after) in enumerate(pairwise(texts), 1):
            if tokens[at].after_break:  # the edge of a clause counts as that of a sentence
                yield from (f"{before} $", f"^ {after}", f"{before} ,", f", {after}")
                yield from [f"{before} ?"] if "?" in tokens[at].gap else []
        for at, text in enumerate(texts):
            if text in self._negations:
                yield from (f"not> {other}" for other in texts[at + 1 : at + 1 + NEAR])
                yield from (f"{other} <not" for other in texts[max(0, at - NEAR) : at])

    def _values(self, tokens: Sequence[Token], texts: Sequence[str]) -> Iterator[str]:
        values = set()
        for at, token in enumerate(tokens):
            if token.mention is Mention.NUMBER:
                yield f"number:{token.key}"
            if token.mention is not Mention.VALUE:
                continue
            values.add(token.number)
            yield f"form:{token.form}"
            yield from [f"meier:{token.key}", "meier"] if token.number == dice.MEIER else []
            yield from (f"left:{other}" for other in texts[max(0, at - NEAR) : at])
            yield from (f"right:{other}" for other in texts[at + 1 : at + 1 + NEAR])
        yield f"values:{min(len(values), 3)}"
        # The same word means one thing beside a value, and another without.
        yield from (f"{bool(values)}:{text}" for text in texts)
        yield f"{bool(values)}:length:{_size(len(texts))}"

    def _situation(self, tokens: Sequence[Token], question_mark: bool, listening: Listening) -> Iterator[str]:
        mentions = [token.mention for token in tokens]
        yield from (f"has:{mention}" for mention in mentions if mention)
        yield f"rare:{_size(mentions.count(Mention.RARE))}"
        yield f"length:{_size(len(tokens))}"
        yield f"question:{question_mark}"
        yield f"addressed:{listening.addressed}"
        yield f"addressed:{listening.addressed}:{Mention.VALUE in mentions}"
        steps = (Scope.PAUSED, Scope.OVER, Scope.NAMES, Scope.RULES, Scope.READY)
        yield from (f"scope:{scope}" for scope in steps if scope in listening.scopes)

    def mention(self, tokens: Sequence[Token], at: int, label: str) -> Features:
        """`label` is what the sentence is taken to be for."""
        token, texts = tokens[at], ["^", "^", *map(_text, tokens), "$", "$"]
        kind, purpose = texts[at + 2], label.partition(":")[0]
        alike = [n for n, other in enumerate(tokens) if _text(other) == kind]
        earlier, later = [n for n in alike if n < at], [n for n in alike if n > at]
        order = f"{min(len(earlier), 2)}:{min(len(later), 2)}"
        near = [
            *(
                f"{n}:{m}:{' '.join(texts[at + 2 + n : at + 2 + m])}"
                for n, m in ((-1, 0), (-2, 0), (-2, -1), (1, 2), (1, 3), (2, 3), (-1, 2))
            ),
            f"order:{order}",
            f"breaks:{token.after_break}:{at + 1 < len(tokens) and tokens[at + 1].after_break}",
            f"asked:{at + 1 < len(tokens) and '?' in tokens[at + 1].gap}",
            f"is:{token.mention}",
        ]
        if token.mention is Mention.VALUE:
            near += [f"highest:{_highest(token, tokens)}", f"highest:{_highest(token, tokens)}:{order}"]
        elif token.mention is Mention.RARE:
            near += [f"capital:{token.written.istitle()}:{at > 0}", f"ending:{token.key[-2:]}"]
        elif token.mention is Mention.NUMBER:
            near += [f"number:{token.key}"]
        between = [f"since:{_text(other)}" for other in tokens[earlier[-1] + 1 : at]] if earlier else []
        between += [f"until:{_text(other)}" for other in tokens[at + 1 : later[0]]] if later else []
        far = [
            f"{'before' if n < at else 'after'}:{_text(other)}" for n, other in enumerate(tokens) if n != at
        ]
        sort = "<person>" if token.mention is Mention.RARE else kind
        features = {f"{sort}{text}": 0.4 for text in far}
        close = (f"{scope}{sort}{text}" for scope in ("", purpose) for text in (*near, *between))
        return features | dict.fromkeys((*close, f"{label}{kind}{order}"), 1.0)
