"""A filter that the product does not know: `darker:0.9`, on what the toy source stores."""

from dataclasses import dataclass

from petrilens.cypher.filters import Filter
from petrilens.cypher.tree import Condition


@dataclass(frozen=True)
class Darker(Condition):
    share: float

    def cypher(self, parameter):
        return f"photo.darkness > {parameter('share', self.share)}"


DARKER = Filter("darker", lambda value, _: Darker(float(value)))
