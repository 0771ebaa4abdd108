"""How long a pause must be to end a turn, by what has been said and whether the game can use it."""

from dataclasses import dataclass

from voice_mia.hearing.attempts import Attempt
from voice_mia.hearing.segmenter import PAUSE
from voice_mia.hearing.voice_detector import frames

NOISY = 18.0  # dB from the room to the voice; noise hides the ends of words from the detector


@dataclass(frozen=True)
class Endpoint:
    """All in frames of silence."""

    glimpse: int = frames(0.1)  # a plain call is looked for here, so that it is known when the pause is over
    guess: int = frames(0.16)  # and anything else here
    guess_in_noise: int = frames(0.29)
    due_call: int = frames(0.19)  # shorter takes the stop in "sixty-four pounds" for the end
    usual: int = PAUSE
    free_speech: int = frames(0.75)  # people pause between names
    unfinished: int = frames(1.25)  # after "sixty ..."

    def moments(self, prominence: float) -> tuple[int | None, int]:
        """When to glimpse, and when to guess."""
        return (None, self.guess_in_noise) if prominence < NOISY else (self.glimpse, self.guess)

    def pause_after(self, said: Attempt | None) -> int:
        if said is None:
            return self.usual
        if said.gist.unfinished:
            return self.unfinished
        if said.gist.open_ended:
            return self.free_speech
        # A value that can't be claimed is more often the beginning of a remark.
        return self.due_call if said.clear and said.gist.call and said.due else self.usual
