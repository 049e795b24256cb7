"""Completing the keywords that a file gave with what only the library knows of them."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial

from petrilens.files.identity import text_to_path
from petrilens.kb.store import keywords
from petrilens.kb.store.files import File
from petrilens.kb.store.transactions import Transaction
from petrilens.sources.contract import PhotoFile
from petrilens.sources.keywords import FileKeywords
from petrilens.xmp.keywords import ROOT, words_of

_SOURCE = FileKeywords()
_UNREAD = -1
"""In place of a sidecar's time, it makes every `annotate` try the sidecar again."""


def with_history(tx: Transaction, files: Sequence[File]) -> list[File]:
    """The files without our own guesses among their keywords, and with those of a damaged sidecar.

    Their photos must be stored, and their paths not yet linked anew.
    """
    histories = keywords.histories(tx, [(file.photo, file.path) for file in files])
    exported_anywhere = cache(partial(keywords.exported_anywhere, tx))
    completed = []
    for file, history in zip(files, histories, strict=True):
        record, exported = _SOURCE.unpack(file.records), history.exported
        words = words_of(record.paths)
        if ROOT in record.exported:  # Such as a JPEG that darktable made of one of the photos.
            exported |= words & exported_anywhere()
        if words & exported:
            record = _SOURCE.read(PhotoFile(text_to_path(file.path)), exported)
        record = replace(record, exported=tuple({*record.exported, *exported} - {ROOT}))
        records = dict(file.records)
        if record.damaged_sidecars:
            if described := history.earlier.get("metadata"):
                records["metadata"] = described
            earlier = _SOURCE.unpack(history.earlier)
            record = replace(record, paths=record.paths + earlier.paths, unplaced=earlier.unplaced)
            file = replace(file, sidecar_mtime_ns=_UNREAD)
        completed.append(replace(file, records={**records, **_SOURCE.pack(record)}))
    return completed
