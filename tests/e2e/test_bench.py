"""`./dev bench` builds each contender as it says, whatever the build, and keeps the raw figures."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
import tuned

PROJECT = Path(__file__).resolve().parents[2]

# The figure tells the builds apart: the original 8, Clang's 4, the expert's 2 and acclimate's 1. An `#ifdef
# __clang__` would make tune build with Clang, whose version alone starts with a letter.
FIGURE = """#include "expert.h"
static int figure(void) {
  return EXPERT ? 2 : __VERSION__[0] > '9' ? 4 : THREADED ? 1 : 8;
}"""
EXPERT = "--- a/expert.h\n+++ b/expert.h\n@@ -1 +1 @@\n-#define EXPERT 0\n+#define EXPERT _OPENMP\n"


def bench(*arguments):
    command = [sys.executable, PROJECT / "tools/bench.py", *arguments]
    return subprocess.run(command, capture_output=True, text=True, timeout=300, check=False)


@pytest.mark.parametrize("program", ['sources = ["*.c"]', 'build = "make"\nrun = "./sim"'])
def test_each_column_runs_its_own_build(folder, tmp_path, program):
    tuned.write(folder, after=tuned.PRINT + 'printf("took %d\\n", figure());', declarations=FIGURE)
    (folder / "expert.h").write_text("#define EXPERT 0\n")
    (folder / "expert.patch").write_text(EXPERT)
    (folder / "Makefile").write_text("sim: main.c\n\t/usr/bin/gcc -O2 main.c -o sim -lm\n")
    (folder / "acclimate.toml").write_text(program)
    (folder / "bench.toml").write_text("figure = 'took (\\d)'")
    options = ("--rounds", "2", "--skip", "autopar,equal-flags", "--keep", tmp_path / "kept")
    done = bench(folder, *options, "--", *tuned.SCORED, "--ignore", "took .*")
    assert done.returncode == 0, done.stderr

    rows = [[cell.strip() for cell in line.split("|")[1:-1]] for line in done.stdout.splitlines()]
    assert rows[0] == ["Program", "Original", "Polly", "Expert", "acclimate", "Basis", "Search", "Checks"]
    assert rows[2][5] == "proven"
    assert rows[2][6].endswith(" cycles")
    assert rows[3][:5] == ["project, own timer", "8 s", "2.00", "4.00", "8.00"]
    kept = json.loads((tmp_path / "kept/project/times.json").read_text())
    assert {len(samples["seconds"]) for samples in kept["samples"].values()} == {2}
    assert (tmp_path / "kept/project/result/changes.patch").exists()
    assert not (folder / "sim").exists()


def test_a_run_that_does_not_print_what_is_expected_fails(folder):
    (folder / "main.c").write_text("int main(void) { return 0; }")
    (folder / "acclimate.toml").write_text('sources = ["main.c"]')
    (folder / "bench.toml").write_text("expect = 'passed'")
    done = bench(folder, "--skip", "autopar,polly,acclimate")
    assert done.returncode == 1
    assert "did not print 'passed'" in done.stderr
    assert "failed" in done.stdout


@pytest.mark.parametrize("patch", sorted(PROJECT.glob("examples/*/expert.patch")), ids=lambda patch: patch.parent.name)
def test_the_experts_patches_fit_the_examples(patch):
    subprocess.run(["patch", "-p1", "--dry-run", "--fuzz=0", "-i", patch], cwd=patch.parent, check=True)
