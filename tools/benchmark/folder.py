"""What a folder's acclimate.toml and bench.toml say about building and running its program."""

import glob
import os
import re
import shlex
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

PROGRAM = "./a.out"
BENCH_KEYS = {"figure", "expect", "expert_cflags", "expert_libs"}


class BenchError(Exception):
    """A folder, or one of its contenders, can't be measured."""


@dataclass(frozen=True)
class Case:
    command: str
    stdin: str | None


@dataclass(frozen=True)
class Folder:
    path: Path
    build: str
    cases: list[Case]
    aliases: list[str]  # Other names by which a case may start the program of loose sources.
    loose: bool
    figure: re.Pattern[str] | None
    expect: re.Pattern[str] | None
    expert_patch: Path | None
    expert_cflags: list[str]
    expert_libs: list[str]


def words(value: str | list[Any]) -> list[str]:
    return [str(item) for item in value] if isinstance(value, list) else shlex.split(str(value))


def read_toml(file: Path) -> dict[str, Any]:
    try:
        text = file.read_text(encoding="utf-8-sig", errors="replace")
        return {key.replace("-", "_"): value for key, value in tomllib.loads(text).items()}
    except (OSError, tomllib.TOMLDecodeError) as error:
        raise BenchError(f"{file}: {error}") from error


def loose_build(settings: dict[str, Any], sources: list[str]) -> str:
    """The commands that acclimate would use: each file by its language's compiler, with its own `-std=`."""
    c = settings.get("cc", os.environ.get("CC", "gcc"))
    cxx = settings.get("cxx", os.environ.get("CXX", "g++"))
    flags = words(settings.get("cflags", []))
    objects = [f"bench-{index}.o" for index in range(len(sources))]
    commands = []
    for source, target in zip(sources, objects, strict=True):
        is_cxx = not source.endswith(".c")
        own = [flag for flag in flags if not flag.startswith("-std=") or ("++" in flag) == is_cxx]
        commands.append([cxx if is_cxx else c, *own, "-c", source, "-o", target])
    linker = c if all(source.endswith(".c") for source in sources) else cxx
    commands.append([linker, *flags, *objects, "-o", PROGRAM, *words(settings.get("libs", [])), "-lm"])
    return " && ".join(map(shlex.join, commands))


def read_cases(settings: dict[str, Any], aliases: list[str]) -> list[Case]:
    cases = []
    for table in settings.get("case", [{}]):
        case = settings | table
        runs = case.get("run", [""])
        for run in runs if isinstance(runs, list) else [runs]:
            if aliases and not any(name in run for name in ["{program}", PROGRAM, *aliases]):
                run = f"{PROGRAM} {run}"
            if not run:
                raise BenchError("acclimate.toml has a build but no run")
            command = f"{run.replace('{program}', PROGRAM)} {shlex.join(words(case.get('args', [])))}"
            cases.append(Case(command, case.get("stdin")))
    return cases


def read_folder(path: Path, figure: str | None) -> Folder:
    settings = read_toml(path / "acclimate.toml")
    bench = read_toml(path / "bench.toml") if (path / "bench.toml").exists() else {}
    if unknown := bench.keys() - BENCH_KEYS:
        raise BenchError(f"bench.toml has the unknown key '{min(unknown)}'")
    patterns = words(settings.get("sources", []))
    sources = [name for pattern in patterns for name in sorted(glob.glob(pattern, root_dir=path)) or [pattern]]
    if not sources and "build" not in settings:
        raise BenchError("acclimate.toml has neither sources nor a build")
    aliases = [f"./{Path(source).stem}" for source in sources[:1]]
    figure = figure or bench.get("figure")
    return Folder(
        path=path,
        build=loose_build(settings, sources) if sources else settings["build"],
        cases=read_cases(settings, aliases),
        aliases=aliases,
        loose=bool(sources),
        figure=re.compile(figure) if figure else None,
        expect=re.compile(bench["expect"]) if "expect" in bench else None,
        expert_patch=path / "expert.patch" if (path / "expert.patch").exists() else None,
        expert_cflags=words(bench.get("expert_cflags", "-fopenmp")),
        expert_libs=words(bench.get("expert_libs", [])),
    )
