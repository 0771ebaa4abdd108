"""Builds Whisper's encoder and decoder as ONNX graphs with 8-bit weights, straight from the safetensors.

Both take the keys and values of earlier positions and an attention mask as inputs. That lets the decoder
score a whole tree of phrases in one batch, and the encoder attend to silence that was encoded beforehand.
"""

from collections.abc import Callable

import numpy as np
import onnx
from onnx import TensorProto, numpy_helper

from voice_mia.hearing.onnx_graph import OnnxGraph
from voice_mia.hearing.whisper.network import HEAD
from voice_mia.sound import Samples

BLOCK = 128  # weights that share one scale


class Graph(OnnxGraph):
    def __init__(self, weight: Callable[[str], Samples]) -> None:
        super().__init__()
        self.weight = weight

    def linear(self, x: str, name: str, bias: bool = True) -> str:
        weight = self.weight(f"{name}.weight")
        blocks = weight.reshape(len(weight), -1, BLOCK)
        scales = np.maximum(blocks.max(axis=2), -blocks.min(axis=2)) / np.float32(127) + np.float32(1e-12)
        blocks /= scales[..., None]
        blocks += 128.5
        sizes = {"N": weight.shape[0], "K": weight.shape[1], "bits": 8, "block_size": BLOCK}
        y = self.op(
            "MatMulNBits",
            x,
            blocks.astype(np.uint8),
            scales,
            domain="com.microsoft",
            accuracy_level=4,
            **sizes,
        )
        return self.op("Add", y, self.weight(f"{name}.bias")) if bias else y

    def norm(self, x: str, name: str) -> str:
        return self.op("LayerNormalization", x, self.weight(f"{name}.weight"), self.weight(f"{name}.bias"))

    def heads(self, x: str, order: tuple[int, ...] = (1, 0, 2)) -> str:
        return self.op("Transpose", self.op("Reshape", x, np.array([0, -1, HEAD], np.int64)), perm=order)

    def remembered(self, x: str, name: str, cache: str) -> tuple[str, str]:
        """The keys and values of `x`, joined to the earlier ones and given out again."""
        keys = self.heads(self.linear(x, f"{name}.k_proj", bias=False), (1, 2, 0))
        values = self.heads(self.linear(x, f"{name}.v_proj"))
        keys = self.op("Concat", self.input(f"{cache}.keys", 3), keys, axis=2)
        values = self.op("Concat", self.input(f"{cache}.values", 3), values, axis=1)
        self.output(f"{cache}.all_keys", keys)
        self.output(f"{cache}.all_values", values)
        return keys, values

    def attend(self, x: str, name: str, keys: str, values: str, mask: str) -> str:
        queries = self.heads(self.op("Mul", self.linear(x, f"{name}.q_proj"), np.float32(HEAD**-0.5)))
        weights = self.op("Softmax", self.op("Add", self.op("MatMul", queries, keys), mask), axis=-1)
        mixed = self.op("Transpose", self.op("MatMul", weights, values), perm=(1, 0, 2))
        return self.linear(self.op("Reshape", mixed, np.array([0, -1], np.int64)), f"{name}.out_proj")

    def attend_self(self, x: str, layer: str, cache: str, mask: str) -> str:
        normed, name = self.norm(x, f"{layer}.self_attn_layer_norm"), f"{layer}.self_attn"
        return self.op("Add", x, self.attend(normed, name, *self.remembered(normed, name, cache), mask))

    def feed_forward(self, x: str, layer: str) -> str:
        hidden = self.op("Gelu", self.linear(self.norm(x, f"{layer}.final_layer_norm"), f"{layer}.fc1"))
        return self.op("Add", x, self.linear(hidden, f"{layer}.fc2"))


def encoder(weight: Callable[[str], Samples], layers: int) -> bytes:
    graph = Graph(weight)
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
    graph = Graph(weight)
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


def portable(model: bytes) -> bytes:
    """The same graph on the plain 8-bit kernel, with one scale for each row of weights and none for blocks.

    That is a little coarser. But without dot-product instructions, as on a Raspberry Pi 4, `MatMulNBits`
    unpacks its weights at every run.
    """
    loaded = onnx.load_from_string(model)
    constants = {tensor.name: tensor for tensor in loaded.graph.initializer}
    for node in loaded.graph.node:
        if node.op_type == "MatMulNBits":
            blocks, scales = (numpy_helper.to_array(constants[name]) for name in node.input[1:])
            largest = scales.max(axis=1)
            weight = blocks.astype(np.float32)
            weight -= 128
            weight *= (scales / largest[:, None])[..., None]
            rows = weight.round(out=weight).astype(np.int8).reshape(len(weight), -1)
            for name, value in zip(node.input[1:], (rows.T, largest), strict=True):
                constants[name].CopyFrom(numpy_helper.from_array(value, name))
            node.op_type = "DynamicQuantizeMatMul"
            del node.attribute[:]
    return bytes(loaded.SerializeToString())
