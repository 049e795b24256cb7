"""`load` and `unload`: a training set enters or leaves the graph in one transaction."""

from collections.abc import Callable
from pathlib import Path

from petrilens.edit.concepts import MAX_NAME_LENGTH
from petrilens.errors import PetrilensError, UsageError
from petrilens.kb.knowledge import Knowledge, Training, training_origin
from petrilens.kb.revisions import hand_over, with_training, without_training
from petrilens.kb.store import meta
from petrilens.kb.store.corrections import count_corrections
from petrilens.kb.store.knowledge.differences import apply
from petrilens.kb.store.knowledge.reading import pull
from petrilens.kb.store.transactions import Transaction
from petrilens.parallel.runner import Runner
from petrilens.reason.refresh import refresh
from petrilens.results import Loaded
from petrilens.workspace import Workspace


def load(
    workspace: Workspace, path: Path, name: str | None, classic: bool, scheduler: str | None
) -> Loaded:
    """Train on the dataset at `path`, replace the training set of that name, and infer again."""
    from petrilens.loader.datasets.layouts import read_dataset
    from petrilens.train.trainer import train_on

    dataset = read_dataset(path)
    name = (dataset.name if name is None else name).strip()
    if not (0 < len(name) <= MAX_NAME_LENGTH and name.isprintable()):
        raise UsageError(f"Give --name 1 to {MAX_NAME_LENGTH} printable characters.")
    for note in dataset.notes:
        workspace.warn(note)
    items = train_on(
        dataset,
        name,
        workspace.ready().knowledge(),
        classic=classic,
        runner=Runner(scheduler),
        progress=workspace.progress,
        warn=workspace.warn,
    )
    _, new = _replace(workspace, name, lambda rest: with_training(rest, items))
    return _loaded(workspace, _training(new, name), new, Knowledge())


def unload(workspace: Workspace, name: str) -> Loaded:
    """Remove a training set, and infer again."""
    training = _training(workspace.knowledge(), name)
    old, new = _replace(workspace, name, lambda rest: hand_over(rest, training.origin))
    return _loaded(workspace, training, old, new)


def _replace(
    workspace: Workspace, name: str, then: Callable[[Knowledge], Knowledge]
) -> tuple[Knowledge, Knowledge]:
    """Take out what the set brought and apply `then`. Returns the knowledge before and after."""

    def commit(tx: Transaction) -> tuple[Knowledge, Knowledge]:
        meta.lock(tx)
        old = pull(tx)
        new = then(without_training(old, training_origin(name), count_corrections(tx)))
        if new != old:
            apply(tx, old, new)
            meta.mark_stale(tx, everything=True)
        return old, new

    return workspace.graph.transact(commit)


def _training(knowledge: Knowledge, name: str) -> Training:
    trainings = {training.name: training for training in knowledge.of(Training)}
    if name not in trainings:
        loaded = f"Loaded are: {', '.join(trainings)}" if trainings else "None is loaded"
        raise PetrilensError(f"There is no training set {name!r}. {loaded}.")
    return trainings[name]


def _loaded(
    workspace: Workspace, training: Training, with_it: Knowledge, without_it: Knowledge
) -> Loaded:
    """The result to report, with the concepts that only this set brings. It first infers again."""
    concepts = tuple(
        name
        for name, concept in with_it.concepts.items()
        if concept.origin == training.origin and name not in without_it.concepts
    )
    return Loaded(training.name, training.setting, training.photos, concepts, refresh(workspace))
