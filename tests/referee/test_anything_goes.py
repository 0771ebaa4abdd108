"""Random utterances, repairs and undos, clear and mumbled: no exception, and always a way out by voice."""

from functools import cache
from random import Random

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from material import examples
from tests.game.test_properties import NAMES, house_rules
from tests.support.talking import Evening
from voice_mia.game import dice, moves
from voice_mia.game.history import History
from voice_mia.language import grammar, templates
from voice_mia.referee.risk import payers
from voice_mia.referee.scopes import listening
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
    "{die}": ["six"],
    "{no_die}": ["seven"],
    "{name}": ["Anna", "Ben", "Cleo", "David"],
    "{names}": ["Anna", "Ben and Cleo", "everyone"],
    "{claimant}": ["Anna", "Ben"],
    "{claimant's}": ["Anna's"],
    "{absent}": ["Ben"],
    "{absent's}": ["Ben's"],
    "{span}": ["tonight", "ever"],
    "{other}": ["Anna", "Cleo"],
    "{name's}": ["Ben's", "Anna's"],
    "{guest}": ["David", "Ben", "Mia"],
    "{guests}": ["Anna and Ben", "Cleo"],
    "{letters}": ["b o"],
    "{number}": ["two", "20"],
    "{amount}": ["two", "20", "zero", "700"],
    "{meier}": ["Mia", "Mexico"],
    "{text}": ["no {0} [red] swearing"],
    "{topic}": ["bully", "danish"],
    "{language}": ["English", "German"],
}


@cache
def wordings_by_intent():
    english, found = grammar.load("en"), {}
    for phrase in english.phrases:
        found.setdefault(phrase.title, []).extend(templates.cover(phrase.template))
    examples = [
        text for rule in english.rules["rule"].values() for ways in rule["examples"].values() for text in ways
    ]
    return [*found.values(), *[[(text,) for text in examples]] * 4]


@st.composite
def phrases(draw):
    wording = draw(st.sampled_from(draw(st.sampled_from(wordings_by_intent()))))
    return "Referee, " + " ".join(draw(st.sampled_from(FILLINGS.get(word, [word]))) for word in wording)


@cache
def written_examples():
    return list(examples.written("en"))


@st.composite
def own_words(draw, labels):
    """A sentence of the reader's examples."""
    example = draw(st.sampled_from([each for each in written_examples() if labels(each)]))
    filling = examples.Filling(grammar.load("en"), Random(draw(st.integers(0, 99))))
    return filling.fill(example.text, draw(st.sampled_from(dice.VALUES)), None, NAMES[:3]).text


def questions():
    """The orders that the referee knows, turned into questions."""
    orders = [
        "is {name} leaving",
        "is {name} sitting out",
        "is {name} back",
        "will {name} lose a life",
        "does {name} lose a life",
        "did {name} give up",
        "did {name} doubt it",
        "is it {name}'s turn",
        "are we playing with {rule}",
        "do we play with {rule}",
        "is {rule} on",
        "why is {name} out",
        "what if {name} leaves",
        "should {name} pay two",
        "has {name} got two lives",
        "I wonder if {name} loses a life",
        "hang on, do we have {rule}",
        "did {name} say {value}",
        "what beats {value}",
    ]
    return st.builds(
        lambda wake, order, mark, **blanks: wake + order.format(**blanks) + mark,
        st.sampled_from(["Referee, ", "referee ", ""]),
        st.sampled_from(orders),
        st.sampled_from(["?", ""]),
        name=st.sampled_from(NAMES),
        rule=st.sampled_from(["six lives", "swimming", "Hamburger", "the bee", "the Danish rules"]),
        value=st.sampled_from(["sixty-four", "Meier"]),
    )


TALK = [
    "my uncle is sixty-four next June",
    "who wants another beer",
    "the bus was the forty-two, I think",
    "it was thirty-three degrees in Rome",
    "last round you had two sixes as well",
    "pass me the crisps",
    "if I were you I'd say something higher",
    "that cost me fifty-two euros",
]
IN_GERMAN = {
    "gives up": "gibt auf",
    "doubts it": "zweifelt",
    "says 65": "sagt 65",
    "believes it": "glaubt es",
}


class Night(RuleBasedStateMachine):
    evening = None

    @initialize(
        players=st.sampled_from(
            ["", "Anna,Ben", "Anna,Ben,Cleo", "Anna,Ben,Cleo,Max", "Anna,Robo", "Robo,Anna,Ben,Pixel"]
        ),
        rules=house_rules,
    )
    def sit_down(self, players, rules):
        settings = " ".join(map("=".join, (rules.settings() | {"lives": "2"}).items()))
        computers = tuple(name for name in ("Robo", "Pixel") if name in players)
        self.evening = Evening(players, settings, computers=computers)
        self.saved = self.evening.table.conversation.history
        self.journal = self.saved.edits_since(History())

    def but_for_the_clock(self, state):
        """It calls the last round as soon as no question is open, whatever was said."""
        return state | {"last_round": None} if self.evening.table.conversation.seconds_left == 0 else state

    def changed_its_mind(self):
        return self.evening.last.said.startswith(("Correction", "Korrektur"))

    @rule(text=st.sampled_from(CALLS))
    def call(self, text):
        self.evening.say(text)

    @rule(
        texts=st.lists(
            phrases() | own_words(lambda each: each.label != "talk").map("Referee, {}".format),
            min_size=1,
            max_size=3,
        )
    )
    def request(self, texts):
        self.evening.say(*texts)

    @rule(text=st.text(max_size=30))
    def babble(self, text):
        self.evening.say(text)

    @precondition(lambda self: self.evening.state["phase"] != "setup")
    @rule(text=questions() | st.sampled_from(TALK))
    def questions_and_talk_change_nothing(self, text):
        before = self.evening.state
        dictating = "dictation" in listening(self.evening.table.conversation).scopes
        self.evening.say(text)
        assert self.but_for_the_clock(self.evening.state) == self.but_for_the_clock(before) | (
            {"table_rule": self.evening.state["table_rule"]} if dictating else {}
        )

    @precondition(lambda self: self.evening.state["phase"] == "claim")
    @rule(name=st.sampled_from(NAMES), move=st.sampled_from(list(IN_GERMAN)))
    def a_named_move_is_never_another_players(self, name, move):
        before, earlier = self.evening.state, self.evening.table.conversation.history
        self.evening.say(f"{name} {move if self.evening.table.manner.language == 'en' else IN_GERMAN[move]}")
        after, history = self.evening.state, self.evening.table.conversation.history
        if self.changed_its_mind():  # the name has shown whose turn it was
            assert move != "says 65" or after["claim"] != 65 or history.state.standing.claimant == name
            return
        if before["turn"] != name and (move, before["rules"]["doubter"]) != ("doubts it", "anyone"):
            before, after = map(self.but_for_the_clock, (before, after))
            assert after | {"table_rule": None} == before | {"table_rule": None}
        for step in history.fork(earlier)[1]:
            by_a_computer = isinstance(step.moves[0], moves.Automatic)  # which shows its dice at once
            assert by_a_computer or payers(step.earlier.state, step.state) in ((), (name,))

    @rule(one=st.sampled_from(CALLS) | phrases(), certainty=st.floats(0.05, 1), later=st.floats(0, 30))
    def no_penalty_on_a_call_that_was_heard_once_and_faintly(self, one, certainty, later):
        self.evening.wait(self.evening.now + later)
        before, asked = self.evening.state, self.evening.table.conversation.question
        self.evening.mumble({one: certainty})
        paid = any(
            total > before["paid"].get(who, total) for who, total in self.evening.state["paid"].items()
        )
        repeated = asked and asked.about == self.evening.last.understood.intent
        assert not paid or repeated or certainty >= 0.5

    @rule(one=st.sampled_from(CALLS) | phrases(), other=st.sampled_from(CALLS), later=st.floats(0, 100))
    def mumble(self, one, other, later):
        self.evening.mumble({other: 0.3, one: 0.5}, self.evening.now + later)

    @invariant()
    def quitting_is_not_the_end_of_the_test(self):
        if self.evening:
            self.evening.host.finished = False

    @invariant()
    def the_game_is_sound_and_would_resume(self):
        if self.evening:
            history, state = self.evening.table.conversation.history, self.evening.state
            assert state["turn"] not in state["out"] + state["away"]
            if claim := history.state.standing:
                assert claim.claimant not in state["out"]
                assert (claim.claimant == state["turn"]) == bool(claim.handed_back_by and not claim.lift)
            assert min(state["lives"].values(), default=0) >= 0
            self.journal += records.decode(
                records.encode(records.Record(tuple(history.edits_since(self.saved))))
            ).edits
            self.saved = history
            assert History().edited(self.journal).state == history.state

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
