"""An XMP packet as a tree in which a few properties are edited and all else is kept."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from typing import Self

from lxml import etree

from petrilens.errors import PetrilensError

_NAMESPACES = {
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "dc": "http://purl.org/dc/elements/1.1/",
    "xmp": "http://ns.adobe.com/xap/1.0/",
    "exif": "http://ns.adobe.com/exif/1.0/",
    "lr": "http://ns.adobe.com/lightroom/1.0/",
    "digiKam": "http://www.digikam.org/ns/1.0/",
}
_EMPTY = f"""<x:xmpmeta xmlns:x="adobe:ns:meta/">
 <rdf:RDF xmlns:rdf="{_NAMESPACES["rdf"]}">
  <rdf:Description rdf:about="">
  </rdf:Description>
 </rdf:RDF>
</x:xmpmeta>""".encode()


class MalformedXmpError(PetrilensError):
    """The message is the reason, without the path."""


def _tag(name: str) -> str:
    prefix, local = name.split(":")
    return f"{{{_NAMESPACES[prefix]}}}{local}"


class Packet:
    """Properties are named with their usual prefix, whichever one the file itself uses."""

    def __init__(self, data: bytes = _EMPTY) -> None:
        parser = etree.XMLParser(resolve_entities=False, no_network=True, strip_cdata=False)
        try:
            self._tree = etree.fromstring(
                data.rstrip(b"\0") if data[:1] == b"<" else data, parser
            ).getroottree()
        except etree.XMLSyntaxError as error:
            raise MalformedXmpError(f"is not well-formed XML (line {error.lineno})") from None
        rdf = next(self._tree.iter(_tag("rdf:RDF")), None)
        if rdf is None or self._tree.docinfo.doctype:
            raise MalformedXmpError("is not XMP")
        self._rdf = rdf

    def __bytes__(self) -> bytes:
        wrapped = self._tree.getroot().getprevious() is not None  # <?xpacket must stay first.
        return etree.tostring(self._tree, encoding="UTF-8", xml_declaration=not wrapped) + b"\n"

    def has(self, name: str) -> bool:
        """Whether the property is there, even if empty."""
        return any(_tag(name) in d.attrib or d.find(_tag(name)) is not None for d in self._subjects)

    def items(self, name: str) -> list[str]:
        """The texts of a Bag or Seq, or the one text of a simple property."""
        texts = [description.get(_tag(name)) for description in self._subjects]
        for element in self._elements(name):
            texts += [item.text for item in element.iter(_tag("rdf:li"))] or [element.text]
        return [text.strip() for text in texts if text and text.strip()]

    def set_items(self, name: str, texts: Sequence[str], array: str) -> None:
        """Make the property an `array` of `texts`. One that is an array keeps its own kind."""
        kinds = [child.tag for old in self._elements(name) for child in old.iterchildren("{*}*")]
        self._remove(name)
        if texts:
            element = self._add(name)
            container = etree.SubElement(element, kinds[0] if kinds else _tag(array))
            for text in texts:
                etree.SubElement(container, _tag("rdf:li")).text = text
            etree.indent(element, space=" ", level=3)

    def set_text(self, name: str, text: str) -> None:
        """Give a simple property its value."""
        self._remove(name)
        self._add(name).text = text

    def copy_from(self, other: Self, name: str) -> None:
        """Take over a property of another packet, if it has it."""
        element = next(other._elements(name), None)
        if element is not None and len(element):
            self._add(name).extend(map(deepcopy, element))
        elif texts := other.items(name):
            self.set_text(name, texts[0])

    @property
    def _subjects(self) -> list[etree._Element]:
        """Only the top descriptions: deeper ones belong to structures, such as face regions."""
        return self._rdf.findall(_tag("rdf:Description"))

    def _elements(self, name: str) -> Iterator[etree._Element]:
        for description in self._subjects:
            yield from description.findall(_tag(name))

    def _remove(self, name: str) -> None:
        for description in self._subjects:
            description.attrib.pop(_tag(name), "")
            for element in description.findall(_tag(name)):
                description.remove(element)

    def _add(self, name: str) -> etree._Element:
        """A new property, in the description that declares its namespace if one does."""
        prefix = name.split(":")[0]
        namespace = _NAMESPACES[prefix]
        subjects = self._subjects or [
            etree.SubElement(self._rdf, _tag("rdf:Description"), {_tag("rdf:about"): ""})
        ]
        description = next((d for d in subjects if namespace in d.nsmap.values()), subjects[0])
        if len(description):
            description[-1].tail = "\n   "
        else:
            description.text = "\n   "
        element = etree.SubElement(description, _tag(name), nsmap={prefix: namespace})
        element.tail = "\n  "
        return element
