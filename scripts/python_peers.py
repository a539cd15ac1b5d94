"""Times the installed Python package beside networkx, Graphillion and the command, in one run."""

import subprocess
import time
from collections.abc import Callable
from typing import Any

import chesswalk as cw
import networkx as nx  # type: ignore[import-untyped]
from graphillion import GraphSet  # type: ignore[import-untyped,import-not-found,unused-ignore]
from measure import BINARY


def timed(count: Callable[[], int], repeats: int = 1) -> tuple[int, float]:
    started = time.perf_counter()
    counts = [count() for _ in range(repeats)]
    return counts[0], (time.perf_counter() - started) / repeats


def by_networkx(graph: Any) -> int:
    return sum(1 for a in graph for _ in nx.all_simple_paths(graph, a, set(graph) - {a})) // 2


def by_graphillion(graph: Any) -> int:
    GraphSet.set_universe(list(graph.edges))
    return int(GraphSet.paths().len())


def compare(name: str, graph: Any, peers: list[Callable[[Any], int]]) -> None:
    count, seconds = timed(lambda: cw.total(graph=graph, undirected=True))
    line = f"{name}: {count} paths; chesswalk {seconds:.3f} s"
    for peer in peers:
        theirs, seconds = timed(lambda: peer(graph))  # noqa: B023
        assert theirs == count
        line += f", {peer.__name__} {seconds:.3f} s"
    print(line)


print(f"a small count: {1000 * timed(lambda: cw.count(2, board=(3, 3)), 200)[1]:.2f} ms")
compare("the 5x5 grid", nx.grid_2d_graph(5, 5), [by_networkx, by_graphillion])
compare("the 4-cube", nx.hypercube_graph(4), [by_networkx, by_graphillion])
compare("the 9x9 grid", nx.grid_2d_graph(9, 9), [by_graphillion])
ours = min(timed(lambda: cw.row(19)[30])[1] for _ in range(2))
command = min(timed(lambda: len(subprocess.check_output([BINARY, "-q", "row", "19"])))[1] for _ in range(2))
print(f"row 19: {ours:.2f} s, and the command {command:.2f} s")
