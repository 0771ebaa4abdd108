"""What voice-mia is compared with. Each gives the text that it heard, and an exact match is acted on."""

import numpy as np
from pocketsphinx import Decoder

from voice_mia.hearing.whisper.network import Network
from voice_mia.hearing.whisper.recogniser import WhisperRecogniser
from voice_mia.hosts.single_call import mid_round
from voice_mia.language.words import squash
from voice_mia.messages.inputs import Hypothesis
from voice_mia.messages.intents import Claim, Doubt
from voice_mia.sound import Samples, pcm16

MOST_TOKENS = 24


def calls(language: str) -> dict[str, tuple[str, str]]:
    """The phrases for claims and doubts, by their squashed text, each with its value or "doubt"."""
    table, found = mid_round(language), {}
    for phrase in table.expectation().phrases:
        if isinstance(
            meaning := table.expectation().sorter.gist([Hypothesis(phrase)]).meaning, Claim | Doubt
        ):
            found[squash(phrase)] = phrase, str(meaning.value or "doubt")
    return found


class PocketSphinx:
    """Its bundled English model, with a grammar of the short calls."""

    def __init__(self) -> None:
        self._decoder = Decoder(lm=None, loglevel="FATAL")
        phrases = [phrase.split() for phrase, _ in calls("en").values()]
        known = [
            " ".join(words)
            for words in phrases
            if len(words) <= 3 and all(map(self._decoder.lookup_word, words))
        ]
        self._decoder.add_jsgf_string(
            "calls", f"#JSGF V1.0; grammar calls; public <call> = {' | '.join(known)};"
        )
        self._decoder.activate_search("calls")

    def __call__(self, samples: Samples) -> str:
        self._decoder.start_utt()
        self._decoder.process_raw(pcm16(samples), full_utt=True)
        self._decoder.end_utt()
        return str(heard.hypstr) if (heard := self._decoder.hyp()) else ""


class StockWhisper:
    """The same model on the same runtime, as it comes: no tuning, a 30-second window, no prompt, greedy."""

    def __init__(self, recogniser: WhisperRecogniser, language: str) -> None:
        self._network, self._vocabulary = Network(recogniser.folder), recogniser.vocabulary
        self._opening = self._vocabulary.opening(language)

    def __call__(self, samples: Samples) -> str:
        sound, past = self._network.encode_full_window(samples), self._network.no_past
        tokens, fed, end = list(self._opening), 0, self._vocabulary.end
        while tokens[-1] != end and len(tokens) < MOST_TOKENS:
            visible = [range(n + 1) for n in range(fed, len(tokens))]
            (scores,), past = self._network.decode(sound, past, tokens[fed:], visible, [len(visible) - 1])
            scores[self._vocabulary.not_speech] = -np.inf
            fed = len(tokens)
            tokens.append(int(scores[: end + 1].argmax()))
        return b"".join(self._vocabulary.pieces[token] for token in tokens if token < end).decode(
            errors="ignore"
        )
