"""From the ways that Python holds a graph to its vertices and edges. What can be read in two ways is refused."""

from __future__ import annotations

import os
import warnings
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from numbers import Number
from typing import Any

Graph = Any
"""A networkx graph, a list of edges, a dict of neighbours, an adjacency matrix, or a pandas table of edges."""

END_COLUMNS = [("source", "target"), ("from", "to"), ("src", "dst"), ("u", "v"), ("node1", "node2")]
CURE = "make a networkx graph of it, or give a list of pairs"


@dataclass
class Edges:
    """What a graph comes to."""

    pairs: list[tuple[Hashable, Hashable]]
    vertices: Iterable[Hashable] = ()
    """Besides the ends of the pairs."""
    directed: bool = False


def is_square_of_numbers(rows: Sequence[Sequence[Any]]) -> bool:
    return all(len(row) == len(rows) and all(isinstance(entry, Number) for entry in row) for row in rows)


def of_matrix(rows: Sequence[Sequence[Any]], names: Sequence[Hashable]) -> Edges:
    if not is_square_of_numbers(rows) or not all(0 <= entry < float("inf") for row in rows for entry in row):
        raise ValueError(f"each entry of an adjacency matrix is 0, for no edge, or a positive number; {CURE}")
    pairs = [(names[at], names[column]) for at, row in enumerate(rows) for column, entry in enumerate(row) if entry]
    return Edges(pairs, names, directed=set(pairs) != {(b, a) for a, b in pairs})


def may_be_matrix(rows: Sequence[Sequence[Any]]) -> bool:
    """Whether rows that may be edges are also the likely matrix of another graph."""
    if len(rows) < 2 or not is_square_of_numbers(rows):
        return False
    is_binary = all(entry in (0, 1) for row in rows for entry in row)
    if len(rows) == 2:
        return is_binary and not (rows[0][1] and rows[1][0])
    is_symmetric = all(rows[a][b] == rows[b][a] for a in range(len(rows)) for b in range(a))
    return is_binary or is_symmetric or not any(row[at] for at, row in enumerate(rows))


def may_be_neighbours(rows: Sequence[Sequence[Any]]) -> bool:
    """Whether rows that may be edges are also the lists of neighbours of an undirected graph."""
    if not all(isinstance(row, list) and all(isinstance(entry, int) for entry in row) for row in rows):
        return False
    arcs = {(at, other) for at, row in enumerate(rows) for other in row}
    as_edges = {pair for row in rows for pair in (tuple(row[:2]), tuple(row[1::-1]))}
    return all(a != b and (b, a) in arcs for a, b in arcs) and arcs != as_edges


def of_rows(items: Iterable[Any]) -> Edges:
    rows = []
    for item in items:
        if isinstance(item, str | bytes | Mapping) or not isinstance(item, Iterable):
            raise ValueError(f"{item!r} is not an edge, which is a pair of vertices; {CURE}")  # noqa: TRY004
        rows.append(item.tolist() if hasattr(item, "tolist") else item if isinstance(item, list) else tuple(item))
    has_data = any(isinstance(entry, Mapping) for row in rows[:1] for entry in row)
    if len(rows) > 3 and not has_data and is_square_of_numbers(rows) and may_be_matrix(rows):
        return of_matrix(rows, range(len(rows)))
    for row in rows:
        # networkx adds a key or a weight, and a dict of data.
        extra = [entry for entry in row[2:] if not isinstance(entry, Mapping)]
        is_edge = len(row) > 1 and len(extra) < 2 and all(entry is None or isinstance(entry, Number) for entry in extra)
        if not is_edge or not all(isinstance(end, Hashable) for end in row[:2]):
            raise ValueError(f"{row!r} is not an edge, which is a pair of vertices and perhaps a weight; {CURE}")
    is_ragged = len({len(row) for row in rows}) > 1 and any(isinstance(row, list) for row in rows)
    if may_be_matrix(rows) or (rows and may_be_neighbours(rows)) or is_ragged:
        raise ValueError(f"the rows may be edges, lists of neighbours or a matrix; {CURE}")
    has_header_names = len(rows) > 1 and tuple(str(end).lower() for end in rows[0][:2]) in END_COLUMNS[:3]
    if has_header_names and not any(end in row[:2] for end in rows[0][:2] for row in rows[1:]):
        raise ValueError(f"{rows[0]!r} may be an edge or a header; if it is a header, leave it out")
    return Edges([(row[0], row[1]) for row in rows])


def of_neighbours(lists: Mapping[Any, Any], directed: bool | None) -> Edges:
    if all(isinstance(key, tuple) and isinstance(value, Number) for key, value in lists.items()):
        return of_rows(lists.keys())
    for vertex, neighbours in lists.items():
        is_list = isinstance(neighbours, Iterable) and not isinstance(neighbours, str | bytes)
        # A pair that is no vertex may be a neighbour with a weight.
        if not is_list or any(
            not isinstance(other, Hashable) or (isinstance(other, tuple) and other not in lists) for other in neighbours
        ):
            raise ValueError(f"the value for {vertex!r} is not plainly a list of its neighbours; {CURE}")
    pairs = [(vertex, other) for vertex, neighbours in lists.items() for other in neighbours]
    if directed is None and set(pairs) != {(b, a) for a, b in pairs}:
        raise ValueError("some edges are listed at only one end; say whether they are one-way, with directed=")
    return Edges(pairs, lists.keys())


def of_table(table: Any) -> Edges:
    """A pandas table."""
    by_name = {str(column).lower(): column for column in table.columns}
    if table.isna().to_numpy().any():
        raise ValueError(f"the table has empty cells; {CURE}")
    for source, target in END_COLUMNS:
        if source in by_name and target in by_name:
            kinds = {str(kind).lower() for kind in table[by_name["type"]]} if "type" in by_name else set()
            if "directed" in kinds and len(kinds) > 1:
                raise ValueError(f"only some of the table's edges are one-way; {CURE}")
            return Edges(
                list(zip(table[by_name[source]], table[by_name[target]], strict=True)), (), "directed" in kinds
            )
    rows = list(table.itertuples(index=False, name=None))
    if list(table.index) == list(table.columns) and (len(rows) > 3 or list(table.index) != list(range(len(rows)))):
        return of_matrix(rows, list(table.index))
    if len(table.columns) != 2:
        raise ValueError(f"a table of edges has two columns, or ones named source and target; {CURE}")
    return of_rows(rows)


def read(graph: Graph, directed: bool | None) -> Edges:
    kind = type(graph)
    if hasattr(graph, "is_directed") and hasattr(graph, "nodes"):
        return Edges(list(graph.edges()), graph.nodes, graph.is_directed())
    if kind.__module__.startswith("networkx") and "Edge" in kind.__name__:
        return Edges([(edge[0], edge[1]) for edge in graph], (), kind.__name__.startswith(("Out", "In")))
    if hasattr(graph, "itertuples"):
        return of_table(graph)
    if hasattr(graph, "toarray"):
        return of_matrix(graph.toarray().tolist(), range(graph.shape[0]))
    if isinstance(graph, Mapping):
        return of_neighbours(graph, directed)
    if isinstance(graph, str | bytes | os.PathLike) or not isinstance(graph, Iterable):
        raise ValueError(f"a {kind.__name__} is not a graph; {CURE}")  # noqa: TRY004
    shape = getattr(graph, "shape", None)
    if shape is None:
        return of_rows(graph)
    array: Any = graph
    rows = array.tolist()
    if len(shape) == 2 and shape[0] == shape[1] and (shape[0] > 3 or (shape[0] == 3 and may_be_matrix(rows))):
        return of_matrix(rows, range(len(rows)))
    if len(shape) != 2 or shape[1] != 2:
        raise ValueError(f"an array is a square matrix, or has two columns; {CURE}")
    return of_rows(map(tuple, rows))


def differences(graph: Graph, edges: Edges, closed: bool) -> list[str]:
    """What networkx counts, and chesswalk does not."""
    found = []
    if hasattr(graph, "is_multigraph") and graph.is_multigraph():
        copies = Counter(pair if edges.directed else frozenset(pair) for pair in edges.pairs)
        found += ["parallel edges as different paths"] * any(count > 1 for count in copies.values())
    if closed:
        pairs = set(edges.pairs)
        found += ["loops as cycles"] * any(a == b for a, b in pairs)
        found += ["two-way pairs as cycles"] * (edges.directed and any(a != b and (b, a) in pairs for a, b in pairs))
    return found


class Vertices:
    """A graph as names and numbered edges. `by_name` leads back to the caller's own vertices."""

    def __init__(self, graph: Graph, options: Mapping[str, Any]) -> None:
        edges = read(graph, options.get("directed"))
        edges.directed |= bool(options.get("directed"))
        if counted := differences(graph, edges, bool(options.get("closed"))):
            warnings.warn(f"networkx would count {' and '.join(counted)}, and chesswalk does not", stacklevel=4)
        vertices = list(dict.fromkeys([*edges.vertices, *(end for pair in edges.pairs for end in pair)]))
        if any(vertex is None or vertex != vertex for vertex in vertices):  # noqa: PLR0124
            raise ValueError("an edge lacks an end: None and NaN are not vertices")
        numbers = {vertex: number for number, vertex in enumerate(vertices)}
        names = [str(vertex).strip() for vertex in vertices]
        if len(set(names)) < len(names):
            names = [str(number) for number in numbers.values()]
        self.by_name = dict(zip(names, vertices, strict=True))
        self.names = names
        self.edges = [(numbers[a], numbers[b]) for a, b in edges.pairs]
        self.directed = edges.directed
        for role in ["start", "end"]:
            if options.get(role) is not None and options[role] not in numbers:
                raise ValueError(f"the {role} {options[role]!r} is not a vertex of the graph")
        self.start, self.end = (
            names[numbers[options[r]]] if options.get(r) in numbers else None for r in ["start", "end"]
        )
