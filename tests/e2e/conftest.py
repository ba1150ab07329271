"""Fixtures that drive the built `acclimate` as a user would."""

import os
import subprocess
from pathlib import Path

import pytest

BINARY = Path(os.environ.get("ACCLIMATE_BINARY", Path(__file__).resolve().parents[2] / "build/bin/acclimate"))


class Acclimate:
    """The command, with a state folder of its own."""

    def __init__(self, home):
        self.home = home
        self.binary = BINARY

    def start(self, *arguments, cwd, env=None, stdin=subprocess.DEVNULL, **options):
        inherited = {name: value for name, value in os.environ.items() if name not in ("CC", "CXX", "MAKEFLAGS")}
        return subprocess.Popen(
            [BINARY, *map(str, arguments)],
            cwd=cwd,
            env={**inherited, "ACCLIMATE_HOME": str(self.home), **(env or {})},
            stdin=stdin,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            errors="replace",
            **options,
        )

    def __call__(self, *arguments, cwd, status=0, timeout=300, **options):
        """Runs to the end and checks the exit status, unless `status` is None."""
        with self.start(*arguments, cwd=cwd, **options) as process:
            try:
                out, err = process.communicate(timeout=timeout)
            finally:
                process.kill()
        assert status in (None, process.returncode), f"exit status {process.returncode}\n{out}\n{err}"
        return subprocess.CompletedProcess(process.args, process.returncode, out, err)


@pytest.fixture
def acclimate(tmp_path):
    return Acclimate(tmp_path / "state")


@pytest.fixture
def folder(tmp_path):
    """An empty folder for the user's project."""
    path = tmp_path / "project"
    path.mkdir()
    return path
