"""Conversations with the referee, as text."""

from voice_mia.game.house_rules import HouseRules, change
from voice_mia.language.expectation import Hypothesis
from voice_mia.referee.conversation import Manner
from voice_mia.table import Table
from voice_mia.terminal.views import exchange_fields


class Evening:
    def __init__(self, players="Anna,Ben,Cleo", rules="", language="en", keeper=None):
        self.table = Table(Manner(language), keeper)
        settings = dict(setting.split("=") for setting in rules.split())
        self.last = self.table.open(tuple(filter(None, players.split(","))), change(HouseRules(), settings))

    @property
    def state(self):
        """As `--json` gives it."""
        return exchange_fields(self.last)["state"]

    @property
    def lives(self):
        return list(self.state["lives"].values())

    def say(self, *utterances):
        for utterance in utterances:
            self.last = self.table.read(utterance)
        return self.last.said

    def mumble(self, hypotheses, at=0.0, **circumstances):
        """What a recogniser might make of an utterance: texts and their probabilities."""
        self.table.tick(at)
        interpreter, listening = self.table.context()
        heard = [Hypothesis(*pair) for pair in hypotheses.items()]
        self.last = self.table.hear(interpreter.understand(heard, listening, **circumstances), at)
        return self.last.said

    def talk(self, script):
        """Lines of `utterance => reply`. `...` stands for any words. A line without `=>` isn't checked."""
        for row in filter(None, map(str.strip, script.splitlines())):
            utterance, checked, reply = map(str.strip, row.partition("=>"))
            said = self.say(utterance)
            assert not checked or fits(reply, said), f"{utterance!r} was answered with {said!r}"
        return self


def fits(pattern, said):
    first, *rest = (part.strip() for part in pattern.split("..."))
    if not rest:
        return said == first
    at = len(first)
    for part in rest[:-1]:
        if (found := said.find(part, at)) < 0:
            return False
        at = found + len(part)
    return said.startswith(first) and said[at:].endswith(rest[-1])
