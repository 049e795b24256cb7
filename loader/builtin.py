"""The knowledge that petrilens ships."""

import hashlib
from functools import cache
from importlib.resources import files

from petrilens.kb.knowledge import Concept, Contradiction, Knowledge, Relation, Rule


def _texts() -> list[str]:
    topics = sorted((files("petrilens.kb") / "builtin").iterdir(), key=lambda topic: topic.name)
    return [topic.read_text(encoding="utf-8") for topic in topics if topic.name.endswith(".yaml")]


@cache
def builtin_knowledge() -> Knowledge:
    import yaml

    items, attributes = [], []
    for text in _texts():
        topic = yaml.load(text, yaml.CSafeLoader)
        items += [Contradiction(tuple(pair)) for pair in topic.get("contradictions", ())]
        for name, entry in topic["concepts"].items():
            kind = entry.pop("kind", "image")
            looks = entry.pop("looks", () if kind == "generalization" else (name,))
            items.append(Concept(name, kind, tuple(entry.pop("synonyms", ())), tuple(looks)))
            for rule in entry.pop("when", ()):
                for extra in [[one] for one in rule.get("any", ())] or [[]]:
                    inputs = [*rule.get("all", ()), *extra]
                    others = tuple(one for one in inputs if one != "look")
                    items.append(Rule(others, name, float(rule["truth"]), "look" in inputs))
            for relation, objects in entry.items():
                objects = [objects] if isinstance(objects, str) else objects
                for one in objects:
                    truth = objects[one] if isinstance(objects, dict) else 1
                    items.append(Relation(name, relation, one, float(truth)))
                    if relation in ("can", "cannot", "has", "lacks"):
                        attributes.append(Concept(one, "attribute"))
    return Knowledge([*attributes, *items])


def builtin_digest() -> str:
    return hashlib.sha256("\0".join(_texts()).encode()).hexdigest()
