"""People's recordings have no transcripts, so a larger Whisper writes them, from the dry sound."""

import pickle
import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from huggingface_hub import snapshot_download

from fitting.hearing.mixing import Said
from material.corpus import Clip, Corpus, is_held_out, trimmed
from material.people import everybody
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


def stories(corpus: Corpus, to_weigh: bool) -> list[Clip]:
    """No person's story both tunes the encoder and weighs it."""
    long = (clip for clip in corpus.clips("talk") if len(clip.samples) >= STORY * RATE)
    return [
        clip
        for n, clip in enumerate(long)
        if to_weigh == (n % 2 == 0 or clip.source in ("synthetic", "dice"))
    ]


def transcribed(people: Path, folder: Path, kept: Path, language: str) -> list[Said]:
    path = kept / f"transcripts-{language}.pickle"
    if not path.exists():
        told = stories(Corpus(folder, language, held_out=False), to_weigh=False)
        cuts = [piece for story in told for piece in _pieces(trimmed(story.samples))]
        if language == SPOKEN_BY_THE_PEOPLE:
            cuts += (cut for name, some in everybody(people).items() if not is_held_out(name) for cut in some)
        path.write_bytes(pickle.dumps(list(_written(cuts, language))))
    return list(pickle.loads(path.read_bytes()))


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


def _written(cuts: list[Samples], language: str) -> Iterator[Said]:
    published = snapshot_download(WRITER, allow_patterns=["model.safetensors", "tokenizer.json"])
    model = whisper.converted(Path(published), print)
    network, vocabulary = Network(model, threads=1), Vocabulary(model / "vocabulary.json")
    nothing, words = Guide(vocabulary, ()), grammar.load(language)
    for cut in cuts:
        search = Search(
            network, vocabulary, network.encode(np.pad(cut, RATE // 5)), vocabulary.opening(language)
        )
        best = max(search.transcripts(nothing, MOST_TOKENS, HASTY), key=lambda each: each.score)
        if best.squashed and best.score > SURE * (best.tokens + 1) and not NOT_AS_SPOKEN.search(best.text):
            spoken = sorted({words.in_words(best.text, digits) for digits in (2, 1)})
            scores = search.beginning_with(spoken) if len(spoken) > 1 else [0.0]
            yield Said(spoken[int(np.argmax(scores))], cut)
