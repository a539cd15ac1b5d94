"""The installed package, against networkx's own enumeration and the shipped data."""

import doctest
import os
import random
import signal
import subprocess
import sys
import threading
from collections import Counter
from pathlib import Path

import chesswalk as cw
import networkx as nx
import pytest

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("module", [cw, cw._counts, cw._folders])
def test_the_docstrings_examples_hold(module):
    failed, attempted = doctest.testmod(module)
    assert attempted and not failed


def test_the_manuals_examples_hold():
    for page in ["README.md", "docs/python.md"]:
        text = (ROOT / page).read_text().replace("```", "").replace("data/knight", str(ROOT / "data/knight"))
        failed, attempted = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(text, {}, page, page, 0))
        assert attempted and not failed


@pytest.mark.parametrize("seed", range(60))
def test_random_graphs_have_the_paths_and_cycles_that_networkx_lists(seed):
    generator = random.Random(seed)
    graph = nx.gnp_random_graph(generator.randint(2, 8), generator.uniform(0.2, 0.7), seed, directed=seed % 3 == 0)
    graph = nx.relabel_nodes(graph, {0: (0, "tuple"), 1: "2"})
    paths = [path for a in graph for b in graph if a != b for path in nx.all_simple_paths(graph, a, b)]
    lengths = Counter(map(len, paths)) + Counter({1: len(graph)})
    assert cw.column(graph=graph) == {n: lengths[n] for n in range(1, len(graph) + 1)}
    assert cw.total(graph=graph, start=(0, "tuple"), end="2") == len(
        list(nx.all_simple_paths(graph, (0, "tuple"), "2"))
    )
    cycles = sum(len(cycle) > 2 for cycle in nx.simple_cycles(graph))
    assert cw.total(graph=graph, closed=True, undirected=not graph.is_directed()) == cycles
    assert sorted(map(str, cw.walks(3, graph=graph, limit=1000))) == sorted(
        str(path) for path in paths if len(path) == 3
    )


def test_counts_have_any_size():
    terms = cw.sequence("total", boards="2xn", piece="king", first=9000, terms=1)
    assert terms[9000] > 10**4300


def test_errors_are_the_commands():
    with pytest.raises(ValueError) as caught:
        cw.tours(board=(4, 4), piece="kinght")
    command = [str(Path(sys.executable).with_name("chesswalk")), "tours", "4x4", "--piece", "kinght"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr) == (2, f"error: {caught.value}\n")
    with pytest.raises(cw.LimitError):
        cw.row(60)
    with pytest.raises(TypeError):
        cw.count(3, board=(4, 4), peice="king")
    for board in [(0, 4), -1, "..\n.", (2,) * 7]:
        with pytest.raises(ValueError):
            cw.count(3, board=board)


def test_a_run_stops_at_ctrl_c_and_other_threads_go_on_meanwhile(tmp_path):
    def interrupt_once_saved():
        while not any(len(log.read_text().splitlines()) > 1 for log in tmp_path.glob("journal/*.log")):
            pass
        os.kill(os.getpid(), signal.SIGINT)

    # A shell starts its background jobs with this signal ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=interrupt_once_saved).start()
    with pytest.raises(KeyboardInterrupt):
        cw.run(tmp_path, rows=14, engine="prefix", threads=1)
    assert cw.plan(tmp_path, resume=True)["jobs"][0]["job"] == "row 14"
    cw.run(tmp_path, resume=True)
    assert list(cw.read(tmp_path)["count"]) == list(cw.row(14).values())


def test_a_time_limit_has_its_own_exception():
    with pytest.raises(cw.Stopped):
        cw.row(22, time_limit=0.2)


def test_a_folder_is_read_with_every_digit():
    table = cw.read(ROOT / "data/knight").set_index(["n", "k"])["count"]
    assert table[48, 6] == 19671529149756732273728
    assert min(cw.read(ROOT / "data/knight", "polynomials")["b"]) < -(2**64)


def test_walks_show_as_a_picture():
    assert cw.walks(36, board=(6, 6), closed=True, random=True, seed=1, limit=2)._repr_svg_().startswith("<svg")
