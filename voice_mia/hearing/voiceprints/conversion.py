"""Turns Resemblyzer's checkpoint into an ONNX graph, without PyTorch. This runs once."""

import io
import math
import pickle
from collections import OrderedDict
from pathlib import Path
from typing import Any

import numpy as np

from voice_mia.hearing.onnx_graph import OnnxGraph
from voice_mia.hearing.voiceprints.encoder import GRAPH
from voice_mia.sound import Samples

LAYERS = 3


class Checkpoint(pickle.Unpickler):
    """It builds nothing but dictionaries and tuples, whatever the file asks for."""

    def find_class(self, module: str, name: str) -> Any:
        return {
            "collections.OrderedDict": OrderedDict,
            "torch.FloatStorage": name,
            "torch._utils._rebuild_tensor_v2": lambda storage, offset, shape, *_: (storage, offset, shape),
        }[f"{module}.{name}"]

    def persistent_load(self, pid: Any) -> Any:
        return pid[2]  # the storage's key


def tensors(checkpoint: bytes) -> dict[str, Samples]:
    """PyTorch's older format is five pickles, and then each storage after its length."""
    file = io.BytesIO(checkpoint)
    *_, saved, keys = (Checkpoint(file).load() for _ in range(5))
    storages = {
        key: np.frombuffer(file.read(4 * int.from_bytes(file.read(8), "little")), "<f4") for key in keys
    }
    return {
        name: storages[key][offset : offset + math.prod(shape)].reshape(shape)
        for name, (key, offset, shape) in saved["model_state"].items()
    }


def convert(checkpoint: bytes, target: Path) -> None:
    """The graph takes (frames, windows, bands), and gives a unit vector for each window."""
    weights, graph = tensors(checkpoint), OnnxGraph()

    def gates(name: str) -> Samples:
        entry, forget, cell, output = np.split(weights[f"lstm.{name}"], 4)
        return np.concatenate([entry, output, forget, cell])[None]

    x, size = graph.input("mel", 3), len(weights["linear.weight"])
    for layer in range(LAYERS):
        biases = np.hstack([gates(f"bias_ih_l{layer}"), gates(f"bias_hh_l{layer}")])
        matrices = gates(f"weight_ih_l{layer}"), gates(f"weight_hh_l{layer}")
        x = graph.op("Squeeze", graph.op("LSTM", x, *matrices, biases, hidden_size=size), np.array([1]))
    last = graph.op("Gather", x, np.array(-1))
    linear = graph.op("Gemm", last, weights["linear.weight"], weights["linear.bias"], transB=1)
    graph.output("embedding", graph.op("LpNormalization", graph.op("Relu", linear)))
    (target / GRAPH).write_bytes(graph.model())
