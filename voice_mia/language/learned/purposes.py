"""What a sentence is for, as a probability for each label of the examples."""

from collections import defaultdict

from voice_mia.language.learned.features import Features
from voice_mia.language.learned.model import Model
from voice_mia.messages.listening import Listening, Scope

TALK = "talk"
GROUPS = QUERY, REQUEST = "query", "request"
"""Labels that a head of the same name divides further."""

CLEAR_VARIANT = 0.7
# The plain kind is a safe stand-in for each of its variants: a doubt alone leads to asking for the dice.
_NESTED = ("doubt", "join", "go_on", "new_game", "rules_in_force", "hush")


def head_for(listening: Listening) -> str:
    return next((scope for scope in (Scope.SETUP, Scope.REVEAL) if scope in listening.scopes), Scope.CLAIM)


def purposes(model: Model, features: Features, listening: Listening, asking: bool) -> dict[str, float]:
    """A sentence that is `asking` is never a request, however much it resembles one."""
    found = defaultdict(float, model.heads[head_for(listening)].probabilities(features))
    if asking:
        found[QUERY] += (found.pop(REQUEST, 0) + found.pop("rules", 0)) * (
            listening.addressed or Scope.SETUP in listening.scopes
        )
    for group in GROUPS:
        share = found.pop(group, 0)
        for label, probability in model.heads[group].probabilities(features).items():
            found[label] += share * probability
    if Scope.ANSWER in listening.scopes and Scope.SETUP not in listening.scopes:
        answers = model.heads[Scope.ANSWER].probabilities(features)
        rest = answers.pop(TALK)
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
