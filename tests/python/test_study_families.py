"""Studies against the benchmark's NumPy version, which shares no code and no draws with them."""

from dataclasses import replace
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest
import ridgelab


@pytest.mark.parametrize("row", ["13", "14", "19a", "19b", "19c", "19d", "19e", "19f"])
def test_a_study_agrees_with_numpy(row, monkeypatch, tmp_path):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "bench")
    work = next(work for work in import_module("workloads").WORKLOADS if work.row == row)
    replace(work, replications=20_000).write(tmp_path)
    ours = ridgelab.simulate(tmp_path / "study.toml").to_pandas()
    rng = np.random.default_rng(5)
    losses = np.array(import_module("numpy_study").batch_losses(work, work.rho, 2000, rng))
    error = np.hypot(ours.mse_se, losses.std(1) / np.sqrt(2000))
    assert (ours.failed == 0).all()
    assert (abs(ours.mse - losses.mean(1)) < 4 * error).all()
    assert (error / ours.mse).median() < 0.03
