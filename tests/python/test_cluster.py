import os
import signal

import dask.array as da
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
import ridgelab
from distributed import Client, LocalCluster
from numpy.testing import assert_allclose

pytestmark = pytest.mark.filterwarnings("ignore::ridgelab.Note")


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    with (
        LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            worker_dashboard_address="127.0.0.1:0",
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
            local_directory=tmp_path_factory.mktemp("dask"),
        ) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        yield client


@pytest.mark.parametrize("changes", [{}, {"family": "binomial"}])
def test_a_study_equals_the_local_run_bit_for_bit(client, study, changes):
    study |= changes
    expected = ridgelab.simulate(study).summary("json")
    assert ridgelab.simulate(study, client=client, save="result.json").summary("json") == expected
    assert ridgelab.load_results("result.json").summary("json") == expected
    with pytest.raises(ridgelab.InputError, match="seed"):
        ridgelab.simulate(study, seed=2, client=client, save="result.json")


def assert_same_fit(ours, theirs):
    assert (ours.terms, ours.facts["n"]) == (theirs.terms, theirs.facts["n"])
    assert [note.message for note in ours.notes] == [note.message for note in theirs.notes]
    for column in ("estimate", "std_error", "conf_low"):
        assert_allclose(ours["coefficients"][column], theirs["coefficients"][column], rtol=1e-9)


@pytest.mark.parametrize(
    ("method", "family"),
    [
        ("ols", "gaussian"),
        ("ridge(k=auto)", "gaussian"),
        ("ridge(k=cv)", "gaussian"),
        ("ridge(k=auto)", "binomial"),
        ("ridge(k=hkb)", "poisson"),
    ],
)
def test_a_partitioned_array_equals_the_whole(client, xy, method, family):
    X, y = xy
    y = {"gaussian": y, "binomial": y > 3, "poisson": abs(y).round()}[family]
    options = {"family": family, "weights": np.linspace(1, 2, 200), "offset": X[:, 0] ** 2 / 50}
    rows = (0, 1, 19, *[20] * 9) if family == "gaussian" else (0, 70, 130)
    blocks = da.from_array(X + 100, chunks=(rows, 3))
    spread = ridgelab.fit(blocks, da.from_array(y, chunks=70), method, client=client, **options)
    assert_same_fit(spread, ridgelab.fit(X + 100, y, method, **options))


def test_a_partitioned_frame_equals_the_whole(client, xy):
    X, y = xy
    frame = pd.DataFrame(X, columns=list("abcde")).assign(y=y)
    frame["soil"] = np.repeat(["sand", "clay", "loam"], [90, 60, 50])
    frame.loc[:45, "b"] = np.nan
    parts = dd.from_pandas(frame, npartitions=5)
    whole = ridgelab.fit(frame, "y")
    assert_same_fit(ridgelab.fit(parts, "y", client=client), whole)
    assert_same_fit(ridgelab.fit(parts.drop(columns="y"), parts.y), whole)
    assert_same_fit(ridgelab.fit(parts[parts.soil != "sand"], "y"), ridgelab.fit(frame[90:], "y"))


def test_the_first_partition_does_not_decide_what_a_column_is(xy):
    X, y = xy
    frame = pd.DataFrame(X, columns=list("abcde")).assign(y=y)
    frame["firm"] = [f"f{i % 40}" for i in range(200)]
    frame["soil"] = [None] * 40 + ["sand"] * 90 + ["clay"] * 70
    frame.loc[:45, "b"] = np.nan
    frame.loc[150:, "c"] = np.nan
    parts = dd.from_pandas(frame, npartitions=5)
    assert_same_fit(ridgelab.fit(parts, "y"), ridgelab.fit(frame, "y"))
    unknown_levels = parts.astype({"soil": "category"})
    assert_same_fit(ridgelab.fit(unknown_levels, "y"), ridgelab.fit(unknown_levels.compute(), "y"))


def test_a_fit_that_needs_all_the_rows_gathers_them(client, xy, monkeypatch):
    X, y = xy
    blocks = da.from_array(X, chunks=50)
    method = "ridge(k=loocv)"
    assert_same_fit(ridgelab.fit(blocks, y, method, client=client), ridgelab.fit(X, y, method))
    panel = pd.DataFrame(X, columns=list("abcde")).assign(
        y=y, firm=[f"f{i % 40}" for i in range(200)], year=np.arange(200) // 40 + 2001
    )
    spread = ridgelab.fit(dd.from_pandas(panel, npartitions=5), "y")
    assert spread.facts["group"] == "firm"
    assert_same_fit(spread, ridgelab.fit(panel, "y"))
    monkeypatch.setattr(ridgelab._core, "memory_limit", lambda: 1000)
    with pytest.raises(ridgelab.InputError, match=r"leave-one-out.*at hand"):
        ridgelab.fit(blocks, y, method)


def test_the_linear_model_takes_one_pass(xy):
    reads = []
    blocks = da.from_array(xy[0], chunks=(50, 5))
    blocks = blocks.map_blocks(lambda block: reads.append(block[0, 0]) or block, meta=xy[0][:0])
    ridgelab.fit(blocks, xy[1])
    assert sorted(reads) == sorted(xy[0][[0, 0, 50, 100, 150], 0])


def test_a_partitioned_fit_names_what_is_wrong(client, xy):
    X, y = xy
    with pytest.raises(ridgelab.InputError, match="shape"):
        ridgelab.fit(da.from_array(X), y[1:])
    with pytest.raises(ridgelab.InputError, match="partitioned as X"):
        ridgelab.fit(dd.from_array(X), y)
    X[102, 1] = np.nan
    with pytest.raises(ridgelab.InputError, match="index 2: column 'x2' is NaN in row 3"):
        ridgelab.fit(da.from_array(X, chunks=50), y, client=client)


def test_a_workers_error_reaches_the_caller(client, study):
    with pytest.raises(ridgelab.InputError, match="hkbb"):
        ridgelab.simulate({**study, "methods": "ridge(k=hkbb)"}, client=client)


def test_a_study_outlives_a_killed_worker(client, study):
    workers = set(client.run(os.getpid).values())
    victim = min(workers)
    shares = []

    def kill_after_the_first_shard(share):
        if not shares:
            os.kill(victim, signal.SIGKILL)
        shares.append(share)

    study["replications"] = 1_000_000
    spread = ridgelab.simulate(study, client=client, progress=kill_after_the_first_shard)
    assert shares[0] < shares[-1] == 1
    assert spread.summary("json") == ridgelab.simulate(study).summary("json")
    client.wait_for_workers(2)
    assert victim not in client.run(os.getpid).values()
