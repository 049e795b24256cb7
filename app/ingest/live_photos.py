"""The clips of Live Photos that came into the library before their photos did."""

from contextlib import suppress
from functools import lru_cache

from petrilens.cypher import statement
from petrilens.files.identity import text_to_path
from petrilens.files.scanner import LIVE_PHOTO_SECONDS, is_live_clip
from petrilens.files.sidecars import Sidecars
from petrilens.kb.server.connection import Graph
from petrilens.kb.store import files, meta
from petrilens.kb.store.transactions import Transaction


def drop_live_clips(graph: Graph, names: list[str]) -> None:
    """Unlink the short videos that now have their photo beside them.

    `names` are the lists that a photo takes from its files.
    """
    sidecars_in, clips = lru_cache(maxsize=8)(Sidecars.of), []
    for row in graph.read(statement("files/short_videos"), seconds=LIVE_PHOTO_SECONDS):
        with suppress(OSError):
            if is_live_clip(path := text_to_path(row["path"]), sidecars_in(path.parent)):
                clips.append(row["path"])

    def unlink(tx: Transaction) -> None:
        meta.lock(tx)
        files.summarise_for_later(tx, files.link(tx, [], clips), names)

    if clips:
        graph.transact(unlink)
