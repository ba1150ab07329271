"""`--trust-tests` moves an unproven loop only if a trace of every case shows no dependence."""

import re
import subprocess

import pytest
import tuned

DECLARATIONS = """int order[N];
struct triple { long double x, y, z; } wide[N];
static double slow(double x) {
  double steps[6];
  for (int step = 0; step < 6; step++)
    steps[step * 5 % 6] = x = sqrt(x + step);
  return steps[order[0] % 6] + x;
}
__attribute__((noinline)) static double first(struct triple whole) { return whole.x; }"""

# A permutation, unless there is an argument: then the last entry repeats the first.
BEFORE = "for (int i = 0; i < N; i++) order[i] = argc > 1 && i == N - 1 ? 0 : i * 7 % N;"

SCATTER = "for (int i = 0; i < N; i++) /* here */\n a[order[i]] = slow(i);"

SCRATCH = """double line[16] = {0};
  for (int i = 0; i < N / 8; i++) { /* here */
    for (int k = 0; k < @FILLED@; k++)
      line[order[k] % 16] = k + i;
    double x = 0;
    for (int k = 0; k < 16; k++)
      x = slow(x + line[k]);
    a[i] = x;
  }"""


def tune(acclimate, folder, work, *options, after=tuned.PRINT):
    """The result, and the entry of the marked loop."""
    tuned.write(folder, before=BEFORE, work=work, after=after, declarations=DECLARATIONS)
    result = tuned.tune(acclimate, folder, *options)
    line = (folder / "main.c").read_text().partition("/* here */")[0].count("\n") + 1
    entries = [loop for loop in result["moved"] + result["left_serial"] if loop["line"] == line]
    return result, entries[0] if entries else None


def test_a_scatter_through_a_permutation_moves_only_with_the_option(acclimate, folder):
    result, loop = tune(acclimate, folder, SCATTER)
    assert loop in result["left_serial"]
    assert "The trace" not in loop["reason"]

    result, loop = tune(acclimate, folder, SCATTER, "--trust-tests")
    assert tuned.won(result)
    assert loop["proof"] == "tested"
    assert "all 400000 iterations (1 entry) of 1 test case" in result["summary"]
    assert "not proven" in (folder / "out/changes.patch").read_text()


@pytest.mark.parametrize(
    ("after", "clause"),
    [(tuned.PRINT, " private(line)"), (tuned.PRINT + 'printf("%g\\n", line[3]);', " lastprivate(line)")],
)
def test_scratch_with_indirect_subscripts_gets_copies(acclimate, folder, after, clause):
    result, loop = tune(acclimate, folder, SCRATCH.replace("@FILLED@", "16"), "--trust-tests", after=after)
    assert tuned.won(result)
    assert loop["proof"] == "tested"
    assert clause in (folder / "out/changes.patch").read_text()


def test_memory_that_lives_within_an_iteration_is_not_shared(acclimate, folder):
    work = """for (int i = 0; i < N; i++) { /* here */
      double *block = malloc(4 * sizeof *block), fixed[4] = {0}, sized[order[1]];
      block[order[i] % 4] = i;
      sized[order[0]] = block[order[i] % 4];
      fixed[order[0]] = sized[0];
      a[order[i]] = slow(fixed[0]);
      free(block);
    }"""
    result, loop = tune(acclimate, folder, work, "--trust-tests")
    assert tuned.won(result)
    assert loop["proof"] == "tested"


@pytest.mark.parametrize(
    ("work", "cause"),
    [
        pytest.param(
            "for (int i = 0; i < N; i++) /* here */\n a[order[i]] = slow(a[i]);",
            "showed a dependence: iteration 8 read",
            id="flow",
        ),
        pytest.param(
            "for (int i = 0; i < N; i++) /* here */\n wide[order[i]].x = slow(first(wide[i]));",
            "showed a dependence: iteration 8 read",
            id="long double in a structure passed by value",
        ),
        pytest.param(
            SCRATCH.replace("@FILLED@", "15"),
            "`line`, and one reads a part of it that it has not written",
            id="scratch that is not filled",
        ),
        pytest.param(
            "for (int i = 0; i < argc; i++) /* here */\n"
            "  for (int k = 0; k < N; k++) a[order[i]] = slow(a[order[i]] + k);",
            "never saw a second iteration",
            id="one iteration",
        ),
    ],
)
def test_a_loop_stays_and_says_what_the_trace_showed(acclimate, folder, work, cause):
    result, loop = tune(acclimate, folder, work, "--trust-tests")
    assert loop in result["left_serial"]
    assert cause in loop["reason"]


def test_a_dependence_in_the_second_case_is_enough(acclimate, folder):
    cases = ("--run", "{program}", "--run", "{program} repeat")
    result, loop = tune(acclimate, folder, SCATTER.replace("slow(i)", "slow(a[order[i]])"), "--trust-tests", *cases)
    assert loop in result["left_serial"]
    assert "'case 2' showed a dependence: iteration 400000 read" in loop["reason"]


def test_a_loop_that_no_case_runs_stays(acclimate, folder):
    result, loop = tune(acclimate, folder, f"{tuned.WORK}\n if (argc > 1) {{\n{SCATTER}\n}}", "--trust-tests")
    assert tuned.won(result)
    assert loop not in result["moved"]
    assert {moved["proof"] for moved in result["moved"]} == {"proven"}


# Each marked loop has a dependence that a trace could miss: an optimiser sees that `ZERO` is 0, and may then keep the
# element in a register.
HIDDEN = """#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#define N 100000
#define ZERO(k) (order[k] ^ order[k])
int order[N];
double a[N];
static double slow(double x) { for (int step = 0; step < 20; step++) x = sqrt(x + step); return x; }
static inline void through(double *restrict p) {
  for (int i = 0; i < N; i++) p[ZERO(i)] = slow(p[ZERO(i / 2)] + i); /* showed a dependence */
}
static void halves(int from, int count) {
  for (int i = 0; i < 2; i++) { /* entered again */
    int start = from + order[i] / 7 * count / 2;
    double x = start;
    if (count == N) halves(start, count / 2);
    else for (int k = 0; k < count / 2; k++) a[order[start + k]] = x = slow(x);
  }
}
int main(void) {
  static double kept[2];
  double own[2] = {0}, lent[2] = {0};
  for (int i = 0; i < N; i++) order[i] = i * 7 % N;
  through(lent);
  for (int i = 0; i < N; i++) own[ZERO(i)] = slow(own[ZERO(i / 2)] + i); /* showed a dependence */
  kept[0] = 0;
  for (int i = 0; i < N; i++) kept[ZERO(i)] = slow(kept[ZERO(i / 2)] + i); /* showed a dependence */
  halves(0, N);
  for (int i = 0; i < N; i++) { int power; a[order[i]] += slow(frexp(i, &power)); } /* what `frexp` touches */
  printf("%.3f %.3f %.3f %.3f\\n", lent[0], own[0], kept[0], a[7]);
  return 0;
}
"""


def test_no_dependence_hides_in_a_register_a_recursion_or_a_library(acclimate, folder):
    (folder / "main.c").write_text(HIDDEN)
    result = tuned.tune(acclimate, folder, "--trust-tests", scored=False)
    reasons = {loop["line"]: loop["reason"] for loop in result["left_serial"]}
    for number, line in enumerate(HIDDEN.splitlines(), 1):
        if "/* " in line:
            assert line.split("/* ")[1].removesuffix(" */") in reasons[number]


LINES = """
void lines(int n, int across, int along, const double *in, double *out) {
  double line[16];
  for (int i = 0; i < n; i++) { /* here */
    for (int k = 0; k < 16; k++)
      line[order[k] % 16] = in[i * across + k * along];
    for (int k = 0; k < 16; k++)
      out[i * across + k * along] = slow(line[k] + i);
  }
}"""


def test_the_guard_admits_what_was_traced_in_place_and_with_any_strides(acclimate, folder):
    tuned.write(folder, BEFORE, "lines(N / 16, 1, N / 16, a, a);", declarations=DECLARATIONS + LINES)
    assert tuned.won(tuned.tune(acclimate, folder, "--trust-tests"))
    # With `abort` in place of the serial copy, the program ends well only if its guard passes.
    text, fallbacks = re.subn(r"\} else \{", "} else { abort();", (folder / "out/src/main.c").read_text())
    assert "not proven" in text
    assert fallbacks > 0
    (folder / "probe.c").write_text(text)
    subprocess.run("gcc -O2 -fopenmp probe.c -lm && ./a.out", shell=True, cwd=folder, check=True)
