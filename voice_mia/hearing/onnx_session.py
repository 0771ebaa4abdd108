"""Loads an ONNX graph for short inputs of any length."""

from pathlib import Path

import onnxruntime


def session(path: Path, threads: int) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")  # it would heat a silent room
    options.enable_mem_pattern = False  # it keeps a plan for every shape, and each utterance has its own
    options.enable_cpu_mem_arena = False  # the graphs run in turn, and each would keep its largest need
    options.log_severity_level = 4
    return onnxruntime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])
