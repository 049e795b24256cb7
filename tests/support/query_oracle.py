"""The query language in plain Python, and photos to try it on."""

import math
from dataclasses import dataclass, field
from itertools import batched, product

from petrilens.cypher import spatial
from petrilens.cypher.tree import And, AtLeast, Has, Not, Or, Phrase, Placed
from petrilens.kb.store.meta import create_schema
from petrilens.search.filters.dates import Taken
from petrilens.search.filters.folders import Within
from petrilens.search.filters.like import Like

WHOLE_PHOTO = (50, 50, 0, 0, 100, 100)


@dataclass
class Photo:
    id: str
    paths: list
    truths: dict
    extents: dict = field(default_factory=dict)
    taken: str | None = None
    looks: dict = field(default_factory=dict)
    model: str | None = None
    vector: bytes | None = None
    counts: dict = field(default_factory=dict)


def store(graph, photos, concepts=()):
    create_schema(graph)
    graph.write(
        """
        UNWIND $names AS name MERGE (c:Petrilens {name: name})
        ON CREATE SET c:Concept, c.kind = 'image'
        WITH count(*) AS _
        MERGE (m:Petrilens:Meta {meta: 'library'})
        SET m.revision = randomUUID(), m.photos_revision = randomUUID()
        WITH m UNWIND $photos AS p
        CREATE (photo:Petrilens:Photo
          {id: p.id, paths: p.paths, taken: p.taken, model: p.model, vector: p.vector})
        SET photo.path_text = toLower(reduce(text = '', path IN p.paths | text + '|' + path))
        FOREACH (path IN p.paths | CREATE (photo)-[:HAS_FILE]->(:Petrilens:File {path: path}))
        WITH photo, p UNWIND keys(p.truths) AS name
        MATCH (concept:Petrilens {name: name})
        CREATE (photo)-[:HAS_ANNOTATION]->(:Petrilens:Annotation
          {photo: p.id, concept: name, truth: p.truths[name], extent: p.extents[name],
           counts: p.counts[name]}
        )-[:OF]->(concept)
        """,
        names=sorted({*concepts, *(name for photo in photos for name in photo.truths)}),
        photos=[vars(photo) | {"looks": None} for photo in photos],
    )


def truth(query, photo):
    match query:
        case Has(concept):
            return photo.truths.get(concept, 0.0)
        case AtLeast(concept, count):
            return [*photo.counts.get(concept, ()), *[0.0] * count][count - 2]
        case Placed(a, word, b):
            place = fit(word, photo.extents.get(a), photo.extents.get(b))
            return math.prod([truth(Has(a), photo), truth(Has(b), photo), place])
        case Phrase() | Like():
            return photo.looks.get(query, 0.0)
        case Taken(first, last):
            date = photo.taken
            return float(bool(date) and first <= date[: len(first)] and date[: len(last)] <= last)
        case Within(folder):
            return float(any(f"/{folder}/".lower() in path.lower() for path in photo.paths))
        case Not(operand):
            return 1 - truth(operand, photo)
        case And(operands):
            return math.prod([truth(operand, photo) for operand in operands])
        case Or(operands):
            return max(truth(operand, photo) for operand in operands)


def fit(word, a, b):
    if word == "on" and b is None:
        return 1.0
    if word in ("on", "next to") and max(len(a or ()), len(b or ())) > 6:
        pairs = product(objects(a), objects(b))
        fits = (fit(word, *pair) for pair in pairs if len(a or ()) <= 6 or pair[0] != pair[1])
        return max(fits, default=0.0)
    ax, ay, a_left, a_top, a_right, a_bottom, *_ = a or WHOLE_PHOTO
    bx, by, b_left, b_top, b_right, b_bottom, *_ = b or WHOLE_PHOTO
    if word == "next to":
        return near(max(b_left - a_right, a_left - b_right, b_top - a_bottom, a_top - b_bottom))
    if word == "on":
        higher = min(by - ay, b_bottom - a_bottom) + spatial.SUNK
        return min(near(max(b_left - ax, ax - b_right, b_top - a_bottom)), apart(higher))
    offsets = {"above": by - ay, "below": ay - by, "left of": bx - ax, "right of": ax - bx}
    return apart(offsets[word])


def objects(extent):
    boxes = batched((extent or ())[6:], 4)
    each = [[(x0 + x1) / 2, (y0 + y1) / 2, x0, y0, x1, y1] for x0, y0, x1, y1 in boxes]
    return each or [list(extent or WHOLE_PHOTO)]


def apart(distance):
    return 1 / (1 + math.exp((spatial.APART - distance) / spatial.APART_SOFTNESS))


def near(gap):
    return 1 / (1 + math.exp((gap - spatial.NEAR) / spatial.NEAR_SOFTNESS))


def spell(query):
    """A text that means `query`."""
    match query:
        case Has(concept):
            return concept
        case AtLeast(concept, count):
            return f"at least {count} {concept}"
        case Placed(a, word, b):
            return f"{a} {word} {b}"
        case Phrase(phrase):
            return f'"{phrase}"'
        case Like(photo):
            return f'like:"{photo}"'
        case Taken(first, last):
            return f"taken:{first}..{last}"
        case Within(folder):
            return f'in:"{folder}"'
        case Not(operand):
            return f"not {spell(operand)}"
        case And(operands):
            return f"({' and '.join(map(spell, operands))})"
        case Or(operands):
            return f"({' or '.join(map(spell, operands))})"
