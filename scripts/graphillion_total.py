"""Print what `chesswalk column --board WxH --total` does, by Graphillion: a benchmark only.

Usage: graphillion_total.py WIDTH HEIGHT
"""

import sys
from itertools import combinations

from graphillion import GraphSet  # type: ignore

width, height = int(sys.argv[1]), int(sys.argv[2])
squares = [(x, y) for y in range(height) for x in range(width)]
moves = [
    (a, b)
    for a, b in combinations(squares, 2)
    if abs((a[0] - b[0]) * (a[1] - b[1])) == 2
]
GraphSet.set_universe(moves, traversal="greedy")
# It counts undirected paths.
print(2 * GraphSet.paths().len())
