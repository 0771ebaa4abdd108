"""The views' words, without a browser."""

import html
import re
from random import Random

import pytest

from tests.language.test_grammars import blanks
from tests.referee.test_anything_goes import CALLS
from tests.support.talking import Evening
from voice_mia.game.house_rules import PRESETS
from voice_mia.language import grammar
from voice_mia.page.rendering import VIEWS, Rendering
from voice_mia.page.scene import Scene


class Watched(Evening):
    def __init__(self, *setting, **more):
        super().__init__(*setting, **more)
        self.scene = Scene("en").after(self.last, 0)
        self.host.watched_by(self)

    def show(self, reply):
        self.scene = self.scene.after(reply, self.now)

    def part(self, part="main", view="table"):
        shown = Rendering(self.scene, None, None).parts(view, "Anna")[part]
        return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", shown)).split())


@pytest.mark.parametrize("code", grammar.languages())
def test_each_language_has_all_of_its_words_and_sayings_that_work(code):
    ours, english = grammar.read(code, "page"), grammar.read("en", "page")
    for table in ("labels", "notices"):
        assert {key: blanks(text) for key, text in ours[table].items()} == {
            key: blanks(text) for key, text in english[table].items()
        }
    evening, meant = Evening(language=code), []
    for each in ours["sayings"]:
        evening.say(*["43"] * (len(meant) == 4), each["say"])
        meant.append(evening.last.understood.intent.kind())
    assert meant == "claim claim doubt reveal give_up undo whose_turn last_round".split()
    assert len(ours["months"]) == 12


def test_a_question_stands_until_it_is_answered_or_lapses():
    evening = Watched()
    evening.say("43", "Referee, quit", "lovely weather today", "Referee, be brief")
    assert (evening.part("words"), evening.part("question")) == (evening.last.said, "Really quit?")
    evening.wait(30)
    assert evening.part("question") == ""


def test_talk_and_time_going_by_send_nothing():
    evening = Watched(rules="time-limit=30")
    evening.say("43")
    scene = evening.scene
    evening.say("lovely weather today")
    evening.wait(40)
    assert evening.scene is scene and scene.seconds_left(40) == 1760


def test_undo_takes_the_verdict_back_and_a_new_name_reaches_the_story():
    evening = Watched()
    evening.say("43", "liar", "41", "Referee, call Anna Annie")
    assert "A lie! Annie pays one life." in evening.part()
    assert "Annie 43" in evening.part(view="night") and "Anna" not in evening.part(view="night")
    evening.say("undo", "undo")
    assert "A lie!" not in evening.part() + evening.part(view="night")


def test_a_verdict_stays_while_a_computer_opens():
    evening = Watched("Anna,Robo", computers=("Robo",))
    evening.say("66", "43")
    assert evening.state["claimant"] == "Robo"
    assert "To beat, from Robo" in evening.part() and "A lie! Anna pays one life." in evening.part()
    assert "Robo: “" in evening.part("words")


def test_a_drinking_game_shows_sips_and_the_drivers_points():
    evening = Watched(rules="ending=never stakes=sips social=on")
    evening.say("Referee, Cleo is driving", "32", "it's true")
    shown = evening.part()
    assert "Anna and Ben each drink one sip. Cleo pays one point." in shown
    assert "Anna has had one sip" in shown and "lives" not in shown


@pytest.mark.parametrize("seed", range(15))
def test_every_view_of_a_muddled_night_can_be_shown(seed):
    random = Random(seed)
    requests = (
        "Ben leaves|Ben is back|David joins|Cleo sits out|last round|call Anna Annie|rematch|pause|carry on|"
    )
    requests += "start the round again|give Ben a life back|Ben loses a life|forget Cleo|new players|teach me"
    rules = " ".join(map("=".join, random.choice([*PRESETS.values()]).differences().items()))
    evening = Watched("Anna,Ben,Cleo,Robo", rules, computers=("Robo",), seed=seed)
    for _ in range(50):
        asked = f"Referee, {random.choice(requests.split('|'))}"
        evening.say(asked if random.random() < 0.25 else random.choice([*CALLS, "Anna and Ben"]))
        assert all(evening.part(view=view) for view in VIEWS)
