"""Rewrites a graph of the first layout, whose kernel took twice as long, without a new download."""

import numpy as np
import onnx
from onnx import numpy_helper

from voice_mia.hearing.onnx_graph import OnnxGraph
from voice_mia.hearing.whisper.graphs import product


def upgraded(model: bytes) -> bytes:
    old, new = onnx.load_from_string(model).graph, OnnxGraph()
    values = {each.name: numpy_helper.to_array(each) for each in old.initializer}
    names = {
        each.name: new.input(each.name, len(each.type.tensor_type.shape.dim), each.type.tensor_type.elem_type)
        for each in old.input
    }
    for node in old.node:
        inputs = [names.get(name) or values[name] for name in node.input]
        if node.op_type == "Identity":
            if not ("mel" in names and node.output[0].startswith("self")):
                new.output(node.output[0], names[node.input[0]])
        elif node.op_type == "MatMulNBits":
            blocks, scales = (values[name] for name in node.input[1:])
            weight = (blocks - np.float32(128)) * scales[..., None]
            names[node.output[0]] = product(new, names[node.input[0]], weight.reshape(len(weight), -1))
        else:
            attributes = {each.name: onnx.helper.get_attribute_value(each) for each in node.attribute}
            results = new.op_with(len(node.output), node.op_type, *inputs, **attributes)
            names |= zip(node.output, results, strict=True)
    return new.model()
