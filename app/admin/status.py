"""What a library holds: its counts, its concepts and their problems."""

from collections import Counter, defaultdict

from petrilens.files.presence import absent_photos
from petrilens.kb.check import Problem, check
from petrilens.kb.knowledge import USER, Rule, Training
from petrilens.kb.names import Lexicon
from petrilens.kb.store import annotations, meta, photos
from petrilens.kb.store.corrections import count_corrections
from petrilens.reason.refresh import dormant_corrections, waiting
from petrilens.results import ConceptSummary, Status
from petrilens.workspace import Workspace


def status(workspace: Workspace, check_files: bool) -> Status:
    """What the library holds. It changes nothing."""
    graph = workspace.graph
    absent = absent_photos(graph) if check_files else []
    overwritten = len(graph.transact(photos.replaced))
    knowledge, state = workspace.knowledge(), graph.transact(meta.peek)
    corrections = graph.transact(lambda tx: count_corrections(tx, pruned=False))
    return Status(
        photos=photos.count_photos(graph),
        missing=len(absent) + overwritten if check_files else photos.count_missing(graph),
        offline=sum(bool(one.offline) for one in absent),
        lacking=_lacking(workspace),
        concepts=len(knowledge.concepts),
        corrections=sum(corrections.values()),
        dormant={name: n for name, n in corrections.items() if name not in knowledge.concepts},
        trainings=tuple(training.name for training in knowledge.of(Training)),
        exclude=state.exclude,
        library=workspace.folder,
        server=graph.login.uri,
        format=state.format,
    )


def _lacking(workspace: Workspace) -> dict[str, int]:
    """How many photos `annotate` would run each source on, each photo in its own setting."""
    sources, counts = workspace.sources.in_scope("photo"), Counter[str]()
    for versions, number in photos.count_by_sources(workspace.graph):
        classic = any(one.setting == "classic" for one in sources if one.id in versions)
        for source in sources.in_setting("classic" if classic else "default").outdated(versions):
            counts[source.id] += 0 if source.supplementary else number
    return dict(sorted((+counts).items()))


def concepts(workspace: Workspace, min_truth: float) -> list[ConceptSummary]:
    """Every concept that a photo can have, with its parents and its number of photos."""
    knowledge = workspace.knowledge()
    counts = annotations.photo_counts(workspace.graph, min_truth)
    parents = defaultdict(list)
    for link in knowledge.relations("is_a"):
        parents[link.subject].append(link.object)
    names = Lexicon(knowledge.concepts.values())
    searches = {
        rule.output: rule.spelt_inputs(names)[0]
        for rule in knowledge.of(Rule)
        if rule.origin == USER and rule.query
    }
    return [
        ConceptSummary(
            name,
            one.kind,
            one.synonyms,
            tuple(parents[name]),
            one.origin,
            counts.get(name, 0),
            searches.get(name),
        )
        for name, one in knowledge.concepts.items()
        if one.kind != "attribute"
    ]


def problems(workspace: Workspace) -> list[Problem]:
    """The knowledge's problems, and one for each deleted concept that has corrections."""
    dormant = dormant_corrections(workspace).items()
    return [*check(workspace.knowledge()), *(Problem("dangling", waiting(*one)) for one in dormant)]
