"""Generated loop nests keep their results, and go parallel only where brute force finds no dependence."""

import json
import os
import random
import re
import subprocess

import loop_nests
import pytest

SEEDS = range(int(os.environ.get("ACCLIMATE_SEEDS", "8")))
NESTS = 40
# GCC asks for one thread where an `if` clause fails.
COUNT_LAUNCHES = """
int launches;
void __real_GOMP_parallel(void (*)(void *), void *, unsigned, unsigned);
void __wrap_GOMP_parallel(void (*body)(void *), void *data, unsigned threads, unsigned flags) {
  launches += threads != 1;
  __real_GOMP_parallel(body, data, threads, flags);
}
"""


def build_and_run(folder, source, *flags):
    (folder / "built.c").write_text(source)
    command = ["gcc", "-w", "-fopenmp", "-Wl,--wrap=GOMP_parallel", *flags, "built.c", "count.c", "-o", "built"]
    subprocess.run(command, cwd=folder, check=True)
    environment = {**os.environ, "OMP_NUM_THREADS": "3", "OMP_WAIT_POLICY": "passive"}
    done = subprocess.run(["./built"], cwd=folder, env=environment, capture_output=True, text=True, check=True)
    return done.stdout.split(), [int(count) for count in done.stderr.split()]


@pytest.mark.parametrize("seed", SEEDS)
def test_generated_nests_keep_their_results(acclimate, folder, tmp_path, seed):
    chance = random.Random(seed)
    nests = [loop_nests.random_nest(chance, f"nest{number}") for number in range(NESTS)]
    source, first_loop = loop_nests.program(nests)
    (folder / "nests.c").write_text(source + "__attribute__((weak)) int launches;\n")
    (tmp_path / "count.c").write_text(COUNT_LAUNCHES)

    listed = json.loads(acclimate("analyze", "nests.c", "--json", cwd=folder).stdout)["loops"]
    verdicts = {loop["line"]: loop["verdict"] for loop in listed}
    summing = {loop["line"] for loop in listed if "`p` is a reduction" in loop["reason"]}
    acclimate("rewrite", "nests.c", "--target", "multicore", "--out", "out", cwd=folder)
    # A guard's own scan is shared out too, and is not a launch of the loop.
    rewritten = re.sub(r"#pragma omp .*acclimate_scan.*", "", (folder / "out/src/nests.c").read_text())
    expected, _ = build_and_run(tmp_path, source, "-O0")
    results, launches = build_and_run(tmp_path, rewritten, "-O2")

    calls = [(nest, call) for nest in nests for call in nest.calls]
    for (nest, call), result, wanted, launched in zip(calls, results, expected, launches, strict=True):
        story = "\n".join([*nest.lines, str(call)])
        assert result == wanted, story
        found = [verdicts[first_loop[nest.name] + level] for level in range(len(nest.loops))]
        safe = [level for level, verdict in enumerate(found) if verdict in ("parallel", "guarded")]
        for level in safe:
            sums_into_p = first_loop[nest.name] + level in summing
            independent = list(loop_nests.independent_instances(nest, call, level, sums_into_p))
            assert found[level] == "guarded" or all(independent), story
            assert level != safe[0] or launched <= sum(independent), story
    assert sum(launched > 0 for launched in launches) >= len(calls) // 5
