"""The reader's weights are what script/fit makes of the examples."""

import re
from itertools import islice

import numpy as np
import pytest

from fitting import reading
from fitting.lessons import Teacher
from material import examples
from voice_mia import paths
from voice_mia.language import grammar
from voice_mia.language.learned import heads
from voice_mia.messages import intents

everywhere = pytest.mark.parametrize("code", grammar.languages())


@everywhere
def test_the_weights_are_not_stale(code):
    fitted = heads.Heads.load(paths.GRAMMARS / code / heads.FILE)
    assert fitted.digest == reading.digest(code), f"Run: script/fit reader {code}"


@everywhere
def test_the_examples_use_known_labels_and_a_third_is_talk(code):
    written = list(examples.written(code))
    assert {each.label.partition(":")[0] for each in written} <= {*intents.KINDS, "talk", "die"}
    assert {each.label for each in written} == {each.label for each in examples.written("en")}
    blanks = {blank for each in written for blank in re.findall(r"\{(\w+)\}", each.text)}
    assert blanks <= {*examples.ROLES, "old", "slip", "someone", "rule", "unknown", "language"}
    assert sum(each.label == "talk" for each in written) >= len(written) / 3 > 1000


def test_a_fit_is_the_same_each_time():
    one, other = (
        reading.head(list(islice(Teacher(grammar.load("en"), 40).lessons(), 600))) for _ in range(2)
    )
    assert all(np.array_equal(vars(one)[part], vars(other)[part]) for part in vars(one))
