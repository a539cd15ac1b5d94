"""Fits the scale of each module of src/engine/fitted.rs to timings on this machine, which should be idle.

Each engine counts a few jobs as a single shard, whose journal then has the predicted and the taken time of every
unit. An engine's factor is the geometric mean of their ratios, over that of all the engines, so that the reference
core stays what it was. With --write, the module's constants are multiplied by it.
"""

import argparse
import re
import subprocess
import tempfile
from pathlib import Path
from statistics import geometric_mean

from measure import BINARY

FITTED = Path(__file__).parents[1] / "src/engine/fitted.rs"
JOBS = {
    "prefix": ["prefix --rows 13", "prefix --tours 5x5", "prefix --boards 7x7 --max-n 14 --closed"],
    "doubling": ["doubling --rows 17", "doubling --boards 8x8 --max-n 19", "doubling --rows 15 --piece king"],
    "lattice": ["lattice --entry A001412 --terms 23", "lattice --entry A272763 --terms 19"],
    "starts": ["starts --boards 200x200 --max-n 7 --wrap x", "starts --boards 100x100 --max-n 8 --closed"],
    "frontier": ["passes --totals 6x7", "passes --totals 7x7", "passes --totals 9x9 --piece king"],
    "halves": ["halves --totals 7x7", "halves --tours 8x8 --closed", "halves --boards 6x7"],
    "layered": ["sparse --tours 6x7", "memo --tours 5x7", "sparse --boards 9x9 --max-n 10 --closed"],
    "transfer": ["transfer --tours 5x1..50", "transfer --tours 6x1..30 --closed"],
}


def pace(job: str) -> float:
    """The time that a job takes here, over its price."""
    with tempfile.TemporaryDirectory() as folder:
        options = ["--quiet", "--threads=1", "--shard=0/1", "--out", folder, "--engine", *job.split()]
        subprocess.run([BINARY, "run", *options], check=True, stdout=subprocess.DEVNULL)
        lines = [line.split() for log in Path(folder).glob("journal/*.log") for line in log.read_text().splitlines()]
    records = [words for words in lines if words[1].isdigit()]
    return sum(int(words[3]) for words in records) / sum(int(words[2]) for words in records)


def scaled(source: str, module: str, factor: float) -> str:
    start = source.index(f"mod {module} {{")
    end = source.index("\n}", start)
    number = re.compile(r"(?<=[=,\[] )[\d.]+(e-\d+)?(?=[,;\]])|(?<== \[)[\d.]+(e-\d+)?")
    lines = source[start:end].split("\n")
    # The other constants are ratios.
    for at in (at for at, line in enumerate(lines) if "SECONDS" in line or "NS_" in line):
        lines[at] = number.sub(lambda old: f"{float(old[0]) * factor:.2e}", lines[at])
    return source[:start] + "\n".join(lines) + source[end:]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--write", action="store_true")
    options = parser.parse_args()
    paces = {module: geometric_mean(map(pace, jobs)) for module, jobs in JOBS.items()}
    machine = geometric_mean(paces.values())
    print(f"this machine takes {machine:.2f} times as long as the reference core")
    source = FITTED.read_text()
    for module, own in paces.items():
        print(f"{module}: multiply by {own / machine:.2f}")
        source = scaled(source, module, own / machine)
    if options.write:
        FITTED.write_text(source)


if __name__ == "__main__":
    main()
