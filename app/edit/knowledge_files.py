"""`kb export` and `kb import`. Importing an export applies its own edits, and no more."""

import os
from pathlib import Path

from petrilens.edit.changes import change
from petrilens.kb.knowledge import Concept, Knowledge
from petrilens.kb.store.knowledge.builtin import snapshot
from petrilens.kb.store.knowledge.exports import key_of, put_state, read_state
from petrilens.kb.store.transactions import Transaction
from petrilens.loader.ontology.files import KnowledgeFile, write_knowledge
from petrilens.loader.ontology.merge import is_editable
from petrilens.results import Changed
from petrilens.workspace import Workspace


def export_knowledge(workspace: Workspace) -> str:
    """The knowledge as YAML, which names the state that the library now remembers."""
    knowledge = workspace.knowledge()
    key = key_of(write_knowledge(knowledge).encode())
    state = Knowledge(item for item in knowledge if isinstance(item, Concept) or is_editable(item))
    workspace.graph.transact(lambda tx: put_state(tx, key, state))
    return write_knowledge(knowledge, key)


def import_knowledge(workspace: Workspace, path: Path) -> Changed:
    """Apply a knowledge file, whole or not at all."""
    file = KnowledgeFile(path)
    if not file.ontology.complete:
        return change(workspace, "kb import", edit=file.applied_to)
    key = file.ontology.exported_from
    file_key = key_of(key.encode() + os.fsencode(path.resolve()))

    def read(tx: Transaction) -> tuple[Knowledge, Knowledge | None]:
        """Of another library's file, all that differs from the built-in knowledge is an edit."""
        return read_state(tx, key) or snapshot(tx), read_state(tx, file_key)

    exported, last_import = workspace.graph.transact(read)
    states: list[Knowledge] = []

    def edit(current: Knowledge) -> Knowledge:
        merged, state = file.edits_applied_to(current, exported, last_import)
        states.append(state)
        return merged

    changed = change(workspace, "kb import", edit=edit)
    workspace.graph.transact(lambda tx: put_state(tx, file_key, states[-1]))
    return changed
