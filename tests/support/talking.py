"""Conversations with the referee, as text."""

from dataclasses import replace

from tests.support import flite
from voice_mia.game.house_rules import HouseRules, change
from voice_mia.hosts.typed import Typed
from voice_mia.language.reader import reader
from voice_mia.messages.inputs import Hypothesis, Utterance
from voice_mia.messages.listening import Listening, Scope
from voice_mia.referee.conversation import Manner
from voice_mia.table import Table
from voice_mia.terminal.views import reply_fields

PLAYERS = ("Anna", "Ben", "Cleo")
VOICES = {"Anna": "slt", "Ben": "rms", "Cleo": "awb", "David": "kal16"}
REMARK = "what a lovely evening this is"
SMALL_TALK = [
    "who wants another beer",
    "my sister is moving to Leeds",
    "is it raining again",
    "that dog is enormous",
    "we should order some food",
    "I can't find my charger",
]


def listening(scopes, rules=None, names=PLAYERS, **more):
    return Listening(frozenset(map(Scope, scopes.split())), rules or HouseRules(), names, **more)


def likeliest(text, scopes="game claim", language="en", **more):
    """The reader's first reading, or None for talk."""
    first = reader(language).interpret(text, listening(scopes, **more))[0]
    return first if first.intent else None


class Monotonous(Table):
    """It keeps to the first wording of each line, so that a conversation needn't count how often it came."""

    def phrase(self, lines, asked=None):
        return super().phrase([replace(said, nth=0) for said in lines])


class Evening:
    def __init__(
        self,
        players="Anna,Ben,Cleo",
        rules="",
        language="en",
        keeper=None,
        computers=(),
        seed=0,
        varied=False,
    ):
        self.table = (Table if varied else Monotonous)(Manner(language), keeper, seed)
        self.now, self.replies = 0.0, []
        self.host = Typed(self.table, self.replies.append, lambda: self.now)
        settings = dict(setting.split("=") for setting in rules.split())
        self.host.deliver(
            self.table.open(
                tuple(filter(None, players.split(","))), change(HouseRules(), settings), computers=computers
            )
        )

    @property
    def last(self):
        return self.replies[-1]

    @property
    def state(self):
        """As `--json` gives it."""
        return reply_fields(self.last)["state"]

    @property
    def lives(self):
        return list(self.state["lives"].values())

    def say(self, *utterances):
        for utterance in utterances:
            self.host.type(utterance)
        return self.last.said

    def wait(self, until):
        """What the referee says unprompted by then."""
        self.now, before = until, len(self.replies)
        self.host.tick()
        return " ".join(reply.said for reply in self.replies[before:])

    def mumble(self, hypotheses, at=None, **circumstances):
        """What a recogniser might make of an utterance: texts and their probabilities."""
        self.wait(self.now if at is None else at)
        heard = tuple(Hypothesis(*pair) for pair in hypotheses.items())
        self.host.hear(Utterance(heard, engine="whisper", **circumstances))
        return self.last.said

    def talk(self, script):
        """Lines of `utterance => reply`. `...` stands for any words. A line without `=>` isn't checked."""
        for row in filter(None, map(str.strip, script.splitlines())):
            utterance, checked, reply = map(str.strip, row.partition("=>"))
            said = self.say(utterance)
            assert not checked or fits(reply, said), f"{utterance!r} was answered with {said!r}"
        return self


class Aloud(Evening):
    """Flite's voices give real voiceprints, and the words are given."""

    def __init__(self, voiceprinter, **setting):
        super().__init__(**setting)
        self._voiceprinter = voiceprinter

    def speak(self, script, heard=0.99, **how):
        """Rows of `speaker: words`, with semicolons between them."""
        for speaker, words in (row.split(": ") for row in script.split("; ")):
            voiceprint = self._voiceprinter.of(flite.speak(words, VOICES[speaker]))
            self.host.hear(
                Utterance((Hypothesis(words, heard),), engine="whisper", voiceprint=voiceprint, **how)
            )
        return self.last.said

    def who(self, *speakers):
        """Whom it takes each of them for."""
        return [(self.speak(f"{speaker}: {REMARK}"), self.last.understood.speaker)[1] for speaker in speakers]

    @property
    def samples(self):
        return self.table.acquaintance.names


def claim(evening):
    return evening.state["claimant"], evening.state["claim"]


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
