"""The SHA-256 of each cached file, which is worked out again only when the file has changed."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def recorded_sha256(path: Path) -> str | None:
    """The hash that the file had when it was last recorded, if it ever was."""
    return _read_record(path).get("sha256")


def has_sha256(path: Path, sha256: str) -> bool:
    """Whether the file is there and has this hash. Usually that takes no more than a `stat`."""
    try:
        if _read_record(path) == {"sha256": sha256, "stamp": _stamp(path)}:
            return True
        if sha256_of(path) != sha256:
            return False
    except OSError:
        return False
    record_sha256(path, sha256)
    return True


def record_sha256(path: Path, sha256: str) -> None:
    """Note the hash of the file as it is now. A cache that is read-only goes without."""
    with suppress(OSError):
        _record(path).parent.mkdir(exist_ok=True)
        _record(path).write_text(json.dumps({"sha256": sha256, "stamp": _stamp(path)}))


def _record(path: Path) -> Path:
    return path.parent / "checksums" / f"{path.name}.json"


def _read_record(path: Path) -> dict[str, str]:
    try:
        return dict(json.loads(_record(path).read_bytes()))
    except OSError, ValueError, TypeError:
        return {}


def _stamp(path: Path) -> str:
    status = path.stat()
    return f"{status.st_size} {status.st_mtime_ns}"
