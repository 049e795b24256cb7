"""The built-in filters. A new one is a module in this package and a line in `FILTERS`.

Every search imports all of them, so a filter imports what is slow only where it uses it.
"""

from petrilens.search.filters import dates, folders, like, words

FILTERS = (
    dates.FILTER,
    *folders.FILTERS,
    like.FILTER,
    *words.FILTERS,
)
