"""Tunes the encoder to rooms, noise and the table's words, for the decoder and the speller together."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from random import Random

import numpy as np
import torch
from torch import Tensor, nn

from fitting.hearing import script
from fitting.hearing.drills import DRILL, DRILLS, SETS, Drill
from fitting.hearing.teaching import QUICK_IN_16_BITS, Pupil
from fitting.hearing.whisper import Memory, Whisper
from voice_mia.hearing.whisper.features import log_mel
from voice_mia.hearing.whisper.network import positions_for
from voice_mia.hearing.whisper.recogniser import HISS
from voice_mia.hearing.whisper.speller import moments_in
from voice_mia.hearing.whisper.vocabulary import Vocabulary
from voice_mia.language import grammar

RATES = [5e-4, 4e-4]  # of learning, for the encoder and the speller; three times that only blurs the encoder
SPELLING = 0.4  # the weight of the speller's loss beside the decoder's
OTHER_PROMPTS, NAMES = 0.2, "Anna, Ben, Cleo"  # how often a drill has another prompt than the game's
# Of the change. All of it is too sure of people's clipped words in English, which Whisper knows far better.
KEPT = {"en": 0.7, "de": 1.0}
REPORT_EVERY = 48  # steps

Weights = dict[str, np.ndarray]


class Tutor:
    def __init__(self, whisper: Whisper, vocabulary: Vocabulary, speller: Mapping[str, np.ndarray]) -> None:
        self.whisper, self.pupil, self._vocabulary = whisper, Pupil.of(speller), vocabulary
        self._mean, self._whitening = (
            torch.from_numpy(speller[each]).float() for each in ("mean", "whitening")
        )
        self._hiss = torch.from_numpy(log_mel(HISS, 2 * positions_for(len(HISS))))
        # Tokens with the same letters are as right as each other, so case and punctuation stay Whisper's own.
        # A gap between words counts, or it would learn to split long ones.
        kinds: dict[object, int] = {}
        unspoken = set(vocabulary.not_speech.tolist())
        spellings = ((n, vocabulary.pieces[n], vocabulary.squashed[n]) for n in range(vocabulary.end))
        letters = (
            piece if n in unspoken else (text, bool(text) and piece.startswith(b" "))
            for n, piece, text in spellings
        )
        self._kinds = torch.tensor([kinds.setdefault(each, len(kinds)) for each in letters])
        self._random = Random(0)

    def losses(self, drill: Drill) -> tuple[Tensor, Tensor]:
        """The decoder's and the speller's, for each mixture."""
        sound = self.whisper.encode(torch.from_numpy(drill.mel))
        return self._decoding(drill, sound) / DRILL, self._spelling(drill, sound[0]) / DRILL

    def _opening(self, language: str) -> tuple[list[int], Memory]:
        """The tokens of the task, and the prompt as it is read in hiss."""
        prompts = grammar.load(language).words["recognition"]
        other = self._random.choice(sorted(key for key in prompts if key.endswith("_prompt")))
        prompt = prompts[other if self._random.random() < OTHER_PROMPTS else "prompt"].format(names=NAMES)
        opening = self._vocabulary.opening(language, prompt)
        task = opening.index(self._vocabulary.start)
        with torch.no_grad():
            _, past = self.whisper.decode(self.whisper.encode(self._hiss), torch.tensor([opening[:task]]))
        return opening[task:], past

    def _decoding(self, drill: Drill, sound: tuple[Memory, Tensor]) -> Tensor:
        vocabulary, (task, past) = self._vocabulary, self._opening(drill.language)
        said = [vocabulary.encode(_as_a_sentence(text)) for text in drill.texts]
        tokens = nn.utils.rnn.pad_sequence([torch.tensor(task + each) for each in said], batch_first=True)
        states = self.whisper.decode(sound, tokens, past)[0]
        rows = [states[n, len(task) - 1 :][: len(each) + 1] for n, each in enumerate(said)]
        scores = self.whisper.scores(
            torch.cat([*(each[:-1] for each in rows), *(each[-1:] for each in rows), states[:, 0]])
        )
        words, ends, starts = torch.split(scores, [sum(map(len, said)), len(said), len(said)])
        wanted = self._kinds[[token for each in said for token in each]]
        row, alike = (self._kinds == wanted[:, None]).nonzero(as_tuple=True)
        right = torch.zeros(len(wanted)).index_add(0, row, words[row, alike].exp())
        no_speech, silent = starts[:, vocabulary.no_speech].exp(), torch.tensor([not each for each in said])
        likelihoods = right, torch.where(silent, no_speech, 1 - no_speech)
        return -(torch.cat(likelihoods) + 1e-12).log().sum() - ends[:, vocabulary.end].sum()

    def _spelling(self, drill: Drill, sound: Memory) -> Tensor:
        positions = drill.mel.shape[-1] // 2
        values = torch.cat([values[:, :, -positions:] for _, values in sound[-2:]], 1)
        lengths = [moments_in(samples, positions) for samples in drill.lengths]
        frames = values[:, :, : 2 * max(lengths)].transpose(1, 2).flatten(2).float()
        languages = [drill.language] * len(lengths)
        return self.pupil.loss((frames - self._mean) @ self._whitening, lengths, languages, drill.texts)


def _as_a_sentence(text: str) -> str:
    return text and f" {text[0].upper()}{text[1:]}{'.' * text[-1].isalnum()}"


def tune(
    drills: Iterable[Drill],
    models: tuple[Path, Path],
    speller: Weights,
    report: Callable[[str], object],
) -> tuple[Weights, Weights]:
    """The change to the encoder, and the speller that reads it. `models` is as published, and converted."""
    torch.set_num_threads(1)
    torch.manual_seed(0)
    whisper = Whisper(*models, torch.bfloat16 if QUICK_IN_16_BITS else torch.float32)
    tutor = Tutor(whisper, Vocabulary(models[1] / "vocabulary.json"), speller)
    steps = SETS * len(script.TEACHERS) * DRILLS
    learners: Sequence[nn.Module] = whisper, tutor.pupil
    optimiser = torch.optim.AdamW(
        [{"params": each.parameters()} for each in learners], weight_decay=0.05, fused=True
    )
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, RATES, steps, pct_start=0.03)
    totals = np.zeros(2)
    for step, drill in enumerate(drills, 1):
        decoding, spelling = tutor.losses(drill)
        optimiser.zero_grad()
        torch.autograd.backward(decoding + SPELLING * spelling)
        for each in learners:
            nn.utils.clip_grad_norm_(each.parameters(), 10)
        optimiser.step()
        schedule.step()
        totals += decoding.item(), spelling.item()
        if step % REPORT_EVERY == 0:
            decoder, letters = totals / REPORT_EVERY
            report(f"step {step} of {steps}: the decoder's loss {decoder:.2f}, the speller's {letters:.2f}")
            totals[:] = 0
    return whisper.tuning(), speller | tutor.pupil.weights()


def tempered(speller: Weights, taught: Weights, kept: float) -> Weights:
    """As far from where it began as the encoder is kept (Wortsman and others, 2022)."""
    return {name: kept * each + (1 - kept) * taught[name] for name, each in speller.items()}
