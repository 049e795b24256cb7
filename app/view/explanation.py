"""`explain`: firing the net once more for one photo, to tell how it met a query."""

from collections.abc import Sequence

from petrilens.cypher.tree import Has, concepts_in
from petrilens.files.lookup import locate, not_in_library
from petrilens.inference.net.conditions import Conditions, Facts
from petrilens.inference.reasoner import LAMBDA
from petrilens.kb.store import photos
from petrilens.kb.store.photos import StoredPhoto
from petrilens.kb.store.transactions import Transaction
from petrilens.reason.facts import read_facts
from petrilens.reason.reasoning import current_reasoning
from petrilens.results import MIN_TRUTH, Explained, ExplainedPart, PhotoRef
from petrilens.search.parsing import Reading
from petrilens.workspace import Workspace

_NOTICEABLE = 0.005


def explain(workspace: Workspace, photo: PhotoRef, query: str) -> Explained:
    """The firings behind a query's truth, by the knowledge as it is now."""
    found = locate(workspace.graph, photo)
    reasoning = current_reasoning(workspace)
    reasoner = reasoning.reasoner
    if name := reasoner.recognisers.lexicon.find(query):  # The concept, and no word of the user's.
        reading = Reading(Has(name), Has(name), name, ((name, Has(name)),), ())
    else:
        reading = workspace.parser.parse(workspace.graph, query)
    for note in reading.notes:
        workspace.warn(note)
    trees = [tree for _, tree in reading.parts]
    conditions = Conditions()
    conditions.arc(reading.written)
    wanted = {*reasoner.facts, *conditions.facts}

    def read(tx: Transaction) -> tuple[StoredPhoto, Facts]:
        for stored in photos.read_photos(tx, [found]):
            names, records = reasoner.recognisers.lexicon, {found: stored.records}
            return stored, read_facts(workspace, tx, wanted, names, records)[0]
        raise not_in_library(photo)

    stored, facts = workspace.graph.transact(read)
    asked = (reasoning.evidence(stored.records), stored.corrections, trees, facts)
    now = reasoner.explain(*asked)
    named = set(concepts_in(reading.written))
    truths = {one.concept: one.truth for one in stored.annotations if one.concept in named}
    then = reasoner.explain(*asked, truths).truth
    stale = abs(max(now.truth, LAMBDA) - max(then, LAMBDA)) > _NOTICEABLE
    parts = [
        ExplainedPart(text, truth)
        for (text, _), truth in zip(reading.parts, now.parts, strict=True)
    ]
    sentence = _sentence(now.truth, parts)
    return Explained(
        reading.text, now.truth, now.steps, now.missing, then, stale, sentence, (*parts,)
    )


def _sentence(truth: float, parts: Sequence[ExplainedPart]) -> str:
    """Which parts held and which did not, in plain words."""
    held = [part for part in parts if part.truth >= MIN_TRUTH]
    failed = [part for part in parts if part.truth < MIN_TRUTH]
    clauses = [f"{_listed(held)} {'hold' if held[1:] else 'holds'}"] if held else []
    clauses += [f"{_listed(failed)} {'do' if failed[1:] else 'does'} not hold"] if failed else []
    if truth < MIN_TRUTH and not failed:
        weakest = min(parts, key=lambda part: part.truth)
        clauses.append(f"together they are too unsure, and the weakest is ‘{weakest.query}’")
    verdict = "matches" if truth >= MIN_TRUTH else "does not match"
    return f"The photo {verdict} ({truth:.2f}): {', but '.join(clauses)}."


def _listed(parts: Sequence[ExplainedPart]) -> str:
    *others, last = (f"‘{part.query}’ ({part.truth:.2f})" for part in parts)
    return f"{', '.join(others)} and {last}" if others else last
