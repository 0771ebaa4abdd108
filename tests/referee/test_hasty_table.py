"""Calls as they come from a table that doesn't wait for the referee."""

import pytest

from tests.support.talking import SMALL_TALK, Evening, claim
from voice_mia.messages.inputs import surely


@pytest.mark.parametrize("dice", ["two and a one! get in!", "a one and a two, have that", "yes! two, one!"])
def test_a_true_meier_in_any_words_and_the_next_opening(dice):
    evening = Evening()
    evening.say("Mia", dice, "sixty-two")
    assert (evening.lives, claim(evening)) == ([3, 2, 3], ("Ben", 62))


@pytest.mark.parametrize(
    ("language", "calls"),
    [
        ("de", ["zweiundvierzig", "vierundfünfzig, nee Quatsch, vierundsechzig", "Zweierpasch"]),
        ("en", ["forty-two", "fifty-four, no, rubbish, sixty-four", "double twos"]),
    ],
)
def test_a_claim_that_is_mended_in_one_breath_is_one_claim(language, calls):
    evening = Evening("Anna,Ben,Cleo,David", language=language)
    evening.say(*calls)
    assert claim(evening) == ("Cleo", 22)


@pytest.mark.parametrize("quiet", [0, 3, 50])
@pytest.mark.parametrize(
    "call", ["well I'm afraid I've got sixty-two for you", "fine, fifty-four, deal with it"]
)
def test_a_call_in_banter_after_many_remarks(call, quiet):
    evening = Evening()
    evening.say("43", *SMALL_TALK)
    evening.wait(quiet)
    assert evening.say(call)
    assert evening.last.understood.intent.kind() == "claim"


@pytest.mark.parametrize(
    ("language", "before", "words", "kind"),
    [
        ("en", ["62"], "cheat!", "doubt"),
        ("en", ["62"], "yeah right", "doubt"),
        ("de", ["62"], "Schummler!", "doubt"),
        ("de", ["62", "glaub ich nicht"], "zwei eins, bitteschön", "reveal"),
    ],
)
def test_a_call_in_few_and_unusual_words_is_taken_or_asked_about(language, before, words, kind):
    evening = Evening(language=language)
    evening.say(*before, words)
    assert evening.last.understood.intent.kind() == kind


def test_a_doubt_of_a_meier_that_is_shown_anyway_is_answered():
    evening = Evening()
    assert evening.say("Mia", "bollocks, nobody opens with a Mia")
    assert evening.lives == [3, 3, 3]


@pytest.mark.parametrize(
    ("language", "said"),
    [
        ("en", ["liar", "there's a five", "and a two"]),
        ("en", ["liar", "a two", "ooh", "and the other one is a five"]),
        ("de", ["Lügner", "da ist eine Fünf", "und eine Zwei"]),
    ],
)
def test_the_dice_one_at_a_time(language, said):
    evening = Evening(language=language)
    evening.say("43", *said)
    assert (evening.last.understood.intent.value, evening.lives) == (52, [3, 2, 3])


@pytest.mark.parametrize(
    ("language", "before", "words"),
    [
        ("en", [], "6,66"),
        ("en", ["43", "liar"], "a six and a seven"),
        ("en", ["43"], "eight and three"),
        ("de", ["43", "Lügner"], "sechs und sieben"),
        ("de", [], "5,55"),
    ],
)
def test_dice_that_cannot_be_are_asked_for_again(language, before, words):
    evening = Evening(language=language)
    evening.say(*before)
    state = evening.state
    assert evening.say(words).endswith(("again, please.", "einmal, bitte."))
    assert evening.state == state


@pytest.mark.parametrize(
    ("language", "words", "value"), [("en", "6:4", 64), ("de", "6:1", 61), ("en", "6:45", 43)]
)
def test_two_dice_with_a_colon_are_no_time(language, words, value):
    evening = Evening(language=language)
    evening.say("43", words)
    assert evening.state["claim"] == value


@pytest.mark.parametrize("name", ["Mia", "Max"])
@pytest.mark.parametrize(("language", "your_turn"), [("de", "du bist dran"), ("en", "it's your go")])
def test_calling_a_player_claims_no_meier(name, language, your_turn):
    evening = Evening(f"Anna,{name},Ben", language=language)
    evening.say("43")
    assert [evening.say(f"{name}?"), evening.say(f"{name}, {your_turn}")] == ["", ""]


@pytest.mark.parametrize(
    ("words", "value"),
    [
        ("Vierasechzg", 64),
        ("zweeundfuffzich", 52),
        ("Oanserpasch", 11),
        ("i hob an Fünfer und an Oanser", 51),
    ],
)
def test_a_regional_number_is_that_number(words, value):
    evening = Evening(language="de")
    evening.say("43", words)
    assert evening.state["claim"] == value


@pytest.mark.parametrize(
    ("language", "joined"),
    [
        ("en", "Which platform does the train leave from? Fifty-three."),
        ("en", "How many guests are coming. I forget. Fifty-three."),
        ("de", "Wie viele Gäste kommen denn? Dreiundfünfzig."),
    ],
)
def test_a_question_and_the_figure_that_answers_it_heard_as_one_are_talk(language, joined):
    evening = Evening(language=language)
    evening.mumble({"42": 0.99})
    assert (evening.mumble({joined: 0.99}), claim(evening)) == ("", ("Anna", 42))


@pytest.mark.parametrize(
    ("question", "stands"),
    [
        ("What did the plumber charge you?", ("Anna", 42)),
        ("Which platform does the train leave from?", ("Anna", 42)),
        ("How many guests are coming. I forget.", ("Anna", 42)),
        ("What did you get in the exam? Be honest.", ("Anna", 42)),
        ("Anybody want more tea?", ("Ben", 53)),
    ],
)
@pytest.mark.parametrize("clearly", [0.99, 0.3])
def test_a_number_is_a_claim_unless_somebody_has_asked_for_a_figure(question, clearly, stands):
    evening = Evening()
    for heard in ({"42": 0.99}, {question: clearly}, {"53": 0.99}):
        evening.mumble(heard)
    assert claim(evening) == stands


def test_a_figure_that_was_asked_for_gets_no_question_from_a_player_out_of_turn():
    evening, players = Evening(), ("Anna", "Ben", "Cleo")
    evening.mumble({"42": 0.99}, voices=surely("Anna", players))
    evening.mumble(
        {"How many stairs are there to your flat. I lost count.": 0.95}, voices=surely("Anna", players)
    )
    assert (evening.mumble({"53": 0.99}, voices=surely("Cleo", players)), claim(evening)) == (
        "",
        ("Anna", 42),
    )


@pytest.mark.parametrize("words", ["four hundred and sixty-two", "I've got five hundred fifty-three"])
def test_a_number_in_the_hundreds_holds_no_claim(words):
    evening = Evening()
    evening.say("42", words)
    assert claim(evening) == ("Anna", 42)


@pytest.mark.parametrize("words", ["the oven says fifty-three", "mine's sixty-two in May"])
def test_spoken_words_that_hardly_read_as_a_call_are_asked_about_whatever_the_clues_say(words):
    evening = Evening()
    evening.table.weights = {**evening.table.weights, "worded claim": 12}
    evening.mumble({"42": 0.99})
    assert evening.mumble({words: 0.99}).endswith("?")
    assert evening.last.transition.choices[0].certainty > 0.95
    assert claim(evening) == ("Anna", 42)


def test_it_must_be_surer_to_butt_in_on_a_sentence_than_to_take_a_bare_number():
    def certainties_that_move(words):
        for percent in range(5, 100):
            evening = Evening()
            evening.mumble({"42": 0.99})
            evening.mumble({words: percent / 100, "nice weather we're having today": 1 - percent / 100})
            if claim(evening) == ("Ben", 53):
                yield evening.last.transition.choices[0].certainty

    assert (
        min(certainties_that_move("53"))
        < 0.8
        < min(certainties_that_move("then I shall claim fifty-three, my friends"))
    )
