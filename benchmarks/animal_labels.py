"""What the folders of the animals dataset mean beyond their species. It is model-labelled."""

from types import MappingProxyType

_CATS = "leopard lion tiger"
_CATTLE = "cow ox"

GROUPS = MappingProxyType(
    {
        name: frozenset(species.split())
        for name, species in {
            "bird": "duck flamingo pelican penguin turkey",
            "primate": "chimpanzee gorilla orangutan",
            "wild cat": _CATS,
            "feline": f"cat {_CATS}",
            "canine": "coyote dog fox wolf",
            "farm animal": f"{_CATTLE} donkey goat horse pig sheep turkey",
            "cattle": _CATTLE,
            "marsupial": "kangaroo koala wombat",
            "reptile": "snake",
        }.items()
    }
)

KINDS = MappingProxyType({"deer": frozenset({"deer", "reindeer"})})
"""Species whose name takes in another folder."""

ABSENT = (
    "cheetah", "giraffe", "camel", "owl", "seal", "jaguar", "llama", "moose", "swan", "ostrich",
    "crocodile", "walrus", "sloth", "eagle", "bus", "airplane", "pizza", "piano", "bridge", "boat",
)  # fmt: skip

IN_OPEN_COUNTRY = frozenset((
    "032ef781ef", "0e81eb0721", "0f3f8d6a15", "12b9c94601", "18d2849164",
    "03ac351ca0", "0495f61839", "06aa68fa0e", "0c3b8c44ab", "10e8a5d5fd", "12b469bef7",
    "133f1c1e4a",
    "05d42c9bd8", "0a0300a234", "191aede32f", "22aa65105f",
    "13fcd75890", "20c252c035", "210bab5f89", "299e0b243a",
))  # fmt: skip
"""The elephants, zebras, lions and rhinoceroses that are seen to stand in open country."""

NEVER_SAFARI = frozenset({"cow", "horse", "sheep"})
