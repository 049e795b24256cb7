"""A disk that fills up under the library and the photos, is cleared, and then turns read-only.

It needs Linux with `unshare`, to mount a small file system that no other process sees.
"""

import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from commanding import Shell
from contents import checksums
from figures import Figure, main
from unsharing import unshared

from petrilens.kb.server.managed import ManagedServer


def run(data: Path) -> Iterator[Figure]:
    return unshared("--mount", inside, data)


def inside(data: Path) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory(prefix="petrilens-") as disk:
        subprocess.run(["mount", "-t", "tmpfs", "-o", "size=64m", "tmpfs", disk], check=True)
        shell = Shell(Path(disk) / "library")
        try:
            yield from _fill_and_clear(data, shell)
            shell.run("db", "stop")
            subprocess.run(["mount", "-o", "remount,ro", disk], check=True)
            yield from _backup_elsewhere(shell, "read-only")
        finally:
            ManagedServer(shell.folder).stop()
            subprocess.run(["umount", "--lazy", disk], check=True)


def _fill_and_clear(data: Path, shell: Shell) -> Iterator[Figure]:
    album, filler = shell.folder.with_name("album"), shell.folder.with_name("filler")
    for name in ("lion", "zebra"):
        (album / name).mkdir(parents=True)
        for photo in (data / "animals" / name).iterdir():
            shutil.copyfile(photo, album / name / photo.name)
    shell.run("annotate", album / "lion")
    shell.run("confirm", "lion", min((album / "lion").iterdir()))
    shell.run("export", "xmp", "--create")
    shell.run("backup", album / "backup")
    files = checksums(album)

    with suppress(OSError), filler.open("wb", buffering=0) as file:
        while True:
            file.write(bytes(2**16))
    unclear = 0
    for arguments in (("backup", album / "backup"), ("annotate", album), ("teach", "foal")):
        command = shell.start(*arguments)
        last_line = command.communicate()[1].strip().rpartition("\n")[2]
        unclear += command.returncode != 1 or not ("is full" in last_line or "space" in last_line)
    yield Figure("commands on the full disk that did not fail with that cause", unclear, most=0)
    changed = len(files.items() ^ checksums(album).items())
    yield Figure("photos, sidecars and backups that changed, or are extra", changed, most=0)

    yield from _backup_elsewhere(shell, "full")

    filler.unlink()
    shell.run("annotate", album)
    [status] = shell.run("status")
    photos = sum(path.suffix == ".jpg" for path in files)
    yield Figure("photos lacking after the next `annotate`", photos - status["photos"], most=0)
    yield Figure("corrections lost", 1 - status["corrections"], most=0)


def _backup_elsewhere(shell: Shell, state: str) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory(prefix="petrilens-") as other_disk:
        [backup] = shell.run("backup", Path(other_disk) / "backup")
    yield Figure(f"photos in a backup from the {state} disk", backup["photos"], least=10)


if __name__ == "__main__":
    main(run, __doc__)
