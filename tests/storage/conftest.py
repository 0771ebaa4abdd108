from contextlib import closing

import pytest

from tests.support.talking import Evening
from voice_mia.storage.keeper import Keeper


@pytest.fixture
def night(home):
    """Plays some utterances, and ends as a killed program would."""

    def play(*utterances, players="Anna,Ben,Cleo", **options):
        with closing(Keeper(home)) as keeper:
            evening = Evening(players, keeper=keeper, **options)
            evening.opening = evening.last.said
            evening.say(*utterances)
            return evening

    return play
