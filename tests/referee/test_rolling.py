"""The rattle of the dice counts for as much as it has told at this table."""

import pytest

from tests.support.talking import Evening

LAP = ("31", "32", "41", "42", "43", "51")
REMARK = {"is there any cake left": 1}


def after_a_lap(before_claims, before_remarks):
    evening = Evening()
    for claim in LAP:
        evening.mumble(REMARK, shaken=before_remarks)
        evening.mumble({claim: 0.99}, shaken=before_claims)
    assert evening.state["claim"] == 51
    return evening


def least_to_act_on(words, shaken, table):
    def acts(percent):
        evening = after_a_lap(*table)
        before = evening.state
        evening.mumble({words: percent / 100}, shaken=shaken)
        return evening.state != before

    return next(filter(acts, range(19, 100, 4)))


ROLLS, SILENT, CLATTERS, DEAF = (True, False), (False, False), (True, True), (None, None)


def test_a_number_is_sooner_a_claim_after_a_roll():
    unknown = least_to_act_on("53", None, DEAF)
    assert least_to_act_on("53", True, ROLLS) < unknown < least_to_act_on("53", False, ROLLS)


@pytest.mark.parametrize("shaken", [True, False])
def test_where_no_dice_have_been_heard_they_tell_nothing(shaken):
    assert least_to_act_on("53", shaken, SILENT) == least_to_act_on("53", None, DEAF)


def test_where_everything_rattles_it_tells_less():
    assert least_to_act_on("53", True, ROLLS) < least_to_act_on("53", True, CLATTERS)


@pytest.mark.parametrize(
    ("words", "shaken", "reply"), [("53", False, "Fifty-three."), ("liar", True, "doubts")]
)
def test_it_is_never_a_gate(words, shaken, reply):
    assert reply in after_a_lap(*ROLLS).mumble({words: 0.99}, shaken=shaken)


def test_a_roll_and_then_words_that_were_lost_may_have_been_a_claim():
    def certainty(shaken):
        evening = after_a_lap(*ROLLS)
        evening.mumble({}, shaken=shaken)
        evening.mumble({"61": 0.99}, shaken=True)
        return evening.last.certainty

    assert certainty(True) < certainty(False)
