"""Races, the search's cost, and the sources of a gain."""

import pytest
from tuned import PRINT, WORK, ignored, tune, won, write

STEPS = """for (int step = 0; step < 60; step++) {
    for (int i = 0; i < N; i++) a[i] = sqrt(b[i] + step);
    if (step % 7 == 6) continue;
    for (int row = 0; row < N / 100; row++)
      for (int k = 0; k < 100; k++) b[100 * row + k] = sqrt(a[100 * row + k] + k);
  }"""


def test_nests_are_raced_in_one_build_and_the_race_is_resumed(acclimate, folder):
    write(folder, work=STEPS, after=PRINT + "return 0;")
    result = tune(acclimate, folder, scored=False)
    search = result["search"]
    assert search["raced"] >= 4
    assert all("stopped" in rejection["reason"] for rejection in result["rejected"])
    assert "acclimate_version" not in (folder / "out/changes.patch").read_text()
    assert search["cycle_seconds"] > 0
    assert search["search_seconds"] + search["checks_seconds"] < search["seconds"]

    again = tune(acclimate, folder, scored=False)
    assert (again["trials"], again["search"]["raced"]) == (result["trials"], search["raced"])
    assert again["search"]["search_seconds"] == pytest.approx(search["search_seconds"])


def test_the_gains_of_flags_and_thread_settings_are_shown_apart(acclimate, folder):
    # The flag is one of those tried on a loop that calls the maths library, and the only one with a macro.
    score = """int score = (THREADED ? 2 : 1) * (THREADED && getenv("OMP_PROC_BIND") ? 5 : 1);
#ifdef __NO_MATH_ERRNO__
  score *= 3;
#endif
  printf("score %d\\n", score); return 0;"""
    write(folder, before="usleep(200000);", after=PRINT + score)
    result = tune(acclimate, folder)
    assert won(result)
    assert "-fno-math-errno" in result["cflags"]
    gain = result["gain"]
    assert (gain["loops"], gain["flags"], gain["thread_settings"]) == pytest.approx((2, 3, 5))
    assert result["selected"]["speedup"] == pytest.approx(10)
    assert result["selected"]["speedup_vs_own_build"] == pytest.approx(30)
    assert "OMP_PROC_BIND" in (folder / "out/run").read_text()
    assert "thread count and binding" in result["summary"]
    assert [loop["proof"] for loop in result["moved"]] == ["proven"]
    assert result["trusted_tests"] is False


def test_many_regions_are_checked_by_their_arrays_and_not_by_a_run_each(acclimate, folder):
    work = "\n".join([WORK.replace("a[i] = x", "a[i] += x").replace("12", "2")] * 60)
    write(folder, work=work)
    result = tune(acclimate, folder, "--search", "ga", "--population", "1", "--generations", "1")
    assert won(result)
    assert len(result["moved"]) > 16
    assert {loop["checked_by"] for loop in result["moved"]} == {"arrays"}
    assert "blind" not in result["summary"]


def test_a_variant_that_needs_clang_may_print_its_version_and_must_beat_clang(acclimate, folder):
    work = f"#ifdef __clang__\n  b[7] = 1;\n#else\n  b[7] += 1;\n#endif\n  {WORK}"
    score = """puts("built by " __VERSION__);
#ifdef __clang__
  printf("score %d\\n", THREADED ? 6 : 3); return 0;
#endif"""
    write(folder, work="\n" + work, after=PRINT + score)
    result = tune(acclimate, folder, "--search", "ga")
    assert won(result)
    assert len(ignored(result, "compiler")) == 1
    assert (result["selected"]["speedup"], result["gain"]["flags"]) == pytest.approx((2, 3))


def test_the_time_that_a_trace_could_try_is_given(acclimate, folder):
    before = "static int order[N]; for (int i = 0; i < N; i++) order[i] = (i * 7 + argc) % N;"
    write(folder, before=before, work=WORK.replace("a[i] =", "a[order[i]] ="))
    result = tune(acclimate, folder, "--search", "ga", "--population", "1")
    assert result["traceable_share"] > 0.5
    assert "--trust-tests could try" in result["summary"]
