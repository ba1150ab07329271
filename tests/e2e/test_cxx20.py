"""The loop cases of C++20, which has `std::span` and compares iterators with `<=>`."""

import json
import shutil
from pathlib import Path

import pytest
from test_loop_cases import ALLOWED, CASES, MARK, output_of

STANDARD = "-std=c++20"


@pytest.mark.parametrize(
    "case", [Path(__file__).parent / "cxx20/spans.cpp", CASES / "iterators.cpp"], ids=lambda case: case.name
)
def test_case(acclimate, folder, case):
    shutil.copy(case, folder)
    shutil.copy(CASES / "case.h", folder)
    program = (case.name, f"--cflags={STANDARD}")

    listed = json.loads(acclimate("analyze", *program, "--json", cwd=folder).stdout)["loops"]
    loops = {loop["line"]: loop for loop in listed if loop["file"] == case.name}
    for number, line in enumerate(case.read_text().splitlines(), 1):
        if mark := MARK.search(line):
            assert loops[number]["verdict"] in ALLOWED[mark[1]], loops[number]

    acclimate("rewrite", *program, "--target", "multicore", "--out", "out", cwd=folder)
    output_of(["g++", STANDARD, case.name, "-o", "original"], folder)
    for compiler in ("g++", "clang++-19"):
        output_of([compiler, STANDARD, "-fopenmp", f"out/src/{case.name}", "-o", "variant"], folder)
        result = output_of(["./variant"], folder, OMP_NUM_THREADS="5", OMP_WAIT_POLICY="passive")
        assert result == output_of(["./original"], folder)
