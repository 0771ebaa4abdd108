"""What a sentence is for, as a probability for each label of the examples."""

from collections import defaultdict
from collections.abc import Sequence

from voice_mia.language.learned.features import Features
from voice_mia.language.learned.heads import Heads
from voice_mia.language.learned.tokens import Mention, Token
from voice_mia.messages import intents
from voice_mia.messages.listening import Listening, Scope
from voice_mia.messages.readings import FIGURE

PLAY = "play"
"""The head for a game in progress. It knows nothing of the round, so that it serves every account of it."""

MOMENT, SEQUEL = "moment", "sequel"
"""Heads for talk: when in a round it is said and by whom, and what comes next. Mostly games teach them."""

TALK, DIE = "talk", "die"
QUERY, REQUEST = "query", "request"
"""Labels that the head for the latter divides further, both together."""

OTHER_QUESTION = "unknown:question"

SHARPNESS = 1.3  # higher asks less, and is more often wrong
CLEAR_VARIANT = 0.7
# The plain kind is a safe stand-in for each of its variants: a doubt alone leads to asking for the dice.
_NESTED = ("doubt", "join", "go_on", "new_game", "rules_in_force", "hush", "help", "who_plays")


def is_query(label: str) -> bool:
    return label == OTHER_QUESTION or issubclass(intents.kind_of(label), intents.Query)


def is_call(label: str) -> bool:
    return issubclass(intents.KINDS.get(label.partition(":")[0], object), intents.Move | intents.Correct)


def sort_of_talk(tokens: Sequence[Token]) -> str:
    """What the sentence is as a sequel, if it is talk."""
    values = [token.mention is Mention.VALUE for token in tokens]
    return FIGURE if any(values[:2]) else "talk with a value" if any(values) else TALK


def head_for(listening: Listening) -> str:
    return Scope.SETUP if Scope.SETUP in listening.scopes else PLAY


def _calibrated(probabilities: dict[str, float]) -> dict[str, float]:
    odds = {label: p**SHARPNESS for label, p in probabilities.items()}
    total = sum(odds.values())
    return {label: each / total for label, each in odds.items()}


def purposes(model: Heads, features: Features, listening: Listening, asking: bool) -> dict[str, float]:
    """A sentence that is `asking` is never a request, however much it resembles one."""
    found = defaultdict(float, _calibrated(model.heads[head_for(listening)].probabilities(features)))
    asked, told = found.pop(QUERY), found.pop(REQUEST) + (found.pop("rules", 0) if asking else 0)
    which = _calibrated(model.heads[REQUEST].probabilities(features))
    if asking:
        which = {label: share for label, share in which.items() if is_query(label)}
        told *= listening.addressed or Scope.SETUP in listening.scopes
    scale = (asked + told) / sum(which.values())
    for label, share in which.items():
        found[label] += scale * share
    if Scope.ANSWER in listening.scopes and Scope.SETUP not in listening.scopes:
        answers = model.heads[Scope.ANSWER].probabilities(features)
        del answers[TALK]
        if Scope.OVER in listening.scopes:  # "no, I really had it" is about the last cup, not the rematch
            verdicts = model.heads[PLAY].probabilities(features)
            answers = {
                label: share * (1 - verdicts["reveal:true"] - verdicts["reveal:lie"])
                for label, share in answers.items()
            }
        rest = 1 - sum(answers.values())
        found = defaultdict(float, {label: rest * probability for label, probability in found.items()})
        for label, probability in answers.items():
            found[label] += probability
    if Scope.SETUP in listening.scopes:
        # "Any house rules?" is ended by a no, and the other two steps by a yes.
        ending = "no" if Scope.RULES in listening.scopes else "yes"
        if sum(p for label, p in found.items() if label.startswith("go_on")) > found[ending] / 10:
            found["go_on"] += found.pop(ending)
    for kind in _NESTED:
        variants = {label: found.pop(label) for label in list(found) if label.partition(":")[0] == kind}
        if total := sum(variants.values()):
            best = max(variants, key=variants.__getitem__)
            found[best if variants[best] >= CLEAR_VARIANT * total else kind] = total
    return found
