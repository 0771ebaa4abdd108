"""Which people tune the encoder, and their words. Where those aren't known, a larger Whisper writes them."""

import pickle
import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from huggingface_hub import snapshot_download

from fitting.hearing.mixing import Said
from material.corpus import CALL_GROUPS, Clip, Corpus, is_among, trimmed
from material.people import cuts_of, everybody
from voice_mia.hearing.whisper.network import Network
from voice_mia.hearing.whisper.search import HASTY, Search
from voice_mia.hearing.whisper.vocabulary import Guide, Vocabulary
from voice_mia.language import grammar
from voice_mia.models import whisper
from voice_mia.sound import RATE, Frames, Samples

WRITER = "openai/whisper-small"
STORY = 1.6  # seconds; shorter talk is a word or two
PIECE, STEP = (1.2, 3.0), 0.08  # seconds
SURE = -0.75  # a score for each token; lower lets in more accents, and more wrong words
MOST_TOKENS = 18
SPOKEN_BY_THE_PEOPLE = "en"
NOT_AS_SPOKEN = re.compile(r"\d[^\d\s,.-]|(?<!\d)\d{3}(?!\d)|[A-Z][-. ,]*[A-Z]\b")  # "23rd", "100", "A-C-O"
# Patterns as in held_out.txt. The weights would trust Whisper too much if they met the same people.
TUNERS = ("an4-f[a-i]*", "an4-m[a-l]*", "speechocean-[1-9]*", "*/an4-*-f[a-i]*-b_*", "*/an4-*-m[a-l]*-b_*")


def calls(corpus: Corpus, to_weigh: bool) -> list[Clip]:
    return [clip for clip in corpus.clips(*CALL_GROUPS) if to_weigh != is_among(clip.path, TUNERS)]


def stories(corpus: Corpus, to_weigh: bool) -> list[Clip]:
    """No person's story both tunes the encoder and weighs it."""
    long = (clip for clip in corpus.clips("talk") if len(clip.samples) >= STORY * RATE)
    return [
        clip
        for n, clip in enumerate(long)
        if to_weigh == (n % 2 == 0 or clip.source in ("synthetic", "dice"))
    ]


def transcribed(people: Path, folder: Path, kept: Path, language: str) -> tuple[list[Said], list[Said]]:
    """Their talk, and their calls."""
    path = kept / f"transcripts-{language}.pickle"
    if not path.exists():
        corpus, writer = Corpus(folder, language, held_out=False), Writer(language)
        cuts = [
            piece for story in stories(corpus, to_weigh=False) for piece in _pieces(trimmed(story.samples))
        ]
        if language == SPOKEN_BY_THE_PEOPLE:
            tuners = (each for each in everybody(people) if is_among(each.name, TUNERS))
            cuts += (cut for each in tuners for cut in cuts_of(each))
        talk = [said for cut in cuts if (said := writer.talk(cut))]
        path.write_bytes(pickle.dumps((talk, [*map(writer.call, calls(corpus, to_weigh=False))])))
    talk, called = pickle.loads(path.read_bytes())
    return talk, called


def _pieces(story: Samples) -> Iterator[Samples]:
    """Cut where it is quietest."""
    step, (shortest, longest) = round(STEP * RATE), (round(each / STEP) for each in PIECE)
    while len(story) > longest * step:
        powers = np.square(Frames(step).cut(story[: longest * step])).mean(axis=1)
        end = (shortest + int(powers[shortest:].argmin())) * step + step // 2
        yield trimmed(story[:end])
        story = story[end:]
    if len(story) > shortest * step // 2:
        yield trimmed(story)


class Writer:
    def __init__(self, language: str) -> None:
        published = snapshot_download(WRITER, allow_patterns=["model.safetensors", "tokenizer.json"])
        model = whisper.converted(Path(published), print)
        self._network, self._vocabulary = Network(model, threads=1), Vocabulary(model / "vocabulary.json")
        self._nothing, self._words = Guide(self._vocabulary, ()), grammar.load(language)

    def talk(self, cut: Samples) -> Said | None:
        search = self._search(cut)
        best = max(search.transcripts(self._nothing, MOST_TOKENS, HASTY), key=lambda each: each.score)
        if not best.squashed or best.score <= SURE * (best.tokens + 1) or NOT_AS_SPOKEN.search(best.text):
            return None
        return Said(_likeliest({self._words.in_words(best.text, digits) for digits in (2, 1)}, search), cut)

    def call(self, clip: Clip) -> Said:
        """The corpus has the value, but not which of two dice came first."""
        cut, value = trimmed(clip.samples), clip.expect
        ways = [(value, 1), (value[::-1], 1)] if clip.group == "pairs" else [(value, 2)]
        return Said(_likeliest({self._words.in_words(*way) for way in ways}, self._search(cut)), cut)

    def _search(self, cut: Samples) -> Search:
        sound = self._network.encode(np.pad(cut, RATE // 5))
        return Search(self._network, self._vocabulary, sound, self._vocabulary.opening(self._words.code))


def _likeliest(texts: set[str], search: Search) -> str:
    ordered = sorted(texts)
    return ordered[int(np.argmax(search.beginning_with(ordered))) if len(texts) > 1 else 0]
