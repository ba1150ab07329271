"""Compares acclimate with GCC's autopar, Polly and an expert's version, on folders that have an acclimate.toml.

Every figure is measured: the speed-up over the original at -O3 -march=native, by medians of interleaved runs.
Options after -- go to `acclimate tune`. A cycle is one build and one run of the original.

Builds and runs take place in copies of the folder, with no sandbox. Only acclimate's results are compared with the
original's. A folder may also hold:

  expert.patch   The expert's version, for `patch -p1`. It is built with the original's flags and expert_cflags. If
                 the winner has further flags or settings, it is built with those too, as column equal-flags.
  bench.toml     expert_cflags (default -fopenmp) and expert_libs; figure, as --figure; and expect, a regular
                 expression that every run must print.
"""

import argparse
import json
import re
import sys
import tempfile
from dataclasses import asdict
from pathlib import Path

from benchmark.contenders import Contender, build, recipe_of, tune, winner
from benchmark.folder import BenchError, Folder, read_folder
from benchmark.table import TITLES, Row, table
from benchmark.timing import Samples, race

PROJECT = Path(__file__).resolve().parents[1]


def column_list(text: str) -> list[str]:
    optional = list(TITLES)[1:]
    if not set(text.split(",")) <= set(optional):
        raise argparse.ArgumentTypeError(f"choose among {', '.join(optional)}")
    return text.split(",")


def parse_arguments(words: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser("./dev bench", description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folders", nargs="*", type=Path, help="by default, the bundled examples")
    parser.add_argument("--budget", help="of tune, in place of each folder's own")
    parser.add_argument("--rounds", type=int, default=5, help="runs of each contender (default 5)")
    parser.add_argument(
        "--skip", type=column_list, action="extend", default=[], metavar="LIST", help=",".join(list(TITLES)[1:])
    )
    parser.add_argument("--figure", metavar="REGEX", help="also compare the seconds that the program prints there")
    parser.add_argument("--limit", type=float, default=600, metavar="SECONDS", help="for one run (default 600)")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep NAME/result and the raw NAME/times.json")
    parser.add_argument("--reuse", action="store_true", help="time the results that --keep has, without tuning again")
    split = words.index("--") if "--" in words else len(words)
    arguments = parser.parse_args(words[:split])
    arguments.tune = words[split + 1 :] + (["--budget", arguments.budget] if arguments.budget else [])
    examples = sorted(file.parent for file in PROJECT.glob("examples/*/acclimate.toml"))
    arguments.folders = [folder.resolve() for folder in arguments.folders or examples]
    if arguments.rounds < 1:
        parser.error("--rounds must be 1 or more")
    if arguments.reuse and not arguments.keep:
        parser.error("--reuse needs --keep")
    if arguments.keep and len({folder.name for folder in arguments.folders}) < len(arguments.folders):
        parser.error("--keep needs folders of different names")
    return arguments


def measure(folder: Folder, arguments: argparse.Namespace, scratch: Path, kept: Path) -> Row:
    row = Row(folder.path.name)
    contenders: dict[str, Contender] = {}
    # The winner comes first, since an expert is built with its flags.
    for column in dict.fromkeys(["original", "acclimate", *TITLES]):
        if column in arguments.skip:
            continue
        try:
            if column == "acclimate":
                saved = kept / "result/result.json"
                if arguments.reuse and saved.exists():
                    row.tuned = json.loads(saved.read_text())
                row.tuned = row.tuned or tune(folder, arguments.tune, saved.parent, scratch / "state")
                environment = row.tuned["environment"]
                contenders[column] = winner(folder, contenders["original"], saved.parent, environment, scratch / column)
            elif recipe := recipe_of(column, folder, row.tuned):
                print(f"{row.name}: building {column}", file=sys.stderr)
                contenders[column] = build(folder, recipe, scratch / column)
        except BenchError as error:
            if column == "original":
                raise
            row.samples[column] = Samples(failure=str(error))
    print(f"{row.name}: timing", file=sys.stderr)
    row.samples |= race(folder, contenders, arguments.rounds, arguments.limit)
    return row


def bench(path: Path, arguments: argparse.Namespace) -> Row:
    with tempfile.TemporaryDirectory() as scratch:
        kept = (arguments.keep or Path(scratch) / "kept").resolve() / path.name
        kept.mkdir(parents=True, exist_ok=True)
        try:
            row = measure(read_folder(path, arguments.figure), arguments, Path(scratch), kept)
        except (BenchError, re.error) as error:
            row = Row(path.name, {"original": Samples(failure=str(error))})
        (kept / "times.json").write_text(json.dumps(asdict(row) | {"tune_options": arguments.tune}, indent=1) + "\n")
    for column, samples in row.samples.items():
        if samples.failure:
            print(f"{row.name}: {column}: {samples.failure}", file=sys.stderr)
    return row


def main() -> int:
    arguments = parse_arguments(sys.argv[1:])
    rows = [bench(folder, arguments) for folder in arguments.folders]
    print(table(rows))
    # A compiler that can't build a program is a result, like any other figure.
    own = [row.samples[column] for row in rows for column in row.samples.keys() - {"autopar", "polly"}]
    return 1 if any(samples.failure for samples in own) else 0


if __name__ == "__main__":
    sys.exit(main())
