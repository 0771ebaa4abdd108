"""Models folders as other users have them."""

import io
import os
import shutil
import struct
from unittest import mock

import numpy as np
import onnx
import platformdirs
from unearth import PackageFinder
from unearth.preparer import download_link

from tests.support import vosk_model
from voice_mia.models import catalogue, folders, voiceprints
from voice_mia.speaking import natural


def install_vosk(folder):
    """The small test models, under the official ones' names."""
    for language in vosk_model.LEXICONS:
        shutil.copytree(vosk_model.models() / language, folder / catalogue.fitting("vosk", language)[0].name)


def with_a_finished_graph(model):
    """A test model in the form of Vosk's big ones: one graph, which holds the cost of each word too."""
    data, states = io.BytesIO((model / "graph/HCLr.fst").read_bytes()), []
    data.seek(len(vosk_model.fst([], final=0)))
    while head := data.read(12):
        arcs = struct.iter_unpack("<iifi", data.read(16 * struct.unpack("<fq", head)[1]))
        states.append([(phone, word, cost + 5 * bool(word), to) for phone, word, cost, to in arcs])
    (model / "graph/HCLG.fst").write_bytes(vosk_model.fst(states, final=2))
    for part in ("HCLr", "Gr"):
        (model / f"graph/{part}.fst").unlink()
    return model


def piper_voice():
    """The default English voice. It is kept apart, or the developer's referee would take to it."""
    model = natural.catalogued("en")[0]
    with mock.patch.dict(os.environ, VOICE_MIA_MODELS=str(platformdirs.user_cache_path("voice-mia-tests"))):
        return natural.fetch(model, print)


def as_first_released(whisper):
    """With the kernel that those graphs had: blocks of weights, each with its scale."""
    for path in whisper.glob("*.onnx"):
        model = onnx.load(path)
        constants = {each.name: each for each in model.graph.initializer}
        for node in model.graph.node:
            if node.op_type == "DynamicQuantizeMatMul":
                steps, scales = (onnx.numpy_helper.to_array(constants[name]) for name in node.input[1:3])
                blocks = steps.T.reshape(len(scales), -1, 128)
                for name, value in zip(
                    node.input[1:3], (blocks, np.tile(scales[:, None], blocks.shape[1])), strict=True
                ):
                    constants[name].CopyFrom(onnx.numpy_helper.from_array(value, name))
                sizes = {"K": len(steps), "N": len(scales), "bits": 8, "block_size": 128, "accuracy_level": 4}
                node.CopyFrom(
                    onnx.helper.make_node(
                        "MatMulNBits", node.input[:3], node.output, domain=node.domain, **sizes
                    )
                )
        onnx.save(model, path)
    folders.seal(whisper)


def resemblyzer_wheel():
    """As its makers publish it."""
    finder, folder = PackageFinder(), platformdirs.user_cache_path("voice-mia-tests")
    wheel = folder / next(iter(voiceprints.model().files))
    if not wheel.exists():
        download_link(finder.session, finder.find_best_match("resemblyzer==0.1.4").best.link, folder)
    return wheel
