"""Short answers from a library, to compare in tests."""


def found(library, query, **options):
    return sorted(match.path.name for match in library.search(query, **options))


def truth(library, photo, concept):
    shown = library.show(photo, min_truth=0)
    return next((one.truth for one in shown.annotations if one.concept == concept), 0)
