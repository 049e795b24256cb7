"""Filters that this folder alone adds to a library."""

from dataclasses import dataclass

import pytest
from query_oracle import Photo, store

from petrilens import Library
from petrilens.cypher.filters import Filter
from petrilens.cypher.language.lexer import QuerySyntaxError
from petrilens.cypher.tree import Condition, Has
from petrilens.search.filters.registry import FILTERS


@dataclass(frozen=True)
class Ending(Condition):
    text: str

    def cypher(self, parameter):
        return f"any(path IN photo.paths WHERE path ENDS WITH {parameter('c', self.text)})"

    def prefers(self, path):
        return path.endswith(self.text)


def only_concept(value, names):
    if name := names.find(value):
        return Has(name)
    raise ValueError("name a concept")


TOYS = (Filter("ending", lambda value, _: Ending(value)), Filter("only", only_concept))


def test_added_filters_combine_with_the_rest_of_a_query(graph, tmp_path):
    with Library(tmp_path, filters=TOYS) as library:
        library.status()
        photos = [
            Photo("a", ["/x/a.jpg", "/x/it's a.png"], {"dog": 0.9}, taken="2023-05-14T12:00:00"),
            Photo("b", ["/x/b.png"], {"cat": 0.8}),
            Photo("c", ["/x/c.jpg"], {"dog": 0.7}),
        ]
        store(graph, photos)
        for query, ids in {
            "ending:.png": "ab",
            "dog Ending:.png": "a",
            "dog not ending:.png": "c",
            "only:cats or (ending:.jpg taken:2023)": "ab",
        }.items():
            assert [match.id for match in library.search(query)] == list(ids), query
        found = library.search('ending:"it\'s a.png"')
        assert [match.path.name for match in found] == ["it's a.png"]
        assert "it's" not in found.cypher
        with pytest.raises(QuerySyntaxError, match=r"dog ►only:zzz\): name a concept"):
            library.search("dog only:zzz")
    with Library(tmp_path) as plain:
        assert plain.search("ending:.png").reading == 'about:"ending:.png"'


def test_each_filter_has_a_key_of_its_own_that_can_be_typed():
    assert len({one.key for one in FILTERS}) == len(FILTERS)
    with pytest.raises(ValueError, match="letters a to z"):
        Filter("Two words", only_concept)
