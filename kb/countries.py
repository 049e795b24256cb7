"""One name for each country, however files, gazetteers and people spell it."""

from types import MappingProxyType

from petrilens.kb.names import fold

_SPELLINGS = (
    "United States|USA|U.S.A.|U.S.|United States of America",
    "United Kingdom|UK|U.K.|Great Britain|Britain",
    "United Arab Emirates|UAE",
    "Brunei|Brunei Darussalam",
    "Cape Verde|Cabo Verde",
    "Czechia|Czech Republic",
    "Côte d'Ivoire|Ivory Coast",
    "DR Congo|Congo, The Democratic Republic of the|Democratic Republic of the Congo",
    "Eswatini|Swaziland",
    "Falkland Islands|Falkland Islands (Malvinas)",
    "Iran|Iran, Islamic Republic of",
    "Laos|Lao People's Democratic Republic",
    "Libya|Libyan Arab Jamahiriya",
    "Micronesia|Micronesia, Federated States of",
    "Moldova|Moldova, Republic of",
    "Myanmar|Burma",
    "Netherlands|The Netherlands",
    "North Korea|Korea, Democratic People's Republic of",
    "North Macedonia|Macedonia",
    "Palestine|Palestinian Territory",
    "Russia|Russian Federation",
    "South Korea|Korea|Korea, Republic of",
    "Syria|Syrian Arab Republic",
    "Tanzania|Tanzania, United Republic of",
    "Turkey|Türkiye",
    "Vatican City|Vatican|Holy See (Vatican City State)",
    "Vietnam|Viet Nam",
    "British Virgin Islands|Virgin Islands, British",
    "U.S. Virgin Islands|Virgin Islands, U.S.",
)
_USUAL = MappingProxyType(
    {fold(name): line.partition("|")[0] for line in _SPELLINGS for name in line.split("|")}
)


def usual_name(location: str) -> str:
    """A country's usual English name. Any other location is returned as it is."""
    return _USUAL.get(fold(location), location)
