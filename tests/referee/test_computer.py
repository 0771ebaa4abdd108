"""Computer players at the table."""

import json
from collections import Counter
from contextlib import closing
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.game.test_properties import house_rules
from tests.support.program import Running, fails, json_lines
from tests.support.talking import Evening
from voice_mia.game import dice, moves
from voice_mia.game.history import History
from voice_mia.game.play import legal_claims
from voice_mia.referee import computers
from voice_mia.referee.plan import Plan
from voice_mia.storage.keeper import Keeper
from voice_mia.terminal.views import reply_fields

DUEL = ("play", "--text", "--players", "Anna,Robo", "--computer", "Robo")


def duel(rules="", players="Anna,Robo", **options):
    return Evening(players, rules, computers=("Robo",), **options)


def rolls(evening):
    steps = list(evening.table.conversation.history.steps())[::-1]
    return [move.dice for step in steps for move in step.moves if isinstance(move, moves.Roll)]


def a_persons_move(evening, random):
    """Plays whatever the rules ask of a person, in words."""
    conversation = evening.table.conversation
    state, claim = conversation.state, conversation.state.standing
    if conversation.question:
        return evening.say("yes")
    if state.phase == "reveal":
        return evening.say(" ".join(str(random.randint(1, 6)) for _ in "12"))
    legal = legal_claims(state)
    if claim and (not legal or random.random() < 0.35):
        return evening.say("I'll show it" if claim.handed_back_by else "I doubt it")
    if claim and random.random() < 0.2:
        return evening.say(random.choice(["back to you", "pass it on", f"unseen {legal[0]}"]))
    return evening.say(str(random.choice(legal[:5])))


def test_it_answers_at_once_and_the_referee_reads_out_its_dice():
    evening = duel()
    evening.say("31")
    claim, (rolled,) = evening.state["claim"], rolls(evening)
    assert (evening.state["claimant"], evening.state["turn"], evening.state["computers"]) == (
        "Robo",
        "Anna",
        ["Robo"],
    )
    assert [sentence.speaker for sentence in evening.last.sentences] == [None, None, "Robo", None]
    said = evening.say("I doubt it")
    lied = dice.rank(rolled, evening.last.state.rules) < dice.rank(claim, evening.last.state.rules)
    assert evening.lives == ([3, 2] if lied else [2, 3])
    assert said.startswith("Anna doubts Robo.")
    assert "under the cup" not in said


def test_when_it_doubts_the_table_lifts_the_real_cup():
    evenings = (duel(seed=seed) for seed in range(30))
    doubted = next(each for each in evenings if each.say("55") and each.state["phase"] == "reveal")
    assert doubted.last.said == "Double fives. Robo. I doubt it. Robo doubts Anna. What's under the cup?"
    doubted.talk("""
        five and three => Fifty-three. Anna lied, and is down to two lives. Robo starts. ...
    """)


def test_a_claim_that_is_passed_on_unseen_keeps_its_dice():
    evening = duel(players="Robo,Anna,Ben", seed=1)
    higher = legal_claims(evening.last.state)[0]
    evening.say(f"unseen {higher}", "I doubt it")
    assert evening.state["phase"] == "claim"
    assert sum(evening.lives) == 8


@pytest.mark.parametrize(
    ("words", "reply"),
    [
        ("Robo gives up", "Robo makes its own calls."),
        ("Robo dropped a die", "Robo has no hands, and never slips."),
    ],
)
def test_nobody_speaks_for_it(words, reply):
    evening = duel("dropped-die=on")
    assert (evening.say("31", words), evening.lives) == (reply, [3, 3])


def test_undo_and_corrections_reach_past_its_answer():
    evening = duel()
    evening.say("31", "no, 32")
    steps = list(evening.table.conversation.history.steps())
    assert steps[1].moves == (moves.Claim(32),)
    assert evening.say("undo") == "Undone. Anna starts."


@pytest.mark.parametrize(
    ("language", "words"),
    [
        ("en", ["just me", "Anna", "yes", "no"]),
        ("en", ["can I play against you", "I'm Anna", "let's start"]),
        ("en", ["Anna", "add a computer player", "let's start"]),
        ("de", ["nur ich", "Anna", "ja", "nein"]),
        ("de", ["kann ich gegen dich spielen", "Anna", "los"]),
    ],
)
def test_it_is_seated_by_voice(language, words):
    evening = Evening("", language=language)
    evening.say(*words)
    assert (list(evening.state["lives"]), evening.state["computers"], evening.state["turn"]) == (
        ["Anna", "Robo"],
        ["Robo"],
        "Anna",
    )


def test_it_joins_leaves_and_takes_a_strength():
    evening = Evening("Anna,Ben").talk("""
        Referee, go easy => No computer is playing. ...
        Referee, play with us => Robo joins after Ben. Robo has three lives.
        Referee, add a computer player => Pixel joins after Robo. ...
        Referee, go easy => The computer will go easy.
        Referee, Pixel leaves => Pixel has left.
        Referee, did it cheat? => No. Its dice come from this machine's random source, ...
    """)
    assert (evening.state["computers"], evening.last.state.strength) == (["Robo"], "easy")


def test_computers_finish_in_silence_when_the_last_person_is_out():
    evening = Evening("Anna,Robo,Pixel", "lives=2", computers=("Robo", "Pixel"))
    said = evening.say("Referee, Anna loses two lives")
    assert evening.state["winner"] in ("Robo", "Pixel")
    assert len(said.split()) < 60


def test_the_odds_but_no_advice_in_a_real_game():
    Evening().talk("""
        65
        what are the odds => A fresh roll does it twenty-two times in a hundred, against sixty-five.
        what should I do => I give advice only in practice games. ...
    """)


@settings(max_examples=25)
@given(
    house_rules, st.sampled_from(["Anna,Robo", "Robo,Anna,Pixel,Ben", "Anna,Robo,Pixel"]), st.integers(0, 999)
)
def test_it_makes_only_legal_moves_under_any_rules(rules, players, seed):
    wanted = " ".join(map("=".join, (rules.settings() | {"lives": "2"}).items()))
    bots = tuple(name for name in ("Robo", "Pixel") if name in players)
    evening, random = Evening(players, wanted, computers=bots, seed=seed), Random(seed)
    for _ in range(25):
        state = evening.last.state
        if state.over:
            break
        assert state.turn not in bots or state.phase == "reveal"
        assert not (state.standing and state.standing.lift and state.standing.virtual)
        a_persons_move(evening, random)
    history = evening.table.conversation.history
    assert History().edited(history.edits_since(History())).state == history.state


def test_its_dice_are_fair():
    rolled = Counter(computers.roll(secret, count) for secret in range(60) for count in range(300))
    expected = {value: 18_000 * (1 if value in dice.DOUBLES else 2) / 36 for value in dice.VALUES}
    chi_squared = sum((rolled[value] - count) ** 2 / count for value, count in expected.items())
    assert chi_squared < 45.3  # one fair set of dice in a thousand is further off


def test_without_a_seed_no_two_nights_roll_alike():
    assert len({duel(seed=None).table.conversation.secret for _ in range(5)}) == 5


@given(st.integers(0, 10_000), st.sampled_from(["31", "32", "41"]))
@settings(max_examples=15)
def test_undo_changes_no_roll(seed, other):
    evening = duel(seed=seed)
    evening.say("31")
    first = rolls(evening)
    evening.say("undo", other)
    assert rolls(evening) == first or not (
        first and rolls(evening)
    )  # it may doubt one claim and not the other


def test_a_kill_changes_no_roll(home):
    with Running(*DUEL, "--json", "--rule", "ending=never") as program:
        program.next()
        for words in ("Referee, go easy", "31"):
            program.type(words)
            before = program.next()["state"]
    with closing(Keeper(home)) as keeper:
        evening = duel(keeper=keeper, seed=None)
        evening.say("yes")
        first = rolls(evening)
        assert (evening.state, len(first)) == (before, 1)
        evening.say("undo", "31")
        assert (evening.state, rolls(evening)) == (before, first)


def test_nothing_shows_its_dice_early():
    """Whatever it rolled, the same calls give the same words and the same state."""
    shown = {}
    for seed in range(80):
        evening = duel(seed=seed)
        evening.say("53", "what happened", "what was claimed this round", "what are the odds")
        made = [move for step in evening.table.conversation.history.steps() for move in step.moves]
        calls = tuple(move for move in made if not isinstance(move, moves.Roll))
        seen = json.dumps([reply_fields(reply) for reply in evening.replies]), evening.last.state
        shown.setdefault(calls, {})[tuple(rolls(evening))] = seen
    assert max(map(len, shown.values())) > 3
    assert all(len(set(by_roll.values())) == 1 for by_roll in shown.values())


def test_the_flags():
    one, other = (json_lines(*DUEL, "--new", "--seed", 7, typed="43\nliar\n31\n") for _ in range(2))
    assert one == other
    assert one[0]["state"]["computers"] == ["Robo"]
    assert "not one of the players" in fails(*DUEL, "--computer", "Pixel", status=2)
    assert "must be a person" in fails(*DUEL, "--computer", "anna", status=2)


def test_it_plays_on_after_a_request_that_was_only_half_carried_out():
    plan = Plan(duel().table.conversation).play(moves.Claim(32)).refuse("speaks_for_itself", "Robo")
    assert computers.play_on(plan).state.turn == "Anna"
