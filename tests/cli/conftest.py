import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("RIDGELAB", ROOT / "build/release/ridgelab")).resolve()


def shell(command):
    done = subprocess.run(["bash", "-c", command], capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, f"{command}\n{done.stderr}"
    return done.stdout


class Program:
    """Runs ridgelab in the current folder."""

    path = PROGRAM
    root = ROOT

    def run(self, *args, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
        return subprocess.run([PROGRAM, *map(str, args)], text=True, timeout=120, **options)

    def __call__(self, *args, **options):
        done = self.run(*args, **options)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def json(self, *args):
        return json.loads(self(*args, "--format", "json"))

    def refusal(self, *args, **options):
        done = self.run(*args, **options)
        assert (done.returncode, done.stdout) == (2, ""), done.stderr
        return done.stderr


@pytest.fixture
def ridgelab(tmp_path, monkeypatch):
    """The program, in a new folder that holds the examples."""
    shutil.copytree(ROOT / "examples", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    return Program()


@pytest.fixture
def on_path(ridgelab, monkeypatch):
    """Lets a shell find the program by its name."""
    monkeypatch.setenv("PATH", str(PROGRAM.parent), prepend=os.pathsep)
