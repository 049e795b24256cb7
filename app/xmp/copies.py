"""What a sidecar holds only because an export copied it there, from the photo or another list.

A copy is no statement of its own: it goes when its original does. So the sidecar lists a
fingerprint of each in a property of ours, which other programs keep. Should one drop it, the
copies count as the user's, and nothing is lost.
"""

import hashlib
from collections.abc import Iterable

from petrilens.xmp.packet import Packet

COPIES = "petrilens:Copies"


def fingerprint(name: str, text: str) -> str:
    """The entry that marks one text in a property as a copy."""
    return f"{name} {hashlib.sha256(text.encode()).hexdigest()[:12]}"


def read_copies(sidecar: Packet) -> frozenset[str]:
    """The fingerprints that a sidecar lists."""
    return frozenset(sidecar.items(COPIES))


def write_copies(sidecar: Packet, fingerprints: Iterable[str]) -> None:
    """Make these the fingerprints that a sidecar lists."""
    sidecar.set_items(COPIES, sorted(fingerprints), "rdf:Bag")
