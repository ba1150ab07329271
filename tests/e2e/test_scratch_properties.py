"""Generated loops with scratch space, callees, row pointers and array reductions keep their results, without races."""

import json
import os
import random
import subprocess
from pathlib import Path

import pytest
import scratch_nests

SEEDS = range(int(os.environ.get("ACCLIMATE_SEEDS", "3")))
NESTS = 40


def digests(folder, *command):
    subprocess.run([*command, "-w", "-o", "built"], cwd=folder, check=True)
    environment = {
        **os.environ,
        "OMP_NUM_THREADS": "3",
        "OMP_WAIT_POLICY": "passive",
        "ASAN_OPTIONS": "detect_leaks=0",
        "TSAN_OPTIONS": "ignore_noninstrumented_modules=1",
    }
    done = subprocess.run(["./built"], cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[:3000]
    return done.stdout.split()


@pytest.mark.parametrize("seed", SEEDS)
def test_generated_scratch_keeps_its_results(acclimate, folder, seed):
    (folder / "nests.c").write_text(scratch_nests.program(random.Random(seed), NESTS))
    acclimate("rewrite", "nests.c", "--target", "multicore", "--out", "out", cwd=folder)
    libraries = subprocess.run(["llvm-config-19", "--libdir"], capture_output=True, text=True).stdout.strip()

    expected = digests(folder, "gcc", "nests.c")
    for compiler in (["gcc", "-fsanitize=address"], ["clang-19", "-fsanitize=thread", f"-Wl,-rpath,{libraries}"]):
        found = digests(folder, *compiler, "-fopenmp", "out/src/nests.c")
        wrong = [f"nest{at // 5}" for at, pair in enumerate(zip(found, expected, strict=True)) if pair[0] != pair[1]]
        assert not wrong, wrong[0]
    rewritten = (folder / "out/src/nests.c").read_text()
    assert rewritten.count("own copy of the scratch") >= 3
    assert rewritten.count("acclimate_rows_apart(&") >= 1


def test_scratch_and_slices_in_other_files(acclimate, folder):
    files = {
        "line.h": "extern double *shared;\nvoid smooth(double *row, int n);\nvoid mirror(double *row, int n);\n",
        "line.c": """#include "line.h"
static double hidden[64];
double *shared;
void smooth(double *row, int n) {
  int j;
  for (j = 0; j < n; j++) hidden[j] = row[j];
  for (j = 1; j < n; j++) row[j] = hidden[j] + hidden[j - 1];
}
void mirror(double *row, int n) {
  int j;
  for (j = 0; j < n; j++) shared[j] = row[j];
  for (j = 0; j < n; j++) row[j] = shared[n - 1 - j];
}
""",
        "main.c": """#include <stdio.h>
#include <stdlib.h>
#include "line.h"
static double grid[50][64];
int main(void) {
  int i;
  double sum = 0;
  shared = malloc(64 * sizeof *shared);
  for (i = 0; i < 50 * 64; i++) grid[i / 64][i % 64] = i % 17;
  for (i = 0; i < 50; i++) {
    smooth(grid[i], 64);
    mirror(grid[i], 64);
  }
  for (i = 0; i < 50; i++) sum = sum / 2 + grid[i][i];
  printf("%.17g %g\\n", sum, shared[9]);
  free(shared);
  return 0;
}
""",
    }
    for name, text in files.items():
        (folder / name).write_text(text)
    program = ["main.c", "line.c", "--cflags=-std=c89"]
    listed = json.loads(acclimate("analyze", *program, "--json", cwd=folder).stdout)["loops"]
    reason = next(loop["reason"] for loop in listed if (loop["file"], loop["line"]) == ("main.c", 10))
    assert "its own `hidden`, `shared`" in reason

    acclimate("rewrite", *program, "--target", "multicore", "--out", "out", cwd=folder)
    strict = ["gcc", "-O2", "-std=c89", "-pedantic", "-Wall", "-Wextra", "-Werror", "-fopenmp"]
    subprocess.run([*strict, "main.c", "line.c", "-o", "strict"], cwd=folder / "out/src", check=True)
    assert digests(folder / "out/src", *strict, "main.c", "line.c") == digests(folder, "gcc", "main.c", "line.c")


def test_the_line_solver_example_is_proven(acclimate, folder):
    source = (Path(__file__).resolve().parents[2] / "examples/tridiagonal/tridiagonal.c").read_text()
    (folder / "solver.c").write_text(source.replace(": 48;", ": 9;"))
    acclimate("rewrite", "solver.c", "--target", "multicore", "--exact", "--out", "out", cwd=folder)
    assert (folder / "out/src/solver.c").read_text().count("own copy of the scratch") == 3
    assert digests(folder, "gcc", "-fopenmp", "out/src/solver.c") == digests(folder, "gcc", "solver.c")
