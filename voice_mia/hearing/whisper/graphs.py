"""Builds Whisper's encoder and decoder as ONNX graphs with 8-bit weights, straight from the safetensors.

Both take the keys and values of earlier positions and an attention mask as inputs. That lets the decoder
score a whole tree of phrases in one batch, and the encoder attend to silence that was encoded beforehand.
"""

from collections.abc import Callable, Iterable

import numpy as np
import numpy.typing as npt
import onnx
from onnx import TensorProto, numpy_helper

from voice_mia.hearing.onnx_graph import OnnxGraph
from voice_mia.hearing.whisper.network import HEAD
from voice_mia.sound import Samples

PRODUCT = "DynamicQuantizeMatMul"


def _in_8_bits(weight: Samples) -> tuple[npt.NDArray[np.uint8], Samples]:
    """With a scale for each row. Unsigned weights overflow no processor."""
    scales = np.abs(weight).max(axis=1) / np.float32(127) + np.float32(1e-12)
    return (weight.T / scales + np.float32(128.5)).astype(np.uint8, order="C"), scales


def changed(model: bytes, changes: Iterable[Samples]) -> bytes:
    """With one of these added to the weight of each product, in the graph's order."""
    whole = onnx.load_from_string(model)
    constants = {each.name: each for each in whole.graph.initializer}
    products = (node for node in whole.graph.node if node.op_type == PRODUCT)
    for node, change in zip(products, changes, strict=True):
        steps, scales = (constants[name] for name in node.input[1:3])
        weight = (numpy_helper.to_array(steps) - np.float32(128)) * numpy_helper.to_array(scales)
        new_steps, new_scales = _in_8_bits(weight.T + change)
        steps.raw_data, scales.raw_data = new_steps.tobytes(), new_scales.tobytes()
    return bytes(whole.SerializeToString())


def product(graph: OnnxGraph, x: str, weight: Samples) -> str:
    """Each row of `x` gets a scale of its own too."""
    steps, scales = _in_8_bits(weight)
    most = graph.op("ReduceMax", graph.op("Abs", x), np.array([-1], np.int64))
    zeros = np.full(len(scales), 128, np.uint8)
    y = graph.op(PRODUCT, graph.op("Div", x, most), steps, scales, zeros, domain="com.microsoft")
    return graph.op("Mul", y, most)


class Graph(OnnxGraph):
    def __init__(self, weight: Callable[[str], Samples], given_out: tuple[str, ...], groups: int = 1) -> None:
        """The heads attend in `groups`, as the weights of all at once take 40 MB for a long utterance."""
        super().__init__()
        self.weight, self._given_out, self._groups = weight, given_out, groups

    def linear(self, x: str, name: str, bias: bool = True) -> str:
        y = product(self, x, self.weight(f"{name}.weight"))
        return self.op("Add", y, self.weight(f"{name}.bias")) if bias else y

    def norm(self, x: str, name: str) -> str:
        return self.op("LayerNormalization", x, self.weight(f"{name}.weight"), self.weight(f"{name}.bias"))

    def heads(self, x: str, order: tuple[int, ...] = (1, 0, 2)) -> str:
        return self.op("Transpose", self.op("Reshape", x, np.array([0, -1, HEAD], np.int64)), perm=order)

    def remembered(self, x: str, name: str, cache: str) -> tuple[str, str]:
        """The keys and values of `x`, joined to the earlier ones."""
        keys = self.heads(self.linear(x, f"{name}.k_proj", bias=False), (1, 2, 0))
        values = self.heads(self.linear(x, f"{name}.v_proj"))
        keys = self.op("Concat", self.input(f"{cache}.keys", 3), keys, axis=2)
        values = self.op("Concat", self.input(f"{cache}.values", 3), values, axis=1)
        if cache.startswith(self._given_out):
            self.output(f"{cache}.all_keys", keys)
            self.output(f"{cache}.all_values", values)
        return keys, values

    def attend(self, x: str, name: str, keys: str, values: str, mask: str) -> str:
        queries = self.heads(self.op("Mul", self.linear(x, f"{name}.q_proj"), np.float32(HEAD**-0.5)))
        groups = zip(*(self._grouped(each) for each in (queries, keys, values)), strict=True)
        mixed = self.op("Concat", *(self._mix(q, k, v, mask) for q, k, v in groups), axis=0)
        mixed = self.op("Transpose", mixed, perm=(1, 0, 2))
        return self.linear(self.op("Reshape", mixed, np.array([0, -1], np.int64)), f"{name}.out_proj")

    def _grouped(self, heads: str) -> list[str]:
        count = self._groups
        return self.op_with(count, "Split", heads, num_outputs=count) if count > 1 else [heads]

    def _mix(self, queries: str, keys: str, values: str, mask: str) -> str:
        weights = self.op("Softmax", self.op("Add", self.op("MatMul", queries, keys), mask), axis=-1)
        return self.op("MatMul", weights, values)

    def attend_self(self, x: str, layer: str, cache: str, mask: str) -> str:
        normed, name = self.norm(x, f"{layer}.self_attn_layer_norm"), f"{layer}.self_attn"
        return self.op("Add", x, self.attend(normed, name, *self.remembered(normed, name, cache), mask))

    def feed_forward(self, x: str, layer: str) -> str:
        hidden = self.op("Gelu", self.linear(self.norm(x, f"{layer}.final_layer_norm"), f"{layer}.fc1"))
        return self.op("Add", x, self.linear(hidden, f"{layer}.fc2"))


def encoder(weight: Callable[[str], Samples], layers: int, for_silence: bool = False) -> bytes:
    """Only the silence needs its own keys and values later, and whatever is given out stays in memory."""
    graph = Graph(
        weight,
        ("self", "cross") if for_silence else ("cross",),
        len(weight("encoder.conv1.bias")) // HEAD // 2,
    )
    x, positions, mask = graph.input("mel", 3), graph.input("positions", 2), graph.input("mask", 2)
    for name, stride in (("encoder.conv1", 1), ("encoder.conv2", 2)):
        x = graph.op(
            "Conv", x, weight(f"{name}.weight"), weight(f"{name}.bias"), pads=[1, 1], strides=[stride]
        )
        x = graph.op("Gelu", x)
    x = graph.op("Transpose", graph.op("Squeeze", x, np.array([0], np.int64)), perm=(1, 0))
    x = graph.op("Add", x, positions)
    for n in range(layers):
        x = graph.attend_self(x, f"encoder.layers.{n}", f"self{n}", mask)
        x = graph.feed_forward(x, f"encoder.layers.{n}")
    x = graph.norm(x, "encoder.layer_norm")
    for n in range(layers):
        graph.remembered(x, f"decoder.layers.{n}.encoder_attn", f"cross{n}")
    return graph.model()


def decoder(weight: Callable[[str], Samples], layers: int) -> bytes:
    graph = Graph(weight, ("self",))
    x, mask, sound_mask = graph.input("tokens", 2), graph.input("mask", 2), graph.input("sound_mask", 2)
    for n in range(layers):
        layer = f"decoder.layers.{n}"
        x = graph.attend_self(x, layer, f"self{n}", mask)
        sound = graph.input(f"cross{n}.keys", 3), graph.input(f"cross{n}.values", 3)
        normed = graph.norm(x, f"{layer}.encoder_attn_layer_norm")
        x = graph.op("Add", x, graph.attend(normed, f"{layer}.encoder_attn", *sound, sound_mask))
        x = graph.feed_forward(x, layer)
    x = graph.norm(graph.op("Gather", x, graph.input("rows", 1, TensorProto.INT64)), "decoder.layer_norm")
    graph.output(
        "scores", graph.op("LogSoftmax", graph.linear(x, "decoder.embed_tokens", bias=False), axis=-1)
    )
    return graph.model()
