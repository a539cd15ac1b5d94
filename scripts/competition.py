"""Times chesswalk, or Graphillion, on instances of the International Competition on Graph Counting Algorithms.

FOLDER holds the `.col` files, and `answers.csv` with each instance's name and answer in its first two columns.
"""

import argparse
import csv
import sys
from pathlib import Path

from measure import BINARY, measure

MEMORY = 16 << 30


def command(instance: Path, peer: bool) -> list[str]:
    if peer:
        return [sys.executable, str(Path(__file__).with_name("graphillion_paths.py")), str(instance)]
    has_ends = any(line.startswith("t ") for line in instance.read_text().splitlines())
    direction = [] if has_ends else ["--undirected"]
    return [BINARY, "column", "--graph", str(instance), "--total", "--threads=2", f"--memory={MEMORY}", *direction]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="*", help="only the instances whose names have one of these in them")
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--graphillion", action="store_true")
    options = parser.parse_intermixed_args()
    with open(options.folder / "answers.csv") as file:
        answers = {Path(row[0]).stem: row[1] for row in csv.reader(file)}
    verdicts = []
    for instance in sorted(options.folder.glob("*.col")):
        if options.names and not any(name in instance.stem for name in options.names):
            continue
        peer = options.graphillion
        measured = measure(command(instance, peer), options.seconds, MEMORY if peer else None)
        count = (measured.output or "").strip()
        answer = answers.get(instance.stem)
        verdict = "unsolved" if not count else "new" if not answer else "right" if count == answer else "WRONG"
        verdicts.append(verdict)
        print(f"{instance.stem} {verdict} {measured.seconds:.1f} s {measured.peak_bytes >> 20} MiB {count}", flush=True)
    print(", ".join(f"{verdict} {verdicts.count(verdict)}" for verdict in ["right", "new", "unsolved", "WRONG"]))
    sys.exit("WRONG" in verdicts)


if __name__ == "__main__":
    main()
