"""Counts a competition instance with Graphillion, for scripts/competition.py."""

import sys
from pathlib import Path

from graphillion import GraphSet  # type: ignore[import-untyped,import-not-found,unused-ignore]

lines = [line.split() for line in Path(sys.argv[1]).read_text().splitlines() if line.strip()]
edges = {tuple(sorted(map(int, words[1:]))) for words in lines if words[0] == "e"}
ends = next((list(map(int, words[1:])) for words in lines if words[0] == "t"), [])
longest = next(int(words[1]) for words in lines if words[0] == "l")
GraphSet.set_universe(sorted(edges))
short = GraphSet.graphs(num_edges=range(1, longest + 1))
print(GraphSet.paths(*ends, graphset=short).len())
