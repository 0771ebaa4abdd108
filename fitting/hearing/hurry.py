"""A copy of the converted model that is nearly twice as fast, and a little rougher.

It has one scale for each row, where the product has one for each block. That needs a processor with VNNI or a
recent ARM: without, the 8-bit products overflow.
"""

import shutil
from pathlib import Path

import numpy as np
import onnx
from onnx import helper, numpy_helper


def hurried(model: Path, target: Path) -> Path:
    shutil.copytree(model, target, dirs_exist_ok=True)
    for path in target.glob("*.onnx"):
        network = onnx.load(path)
        graph = network.graph
        graph.initializer.append(numpy_helper.from_array(np.array([-1]), "last"))
        constants = {each.name: each for each in graph.initializer}
        nodes = [new for node in graph.node for new in _by_rows(node, constants)]
        del graph.node[:]
        graph.node.extend(nodes)
        onnx.save(network, path)
    return target


def _by_rows(node: onnx.NodeProto, constants: dict[str, onnx.TensorProto]) -> list[onnx.NodeProto]:
    if node.op_type != "MatMulNBits":
        return [node]
    (x, blocks, scales), (y,) = node.input, node.output
    weight = (numpy_helper.to_array(constants[blocks]) - np.float32(128)) * numpy_helper.to_array(
        constants[scales]
    )[..., None]
    weight = weight.reshape(len(weight), -1)
    scale = np.abs(weight).max(axis=1) / 127
    constants[blocks].CopyFrom(
        numpy_helper.from_array(np.round(weight.T / scale).astype(np.int8, order="C"), blocks)
    )
    constants[scales].CopyFrom(numpy_helper.from_array(scale, scales))
    return [
        helper.make_node("Abs", [x], [f"{y}.size"]),
        helper.make_node("ReduceMax", [f"{y}.size", "last"], [f"{y}.most"]),
        helper.make_node("Div", [x, f"{y}.most"], [f"{y}.x"]),
        helper.make_node(
            "DynamicQuantizeMatMul", [f"{y}.x", blocks, scales], [f"{y}.y"], domain="com.microsoft"
        ),
        helper.make_node("Mul", [f"{y}.y", f"{y}.most"], [y]),
    ]
