"""Voices are learnt from play."""

import numpy as np
import pytest

from tests.support import flite
from tests.support.talking import REMARK, VOICES, Aloud, Evening
from voice_mia.messages.inputs import Utterance, Voiceprint
from voice_mia.referee.following.speaker import SURELY
from voice_mia.speakers.acquaintance import CALLS, REMARKS
from voice_mia.speakers.likeness import Company, calibration

TWO_LAPS = (
    "Anna: thirty-two; Ben: forty-one; Cleo: forty-two; Anna: forty-three; Ben: fifty-one; Cleo: fifty-two"
)
GAME = (
    *("thirty-two", "forty-two", "fifty-one", "fifty-four", "sixty-two", "I doubt it", "five and three"),
    *("forty-one", "forty-three", "fifty-two", "sixty-one", "sixty-four", "double twos", "I doubt it"),
    *("double four", "thirty-one", "fifty-three", "sixty-five", "I give up", "forty-two"),
)


@pytest.fixture
def evening(voiceprinter):
    return Aloud(voiceprinter)


def test_it_knows_everybody_after_two_laps_and_a_guest_is_nobody(evening):
    assert evening.who("Anna") == [None]
    evening.speak(TWO_LAPS)
    assert evening.who("Cleo", "Ben", "David", "Anna", "David") == ["Cleo", "Ben", None, "Anna", None]


def test_lift_it_counts_from_the_player_on_turn_alone(evening):
    evening.speak(TWO_LAPS)
    assert [evening.speak(f"{onlooker}: go on, lift it") for onlooker in ("David", "Ben")] == ["", ""]
    assert evening.speak("Anna: I doubt it").startswith("Anna doubts Cleo")


def test_a_call_out_of_turn_shows_that_one_was_missed(evening):
    evening.speak(TWO_LAPS)
    evening.speak("Anna: mumble grumble", heard=0.1)
    assert evening.speak("Ben: sixty-one").startswith("Correction: Ben claimed sixty-one")
    assert evening.samples[-2:] == [None, "Ben"]


@pytest.mark.parametrize(("payer", "lives"), [("Ben", [3, 2, 3]), ("Cleo", [3, 3, 2])])
def test_a_doubt_in_the_openers_voice_leaves_the_payer_in_doubt(evening, payer, lives):
    evening.speak("Ben: forty three; Ben: forty one; Cleo: sixty five; Ben: I don't believe you")
    assert evening.speak("Ben: it's a five and a three") == "Is it Ben who pays?"
    assert evening.lives == [3, 3, 3]
    evening.speak(f"Ben: {payer}")
    assert evening.lives == lives


def test_a_pause_changes_no_score(voiceprinter):
    scores, remark = [], voiceprinter.of(flite.speak(REMARK, VOICES["Ben"]))
    for pause in (0, 1):
        evening = Aloud(voiceprinter)
        for row in (*TWO_LAPS.split("; "), "Anna: undo"):
            evening.speak(row)
            if pause:
                evening.host.tick()
        scores.append(evening.table.acquaintance.voices(remark, evening.last.state))
    assert (scores[0], scores[0]["Ben"] > 0.5) == (scores[1], True)


def test_undo_takes_a_name_off_its_sample(evening):
    evening.speak("Anna: thirty-two; David: sixty-four")
    assert evening.samples == ["Anna", "Ben"]
    evening.speak("Anna: undo; Ben: forty-one; Cleo: forty-two")
    assert evening.samples == ["Anna", None, None, "Ben", "Cleo"]
    assert evening.who("David", "Ben") == [None, "Ben"]


@pytest.mark.parametrize("repair", ["that was Cleo", "Referee, you missed Ben"])
def test_a_repair_gives_a_sample_to_another_player(evening, repair):
    evening.speak("Anna: thirty-two; Cleo: sixty-four")
    evening.say(repair)
    assert evening.samples == ["Anna", "Cleo"]


def test_a_change_of_mind_names_an_earlier_sample_and_its_undo_takes_that_back(evening):
    evening.speak(TWO_LAPS)
    assert evening.speak("Anna: fifty-three", heard=0.4) == "Fifty-three?"
    assert evening.speak("Ben: sixty-one").startswith("Correction")
    assert evening.samples[-2:] == ["Anna", "Ben"]
    evening.say("undo")
    assert evening.samples[-2:] == [None, None]


def test_a_call_that_is_confirmed_is_the_sample_and_not_the_yes(evening):
    assert evening.speak("Anna: fifty-three", heard=0.4) == "Fifty-three?"
    evening.speak("Ben: yes")
    assert evening.samples == ["Anna", None]


def test_calls_that_were_a_seat_out_are_forgotten_when_the_table_says_whose_turn_it_is(evening):
    evening.speak("Ben: thirty-two; Cleo: forty-one")
    evening.say("Referee, it's Anna's turn")
    assert evening.samples == [None, None]
    evening.speak("Anna: forty-two; Ben: forty-three; Cleo: fifty-one")
    assert evening.who("Ben", "Anna", "Cleo") == ["Ben", "Anna", "Cleo"]


def test_words_over_the_referee_are_no_samples(evening):
    evening.speak("Anna: thirty-two", overlap=0.5)
    evening.say("yes")
    assert (evening.state["claim"], evening.samples) == (32, [])


def test_a_call_for_a_named_player_is_no_sample_of_them(evening):
    evening.speak("Anna: thirty-two; Anna: Ben says forty-one")
    assert (evening.state["claimant"], evening.samples) == ("Ben", ["Anna", None])


def test_a_latecomer_swapped_seats_and_a_rematch(voiceprinter):
    evening = Aloud(voiceprinter, rules="ending=first-out lives=2")
    evening.speak(f"{TWO_LAPS}; Anna: I doubt it; Anna: four and one; Anna: thirty-one; Ben: I give up")
    evening.say("Referee, David joins after Anna", "Referee, Ben and Cleo swap seats")
    for call in (
        "thirty-two",
        "forty-one",
        "forty-two",
        "forty-three",
        "fifty-one",
        "fifty-two",
        "fifty-three",
    ):
        evening.speak(f"{evening.state['turn']}: {call}")
    assert list(evening.state["lives"]) == ["Anna", "David", "Cleo", "Ben"]
    evening.say("Referee, Ben loses a life", "rematch")
    assert (evening.lives, evening.who(*VOICES)) == ([2, 2, 2, 2], list(VOICES))


@pytest.mark.parametrize(
    "voices",
    [
        *(dict.fromkeys(VOICES, caller) for caller in VOICES),
        {"Anna": "Anna", "Ben": "Anna", "Cleo": "Cleo", "David": "David"},
        {"Anna": "Ben", "Ben": "Anna", "Cleo": "Ben", "David": "David"},
        {"Anna": "Anna", "Ben": "Ben", "Cleo": "Cleo", "David": "Cleo"},
    ],
    ids=lambda voices: "".join(name[0] for name in voices.values()),
)
def test_one_caller_or_two_alike_play_exactly_as_without_voices(voiceprinter, voices):
    players = ",".join(VOICES)
    with_voices, without = Aloud(voiceprinter, players=players), Evening(players)
    for call in GAME:
        speaker = voices[without.state["turn"]]
        assert with_voices.speak(f"{speaker}: {call}") == without.mumble({call: 0.99})
    shared = [voice for voice in VOICES if list(voices.values()).count(voice) > 1]
    remark = voiceprinter.of(flite.speak(REMARK, VOICES[shared[0]]))
    shares = with_voices.table.acquaintance.voices(remark, with_voices.last.state)
    alike = [shares[name] for name, voice in voices.items() if voice == shared[0]]
    assert (sum(alike) > 0.9, max(alike) < SURELY) == (True, True)


@pytest.mark.parametrize("caller", VOICES)
def test_one_caller_is_not_asked_who_pays_for_the_first_round(evening, caller):
    evening.speak(f"{caller}: forty three; {caller}: sixty five; {caller}: I don't believe you")
    assert evening.speak(f"{caller}: five and three", heard=0.94).startswith("Fifty-three. Ben lied")


def test_voices_that_all_lie_close_together_are_told_apart_if_each_is_steady():
    """A narrow band, or a table of brothers, shrinks all distances alike."""
    random, players = np.random.default_rng(0), ("Anna", "Ben", "Cleo")
    centres = dict(zip(players, random.normal(0, 0.055, (3, 128)), strict=True))
    said = [(Voiceprint(centres[name] + random.normal(0, 0.074, 128), 1.0), name) for name in players * 5]
    company = Company(said[:12], players, calibration())
    heard = [Utterance(voices=company.whose(new)) for new, _ in said[12:]]
    assert tuple(each.speaker for each in heard) == players


def test_what_changes_from_call_to_call_in_this_room_tells_nobody_apart():
    """Ben's calls happened to come in a lull, and Anna's while the kitchen was loud."""
    random, kitchen = np.random.default_rng(0), np.eye(128)[0]
    centres = dict(zip(("Anna", "Ben"), random.normal(0, 0.065, (2, 128)), strict=True))

    def said(name, din):
        return Voiceprint(centres[name] + random.normal(0, 0.05, 128) + din * kitchen, 1.0)

    calls = [
        (said(name, din + more), name)
        for din in (0, 0.6, 1.2) * 2
        for name, more in (("Anna", 0.7), ("Ben", 0))
    ]
    company = Company(calls, tuple(centres), calibration())
    heard = [Utterance(voices=company.whose(said(name, din))) for name, din in (("Anna", 0), ("Ben", 1.9))]
    assert [each.speaker for each in heard] == ["Anna", "Ben"]


def test_the_very_same_sound_again_and_again(voiceprinter):
    evening = Aloud(voiceprinter, players="Anna,Ben", rules="ending=never")
    for _ in range(4):
        evening.speak("Anna: thirty-two; Ben: forty-one; Anna: I give up")
    assert evening.who("Ben", "Anna") == ["Ben", "Anna"]


def test_a_long_night_keeps_only_the_latest_samples(voiceprinter):
    evening = Aloud(voiceprinter, players="Anna,Ben", rules="ending=never")
    for _ in range(REMARKS // 2 + 1):
        for call in ("thirty-two", "forty-one", REMARK, "I doubt it", "five and three"):
            evening.speak(f"{evening.state['turn']}: {call}")
    assert [evening.samples.count(name) for name in ("Anna", "Ben", None)] == [CALLS, CALLS, REMARKS]
