"""ONNX Runtime, with its telemetry off. Nothing else imports it."""

import os
from collections.abc import Mapping
from pathlib import Path

from petrilens.vision.sight import Floats

# The official builds report to Microsoft unless this is set before they load.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnxruntime

onnxruntime.disable_telemetry_events()


class Session:
    """One graph. Many threads may call it at once; each call uses `threads` cores."""

    def __init__(self, graph: Path | bytes, threads: int = 1) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
        self._outputs = [output.name for output in self._session.get_outputs()]

    def __call__(self, **inputs: Floats) -> Mapping[str, Floats]:
        return dict(zip(self._outputs, self._session.run(None, inputs), strict=True))
