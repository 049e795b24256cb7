"""The tour of all commands and the demo, in a network namespace that has loopback only.

It needs Linux with `unshare` and `ip`, and the caches that a first `petrilens demo` fills.
"""

import socket
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

import tour
from commanding import Shell
from figures import Figure, main
from unsharing import unshared

from petrilens.kb.server.managed import ManagedServer


def run(data: Path) -> Iterator[Figure]:
    return unshared("--net", inside, data)


def inside(data: Path) -> Iterator[Figure]:
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    yield Figure("network interfaces, loopback included", len(socket.if_nameindex()))
    yield from tour.run(data)
    with tempfile.TemporaryDirectory(prefix="petrilens-") as folder:
        try:
            Shell(Path(folder)).run("demo", "--folder", folder)
        finally:
            ManagedServer(Path(folder) / "library").stop()
    yield Figure("attempts to reach an address beyond loopback", _unrouted(), most=0)


def _unrouted() -> int:
    """The kernel counts them for the namespace, whichever process made them."""
    names, values = (line.split() for line in Path("/proc/net/snmp").read_text().splitlines()[:2])
    count = int(values[names.index("OutNoRoutes")])
    if (six := Path("/proc/net/snmp6")).exists():
        count += int(dict(map(str.split, six.read_text().splitlines()))["Ip6OutNoRoutes"])
    return count


if __name__ == "__main__":
    main(run, __doc__)
