"""The clauses that give one row a candidate photo, with the annotations that its truth reads.

There are two ways to find those. A lookup walks from each candidate to its annotations. A join
reads each concept's entries in the index and groups them by photo, which costs far less a row.
"""

from collections.abc import Collection, Mapping, Sequence

PHOTO = "OPTIONAL MATCH (photo:Petrilens {id: id}) USING INDEX SEEK photo:Petrilens(id)"

EVERY_PHOTO = "MATCH (photo:Petrilens) USING INDEX photo:Petrilens(id) WHERE photo.id IS NOT NULL"


def truth_of(variable: str) -> str:
    """The variable that holds the truth of a concept's annotation.

    Each concept also has `variable` itself for the annotation, and a parameter of that name.
    """
    return f"{variable}_truth"


def with_concept(variable: str) -> list[str]:
    """The clauses that give the photos on which one concept reaches the floor."""
    return [
        _entries(variable, f"${variable}", "$floor"),
        f"WITH {variable}, {variable}.truth AS {truth_of(variable)}, {variable}.photo AS id",
    ]


def any_of(variables: Sequence[str], scores: Sequence[str]) -> list[str]:
    """The clauses that give the photos on which any concept or scored term reaches the floor."""
    names = ", ".join(f"${variable}" for variable in variables)
    concepts = f"UNWIND [{names}] AS name {_entries('a', 'name', '$floor')} RETURN a.photo AS id"
    branches = [concepts] if variables else []
    branches += [f"UNWIND keys({truths}) AS id RETURN id" for truths in scores]
    return [_union(branches), "WITH DISTINCT id"]


def lookup(variables: Sequence[str]) -> list[str]:
    """The clauses that bind these concepts' annotations, in one walk from `photo`."""
    names = ", ".join(f"${variable}" for variable in variables)
    nodes = (f"head([a IN found WHERE a.concept = ${one}]) AS {one}" for one in variables)
    return [
        f"WITH *, [(photo)-[:HAS_ANNOTATION]->(a:Petrilens) WHERE a.concept IN [{names}] | a]"
        " AS found",
        f"WITH *, {', '.join(nodes)}",
        f"WITH *, {', '.join(f'{one}.truth AS {truth_of(one)}' for one in variables)}",
    ]


def join(
    floors: Mapping[str, str], nodes: Collection[str], scores: Sequence[str], every_photo: bool
) -> list[str]:
    """The clauses that group the concepts' index entries by photo.

    `floors` holds the least truth that matters of each concept. Only `nodes` keep their node.
    """
    columns = [*map(truth_of, floors), *nodes]

    def returning(photo: str, values: Mapping[str, str]) -> str:
        rest = (f"{values.get(column, 'null')} AS {column}" for column in columns)
        return f"RETURN {photo} AS id, {', '.join(rest)}"

    branches = [
        f"{_entries('a', f'${variable}', floor)}"
        f" {returning('a.photo', {truth_of(variable): 'a.truth', variable: 'a'})}"
        for variable, floor in floors.items()
    ]
    if every_photo:
        branches.append(f"{EVERY_PHOTO} {returning('photo.id', {})}")
    else:
        branches += [f"UNWIND keys({truths}) AS key {returning('key', {})}" for truths in scores]
    grouped = ", ".join(f"max({column}) AS {column}" for column in columns)
    return [_union(branches), f"WITH id, {grouped}"]


def _entries(variable: str, concept: str, floor: str) -> str:
    """The clause that matches a concept's index entries from a floor up.

    The index holds all three properties, so no node is read.
    """
    return (
        f"MATCH ({variable}:Petrilens {{concept: {concept}}})"
        f" USING INDEX SEEK {variable}:Petrilens(concept, truth, photo)"
        f" WHERE {variable}.truth >= {floor} AND {variable}.photo IS NOT NULL"
    )


def _union(branches: Sequence[str]) -> str:
    return "CALL () {\n  " + "\n  UNION ALL\n  ".join(branches) + "\n}"
