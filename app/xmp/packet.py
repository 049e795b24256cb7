"""An XMP packet as a tree in which a few properties are edited and all else is kept."""

from codecs import BOM_UTF8
from collections.abc import Iterator, Sequence
from contextlib import suppress
from copy import deepcopy
from pathlib import Path
from types import MappingProxyType
from typing import Self

from lxml import etree

from petrilens.errors import PetrilensError
from petrilens.vision.io.metadata import Metadata
from petrilens.vision.io.opening import MAX_METADATA_BYTES

NAMESPACES = MappingProxyType(
    {
        "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
        "xml": "http://www.w3.org/XML/1998/namespace",
        "dc": "http://purl.org/dc/elements/1.1/",
        "xmp": "http://ns.adobe.com/xap/1.0/",
        "exif": "http://ns.adobe.com/exif/1.0/",
        "tiff": "http://ns.adobe.com/tiff/1.0/",
        "photoshop": "http://ns.adobe.com/photoshop/1.0/",
        "Iptc4xmpCore": "http://iptc.org/std/Iptc4xmpCore/1.0/xmlns/",
        "lr": "http://ns.adobe.com/lightroom/1.0/",
        "digiKam": "http://www.digikam.org/ns/1.0/",
        "darktable": "http://darktable.sf.net/",
        "petrilens": "urn:petrilens:xmp/1.0/",
    }
)
_PREFIXES = MappingProxyType({namespace: prefix for prefix, namespace in NAMESPACES.items()})
_SYNTAX = ("rdf:", "xml:")
_EMPTY = f"""<x:xmpmeta xmlns:x="adobe:ns:meta/">
 <rdf:RDF xmlns:rdf="{NAMESPACES["rdf"]}">
  <rdf:Description rdf:about="">
  </rdf:Description>
 </rdf:RDF>
</x:xmpmeta>""".encode()


class MalformedXmpError(PetrilensError):
    """The message is the reason, without the path."""


class Packet:
    """A property is named `prefix:name` if `NAMESPACES` has its namespace, else `{namespace}name`.

    That holds whichever prefix the file itself uses.
    """

    def __init__(self, data: bytes = _EMPTY) -> None:
        # Without `huge_tree` a value may have 10 MB, and editors store masks that are larger.
        parser = etree.XMLParser(
            resolve_entities=False, no_network=True, strip_cdata=False, huge_tree=True
        )
        try:
            self._tree = etree.fromstring(_trimmed(data), parser).getroottree()
        except etree.XMLSyntaxError as error:
            raise MalformedXmpError(f"is not well-formed XML (line {error.lineno})") from None
        rdf = next(self._tree.iter(_tag("rdf:RDF")), None)
        if rdf is None or self._tree.docinfo.doctype:
            raise MalformedXmpError("is not XMP")
        self._rdf = rdf

    def __bytes__(self) -> bytes:
        wrapped = self._tree.getroot().getprevious() is not None  # <?xpacket must stay first.
        return etree.tostring(self._tree, encoding="UTF-8", xml_declaration=not wrapped) + b"\n"

    def has_our_frame(self) -> bool:
        """Whether it began as an empty `Packet`, and no XMP toolkit has written it since.

        Toolkits sign the root, or at least declare their namespaces on the description.
        """
        frames = [(list(one.attrib), set(one.nsmap)) for one in self._descriptions]
        root = self._tree.getroot()
        is_bare = not root.attrib and frames == [([_tag("rdf:about")], {"x", "rdf"})]
        return is_bare and (root.text, self._rdf.text) == ("\n ", "\n  ")

    def has(self, name: str) -> bool:
        """Whether the property is there, even if empty."""
        tag = _tag(name)
        return any(tag in one.attrib or one.find(tag) is not None for one in self._descriptions)

    def values(self) -> dict[str, list[str]]:
        """All the texts in each property, sorted, so that they compare however they are written."""
        found: dict[str, list[str]] = {}
        for description in self._descriptions:
            for name, text in _attributes(description).items():
                found.setdefault(name, []).append(text)
            for element in description.iterchildren("{*}*"):
                texts = found.setdefault(_name(element.tag), [])
                for part in element.iter("{*}*"):
                    texts += [part.text or "", *_attributes(part).values()]
        return {name: sorted(filter(None, map(str.strip, found[name]))) for name in found}

    def items(self, name: str) -> list[str]:
        """The texts of an array, or the one text of a simple property."""
        texts = [description.get(_tag(name)) for description in self._descriptions]
        for element in self._elements(name):
            texts += [item.text for item in element.iter(_tag("rdf:li"))] or [element.text]
        return [text.strip() for text in texts if text and text.strip()]

    def structures(self, name: str) -> list[dict[str, str]]:
        """The simple fields of each structure in an array, by their names."""
        return [
            {
                field: text
                for part in item.iter("{*}*")
                for field, text in {_name(part.tag): part.text or "", **_attributes(part)}.items()
            }
            for element in self._elements(name)
            for item in element.iter(_tag("rdf:li"))
        ]

    def set_items(self, name: str, texts: Sequence[str], array: str) -> None:
        """Make the property an `array` of `texts`. One that is an array keeps its own kind."""
        kinds = [child.tag for old in self._elements(name) for child in old.iterchildren("{*}*")]
        self.remove(name)
        if texts:
            element = self._add(name)
            container = etree.SubElement(element, kinds[0] if kinds else _tag(array))
            language = {_tag("xml:lang"): "x-default"} if array == "rdf:Alt" else {}
            for text in texts:
                etree.SubElement(container, _tag("rdf:li"), language).text = text
            etree.indent(element, space=" ", level=3)

    def set_text(self, name: str, text: str) -> None:
        """Give a simple property its value."""
        self.remove(name)
        self._add(name).text = text

    def copy_from(self, other: Self, name: str) -> None:
        """Give a property the value that it has in another packet."""
        self.remove(name)
        tag = _tag(name)
        holder = next(d for d in other._descriptions if tag in d.attrib or d.find(tag) is not None)
        original = holder.find(tag)
        declared = (holder if original is None else original).nsmap
        prefix = next(
            (key for key in declared if declared[key] == etree.QName(tag).namespace), None
        )
        element = self._add(name, prefix)
        if original is None:
            element.text = holder.get(tag)
        else:
            element.text = original.text
            element.attrib.update(original.items())
            element.extend(map(deepcopy, original))

    def remove(self, name: str) -> None:
        """Take a property out, if it is there."""
        for description in self._descriptions:
            description.attrib.pop(_tag(name), "")
            for element in description.findall(_tag(name)):
                description.remove(element)

    @property
    def _descriptions(self) -> list[etree._Element]:
        """Only those at the top: deeper ones belong to structures, such as face regions."""
        return self._rdf.findall(_tag("rdf:Description"))

    def _elements(self, name: str) -> Iterator[etree._Element]:
        for description in self._descriptions:
            yield from description.findall(_tag(name))

    def _add(self, name: str, prefix: str | None = None) -> etree._Element:
        """A new property, in the description that declares its namespace if one does."""
        namespace = etree.QName(_tag(name)).namespace or ""
        descriptions = self._descriptions or [
            etree.SubElement(self._rdf, _tag("rdf:Description"), {_tag("rdf:about"): ""})
        ]
        holder = next((d for d in descriptions if namespace in d.nsmap.values()), descriptions[0])
        if len(holder):
            holder[-1].tail = "\n   "
        else:
            holder.text = "\n   "
        prefix = _PREFIXES.get(namespace, prefix)
        element = etree.SubElement(holder, _tag(name), nsmap={prefix: namespace} if prefix else {})
        element.tail = "\n  "
        return element


def read_sidecar(path: Path) -> Packet:
    """The packet in a sidecar."""
    try:
        if not path.is_file():
            raise MalformedXmpError("is not a regular file")
        if path.stat().st_size > MAX_METADATA_BYTES:
            raise MalformedXmpError(f"is over the limit of {MAX_METADATA_BYTES // 2**20} MiB")
        if not (data := path.read_bytes()):
            raise MalformedXmpError("is empty")
        return Packet(data)
    except OSError as error:
        raise MalformedXmpError(f"cannot be read ({error.strerror})") from None


def embedded_packet(metadata: Metadata) -> Packet:
    """The photo's own XMP, or an empty packet where it has none that parses."""
    if metadata.xmp:
        with suppress(MalformedXmpError):
            return Packet(metadata.xmp)
    return Packet()


def _trimmed(data: bytes) -> bytes:
    """A packet without the padding and blank lines that XML allows nowhere, unless it is UTF-16."""
    return data if b"\0" in data[:4] else data.removeprefix(BOM_UTF8).lstrip().rstrip(b"\0")


def _tag(name: str) -> str:
    """A property's name as lxml spells it."""
    prefix, _, local = name.partition(":")
    return f"{{{NAMESPACES[prefix]}}}{local}" if prefix in NAMESPACES and local else name


def _name(tag: object) -> str:
    """The inverse of `_tag`."""
    namespace, _, local = str(tag).removeprefix("{").rpartition("}")
    return f"{_PREFIXES[namespace]}:{local}" if namespace in _PREFIXES else str(tag)


def _attributes(element: etree._Element) -> dict[str, str]:
    """The properties that an element has as attributes."""
    named = {_name(tag): text for tag, text in element.items()}
    return {name: text for name, text in named.items() if not name.startswith(_SYNTAX)}
