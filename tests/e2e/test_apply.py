"""`apply`, followed by the user's own build."""

import shutil

import pytest
from trees import CMAKE_BUILD, CMAKE_LISTS, KERNEL, MAIN, MAKEFILE, run_in_parallel, shell, state, write


@pytest.fixture(autouse=True)
def sources(folder):
    write(folder, {"main.c": MAIN, "kernel.c": KERNEL})


@pytest.mark.parametrize(
    ("name", "text", "build", "run"),
    [("Makefile", MAKEFILE, "make", "./app"), ("CMakeLists.txt", CMAKE_LISTS, CMAKE_BUILD, "build/app")],
    ids=["make", "cmake"],
)
def test_the_users_own_build_gives_a_parallel_program(acclimate, folder, name, text, build, run):
    write(folder, {name: text})
    shell(build, folder)
    expected = shell(run, folder).stdout
    acclimate("rewrite", "--build", build, "--run", run, cwd=folder)
    said = acclimate("apply", "acclimate-result", cwd=folder).stdout
    assert f"to {name}" in said
    assert "The proofs hold for this configuration" in said
    shell(build, folder)
    assert run_in_parallel(run, folder) == expected


def test_a_build_that_takes_no_flags_is_left_alone(acclimate, folder):
    makefile = "app:\n\tgcc main.c kernel.c -o app\n"
    write(folder, {"Makefile": makefile})
    acclimate("rewrite", "--build", "make", cwd=folder)
    assert "CFLAGS += -fopenmp" in acclimate("apply", cwd=folder).stdout
    assert (folder / "Makefile").read_text() == makefile
    assert "#pragma omp" in (folder / "kernel.c").read_text()


def test_loose_files_get_a_command_that_works(acclimate, folder):
    expected = shell("gcc main.c kernel.c -o old && ./old", folder).stdout
    acclimate("rewrite", "main.c", "kernel.c", "--out", "../out", cwd=folder)
    lines = acclimate("apply", "out", cwd=folder.parent).stdout.splitlines()
    shell(lines[lines.index("Build it with:") + 1], folder)
    assert run_in_parallel("./main", folder) == expected


def test_a_copy_of_the_tree_is_patched_and_not_the_original(acclimate, folder):
    acclimate("rewrite", "main.c", "kernel.c", cwd=folder)
    copy = shutil.copytree(folder, folder.parent / "copy")
    acclimate("apply", folder / "acclimate-result", cwd=copy)
    assert "#pragma omp" in (copy / "kernel.c").read_text()
    assert (folder / "kernel.c").read_text() == KERNEL


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("kernel.c", "kernel.c changed since"),
        ("main.c", "main.c changed since"),
        ("acclimate-result/src/kernel.c", "not as acclimate wrote it"),
        ("acclimate-result/result.json", "damaged"),
    ],
)
def test_any_change_since_is_refused(acclimate, folder, name, message):
    acclimate("rewrite", "main.c", "kernel.c", cwd=folder)
    write(folder, {name: (folder / name).read_text() + "int later;\n"})
    before = state(folder)
    assert message in acclimate("apply", cwd=folder, status=1).stderr
    assert state(folder) == before


def test_a_second_apply_changes_nothing(acclimate, folder):
    acclimate("rewrite", "main.c", "kernel.c", cwd=folder)
    acclimate("apply", cwd=folder)
    before = state(folder)
    assert "already applied" in acclimate("apply", cwd=folder, status=1).stderr
    assert state(folder) == before
