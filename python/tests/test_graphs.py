"""Each way of holding a graph is read rightly, or raises."""

import chesswalk as cw
import networkx as nx
import numpy as np
import pandas as pd
import pytest

KARATE = nx.karate_club_graph()


@pytest.mark.parametrize(
    "hold",
    [
        nx.to_pandas_edgelist,
        nx.to_pandas_adjacency,
        nx.to_numpy_array,
        nx.to_dict_of_lists,
        nx.to_dict_of_dicts,
        lambda graph: nx.to_numpy_array(graph).tolist(),
        lambda graph: np.array(graph.edges),
        lambda graph: pd.DataFrame(list(graph.edges)),
        lambda graph: graph.edges,
        lambda graph: graph.edges(data=True),
        lambda graph: list(graph.edges(data="weight")),
        lambda graph: graph.adj,
    ],
)
def test_the_karate_club_has_the_same_walks_however_it_is_held(hold):
    assert cw.total(graph=hold(KARATE)) == 761191128


def test_one_way_edges_stay_so():
    ring = nx.cycle_graph(5, nx.DiGraph)
    for held in [ring.edges, nx.to_numpy_array(ring), nx.to_pandas_adjacency(ring)]:
        assert cw.tours(graph=held) == 5
    assert cw.tours(graph=nx.to_dict_of_lists(ring), directed=True) == 5
    assert cw.tours(graph=nx.to_dict_of_lists(ring), directed=False) == 10


@pytest.mark.parametrize(
    "held",
    [
        ["0 1", "1 2"],
        ["ab", "bc"],
        "edges.txt",
        [[0, 1, 1], [1, 0, 1], [1, 1, 0]],
        [[1, 3], [0, 2], [1, 3], [0, 2]],
        [[1], [0, 2], [1]],
        [("a", "b", "c")],
        [("source", "target"), (1, 2)],
        {1: [2], 2: [3]},
        {1: [(2, 0.5)], 2: [(1, 0.5)]},
        np.array([[0, 1, 2], [1, 2, 3]]),
        pd.DataFrame({"row": [1, 2], "a": [1, 2], "b": [2, 3]}),
        [(1, float("nan"))],
    ],
)
def test_what_can_be_read_in_two_ways_raises(held):
    with pytest.raises(ValueError):
        cw.total(graph=held)


def test_a_warning_says_where_networkx_would_count_otherwise():
    with pytest.warns(UserWarning, match="parallel edges"):
        assert cw.total(graph=nx.MultiGraph([(1, 2), (1, 2)])) == 2
    with pytest.warns(UserWarning, match="loops as cycles and two-way pairs"):
        assert cw.total(graph=nx.DiGraph([(1, 1), (1, 2), (2, 1)]), closed=True) == 0


def test_a_graph_goes_first_as_a_board_does():
    karate = nx.karate_club_graph()
    expected = sum(1 for _ in nx.all_simple_paths(karate, 0, 33, cutoff=5))
    assert cw.total(karate, start=0, end=33, max_n=6) == expected
    assert cw.count(2, karate, by_start=True) == dict(karate.degree)
    assert cw.count(2, (2, 2, 3), piece="wazir", by_start=True)[1, 1, 2] == 4
    assert cw.count(6, [4, 4, 4], piece="wazir") == 51504
    assert cw.count(2, (2, 2, 2, 2), moves=[(1, 0, 0, 1)]) == 4
    assert cw.estimate(2, karate, samples=10_000).estimate == pytest.approx(2 * karate.number_of_edges(), rel=0.1)


@pytest.mark.parametrize(
    ("name", "arguments"),
    [("n", {"n": 2.5}), ("board", {"board": 2.5}), ("max_n", {"max_n": -1}), ("moves", {"moves": [1, 2]})],
)
def test_an_error_names_its_argument(name, arguments):
    function = cw.column if "max_n" in arguments else cw.count
    given = {"board": (3, 3)} if "max_n" in arguments else {"n": 2, "board": (3, 3)}
    with pytest.raises((TypeError, ValueError), match=rf"\b{name}\b"):
        function(**{**given, **arguments})
