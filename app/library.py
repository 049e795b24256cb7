"""`Library`: all that petrilens does, as methods. Each imports its job only when it is called."""

import logging
from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import copy
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self

from petrilens.errors import UsageError
from petrilens.folders import default_library, expand_home
from petrilens.progress import Progress, silent
from petrilens.results import MIN_TRUTH

if TYPE_CHECKING:
    from threading import Event

    from petrilens import results
    from petrilens.cypher.filters import Filter
    from petrilens.export.records import ExportReport
    from petrilens.inference.ontology.inheritance import Property
    from petrilens.inference.ontology.intersection import Meeting
    from petrilens.kb.check import Problem
    from petrilens.kb.knowledge import Knowledge
    from petrilens.kb.server.managed import ManagedServer
    from petrilens.kb.store.photos import PhotoFacts
    from petrilens.loader.scores import Evaluation
    from petrilens.results import Example, PhotoRef
    from petrilens.search.matches import Match, Results
    from petrilens.sources.contract import Source
    from petrilens.vision.sight import Pixels
    from petrilens.workspace import Workspace

_log = logging.getLogger("petrilens")

type PathLike = str | Path
type Style = Literal["darktable", "lightroom"]


class Library:
    """The photos, knowledge and corrections kept in `folder`, or in the user's own Neo4j.

    It connects on first use and may be shared by threads. `progress` hears of long work, and
    `warn` of what did not stop a call. With `managed`, PETRILENS_NEO4J_URI is ignored.
    Queries may use `filters`, and photos get `sources`, beside the built-in ones.
    """

    def __init__(
        self,
        folder: PathLike | None = None,
        *,
        progress: Progress = silent,
        warn: Callable[[str], None] = _log.warning,
        managed: bool = False,
        filters: Iterable[Filter] = (),
        sources: Iterable[Source[Any]] = (),
    ) -> None:
        from petrilens.workspace import Workspace

        self.folder = _path(folder or default_library()).absolute()
        self._space = Workspace(
            self.folder,
            progress,
            warn,
            managed=managed,
            refresh=_refresh,
            sources=sources,
            filters=filters,
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Disconnect. A managed server stays up for a while, for the next command."""
        self._space.close()

    def with_progress(self, progress: Progress) -> Self:
        """This library on the same connection, for work that reports to `progress` instead.

        An exception from `progress` stops that work as Ctrl-C would. Close only the original.
        """
        other = copy(self)
        other._space = self._space.with_progress(progress)
        return other

    # Photos

    def annotate(
        self,
        paths: PathLike | Iterable[PathLike] | None = None,
        *,
        classic: bool = False,
        quick: bool = False,
        again: bool = False,
        exclude: Sequence[str] = (),
        unexclude: Sequence[str] = (),
        scheduler: str | None = None,
        watch: bool = False,
        stop: Event | None = None,
        on_scan: Callable[[results.Annotated], object] = lambda _: None,
    ) -> results.Annotated:
        """Annotate the photos that are new or changed, or whose records are missing or stale.

        With no `paths`, it scans the folders that it was given before.
        `quick` leaves the detector out, and takes nothing away.
        `exclude` holds globs that the library remembers, until they are given in `unexclude`.
        With `watch` it follows changes until `stop` is set, and returns its last result.
        `on_scan` gets each result.
        """
        from threading import Event

        from petrilens.files.scanner import scan
        from petrilens.ingest.annotate import annotate, remember_exclusions
        from petrilens.results import Annotated

        roots = [] if paths is None else [_path(path) for path in _several(paths)]
        scan(roots)  # Refuses a wrong path before a server is started.
        if paths is not None and not roots:
            return Annotated(0, 0)
        if watch and again:
            raise UsageError(
                "--again would look at every photo at each change. Drop it, or --watch."
            )
        space = self._space.prepared()
        globs = remember_exclusions(space, _several(exclude), _several(unexclude))
        run = partial(
            annotate, space, classic=classic, quick=quick, again=again, scheduler=scheduler
        )
        done = Annotated(0, 0)
        if watch:
            from petrilens.ingest.watching import follow

            for done in follow(space, roots, run, stop or Event()):
                on_scan(done)
        else:
            on_scan(done := run(roots, exclude=globs))
        return done

    def folders(self) -> list[Path]:
        """The folders that were given to `annotate`, and not forgotten since."""
        from petrilens.files.annotated import annotated_folders

        return annotated_folders(self._space.graph)

    def duplicates(self) -> list[results.Duplicates]:
        """Groups of files that hold the same picture, resized or saved again. None is deleted."""
        from petrilens.duplicates.groups import duplicates

        return duplicates(self._space.ready())

    def infer(self) -> results.Inferred:
        """Reason again about every photo from its stored records. No photo is read."""
        from petrilens.reason.refresh import infer

        return infer(self._space.prepared())

    def search(
        self,
        query: str,
        *,
        min_truth: float = MIN_TRUTH,
        limit: int | None = None,
        sort: str = "truth",
    ) -> Results:
        """All matches, the truest first, or with `sort="date"` the newest."""
        from petrilens.search.query import search

        graph, progress = self._space.ready().graph, self._space.progress
        return search(
            graph,
            self.folder,
            query,
            min_truth=min_truth,
            limit=limit,
            sort=sort,
            progress=progress,
            parser=self._space.parser,
        )

    def filter_keys(self) -> list[str]:
        """The keys of the filters that a query may use, such as "taken"."""
        return sorted({*self._space.parser.filters, "concept", "about"})

    def photos(self, *, limit: int | None = None) -> list[Match]:
        """Every photo, the newest first."""
        from petrilens.search.query import newest

        return newest(self._space.ready().graph, limit)

    def timeline(self) -> list[tuple[str, str | None]]:
        """The id and the ISO date of each of `photos()`, which is much faster than that."""
        from petrilens.search.timeline import timeline

        return timeline(self._space.ready().graph)

    def facts(self, photo_ids: Iterable[str]) -> list[PhotoFacts]:
        """The paths, upright size and date of those of the photos that it has, in one query."""
        from petrilens.kb.store.photos import read_facts

        ids = _several(photo_ids)
        return self._space.graph.transact(lambda tx: read_facts(tx, ids))

    def related(
        self, photo_ids: Iterable[str], *, min_truth: float = MIN_TRUTH, limit: int = 20
    ) -> list[tuple[str, int]]:
        """The concepts that most of the photos have, with their counts."""
        from petrilens.search.query import related

        return related(self._space.ready().graph, photo_ids, min_truth=min_truth, limit=limit)

    def facets(self, photo_ids: Iterable[str] | None = None) -> dict[str, list[tuple[str, int]]]:
        """The people, locations, cameras, types and keywords of the photos, by their filter's key.

        Each value comes with the number of matches of `key:"value"`, the commonest first.
        """
        from petrilens.search.facets import facets

        return facets(self._space.ready().graph, photo_ids)

    def copy(self, paths: Sequence[Path], folder: PathLike) -> list[Path]:
        """Copy photos into one folder. A name that is taken gets a number."""
        from petrilens.search.copies import copy_photos

        return copy_photos(paths, _path(folder), self._space.progress, self._space.warn)

    def show(
        self, photo: PhotoRef, *, min_truth: float = MIN_TRUTH, top: int | None = None
    ) -> results.Photo:
        """What is in a photo, and where. `top` keeps only the annotations that tell most."""
        from petrilens.view.photo import show

        shown = show(self._space.ready().graph, photo, _truth(min_truth))
        if top is None:
            return shown.photo
        from petrilens.view.salience import most_salient

        return most_salient(self._space, shown, top)

    def labels(self, photo: PhotoRef) -> Pixels:
        """A square raster over the upright photo: each cell's index in `show(photo).regions`."""
        from petrilens.view.photo import show

        return show(self._space.ready().graph, photo, MIN_TRUTH).labels

    def overlay(self, photo: PhotoRef, file: PathLike) -> None:
        """Save a picture of the photo with its regions and their classes drawn over it."""
        from petrilens.view.overlay import overlay

        overlay(self._space.ready().graph, photo, _path(file))

    def explain(self, photo: PhotoRef, concept: str) -> results.Explained:
        """The firings behind the truth of a concept or of any query, or what is missing."""
        from petrilens.view.explanation import explain

        return explain(self._space.ready(), photo, concept)

    # The user's word

    def teach(
        self,
        concept: str,
        photos: PhotoRef | Example | Iterable[PhotoRef | Example] = (),
        *,
        is_a: str | None = None,
        instance: bool = False,
        query: str | None = None,
    ) -> results.Changed:
        """Add a concept that looks like its name or like some photos, or that a `query` defines."""
        if query is not None:
            from petrilens.edit.queries import teach_query

            if _several(photos) or instance:
                raise UsageError("A concept is taught either by a query or by photos, not both.")
            return teach_query(self._space.prepared(), concept, query, is_a)
        from petrilens.edit.teaching import teach

        return teach(self._space.prepared(), concept, _several(photos), is_a, instance)

    def confirm(
        self, concept: str, photos: PhotoRef | Example | Iterable[PhotoRef | Example]
    ) -> results.Changed:
        """Say that the photos show the concept. They also become its examples."""
        from petrilens.edit.corrections import correct

        return correct(self._space.prepared(), concept, _several(photos), True)

    def reject(self, concept: str, photos: PhotoRef | Iterable[PhotoRef]) -> results.Changed:
        """Say that the photos do not show the concept."""
        from petrilens.edit.corrections import correct

        return correct(self._space.prepared(), concept, _several(photos), False)

    def unconfirm(self, concept: str, photos: PhotoRef | Iterable[PhotoRef]) -> results.Changed:
        """Take back a confirmation or a rejection, so that the evidence decides again."""
        from petrilens.edit.corrections import correct

        return correct(self._space.prepared(), concept, _several(photos), None)

    def uncertain(self, concept: str, *, limit: int = 10) -> list[Match]:
        """The photos with no correction on which it is least sure of the concept, least first."""
        from petrilens.edit.corrections import uncertain

        return uncertain(self._space.ready(), concept, limit)

    def undo(self, change: str | None = None) -> results.Changed:
        """Take back the last change or, given a `Changed.id`, that change and no other."""
        from petrilens.edit.changes import undo

        return undo(self._space.prepared(), change)

    def redo(self) -> results.Changed:
        """Make the change again that `undo` last took back."""
        from petrilens.edit.changes import redo

        return redo(self._space.prepared())

    def rename_concept(self, old: str, new: str) -> results.Changed:
        """Give a concept another name. Its statements, examples and photos stay with it."""
        from petrilens.edit.concepts import rename

        return rename(self._space.prepared(), old, new)

    def remove_concept(self, concept: str) -> results.Changed:
        """Remove a concept with its statements and corrections. Its kinds go to its parents."""
        from petrilens.edit.concepts import remove

        return remove(self._space.prepared(), concept)

    # Knowledge

    def knowledge(self) -> Knowledge:
        """All that the graph knows now."""
        return self._space.prepared().knowledge()

    def concepts(self, *, min_truth: float = MIN_TRUTH) -> list[results.ConceptSummary]:
        """Every concept that a photo can have, with its parents and its number of photos."""
        from petrilens.admin.status import concepts

        return concepts(self._space.ready(), _truth(min_truth))

    def import_knowledge(self, file: PathLike) -> results.Changed:
        """Apply a YAML file, whole or not at all."""
        from petrilens.edit.knowledge_files import import_knowledge

        return import_knowledge(self._space.prepared(), _path(file))

    def import_wordnet(self, root: str) -> results.Changed:
        """Add all the kinds of a WordNet noun."""
        from petrilens.edit.changes import change
        from petrilens.loader.ontology.wordnet import wordnet_branch

        space = self._space.prepared()
        return change(space, "kb import", edit=lambda old: wordnet_branch(root, old))

    def export_knowledge(self) -> str:
        """The knowledge as YAML that `import_knowledge` reads."""
        from petrilens.edit.knowledge_files import export_knowledge

        return export_knowledge(self._space.prepared())

    def check(self) -> list[Problem]:
        """Cycles, dangling names, truths out of range and contradictions."""
        from petrilens.admin.status import problems

        return problems(self._space.prepared())

    def describe(self, concept: str) -> list[Property]:
        """What a concept is, and what it inherits."""
        from petrilens.inference.ontology.inheritance import describe

        return describe(self.knowledge(), concept)

    def relate(self, first: str, second: str) -> list[Meeting]:
        """The concepts that both reach."""
        from petrilens.inference.ontology.intersection import relate

        return relate(self.knowledge(), first, second)

    # Datasets

    def load(
        self,
        dataset: PathLike,
        *,
        name: str | None = None,
        classic: bool = False,
        scheduler: str | None = None,
    ) -> results.Loaded:
        """Train on labelled photos. The same name replaces, and another adds."""
        from petrilens.train.training_sets import load

        return load(self._space, _path(dataset), name, classic, scheduler)

    def unload(self, name: str) -> results.Loaded:
        """Remove a training set, and the concepts that only it needed."""
        from petrilens.train.training_sets import unload

        return unload(self._space.prepared(), name)

    def evaluate(
        self,
        dataset: PathLike,
        *,
        train: PathLike | None = None,
        folds: int | None = None,
        classic: bool = False,
        quick: bool = False,
        top: int | None = None,
        min_truth: float | None = None,
        report: PathLike | None = None,
        scheduler: str | None = None,
    ) -> Evaluation:
        """Score the built-in knowledge plus the training given here. It needs no Neo4j."""
        from petrilens.evaluate.evaluation import evaluate
        from petrilens.loader.datasets.layouts import read_dataset
        from petrilens.parallel.runner import Runner

        return evaluate(
            read_dataset(_path(dataset)),
            train=None if train is None else read_dataset(_path(train)),
            folds=folds,
            classic=classic,
            quick=quick,
            top=top,
            min_truth=min_truth,
            report=None if report is None else _path(report),
            runner=Runner(scheduler),
            progress=self._space.progress,
        )

    # Exports

    def export(
        self, name: str, *, query: str | None = None, min_truth: float = MIN_TRUTH, **options: Any
    ) -> ExportReport:
        """Run the export of that name on the photos that match `query`, or on all."""
        from petrilens.export.registry import find_export
        from petrilens.export.selection import Selection

        write = find_export(name).writer(min_truth, **options)
        return write(Selection(self._space.ready(), query, _truth(min_truth)))

    def export_xmp(
        self,
        *,
        query: str | None = None,
        min_truth: float = MIN_TRUTH,
        create: bool = False,
        style: Style = "darktable",
        dry_run: bool = False,
    ) -> ExportReport:
        """Merge keywords into the photos' sidecars. Only with `create` are new ones made."""
        return self.export(
            "xmp", query=query, min_truth=min_truth, create=create, style=style, dry_run=dry_run
        )

    def export_csv(
        self, file: PathLike, *, query: str | None = None, min_truth: float = MIN_TRUTH
    ) -> ExportReport:
        """Write the annotations as a table."""
        return self.export("csv", query=query, min_truth=min_truth, file=file)

    def export_coco(
        self, file: PathLike, *, query: str | None = None, min_truth: float = MIN_TRUTH
    ) -> ExportReport:
        """Write the regions as COCO JSON."""
        return self.export("coco", query=query, min_truth=min_truth, file=file)

    def export_masks(
        self,
        folder: PathLike,
        *,
        classes: PathLike | None = None,
        query: str | None = None,
        min_truth: float = MIN_TRUTH,
    ) -> ExportReport:
        """Write an index mask for each photo, over the names in the file `classes`."""
        return self.export(
            "masks", query=query, min_truth=min_truth, folder=folder, classes=classes
        )

    # The graph

    def cypher(
        self, query: str, parameters: Mapping[str, Any] | None = None, *, write: bool = False
    ) -> list[dict[str, Any]]:
        """Run Cypher, or one of the named queries. The rows hold only what JSON can."""
        from petrilens.cypher.named import named_queries
        from petrilens.json_values import plain

        graph, named = self._space.prepared().graph, named_queries().get(query.strip())
        run = graph.autocommit if write else graph.read
        return [plain(row) for row in run(named.text if named else query, **(parameters or {}))]

    def subgraph(self, concept: str) -> Any:
        """A concept and what leads to it, as a py2neo `Subgraph`. It needs the py2neo extra."""
        from petrilens.view.subgraph import subgraph

        return subgraph(self._space.ready().graph, concept)

    def browser_url(self) -> str:
        """An address that opens Neo4j Browser on this library, once."""
        from petrilens.admin.browser import browser_url

        return browser_url(self._space.prepared().graph, self.folder, self._space.progress)

    @property
    def server(self) -> ManagedServer:
        """The library's own Neo4j, to start, stop or ask about."""
        from petrilens.kb.server.managed import ManagedServer

        return ManagedServer(self.folder)

    # Upkeep

    def status(self, *, check_files: bool = True) -> results.Status:
        """What the library holds. `check_files` asks the disks which files are missing."""
        from petrilens.admin.status import status

        return status(self._space.ready(), check_files)

    def activity(self) -> list[results.Activity]:
        """Where each running `annotate` stands, in this process or another. It reads no graph."""
        from petrilens.ingest.activity import FOLDER, running

        return running(self.folder / FOLDER)

    def revision(self) -> str:
        """A text that differs after any change to the library, from this process or another."""
        return self._space.prepared().graph.position()

    def photo_ids(self, paths: PathLike | Iterable[PathLike]) -> list[str]:
        """The ids of the photos that the library last found at these paths."""
        from petrilens.files.identity import path_to_text
        from petrilens.kb.store.files import known_files

        known = known_files(self._space.graph, list(map(path_to_text, _several(paths))))
        return list(dict.fromkeys(file.photo for file in known.values()))

    def changed_files(self, paths: PathLike | Iterable[PathLike]) -> list[Path]:
        """Those of the library's files that were written since they were annotated."""
        from petrilens.files.lookup import changed_on_disk

        return changed_on_disk(self._space.graph, list(map(_path, _several(paths))))

    def forget(self, paths: PathLike | Iterable[PathLike]) -> int:
        """Remove the photos at or below the paths, and keep them out. Returns how many."""
        from petrilens.admin.removal import forget

        count = forget(self._space.prepared(), [_path(path) for path in _several(paths)])
        self._space.ready()
        return count

    def missing(self, *, under: PathLike | Iterable[PathLike] = ()) -> list[results.Missing]:
        """The photos that `prune` would remove."""
        from petrilens.admin.removal import missing_photos

        return missing_photos(self._space.prepared(), list(map(_path, _several(under))))

    def prune(
        self,
        photos: Iterable[results.Missing] | None = None,
        *,
        under: PathLike | Iterable[PathLike] = (),
    ) -> int:
        """Remove all missing photos, or those given that are still missing. Returns how many.

        Photos that are offline stay. With `under`, the missing photos there go, offline or not.
        """
        from petrilens.admin.removal import prune

        count = prune(self._space.prepared(), photos, list(map(_path, _several(under))))
        self._space.ready()
        return count

    def backup(self, file: PathLike) -> int:
        """Write the whole library into one private file. Returns the number of photos."""
        from petrilens.admin.backup import backup

        return backup(self._space, _path(file))

    def restore(self, file: PathLike) -> int:
        """Fill this library, which must be empty, from a backup. Returns the number of photos."""
        from petrilens.admin.backup import restore

        return restore(self._space, _path(file))


def _refresh(workspace: Workspace) -> None:
    from petrilens.reason.refresh import refresh_if_abandoned

    refresh_if_abandoned(workspace)


def _path(path: PathLike) -> Path:
    return expand_home(path)


def _several(one_or_more: Any) -> list[Any]:
    """A string is one item, not its letters."""
    single = isinstance(one_or_more, str) or not isinstance(one_or_more, Iterable)
    return [one_or_more] if single else list(one_or_more)


def _truth(value: float) -> float:
    if not 0 <= value <= 1:
        raise UsageError(f"A truth lies between 0 and 1, and {value} does not.")
    return value
