import contextlib
import json
import os
import pty
import signal
import subprocess
import time
from pathlib import Path

import pytest

CSV = ["--format", "csv"]
SMALL = ["simulate", "study.toml", "--replications", 3000]
LONG = ["simulate", "long.toml", *CSV]


@pytest.fixture
def long_study(ridgelab):
    Path("long.toml").write_text(
        'replications = 600000\nmethods = ["ols", "ridge(k=hkb)"]\nsampling = "rows"\n'
        "design = {n = 100, p = 4, rho = 0.9}\n"
    )


@contextlib.contextmanager
def running(ridgelab, *args, **options):
    # The program goes on ignoring Ctrl-C if it starts so, as a shell's background jobs do.
    options["preexec_fn"] = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen([ridgelab.path, *args, "--threads", "1"], **options) as process:
        try:
            yield process
        finally:
            process.kill()


def crawl(process, until):
    """Let a process run in brief bursts, so that it outlasts its timers on any machine."""
    while not until():
        assert process.poll() is None, "the study ended first"
        process.send_signal(signal.SIGSTOP)
        time.sleep(0.25)
        process.send_signal(signal.SIGCONT)
        time.sleep(0.002)


def test_a_killed_run_resumes_to_the_same_numbers(ridgelab, long_study):
    with running(ridgelab, *LONG, "--save", "run.json") as process:
        crawl(process, Path("run.json").exists)
    assert not json.loads(Path("run.json").read_text())["finished"]
    Path("copy.json").write_text(Path("run.json").read_text())

    plain = ridgelab(*LONG)
    resumed = ridgelab.run(*LONG, "--save", "run.json")
    assert "Resuming" in resumed.stderr
    assert resumed.stdout == plain
    assert ridgelab("simulate", "copy.json", *CSV) == plain


def test_ctrl_c_loses_nothing_without_save(ridgelab, long_study):
    terminal, screen = pty.openpty()
    os.set_blocking(terminal, False)

    def bar_is_drawn():
        with contextlib.suppress(BlockingIOError):
            return b"%" in os.read(terminal, 4096)

    with running(ridgelab, *LONG, stderr=screen) as process:
        crawl(process, bar_is_drawn)
        process.send_signal(signal.SIGINT)
        assert process.wait() == 1
    assert len(list(Path("state/ridgelab").iterdir())) == 1

    resumed = ridgelab.run(*LONG)
    assert "Resuming" in resumed.stderr
    assert "\x1b" not in resumed.stderr
    assert list(Path("state/ridgelab").iterdir()) == []
    assert resumed.stdout == ridgelab(*LONG)


def test_shards_merge_to_the_plain_run(ridgelab):
    parts = [f"part{index}.json" for index in (1, 2, 3)]
    for index, part in enumerate(parts, 1):
        assert f"Shard {index} of 3" in ridgelab(*SMALL, "--shard", f"{index}/3", "--save", part)
    plain = ridgelab.json(*SMALL)
    assert ridgelab.json("simulate", "--merge", *parts, "--save", "all.json") == plain
    assert ridgelab.json("simulate", "all.json") == plain
    assert "missing shard 2 of 3" in ridgelab.refusal("simulate", "--merge", *parts[::2])
    assert "--merge" in ridgelab.refusal("simulate", *parts)


def test_a_saved_result_is_kept_from_another_study(ridgelab):
    shown = ridgelab(*SMALL, "--save", "result.json")
    assert "differs in 'seed'" in ridgelab.refusal(*SMALL, "--seed", 2, "--save", "result.json")
    assert "study file" in ridgelab.refusal("simulate", "result.json", "--seed", 2)
    assert ridgelab("simulate", "result.json") == shown


def test_a_replication_can_be_written_out_and_refitted(ridgelab):
    drawn = ridgelab("simulate", "study.toml", "--draw", "1,17")
    assert drawn.startswith("x1,x2,x3,x4,y\n")
    assert drawn != ridgelab("simulate", "study.toml", "--draw", "1,18")
    assert "n: 20 " in ridgelab("fit", "-", "-y", "y", input=drawn)


def test_the_users_x_is_found_beside_the_study_and_stored_with_the_result(ridgelab):
    Path("in").mkdir()
    Path("hald.csv").rename("in/x.csv")
    Path("in/s.toml").write_text(
        'methods = "ols"\n[design]\ndata = "x.csv"\ncolumns = ["x1", "x2", "x3"]\n'
    )
    assert "overwrite" in ridgelab.refusal("simulate", "in/s.toml", "-o", "in/x.csv")
    (row,) = ridgelab.json("simulate", "in/s.toml", "--save", "result.json")["results"]
    assert (row["n"], row["p"]) == (13, 3)
    Path("in/x.csv").unlink()
    assert (
        ridgelab("simulate", "result.json", "--draw", "1,1").splitlines()[1].startswith("7,26,6,")
    )


def test_a_derived_rule_can_be_fitted(ridgelab):
    rule = ridgelab.json("derive", "study.toml", "--replications", 300)["rule"]
    fit = ridgelab.json("fit", "hald.csv", "-y", "y", "-m", f"ridge(k={rule})")
    assert fit["parameters"]["k"] > 0
