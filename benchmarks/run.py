"""Runs the benchmarks, and prints each figure beside its target.

Usage: python benchmarks/run.py [NAME...]
"""

import argparse
from importlib import import_module
from pathlib import Path
from types import MappingProxyType

from figures import DATA, report

GROUPS = MappingProxyType(
    {
        "quality": ("accuracy", "classic", "search", "animals"),
        "speed": ("speed", "loading", "web", "scale"),
        "safety": ("tour", "faults", "upgrade", "full_disk", "offline", "limits"),
    }
)

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="*", metavar="NAME", help=f"of {', '.join(GROUPS)}")
    parser.add_argument("--data", type=Path, default=DATA, help="the folder of the datasets")
    arguments = parser.parse_args()
    if unknown := set(arguments.groups) - GROUPS.keys():
        parser.error(f"no such group: {', '.join(sorted(unknown))}")
    for group in arguments.groups or GROUPS:
        for name in GROUPS[group]:
            print(f"\n# {name}")
            report(import_module(name).run, arguments.data)
