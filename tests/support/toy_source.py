"""A source that the product does not know: how dark a photo is."""

from petrilens.sources.contract import Source


class Darkness(Source[float]):
    """A dark photo was taken at night."""

    id = "darkness"
    version = "1"
    properties = ("darkness",)

    def extract(self, photo):
        return float((photo.picture.pixels < 40).mean())

    def pack(self, record):
        return {"darkness": record}

    def unpack(self, properties):
        return properties["darkness"]

    def evidence(self, record, recognisers):
        return recognisers.from_truths({"zorblat": record}, "is_dark")
