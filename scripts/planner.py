"""Draws seeded questions, and measures the planner's choice, its price and its memory on each.

A question is kept if the default answers it within the limit, or a forced engine within a quarter of that. A
forced engine runs only for as long as it could still show the default to be slow. All that answer must agree.
"""

import argparse
import json
import random
import tempfile
from pathlib import Path

from measure import BINARY, measure

LEAPERS = ["knight", "wazir", "king", "ferz", "camel", "zebra", "giraffe", "fiveleaper", "leaper:1,6"]
UNIONS = ["knight+wazir", "ferz+zebra", "wazir+camel"]
SLIDERS = ["rook", "bishop", "queen"]
ONE_WAY = ["one-way-king-a", "one-way-king-c", "asymmetric-rook"]
ENGINES = ["memo", "sparse", "transfer", "doubling", "frontier", "halves", "prefix"]
MEMORIES = [64 << 20, 128 << 20, 256 << 20, 1 << 30]
SHARE_OF_GRAPHS = 0.15
SLACK_SECONDS = 0.3
LEAST_SECONDS = 0.05
LONG_SECONDS = 2


def draw_graph(generator: random.Random, scratch: Path) -> int:
    """Writes a graph with one-way edges, and returns its size. Some have sources, sinks or a dense core."""
    vertices = generator.randint(12, 60)
    chance = generator.uniform(2, 6) / vertices
    core = generator.choice([0, 0, generator.randint(8, 18)])
    sources = generator.choice([0, 0, 1, 3])
    pairs = [(a, b) for a in range(vertices) for b in range(sources, vertices) if a != b]
    arcs = [(a, b) for a, b in pairs if max(a, b) < core or b == a + 1 or generator.random() < chance]
    scratch.write_text("".join(f"{a} {b}\n" for a, b in [*arcs, *((a, sources) for a in range(sources))]))
    return vertices


def draw(generator: random.Random, scratch: Path) -> tuple[list[str], list[str]]:
    """A counting command, and the `plan` of the same question."""
    if generator.random() < SHARE_OF_GRAPHS:
        board = planned = [f"--graph={scratch}", "--directed"]
        vertices = draw_graph(generator, scratch)
        ends = [[], [], ["--closed"], ["--start=0"], ["--end=0"], ["--start=0", f"--end={vertices - 1}"]]
        return ask(generator, board, planned, generator.choice(ends))
    width = generator.choice([2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 15])
    height = generator.randint(max(width, -(-40 // width)), 240 // width)
    options = ["--piece", generator.choice(LEAPERS + UNIONS + SLIDERS + ONE_WAY)]
    board = planned = [f"--board={width}x{height}"]
    if generator.random() < 0.2:
        marks = ["x" if generator.random() < 0.15 else "." for _ in range(width * height)]
        marks[(height - 1) * width] = marks[width - 1] = "."
        scratch.write_text("\n".join("".join(marks[y * width : (y + 1) * width]) for y in range(height)))
        board = planned = [f"--map={scratch}"]
    else:
        planned = [f"--boards={width}x{height}"]
    if generator.random() < 0.2:
        options += ["--wrap", generator.choice(["x", "y", "xy"])]
    options += generator.choice([[], [], ["--closed"], ["--start=a1"], ["--start=a1", "--end=opposite"]])
    return ask(generator, board, planned, options)


def ask(
    generator: random.Random, board: list[str], planned: list[str], options: list[str]
) -> tuple[list[str], list[str]]:
    length = ["--max-n", str(generator.randint(5, 30))]
    command, asked = generator.choice(
        [
            (["tours"], ["--tours"]),
            (["column", "--total"], ["--totals"]),
            (["column"], []),
            (["column", *length], length),
        ]
    )
    return [*command, *board, *options], ["plan", *planned, *asked, *options, "--format=json"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--questions", type=int, default=200)
    parser.add_argument("--seconds", type=float, default=8, help="the limit for the default")
    options = parser.parse_args()
    generator = random.Random(options.seed)
    kept = slow = very_slow = long = priced = over_memory = 0
    with tempfile.TemporaryDirectory() as scratch:
        while kept < options.questions:
            count, plan = draw(generator, Path(scratch) / "map")
            memory = generator.choice(MEMORIES)
            default = measure([BINARY, *count], options.seconds)
            is_answered = default.output is not None
            best = max((default.seconds - SLACK_SECONDS) / 2, LEAST_SECONDS) if is_answered else options.seconds / 4
            winner, answers = "", set()
            for engine in ENGINES:
                forced = measure([BINARY, *count, "--engine", engine], best)
                if forced.output is not None:
                    best, winner = forced.seconds, engine
                    answers.add(forced.output)
            if not is_answered and not winner:
                continue
            kept += 1
            tight = measure([BINARY, *count, f"--memory={memory}"], 3 * default.seconds + 1)
            answers |= {run.output for run in [default, tight] if run.output is not None}
            assert len(answers) == 1, f"the engines disagree on {count}"
            faults = []
            if winner and (not is_answered or default.seconds > 2 * best + SLACK_SECONDS):
                slow += 1
                very_slow += not is_answered or default.seconds > 10 * best + SLACK_SECONDS
                faults.append(f"took {default.seconds:.2f} s, and {winner} {best:.2f} s")
            if is_answered and default.seconds > LONG_SECONDS:
                price = json.loads(measure([BINARY, *plan], 60).output or '{"seconds": 0}')["seconds"]
                long += 1
                if default.seconds / 2 <= price <= 2 * default.seconds:
                    priced += 1
                else:
                    faults.append(f"was priced at {price:.1f} s, and took {default.seconds:.1f} s")
            if tight.peak_bytes > memory:
                over_memory += 1
                faults.append(f"took {tight.peak_bytes >> 20} MiB of {memory >> 20}")
            if faults:
                print(f"{kept}: {' '.join(count)}: {'; '.join(faults)}", flush=True)
                if any(word.startswith(("--map", "--graph")) for word in count):
                    print((Path(scratch) / "map").read_text().replace("\n", "/"))
    print(f"{slow} of {kept} took over twice the best engine plus {SLACK_SECONDS} s, and {very_slow} over ten times")
    print(f"{priced} of the {long} over {LONG_SECONDS} s were priced within a factor of 2")
    print(f"{over_memory} of {kept} went over --memory")


if __name__ == "__main__":
    main()
