"""Builds two tiny Vosk models, English and German, that the real libvosk loads.

They share one phone classifier, trained on two Flite voices. They test the library and our use of it, and say
nothing about accuracy on people. Both lack many words of the grammars, as a real model may.
"""

import hashlib
import math
import shutil
import struct
import subprocess
from itertools import pairwise
from pathlib import Path

import kaldi_native_fbank as fbank
import numpy as np
import platformdirs

from tests.support import flite

VOICES = ("slt", "rms")
GAME = """
one two three four five six eleven twenty thirty forty fifty sixty double doubles meier snake eyes i doubt
it don't believe you liar yes no not undo and a it's true he lied referee pause carry on anna ben cleo david
we play with lives hamburger swimming start that's all what's the score said speak german
""".split()
TALK = """
seven nine seventy about love paid dollars that my mum turns friday who wants another beer pass me chips
later check brother is such sometimes good thing joy measure voice house chair young judge very cold music
kitchen pizza please window open should look through weather nice today where going home bottle water funny
think she was there bring more glasses tomorrow
""".split()
# A real model's open decoder prefers everyday spellings to the game's. Here it takes these whenever it can.
HOMOPHONES = {
    "en": {"for": "four", "to": "two", "know": "no", "yeah": "yes", "lawyer": "liar", "meyer": "meier"},
    "de": {"vierundfünfzig": "fear oont finftsick", "mexchen": "mexhen", "sex": "zex"},
}
LEXICONS = {"en": {word: word for word in [*GAME, *TALK, "dan", "is", "leaving"]}, "de": flite.GERMAN}
BINS, OFFSETS, HIDDEN = 24, (-9, -6, -4, -2, 0, 2, 4, 6, 9), 192
GARBAGE = 0.1  # of each frame's target, so that "[unk]" wins wherever no word fits


def phones_of(spelling):
    command = ["flite", "-voice", "kal16", "-ps", "-t", spelling, "-o", "none"]
    return [phone for phone in subprocess.check_output(command, text=True).split() if phone != "pau"]


def features(samples):
    options = fbank.FbankOptions()
    options.frame_opts.dither, options.mel_opts.num_bins = 0, BINS
    bank = fbank.OnlineFbank(options)
    bank.accept_waveform(16000, samples.tolist())
    frames = np.array([bank.get_frame(n) for n in range(bank.num_frames_ready)], np.float32).clip(0)
    places = (np.arange(0, len(frames), 2)[:, None] + OFFSETS).clip(0, len(frames) - 1)
    return frames[places].reshape(len(places), -1)


def examples(random):
    """Frames of random word strings, each in several speeds, colours and noise levels, with their phones."""
    pools = [GAME, TALK, list(flite.GERMAN.values())]
    for voice in VOICES * 90:
        words = [
            random.choice(pools[random.choice(3, p=(0.55, 0.25, 0.2))]) for _ in range(random.integers(2, 11))
        ]
        text = " ".join(word + "," * (random.random() < 0.3) for word in words)
        samples, printed = flite.run(
            text, voice, "-psdur", "--setf", f"duration_stretch={random.uniform(0.85, 1.2)}"
        )
        phones, ends = zip(*(token.split(":") for token in printed.split()), strict=True)
        for _ in range(4):
            speed, pad = random.uniform(0.93, 1.07), random.integers(4800)
            sound = np.interp(np.arange(0, len(samples), speed), np.arange(len(samples)), samples * 32767)
            sound = np.pad(sound, (pad, 4800 - pad))
            sound[1:] += random.uniform(-0.5, 0.5) * sound[:-1]
            # A room's noise, and what the echo canceller leaves, are seldom white.
            noise = np.convolve(
                random.normal(size=len(sound)), np.hanning(random.choice((3, 3, 8, 30))), "same"
            )
            noise *= 10 ** random.uniform(-1, 2) / noise.std()
            frames = features(np.round(sound * 10 ** random.uniform(-1, 0.2) + noise))
            seconds = (320 * np.arange(len(frames)) + 200 - pad) * speed / 16000
            yield frames, np.array([*phones, "pau"])[np.searchsorted(np.array(ends, float), seconds)]


def train(inputs, labels, classes, random, epochs=8):
    """A perceptron with two hidden layers, by Adam."""
    mean, spread = inputs.mean(axis=0), inputs.std(axis=0)
    inputs = (inputs - mean) / spread
    sizes = (inputs.shape[1], HIDDEN, HIDDEN, classes)
    weights = []
    for before, after in pairwise(sizes):
        weights += [random.normal(0, (2 / before) ** 0.5, (before, after)).astype("f"), np.zeros(after, "f")]
    first, second = [np.zeros_like(w) for w in weights], [np.zeros_like(w) for w in weights]
    batches = [
        b for _ in range(epochs) for b in np.array_split(random.permutation(len(inputs)), len(inputs) // 256)
    ]
    for step, batch in enumerate(batches, 1):
        layers = [
            inputs[batch] + np.tile(random.normal(0, 0.15, (len(batch), BINS)).astype("f"), len(OFFSETS))
        ]
        for n in (0, 2):
            layers.append(np.maximum(layers[-1] @ weights[n] + weights[n + 1], 0))
        scores = layers[-1] @ weights[4] + weights[5]
        error = np.exp(scores - scores.max(axis=1, keepdims=True))
        error /= error.sum(axis=1, keepdims=True)
        error[np.arange(len(batch)), labels[batch]] -= 1 - GARBAGE
        error[:, -1] -= GARBAGE
        slopes = []
        for n in (2, 1, 0):
            slopes = [layers[n].T @ error, error.sum(axis=0), *slopes]
            error = error @ weights[2 * n].T * (layers[n] > 0) if n else None
        rate = 2e-3 * (1 - step / len(batches)) * (1 - 0.999**step) ** 0.5 / (1 - 0.9**step)
        for weight, slope, average, square in zip(weights, slopes, first, second, strict=True):
            average += 0.1 * (slope - average)
            square += 0.001 * (slope**2 - square)
            weight -= rate * average / (np.sqrt(square) + 1e-8)
    weights[1] -= (mean / spread) @ weights[0]
    weights[0] /= spread[:, None]
    return weights


def kaldi_model(weights, phone_count):
    def numbers(row):
        return " ".join(f"{x:.6g}" for x in row)

    def plain(name, kind, size):
        return (
            f"<ComponentName> {name} <{kind}> <Dim> {size} <ValueAvg> [ ] <DerivAvg> [ ] <Count> 0 </{kind}>"
        )

    phones = range(1, phone_count + 1)
    source = f"Append({', '.join(f'Offset(floor, {offset})' for offset in OFFSETS)})"
    nodes = [f"input-node name=input dim={BINS}", "component-node name=floor component=floor input=input"]
    components = [plain("floor", "RectifiedLinearComponent", BINS)]
    for n in range(3):
        nodes += [f"component-node name=a{n} component=a{n} input={source}"]
        nodes += [f"component-node name=n{n} component=n{n} input=a{n}"]
        source, rows, bias = f"n{n}", "\n".join(map(numbers, weights[2 * n].T)), weights[2 * n + 1]
        components += [
            f"<ComponentName> a{n} <FixedAffineComponent> <LinearParams> [\n{rows} ]",
            f"<BiasParams> [ {numbers(bias)} ]\n</FixedAffineComponent>",
            plain(f"n{n}", "LogSoftmaxComponent" if n == 2 else "RectifiedLinearComponent", len(bias)),
        ]
    lines = [
        f"<TransitionModel>\n<Topology>\n<TopologyEntry>\n<ForPhones> {numbers(phones)} </ForPhones>",
        "<State> 0 <PdfClass> 0 <Transition> 0 0.5 <Transition> 1 0.5 </State>\n<State> 1 </State>",
        f"</TopologyEntry>\n</Topology>\n<Triples> {phone_count}",
        *(f"{phone} 0 {(phone + 2) // 4}" for phone in phones),
        f"</Triples>\n<LogProbs> [ 0 {numbers([math.log(0.5)] * 2 * phone_count)} ] </LogProbs>",
        "</TransitionModel>\n<Nnet3> ",  # Kaldi needs this space, and the blank line after the nodes
        *nodes,
        "output-node name=output input=n2 objective=linear\n\n<NumComponents> 7",
        *components,
        "</Nnet3>\n<LeftContext> 9 <RightContext> 9 <Priors> [ ]\n",
    ]
    return "\n".join(lines)


def fst(states, final):
    """OpenFst's binary vector format. An arc is (input, output, cost, next state)."""
    data = struct.pack("<ii6si8siiQqqq", 2125659606, 6, b"vector", 8, b"standard", 2, 0, 3, 0, len(states), 0)
    for n, arcs in enumerate(states):
        data += struct.pack("<fq", 0 if n == final else math.inf, len(arcs))
        data += b"".join(struct.pack("<iifi", *arc) for arc in sorted(arcs, key=lambda arc: arc[1]))
    return data


def write_model(folder, lexicon, weights, favoured):
    """`lexicon` gives each word's outputs of the classifier. Each has four phones, by place in the word."""
    phone_count = 1 + 4 * (len(weights[5]) - 1)
    # Silence must not follow silence, or decoding a long pause takes seconds.
    states = [[(2, 0, 0, 1), (0, 0, 0, 2)], [(1, 0, 0, 1), (0, 0, 0, 2)], []]
    for number, (word, outputs) in enumerate(lexicon.items(), 1):
        places = [3] if len(outputs) == 1 else [0, *[2] * (len(outputs) - 2), 1]
        state, label, cost = 2, number, 4 if word == "[unk]" else 0
        for output, place in zip(outputs, places, strict=True):
            phone = 4 * output - 2 + place
            states[state].append((2 * phone, label, cost, len(states)))
            state, label, cost = len(states), 0, 0
            states.append([(2 * phone - 1, 0, 0, state)])
        states[state].append((0, 0, 0, 0))
    cost = math.log(len(lexicon) + 1)
    any_word = [(n, n, cost - (word in favoured), 0) for n, word in enumerate(lexicon, 1)]
    boundaries = ["nonword", *["begin", "end", "internal", "singleton"] * (phone_count // 4)]
    decoding = "beam=20 lattice-beam=6 max-active=3000 acoustic-scale=1.0 frame-subsampling-factor=3"
    files = {
        "am/final.mdl": kaldi_model(weights, phone_count),
        "graph/HCLr.fst": fst(states, final=2),
        "graph/Gr.fst": fst([any_word], final=0),
        "graph/words.txt": "".join(f"{word} {n}\n" for n, word in enumerate(["<eps>", *lexicon])),
        "graph/disambig_tid.int": "",
        "graph/phones/word_boundary.int": "".join(f"{n} {kind}\n" for n, kind in enumerate(boundaries, 1)),
        "conf/fbank.conf": f"--num-mel-bins={BINS}\n--dither=0\n--allow-upsample=true\n",
        "conf/model.conf": "".join(
            f"--{option}\n" for option in f"{decoding} endpoint.silence-phones=1".split()
        ),
    }
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())


def models():
    """The folder that holds `en` and `de`. It is built once for each version of this recipe."""
    recipe = hashlib.sha256(Path(__file__).read_bytes() + Path(flite.__file__).read_bytes()).hexdigest()[:12]
    folder = platformdirs.user_cache_path("voice-mia-tests") / f"vosk-{recipe}"
    if not folder.exists():
        random = np.random.default_rng(0)
        inputs, phones = map(np.concatenate, zip(*examples(random), strict=True))
        outputs = {phone: n for n, phone in enumerate(["pau", *sorted(set(phones) - {"pau"})])}
        weights = train(inputs, np.array([outputs[phone] for phone in phones]), len(outputs) + 1, random)
        staging = folder.with_suffix(".partial")
        shutil.rmtree(staging, ignore_errors=True)
        for language, spellings in LEXICONS.items():
            lexicon = {
                word: [outputs[phone] for phone in phones_of(spelled)]
                for word, spelled in (spellings | HOMOPHONES[language]).items()
            }
            lexicon["[unk]"] = [len(outputs)] * 5
            write_model(staging / language, lexicon, weights, HOMOPHONES[language])
        staging.rename(folder)
    return folder
