"""XMP as other programs write it, and an export that needs no library."""

from petrilens.errors import PetrilensError
from petrilens.export.records import ExportedAnnotation, ExportedPhoto
from petrilens.export.xmp import export_xmp
from petrilens.xmp.keywords import DIGIKAM, FLAT, LIGHTROOM, read_keywords

LION, GRASS = ("animal", "lion"), ("plant", "grass")


def listed(name, texts, array="Bag"):
    items = "".join(f"<rdf:li>{text}</rdf:li>" for text in texts)
    return f"<{name}><rdf:{array}>{items}</rdf:{array}></{name}>" if texts else ""


def packet(flat=(), hierarchies=(), array="Bag", more=""):
    lists = listed(FLAT, flat, array) + listed(LIGHTROOM, hierarchies, array)
    return f"""<x:xmpmeta xmlns:x="adobe:ns:meta/">
    <rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
    <rdf:Description rdf:about="" xmlns:dc="http://purl.org/dc/elements/1.1/"
     xmlns:lr="http://ns.adobe.com/lightroom/1.0/" xmlns:xmp="http://ns.adobe.com/xap/1.0/"
     xmlns:tiff="http://ns.adobe.com/tiff/1.0/" xmlns:darktable="http://darktable.sf.net/"
     xmp:Rating="4"><!-- a note -->{lists}{more}
    </rdf:Description></rdf:RDF></x:xmpmeta>""".encode()


def first_release_sidecar(copied, hierarchies, date=None):
    """A sidecar as version 0.1.0 made it, for a photo with the flat keywords `copied`."""
    ours = ["|".join(("petrilens", *path)) for path in hierarchies]
    parts = [
        (listed(FLAT, [*copied, *(p[-1] for p in hierarchies if p[-1] not in copied)]), "dc"),
        (listed(LIGHTROOM, [*copied, *ours]), "lr"),
        (listed(DIGIKAM, [*copied, *(text.replace("|", "/") for text in ours)], "Seq"), "digiKam"),
        (f"<exif:DateTimeOriginal>{date}</exif:DateTimeOriginal>" if date else "", "exif"),
    ]
    namespaces = {
        "dc": "http://purl.org/dc/elements/1.1/",
        "lr": "http://ns.adobe.com/lightroom/1.0/",
        "digiKam": "http://www.digikam.org/ns/1.0/",
        "exif": "http://ns.adobe.com/exif/1.0/",
    }
    body = "".join(text.replace(">", f' xmlns:{p}="{namespaces[p]}">', 1) for text, p in parts)
    return f"""<?xml version='1.0' encoding='UTF-8'?>
<x:xmpmeta xmlns:x="adobe:ns:meta/">
 <rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
  <rdf:Description rdf:about="">{body}</rdf:Description>
 </rdf:RDF>
</x:xmpmeta>""".encode()


def annotated_with(photo, hierarchies, **more):
    annotations = [
        ExportedAnnotation(p[-1], 1.0, "image", "user", tuple(p[:-1])) for p in hierarchies
    ]
    return ExportedPhoto((photo,), 96, 64, annotations=tuple(annotations), **more)


def export(photo, hierarchies, create=True, **options):
    """The sidecars that an export of these concepts, each after its ancestors, writes."""
    report = export_xmp([annotated_with(photo, hierarchies)], create=create, **options)
    for skipped in report.skipped:
        raise PetrilensError(skipped.reason)
    return list(report.written)


def user_keywords(photo, exported=frozenset()):
    return read_keywords(photo, exported).words
