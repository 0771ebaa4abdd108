"""Random utterances, repairs and undos, clear and mumbled: no exception, and always a way out by voice."""

from functools import cache

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from tests.game.test_properties import house_rules
from tests.support.talking import Evening
from voice_mia.game.history import History
from voice_mia.language import grammar, templates
from voice_mia.language.interpreter import interpreter
from voice_mia.storage import records

CALLS = [
    "43",
    "54",
    "65",
    "double two",
    "Meier",
    "31",
    "42",
    "liar",
    "it's true",
    "he lied",
    "I give up",
    "yes",
    "no",
    "undo",
    "Ben",
]
FILLINGS = {
    "{value}": ["41", "sixty-five", "Meier", "forty-six"],
    "{slip}": ["43"],
    "{name}": ["Anna", "Ben", "Cleo", "David"],
    "{other}": ["Anna", "Cleo"],
    "{name's}": ["Ben's", "Anna's"],
    "{guest}": ["David", "Ben", "Mia"],
    "{guests}": ["Anna and Ben", "Cleo"],
    "{letters}": ["b o"],
    "{number}": ["two", "20"],
    "{text}": ["no {0} [red] swearing"],
    "{topic}": ["bully", "danish"],
    "{language}": ["English", "German"],
}


@cache
def wordings_by_intent():
    english, found = grammar.load("en"), {}
    for phrase in english.phrases:
        found.setdefault((phrase.kind, phrase.variant), []).extend(templates.cover(phrase.template))
    examples = [
        text for rule in english.rules["rule"].values() for ways in rule["examples"].values() for text in ways
    ]
    return [*found.values(), *[[(text,) for text in examples]] * 4]


@st.composite
def phrases(draw):
    wording = draw(st.sampled_from(draw(st.sampled_from(wordings_by_intent()))))
    return "Referee, " + " ".join(draw(st.sampled_from(FILLINGS.get(word, [word]))) for word in wording)


@st.composite
def free_requests(draw):
    """The concepts of a cue, in any of their wordings and in any order."""
    data = grammar.load("en").requests
    cue = draw(st.sampled_from([request.cue for request in interpreter("en").matcher.requests.all]))
    ways = data["concepts"] | data["words"] | {"name": ["I", "Anna", "David"], "other": ["Ben", "Cleo"]}
    ways |= {"guest": ["David", "Emma"], "#": ["two", "20"]}
    parts = [draw(st.sampled_from(templates.wordings(ways[concept]))) for concept in cue.needed]
    return "Referee, " + " ".join(draw(st.permutations(parts)))


class Night(RuleBasedStateMachine):
    evening = None

    @initialize(
        players=st.sampled_from(["", "Anna,Ben", "Anna,Ben,Cleo", "Anna,Ben,Cleo,Max"]), rules=house_rules
    )
    def sit_down(self, players, rules):
        self.evening = Evening(players, " ".join(map("=".join, (rules.settings() | {"lives": "2"}).items())))
        self.saved = []

    @rule(text=st.sampled_from(CALLS))
    def call(self, text):
        self.evening.say(text)

    @rule(texts=st.lists(phrases() | free_requests(), min_size=1, max_size=3))
    def request(self, texts):
        self.evening.say(*texts)

    @rule(text=st.text(max_size=30))
    def babble(self, text):
        self.evening.say(text)

    @rule(one=st.sampled_from(CALLS) | phrases(), other=st.sampled_from(CALLS), at=st.floats(0, 100))
    def mumble(self, one, other, at):
        self.evening.mumble({other: 0.3, one: 0.5}, at)

    @invariant()
    def the_game_is_sound_and_would_resume(self):
        if self.evening:
            talk, state = self.evening.table.talk, self.evening.state
            assert state["turn"] not in state["out"] + state["away"]
            assert state["claim"] is None or state["claimant"] not in [state["turn"], *state["out"]]
            assert min(state["lives"].values(), default=0) >= 0
            self.saved += records.decode(records.encode(talk.history.take_edits()))
            assert History(self.saved).state == talk.state

    def teardown(self):
        if evening := self.evening:
            evening.say("Referee, carry on", "Schiri, weiter", "Schiri, sprich Englisch")
            if evening.state["phase"] != "setup":
                evening.say("Referee, new players", "yes")
            evening.say(
                "Referee, start over", "Xaver and Yolanda", "that's all", "classic rules", "start", "43"
            )
            assert (evening.state["claim"], evening.state["turn"]) == (43, "Yolanda")


TestNight = Night.TestCase
TestNight.settings = settings(max_examples=120, stateful_step_count=40)
