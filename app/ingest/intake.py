"""Taking changed files into the library, running each source at most once for each photo."""

from collections import OrderedDict
from collections.abc import Iterator
from functools import partial
from itertools import batched, chain

from petrilens.admin.removal import drop_derived
from petrilens.errors import UnreadablePhotoError
from petrilens.ingest.committer import Committer
from petrilens.ingest.sidecars import damaged_sidecars, is_turned
from petrilens.ingest.triage import Backlog, ForgottenFilter, Identified, Plan, Tally, identify
from petrilens.kb.store.photos import NewPhoto, source_versions
from petrilens.parallel.runner import Runner
from petrilens.parallel.threads import in_threads
from petrilens.progress import Progress
from petrilens.reason.annotator import Annotator
from petrilens.results import Skipped
from petrilens.sources.extraction import Extractor, Job
from petrilens.vision.media import read_still
from petrilens.workspace import Workspace

_TASK = "Annotating"
_IDS_A_QUERY = 16
_RECENT_PHOTOS = 50_000
"""Far more than can be on their way to the graph, which is asked about older ones."""


class Intake:
    """One run over a backlog. Hashing, extracting and committing overlap."""

    def __init__(
        self,
        workspace: Workspace,
        plan: Plan,
        forgotten: ForgottenFilter,
        tally: Tally,
        progress: Progress,
    ) -> None:
        self._graph, self._folder = workspace.graph, workspace.folder
        self._plan, self._forgotten, self._tally, self._progress = plan, forgotten, tally, progress
        self._annotator = Annotator(workspace, appearance=plan.setting == "default")
        self._committer = Committer(self._annotator)
        self._copies: dict[str, list[Identified]] = {}
        self._recent: OrderedDict[str, None] = OrderedDict()
        self._turned: set[str] = set()
        self._before, self._total = tally.files, 0

    def run(self, backlog: Backlog, runner: Runner) -> None:
        """Commit every file of the backlog, or count it as skipped."""
        self._total = backlog.size
        with self._committer:
            jobs = self._jobs(self._identified(backlog))
            if (first := next(filter(self._decodes, jobs), None)) is None:
                return
            extractor = Extractor(self._plan.for_photos, self._plan.displaced)
            ready = self._prepared(chain([first], jobs), locally=runner.scheduler is None)
            first = next(ready)
            self._report()
            for job, result in runner.map(extractor, chain([first], ready)):
                self._finish(job, result)
        if self._turned:
            drop_derived(self._folder, self._turned)

    def _prepared(self, jobs: Iterator[Job], *, locally: bool) -> Iterator[Job]:
        """Yield the jobs, each once its sources are ready. No other model is loaded."""
        recognisers = self._annotator.reasoning().reasoner.recognisers
        for source in self._plan.usual:
            source.check(recognisers)
        waiting = {source.id: source for source in self._plan.for_photos if locally}
        for job in jobs:
            for name in sorted(job.sources.intersection(waiting)):
                waiting.pop(name).prepare(self._progress)
            yield job

    def _identified(self, backlog: Backlog) -> Iterator[Identified]:
        for changed, result in in_threads(partial(identify, self._plan.for_files), backlog):
            if isinstance(result, UnreadablePhotoError):
                self._tally.skipped.append(Skipped(changed.found.path, str(result)))
                if changed.known and changed.known.size != changed.found.size:
                    self._committer.add(emptied=[changed.known.path])
            elif not result.known and self._forgotten.bars(
                result.path, result.file.photo, result.pixel_id
            ):
                self._tally.forgotten += 1
            else:
                self._tally.skipped += (damaged := damaged_sidecars(result.file))
                self._total += len(damaged)
                yield result

    def _jobs(self, identified: Iterator[Identified]) -> Iterator[Job]:
        """A job for each photo that lacks a record. Other files are only given to their photos."""
        for batch in batched(identified, _IDS_A_QUERY):
            versions = source_versions(self._graph, [one.file.photo for one in batch])
            for one in batch:
                photo = one.file.photo
                turned = is_turned(one, versions.get(photo))
                needed = self._plan.needed(versions.get(photo, {}), turned=turned)
                if turned:
                    self._turned.add(photo)
                if photo in self._copies:
                    self._copies[photo].append(one)
                elif photo in self._recent or not needed:
                    self._link(one)
                else:
                    self._copies[photo] = [one]
                    yield Job(one.path, photo, one.pixel_id, frozenset(needed.versions()))

    def _decodes(self, job: Job) -> bool:
        """Whether the file is readable. Asked first, so that a broken one alone loads no model."""
        try:
            read_still(job.path)
        except UnreadablePhotoError as error:
            self._finish(job, error)
            return False
        return True

    def _finish(self, job: Job, result: NewPhoto | UnreadablePhotoError) -> None:
        first, *others = copies = self._copies.pop(job.photo)
        if isinstance(result, UnreadablePhotoError):
            self._tally.skipped += [Skipped(one.path, str(result)) for one in copies]
            overwritten = [
                one.file.path for one in copies if one.known and one.known.photo != job.photo
            ]
            self._committer.add(emptied=overwritten)
        else:
            self._committer.add([first.file], result)
            if all(one.supplementary for one in self._plan.for_photos if one.id in job.sources):
                self._tally.unchanged += 1
            else:
                self._tally.added += 1
            self._recent[job.photo] = None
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
