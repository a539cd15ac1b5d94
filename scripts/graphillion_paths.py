"""Counts a competition instance with Graphillion, for scripts/competition.py."""

import sys
from pathlib import Path

from graphillion import GraphSet  # type: ignore[import-untyped,import-not-found,unused-ignore]

lines = [line.split() for line in Path(sys.argv[1]).read_text().splitlines() if line.strip()]
edges = {tuple(sorted(map(int, words[1:]))) for words in lines if words[0] == "e"}
ends = next((list(map(int, words[1:])) for words in lines if words[0] == "t"), [])
longest = next(int(words[1]) for words in lines if words[0] == "l")
GraphSet.set_universe(sorted(edges))
inner_degrees = range(0, 3, 2) if ends else range(3)
degrees = {vertex: 1 if vertex in ends else inner_degrees for edge in edges for vertex in edge}
# `GraphSet.paths` cannot bound the length as it goes. A group of no vertices stands for any one component.
paths = GraphSet.graphs(vertex_groups=[ends], degree_constraints=degrees, num_edges=range(1, longest + 1), no_loop=True)
print(paths.len())
