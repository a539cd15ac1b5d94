"""Prints the graphs of a family in graph6, one a line, for `chesswalk sequence --graphs`."""

import argparse
from collections.abc import Callable
from math import isqrt

Graph = tuple[list[int], Callable[[int, int], bool]]
"""The vertices, and whether two of them are joined."""

GRAPH6_OFFSET = 63
GRAPH6_BITS = 6


def andrasfai(n: int) -> Graph:
    return list(range(3 * n - 1)), lambda a, b: (b - a) % 3 == 1


def fibonacci_cube(n: int) -> Graph:
    return [bits for bits in range(2**n) if not bits & bits >> 1], lambda a, b: (a ^ b).bit_count() == 1


def cube(n: int) -> Graph:
    return list(range(2**n)), lambda a, b: (a ^ b).bit_count() == 1


def square_sums(n: int) -> Graph:
    return list(range(1, n + 1)), lambda a, b: isqrt(a + b) ** 2 == a + b


FAMILIES = {"andrasfai": andrasfai, "fibonacci-cube": fibonacci_cube, "cube": cube, "square-sums": square_sums}


def graph6(graph: Graph) -> str:
    vertices, are_joined = graph
    size = len(vertices)
    bits = f"{size:06b}" if size < GRAPH6_OFFSET else f"111111{size:018b}"
    bits += "".join(str(int(are_joined(a, b))) for at, b in enumerate(vertices) for a in vertices[:at])
    groups = (bits[at : at + GRAPH6_BITS].ljust(GRAPH6_BITS, "0") for at in range(0, len(bits), GRAPH6_BITS))
    return "".join(chr(GRAPH6_OFFSET + int(group, 2)) for group in groups)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("family", choices=FAMILIES)
    parser.add_argument("first", type=int)
    parser.add_argument("last", type=int)
    options = parser.parse_args()
    for n in range(options.first, options.last + 1):
        print(graph6(FAMILIES[options.family](n)))


if __name__ == "__main__":
    main()
