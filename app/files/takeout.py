"""The names under which Google Takeout puts a photo's JSON file beside it."""

import re
from collections.abc import Iterator

_LONGEST_STEM = 46
"""Takeout cuts a name to this many characters, before the number of a repeat and `.json`."""

_SUPPLEMENT = ".supplemental-metadata"
_NAME = re.compile(
    r"(.+?)(?:-(?:edited|bearbeitet|modifi(?:é|e\u0301)|modificato|editado|ha editado|editat"
    r"|bewerkt|edytowane|redigerad|redigeret|redigert|muokattu|upraveno|измененный|編集済み|已修改"
    r"|effects))?(\(\d+\))?(\.[^.]+)?",
    re.IGNORECASE | re.DOTALL,
)


def takeout_names(photo: str) -> Iterator[str]:
    """Yield the names that the JSON file of a photo of this name may have, the likeliest first.

    An edited photo shares its original's, and that of `a(1).jpg` is `a.jpg(1).json`.
    """
    found = _NAME.fullmatch(photo)
    stem, repeat, suffix = found.groups("") if found else (photo, "", "")
    for name, number in dict.fromkeys([(photo, ""), (stem + suffix, repeat)]):
        lengths = (len(_SUPPLEMENT), *range(len(_SUPPLEMENT)))
        for cut in dict.fromkeys((name + _SUPPLEMENT[:n])[:_LONGEST_STEM] for n in lengths):
            yield f"{cut}{number}.json"
    yield f"{photo}{_SUPPLEMENT}.json"
    yield f"{photo}.json"
    yield f"{stem}{repeat}.json"
