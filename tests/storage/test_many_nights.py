"""Nights, restarts, resets, erasures, copies and damage in any order, against a list of results."""

import shutil
import tempfile
from collections import Counter
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from tests.storage.test_erasing import holding
from tests.storage.test_league_files import standings
from tests.storage.test_saving import saved
from tests.support.talking import Evening
from voice_mia.game.tally import Stat
from voice_mia.storage.keeper import Keeper

NAMES = ("Anna", "Ben", "Cleo", "Dora")
tables = st.permutations(NAMES).map(lambda names: names[:2])
which = st.integers(0, 99)


def pick(items, n):
    return list(items)[n % len(items)]


class ManyNights(RuleBasedStateMachine):
    """Each instance has files and locks of its own, as a process does."""

    def __init__(self):
        super().__init__()
        self.home = Path(tempfile.mkdtemp())
        self.running, self.results, self.rule_sets, self.damaged = [], [], {}, {}

    def teardown(self):
        for evening in self.running:
            evening.table.keeper.close()
        shutil.rmtree(self.home)

    @initialize(players=tables)
    def first_night(self, players):
        self.start(players, resume=False)

    @precondition(lambda self: len(self.running) < 2)
    @rule(players=tables, resume=st.booleans())
    def start(self, players, resume):
        evening = Evening(",".join(players), "lives=1", keeper=Keeper(self.home))
        if evening.last.said.endswith("Resume it?"):
            evening.say("yes" if resume else "no")
        self.running.append(evening)
        assert evening.table.conversation.league.of(Stat.WINS) == self.wins

    @precondition(lambda self: self.running)
    @rule(n=which)
    def kill(self, n):
        self.running.pop(n % len(self.running)).table.keeper.close()

    @precondition(lambda self: self.running)
    @rule(n=which, first_wins=st.booleans(), rematch=st.booleans())
    def play(self, n, first_wins, rematch):
        evening = pick(self.running, n)
        if evening.state["phase"] == "over":
            evening.say("rematch")
        if not evening.state["claim"]:
            evening.say("43")
        evening.say("liar", "43" if first_wins else "31")
        self.results.append((evening.state["winner"], list(evening.state["lives"])))
        if rematch:
            evening.say("yes", "43")

    @precondition(lambda self: self.running)
    @rule(n=which, undone=st.booleans())
    def reset(self, n, undone):
        pick(self.running, n).say("Referee, reset the league", "yes", *["undo"] * undone)
        self.results = self.results if undone else []

    @precondition(lambda self: len(self.running) == 1 and not self.damaged)
    @rule(name=st.sampled_from(NAMES))
    def forget(self, name):
        (evening,) = self.running
        evening.say(f"Referee, forget {name}", "yes")
        assert holding(self.home, name) == []
        self.results = [
            (None if winner == name else winner, [each for each in players if each != name])
            for winner, players in self.results
        ]
        if len(evening.state["lives"]) < 2:
            self.kill(0)

    @precondition(lambda self: self.running)
    @rule(n=which, name=st.sampled_from(["Friday", "Sunday"]), lives=st.integers(2, 5))
    def save_rules(self, n, name, lives):
        evening = pick(self.running, n)
        evening.say(f"Referee, we play with {lives} lives")
        if evening.say(f"Referee, save these rules as {name}").endswith("Replace them?"):
            evening.say("yes")
        evening.say("Referee, we play with one life")
        self.rule_sets[name] = lives

    @precondition(lambda self: saved(self.home))
    @rule(n=which)
    def copy(self, n):
        path = pick(saved(self.home), n)
        shutil.copy(path, path.with_stem(f"{path.stem} ({n})"))

    @precondition(lambda self: saved(self.home) and not self.running)
    @rule(n=which)
    def damage(self, n):
        """A claim, which no result hangs on."""
        path = pick(saved(self.home), n)
        self.damaged.setdefault(path, path.read_bytes())
        path.write_bytes(path.read_bytes().replace(b'"value": 43', b'"value": 44', 1))
        if path.read_bytes() == self.damaged[path]:
            del self.damaged[path]

    @precondition(lambda self: self.damaged)
    @rule()
    def mend(self):
        path, whole = self.damaged.popitem()
        path.write_bytes(whole)

    @property
    def wins(self):
        return Counter(winner for winner, _ in self.results if winner)

    @invariant()
    def the_files_agree_with_the_list(self):
        tally = standings(self.home)
        assert tally.of(Stat.WINS) == self.wins
        assert tally.of(Stat.GAMES) == Counter(name for _, players in self.results for name in players)
        assert {
            name: rules.lives for name, rules in Keeper(self.home).memory.rule_sets.items()
        } == self.rule_sets


TestManyNights = ManyNights.TestCase
TestManyNights.settings = settings(max_examples=60, stateful_step_count=30, derandomize=True, deadline=None)
