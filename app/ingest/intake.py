"""Taking changed files into the library, with one look by the model for each new photo."""

from collections import OrderedDict
from collections.abc import Iterator
from itertools import batched, chain
from pathlib import Path

from petrilens.errors import UnreadablePhotoError
from petrilens.files.scanner import Skipped
from petrilens.ingest.committer import Committer
from petrilens.ingest.triage import Backlog, Gate, Identified, Tally, Wanted, identify
from petrilens.kb.store.photos import NewPhoto, how_seen
from petrilens.parallel.runner import Runner, in_threads
from petrilens.progress import Progress
from petrilens.reason.packing import pack_features, region_shapes
from petrilens.reason.reasoning import Annotator
from petrilens.sources.extraction import Observation, Observer
from petrilens.vision.io.decoding import read_picture
from petrilens.workspace import Workspace

_TASK = "Annotating"
_IDS_A_QUERY = 16
_RECENT_PHOTOS = 50_000
"""Far more than can be on their way to the graph, which is asked about older ones."""


class Intake:
    """One run over a backlog. Hashing, looking at what is unknown and committing overlap."""

    def __init__(
        self, workspace: Workspace, wanted: Wanted, gate: Gate, tally: Tally, progress: Progress
    ) -> None:
        self._graph = workspace.graph
        self._wanted, self._gate, self._tally, self._progress = wanted, gate, tally, progress
        self._annotator = Annotator(workspace, appearance=wanted.setting == "default")
        self._committer = Committer(self._annotator)
        self._looking: dict[Path, str] = {}
        self._copies: dict[str, list[Identified]] = {}
        self._recent: OrderedDict[str, None] = OrderedDict()
        self._before, self._total = tally.files, 0

    def run(self, backlog: Backlog, runner: Runner) -> None:
        self._total = backlog.size
        with self._committer:
            unknown = self._unknown(self._identified(backlog))
            if (first := next(filter(self._decodes, unknown), None)) is None:
                return
            observer = Observer(self._wanted.setting, self._annotator.reasoning().reasoner)
            if runner.scheduler is None:
                observer.prepare(self._progress)
            self._report()
            for path, result in runner.map(observer, chain([first], unknown)):
                self._seen(path, result)

    def _identified(self, backlog: Backlog) -> Iterator[Identified]:
        for changed, result in in_threads(identify, backlog):
            if isinstance(result, UnreadablePhotoError):
                self._tally.skipped.append(Skipped(changed.found.path, str(result)))
                if changed.known and changed.known.size != changed.found.size:
                    self._committer.add(emptied=[changed.known.path])
            elif not result.known and self._gate.bars(
                result.path, result.file.photo, result.pixel_id
            ):
                self._tally.forgotten += 1
            else:
                yield result

    def _unknown(self, identified: Iterator[Identified]) -> Iterator[Path]:
        """One file of each photo that needs a look. The others are only given to their photos."""
        for batch in batched(identified, _IDS_A_QUERY):
            seen = how_seen(self._graph, [one.file.photo for one in batch])
            for one in batch:
                photo = one.file.photo
                if photo in self._copies:
                    self._copies[photo].append(one)
                elif photo in self._recent or (
                    photo in seen and self._wanted.is_met_by(*seen[photo])
                ):
                    self._link(one)
                else:
                    self._looking[one.path], self._copies[photo] = photo, [one]
                    yield one.path

    def _decodes(self, path: Path) -> bool:
        """Tried before the model is loaded, so that a broken file alone does not load it."""
        try:
            read_picture(path)
        except UnreadablePhotoError as error:
            self._seen(path, error)
            return False
        return True

    def _seen(self, path: Path, result: Observation | UnreadablePhotoError) -> None:
        photo = self._looking.pop(path)
        first, *others = copies = self._copies.pop(photo)
        if isinstance(result, UnreadablePhotoError):
            self._tally.skipped += [Skipped(one.path, str(result)) for one in copies]
            overwritten = [
                one.file.path for one in copies if one.known and one.known.photo != photo
            ]
            self._committer.add(emptied=overwritten)
        else:
            self._committer.add([first.file], _new_photo(first, result))
            self._tally.added += 1
            self._recent[photo] = None
            if len(self._recent) > _RECENT_PHOTOS:
                self._recent.popitem(last=False)
            for other in others:
                self._link(other)
        self._report()

    def _link(self, one: Identified) -> None:
        self._committer.add([one.file])
        self._tally.unchanged += 1
        self._tally.moved += not one.known or one.known.photo != one.file.photo
        self._report()

    def _report(self) -> None:
        self._progress(_TASK, self._tally.files - self._before, self._total)


def _new_photo(identified: Identified, seen: Observation) -> NewPhoto:
    return NewPhoto(
        identified.file.photo,
        identified.pixel_id,
        seen.width,
        seen.height,
        seen.taken.isoformat() if seen.taken else None,
        pack_features(seen.features),
        region_shapes(seen.features),
    )
