"""The truths of the filters and phrases in rules, which a search would give the same photos."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress

from petrilens.cypher.compiler import compile_tests
from petrilens.cypher.filters import Names
from petrilens.cypher.tree import Condition, Phrase
from petrilens.errors import PetrilensError
from petrilens.inference.net.conditions import Fact, Facts
from petrilens.inference.recognisers.similarity import phrase_truths
from petrilens.kb.store.photos import Records
from petrilens.kb.store.transactions import Transaction
from petrilens.search import photo_vectors
from petrilens.search.filters.vectors import VectorScored
from petrilens.vision.sight import MODEL
from petrilens.vision.siglip.text import embed_phrases
from petrilens.workspace import Workspace


def read_facts(
    workspace: Workspace,
    tx: Transaction,
    facts: Collection[Fact],
    names: Names,
    photos: Mapping[str, Records],
) -> Sequence[Facts]:
    """The truth of each fact for each of the photos, in their order.

    A filter that this library lacks, or whose example photo is gone, holds for none.
    """
    found: dict[str, dict[Fact, float]] = {photo: {} for photo in photos}
    applied = {}
    for fact in facts:
        with suppress(ValueError):
            applied[fact] = workspace.parser.applied(fact, names)
    if tests := {fact: one for fact, one in applied.items() if isinstance(one, Condition)}:
        asked = compile_tests(list(tests.values()), list(photos))
        for photo, holds in tx.run(asked.text, asked.parameters):
            found[photo].update(zip(tests, map(float, holds), strict=True))
    seen = {photo: one.properties for photo, one in photos.items()}
    rows = photo_vectors.rows_of(
        (photo, one["vector"]) for photo, one in seen.items() if one.get("model") == MODEL
    )
    for fact, term in applied.items() if len(rows) else ():
        truths: Iterable[float] = ()
        if isinstance(term, Phrase):
            truths = phrase_truths(rows["vector"], embed_phrases([term.phrase])[0])
        elif isinstance(term, VectorScored):
            with suppress(PetrilensError):
                truths = term.truths(rows, workspace.graph, workspace.progress)
        for photo, truth in zip(rows["id"].astype(str), truths, strict=False):
            found[photo][fact] = float(truth)
    return list(found.values())
