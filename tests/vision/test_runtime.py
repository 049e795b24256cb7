"""Choosing between the CPU and a GPU."""

import numpy as np
import pytest

from petrilens.vision import runtime
from petrilens.vision.probe import probe

pytestmark = pytest.mark.filterwarnings("ignore:Specified provider")
without_gpu = pytest.mark.skipif(runtime.gpu_works(), reason="a GPU works here")


def test_the_probe_gives_ones_wherever_it_runs():
    graph, inputs = probe()
    assert np.allclose(runtime.Session(graph, gpu=runtime.gpu_works())(**inputs)["out"], 1)


@without_gpu
def test_a_provider_that_does_not_start_is_not_chosen(monkeypatch, capsys):
    monkeypatch.setattr(runtime.onnxruntime, "get_available_providers", lambda: [runtime.CUDA])
    assert not runtime.gpu_works.__wrapped__()
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize(("gpu", "name"), [(False, "model.onnx"), (True, "model.fp32.onnx")])
def test_each_processor_has_graphs_of_its_own(tmp_path, monkeypatch, gpu, name):
    monkeypatch.setattr(runtime, "gpu_works", lambda: gpu)
    asked = []
    runtime.load_graphs([tmp_path / "model.onnx"], lambda int8: asked.append(int8) or [probe()[0]])
    assert (asked, [path.name for path in tmp_path.glob("*.onnx")]) == ([not gpu], [name])
