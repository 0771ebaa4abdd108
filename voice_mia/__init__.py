"""An offline voice referee for Mia. The public interface is the command line and its JSON."""

import os

# Native libraries read these once, on import, so they are set before any of them loads.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # ONNX Runtime reports to its maker unless told not to
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
os.environ.setdefault("HF_HUB_VERBOSITY", "critical")  # we give the cause of a failure, in one line
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # idle worker threads spin, and our matrices are small
os.environ.setdefault("OMP_THREAD_LIMIT", "1")

__all__: list[str] = []
