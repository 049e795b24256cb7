from dataclasses import replace

import pytest
from neo4j.exceptions import SessionExpired

from petrilens.cypher import versioned
from petrilens.errors import DatabaseError
from petrilens.kb.server.connection import Graph

ONLY_IN_CYPHER_5 = "MATCH (a), (b) WHERE false RETURN 1 AS a$b"


def test_each_failure_is_one_line_that_names_the_fix(neo4j_env, closed_port):
    for change, text, fix in [
        ({"password": "wrong"}, "RETURN 1", "PETRILENS_NEO4J_PASSWORD"),
        ({"database": "absent"}, "RETURN 1", "PETRILENS_NEO4J_DATABASE"),
        ({"uri": f"bolt://127.0.0.1:{closed_port}"}, "RETURN 1", "Cannot reach"),
        ({"uri": f"neo4j://127.0.0.1:{closed_port}"}, "RETURN 1", "Cannot reach"),
        ({"uri": f"http://127.0.0.1:{closed_port}"}, "RETURN 1", "bolt://"),
        ({}, "CREATE ()", "--write"),
        ({}, "MATCH (n\nRETURN n", r"\(line 2, column 1\)"),
        ({}, "RETURN n", r"\(line 1, column 8\)"),
    ]:
        with (
            pytest.raises(DatabaseError, match=fix) as caught,
            Graph(replace(neo4j_env, **change)) as graph,
        ):
            graph.read(text)
        assert "\n" not in str(caught.value)


def test_a_failed_transaction_leaves_nothing(graph):
    def work(transaction):
        transaction.run("CREATE ()").consume()
        raise FileNotFoundError

    with pytest.raises(FileNotFoundError):
        graph.transact(work)
    assert [record["n"] for record in graph.stream("MATCH (n) RETURN count(n) AS n")] == [0]


@pytest.mark.parametrize(
    ("text", "states_it"),
    [
        ("RETURN 'CYPHER 25'", False),
        ("// CYPHER 25\nRETURN 1", False),
        ("CYPHER runtime=slotted RETURN 1", False),
        ("cypher 25 RETURN 1", True),
        ("// Title\n/* a\nb */ EXPLAIN CYPHER runtime = slotted CYPHER\n25 RETURN 1", True),
    ],
)
def test_a_statement_keeps_the_version_that_it_states(text, states_it):
    assert versioned(text) == (text if states_it else f"CYPHER 5 {text}")


def test_the_default_language_of_a_server_changes_nothing(graph):
    with pytest.raises(DatabaseError, match="rejected"):
        graph.read(f"CYPHER 25 {ONLY_IN_CYPHER_5}")
    with Graph(replace(graph.login, database="system")) as system:
        system.write("ALTER DATABASE neo4j SET DEFAULT LANGUAGE CYPHER 25")
        try:
            for run in (graph.read, graph.write, graph.autocommit, graph.stream):
                assert list(run(ONLY_IN_CYPHER_5)) == []
            assert graph.transact(lambda tx: list(tx.run(ONLY_IN_CYPHER_5))) == []
            assert graph.plan(ONLY_IN_CYPHER_5)["args"]["version"] == "5"
        finally:
            system.write("ALTER DATABASE neo4j SET DEFAULT LANGUAGE CYPHER 5")


def test_a_cluster_gets_bookmarks_and_time_for_an_election(graph, monkeypatch):
    pauses = []
    monkeypatch.setattr("petrilens.kb.server.connection.sleep", pauses.append)

    def during_an_election(transaction):
        if sum(pauses) < 25:
            raise SessionExpired("No write service is available")
        transaction.run("CREATE ()").consume()

    with Graph(replace(graph.login, uri=graph.login.uri.replace("bolt", "neo4j"))) as routed:
        routed.read("RETURN 1")
        first = set(routed._bookmarks.get_bookmarks())
        routed.transact(during_an_election)
        assert first
        assert set(routed._bookmarks.get_bookmarks()) - first
        assert routed.read("MATCH (n) RETURN count(n) AS n") == [{"n": 1}]
