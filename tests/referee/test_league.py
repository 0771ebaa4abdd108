"""A table that comes back."""

from collections import Counter
from functools import partial
from itertools import pairwise

import pytest

from tests.support.program import json_lines
from tests.support.talking import Evening

ANNA_WINS, BEN_WINS = ("43", "liar", "43"), ("54", "liar", "41")


@pytest.fixture
def night(night):
    return partial(night, players="Anna,Ben", rules="lives=1")


def test_three_nights_by_words_alone_agree_with_the_json():
    nights = [
        "Anna, Ben and Cleo|yes|just one life|start|54|liar|41|43|liar|43"
        "|yes|66|liar|31|52|liar|52|Referee, quit|yes",
        "same as last time but Cleo's not here|65|liar|42|rematch|65|liar|43|yes|43|liar|43"
        "|Referee, quit|yes",
        "same as last time plus Emil|54|liar|32|undo|54|61|liar|51|no|who's the champion|who lies most"
        "|who won last time|how is Anna doing against Ben|who's the champion tonight|Referee, quit|yes",
    ]
    games, wins, lied, beat = Counter(), Counter(), Counter(), Counter()
    for words in nights:
        lines = json_lines("play", "--text", typed=words.replace("|", "\n"))
        states = [line["state"] for line in lines]
        for n, (before, after) in enumerate(pairwise(states), 1):
            undone = n + 1 < len(lines) and lines[n + 1]["intent"] == "undo"
            if lines[n]["intent"] == "reveal" and not undone:
                lied[before["claimant"]] += (
                    after["paid"][before["claimant"]] > before["paid"][before["claimant"]]
                )
            if after["winner"] and not before["winner"]:
                games.update(list(after["lives"]))
                wins[after["winner"]] += 1
                beat.update((after["winner"], name) for name in after["lives"])
    assert sum(wins.values()) == 6
    table = json_lines("league")
    assert {row["name"]: (row["games"], row["wins"], row["lied"]) for row in table} == {
        name: (games[name], wins[name], lied[name]) for name in games
    }
    assert [row["wins"] for row in table] == sorted((wins[name] for name in games), reverse=True)
    number = dict(enumerate("zero one two three four five".split()))
    (champion, most), (liar, lies) = wins.most_common(1)[0], lied.most_common(1)[0]
    answers = [line["said"] for line in lines if line["intent"] in ("league", "against")]
    assert answers[0] == f"{champion} leads so far, with {number[most]} wins."
    assert answers[1] == f"{liar} was caught lying most so far: {number[lies]} lies."
    assert answers[2].startswith(
        f"{states[-1]['winner']} won the last game. Last time, Anna won the last game."
    )
    assert f"{number[beat['Anna', 'Ben']]} to {number[beat['Ben', 'Anna']]} in wins" in answers[3]
    assert answers[4] == f"{states[-1]['winner']} leads tonight, with one win."


def test_returning_players_are_greeted(night):
    night(*ANNA_WINS, "yes", *ANNA_WINS, "yes", *BEN_WINS, "no")
    assert night().last.said == "Welcome back. Wins so far: Anna two and Ben one. Anna starts."
    assert night(players="Dora,Emil").last.said == "Dora starts."


def test_a_resumed_night_counts_once(night):
    night(*ANNA_WINS, "yes", "43")
    assert night("yes", "who's the champion").last.said == "Anna leads so far, with one win."


def test_whoever_asks_about_themselves_is_asked_who_they_are(night):
    night(*BEN_WINS, "no")
    evening = night(players="Anna,Ben,Cleo")
    evening.talk("""
        how am I doing against Ben => Who's asking?
        Anna => Anna against Ben so far: zero to one in wins, and zero to one in lies caught.
    """)


def test_same_as_last_time_names_the_table_and_takes_changes(night):
    night("43", "Referee, quit", "yes", players="Anna,Ben,David", rules="lives=5")
    evening = night("same as last time, but David's not here, plus Emil", players="", rules="")
    assert evening.last.said == "Anna, Ben and Emil. Five lives. Anna starts."
    assert night("wie letztes Mal, aber ohne Ben", players="", rules="", language="de").lives == [5, 5]


def test_best_of_three():
    evening = Evening("Anna,Ben", "lives=1")
    assert evening.say("best of three") == "Best of three."
    assert evening.say(*ANNA_WINS).endswith("Best of three: Anna one. Next game?")
    assert evening.say("yes", *BEN_WINS).endswith("Next game?")
    assert evening.say("yes", *BEN_WINS).endswith(
        "Ben takes the best of three: Ben two and Anna one. Rematch?"
    )
    assert evening.say("yes", *BEN_WINS).endswith("Wins tonight: Ben three and Anna one. Rematch?")
    assert evening.say("best of three") == "Best of three. Anna starts."
    assert "Ben takes the best of three" in evening.say(*BEN_WINS)


def test_taking_turns_to_start_is_remembered(night):
    evening = night(
        "let's take turns to start", *ANNA_WINS, "yes", "43", "I give up", "yes", "43", "I give up", "no"
    )
    assert [reply.state.turn for reply in evening.replies if reply.said.endswith("starts.")] == [
        "Anna",
        "Ben",
        "Anna",
    ]
    assert night(*ANNA_WINS, "yes").state["turn"] == "Ben"


def test_quitting_gives_the_result_and_ends_a_night_in_which_nobody_goes_out(night):
    said = night(*BEN_WINS, "Referee, quit", "yes", rules="ending=never stakes=sips").last.said
    assert said.startswith("Anna has had one sip and Ben has had zero sips. Boldest bluff")
    assert night("who's drunk the most").replies[0].said == "Anna starts."
    assert night("who's drunk the most").last.said == "Anna drank most so far: one sip."


def test_an_award_that_most_players_share_is_not_given():
    said = Evening("Anna,Ben", "lives=2").say("54", "liar", "41", "54", "liar", "41", "43", "I give up")
    assert "Anna wins!" in said
    assert "Boldest" not in said
    assert "detector" not in said


@pytest.mark.parametrize("language", ["en", "de"])
def test_no_frequent_line_comes_twice_running(language):
    evening, doubt = (
        Evening("Anna,Ben", "ending=never", language, varied=True),
        "liar" if language == "en" else "Lügner",
    )
    asked = [
        (evening.say("54", doubt), evening.say("41"))[0].replace("Anna", "").replace("Ben", "")
        for _ in range(22)
    ]
    assert len(set(asked)) >= 5
    assert all(one != other for one, other in pairwise(asked))


def test_a_hint_is_given_only_the_first_few_times():
    evening = Evening(varied=True)
    said = [evening.say("Referee, order a pizza") for _ in range(5)]
    assert ["You can ask" in each for each in said] == [True, True, True, False, False]


@pytest.mark.parametrize("spread", [1, 3, 12])
def test_the_score_for_twelve_is_short(spread):
    names = "Anna Ben Cleo David Emil Fritz Greta Hugo Ida Jonas Karl Lena".split()
    evening = Evening(",".join(names), "lives=20")
    evening.say(*(f"Referee, set {name} to {20 - n % spread} lives" for n, name in enumerate(names)))
    assert len(set(evening.lives)) == spread
    assert len(evening.say("what's the score").split()) < 25


def test_why_gives_the_rule_and_the_round_can_be_asked_for():
    Evening(rules="understating=off").talk("""
        43
        52
        what was claimed this round => This round: Anna forty-three and Ben fifty-two.
        what's the seat order => The cup goes round: Anna, Ben and Cleo.
        liar
        65
        why did Ben lose => ... At this table only the exact value is true. Ben lied, ...
    """)
