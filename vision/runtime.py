"""ONNX Runtime, with its telemetry off. Nothing else imports it."""

import io
import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import redirect_stdout
from functools import cache, partial
from pathlib import Path

from petrilens.cache.built import load_built
from petrilens.vision.sight import Floats

# The official builds report to Microsoft unless this is set before they load.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnxruntime

onnxruntime.disable_telemetry_events()

CPU, CUDA = "CPUExecutionProvider", "CUDAExecutionProvider"
_CUDA_OPTIONS = {"cudnn_conv_algo_search": "HEURISTIC"}
"""The default would time every algorithm again for each shape of photo."""


class Session:
    """One graph. Many threads may call it at once; each call uses `threads` cores."""

    def __init__(self, graph: Path | bytes, threads: int = 1, *, gpu: bool = False) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.log_severity_level = 3
        providers = [(CUDA, _CUDA_OPTIONS), CPU] if gpu else [CPU]
        self._session = onnxruntime.InferenceSession(
            graph, options, providers, enable_fallback=False
        )
        self._outputs = [output.name for output in self._session.get_outputs()]
        self.on_gpu = CUDA in self._session.get_providers()

    def __call__(self, **inputs: Floats) -> Mapping[str, Floats]:
        return dict(zip(self._outputs, self._session.run(None, inputs), strict=True))


@cache
def gpu_works() -> bool:
    """Whether the `gpu` extra is installed, and a GPU runs a small graph."""
    if CUDA not in onnxruntime.get_available_providers():
        return False
    from petrilens.vision.probe import probe

    onnxruntime.set_default_logger_severity(4)  # Having no GPU is no error.
    graph, inputs = probe()
    try:
        with redirect_stdout(io.StringIO()):
            onnxruntime.preload_dlls()
        session = Session(graph, gpu=True)
        session(**inputs)
    except Exception:  # Its errors have no base class of their own.
        return False
    return session.on_gpu


def load_graphs(paths: Sequence[Path], build: Callable[[bool], Sequence[bytes]]) -> list[Session]:
    """A model's graphs, on a GPU if one works. `build` returns them, in int8 if it is given True.

    CUDA has none of the int8 operators, so a GPU gets fp32 graphs.
    """
    if gpu := gpu_works():
        paths = [path.with_suffix(".fp32.onnx") for path in paths]
    return load_built(paths, partial(build, not gpu), partial(Session, gpu=gpu))
