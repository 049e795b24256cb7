"""Runs the benchmarks, and prints each figure beside its target.

Usage: python benchmarks/run.py [NAME...]
"""

from importlib import import_module
from types import MappingProxyType

from figures import command_line, report

GROUPS = MappingProxyType(
    {
        "quality": (
            "accuracy",
            "classic",
            "search",
            "animals",
            "everyday",
            "teaching",
            "training",
            "sentences",
            "rules",
            "duplicates",
        ),
        "speed": ("speed", "side_by_side", "loading", "web", "scale", "descriptions"),
        "safety": ("tour", "faults", "upgrade", "full_disk", "offline", "limits"),
    }
)

if __name__ == "__main__":
    parser = command_line(__doc__)
    parser.add_argument("groups", nargs="*", metavar="NAME", help=f"of {', '.join(GROUPS)}")
    arguments = parser.parse_args()
    if unknown := set(arguments.groups) - GROUPS.keys():
        parser.error(f"no such group: {', '.join(sorted(unknown))}")
    for group in arguments.groups or GROUPS:
        for name in GROUPS[group]:
            print(f"\n# {name}")
            cache = arguments.cache if group == "quality" else None
            report(import_module(name).run, arguments.data, cache)
