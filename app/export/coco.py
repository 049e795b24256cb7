"""`export coco`: regions as run-length masks and objects as boxes, with scores."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from pycocotools import mask as rle

from petrilens.errors import UnreadablePhotoError
from petrilens.export.pixels import region_image
from petrilens.export.records import ExportedPhoto, ExportReport, Target
from petrilens.files.atomic import FileKind, write_atomically
from petrilens.files.identity import path_to_text
from petrilens.results import Skipped

type Record = dict[str, Any]

_START = '{"info": {"description": "petrilens"'


def export_coco(
    photos: Iterable[ExportedPhoto], file: Target, *, min_truth: float = 0.0
) -> ExportReport:
    """Write COCO JSON, with an annotation for each region and object that reaches `min_truth`.

    Masks go to the file as they are made, so that memory holds one photo's.
    """
    images: list[Record] = []
    categories: dict[str, int] = {}
    skipped = []
    count = 0
    with write_atomically(file, kind=FileKind.starting_with("COCO export", _START)) as stream:
        stream.write(_START.encode() + b'}, "licenses": [], "annotations": [')
        for photo in filter(lambda photo: photo.paths, photos):
            try:
                regions = [*_region_records(photo, min_truth), *_object_records(photo, min_truth)]
            except UnreadablePhotoError as error:
                skipped.append(Skipped(photo.paths[0], str(error)))
                continue
            images.append(_image_record(photo, len(images) + 1))
            for concept, region in regions:
                count += 1
                category = categories.setdefault(concept, len(categories) + 1)
                record = {"id": count, "image_id": len(images), "category_id": category, **region}
                stream.write(f"{',' if count > 1 else ''}\n{json.dumps(record)}".encode())
        names = [{"id": number, "name": name} for name, number in categories.items()]
        stream.write(f'\n], "images": {json.dumps(images)},\n'.encode())
        stream.write(f'"categories": {json.dumps(names)}}}\n'.encode())
    return ExportReport(len(images), (file,), skipped=tuple(skipped))


def _image_record(photo: ExportedPhoto, number: int) -> Record:
    name = path_to_text(photo.paths[0])
    taken = {"date_captured": photo.taken.isoformat(" ")} if photo.taken else {}
    return {"id": number, "file_name": name, "width": photo.width, "height": photo.height, **taken}


def _region_records(photo: ExportedPhoto, min_truth: float) -> Iterator[tuple[str, Record]]:
    """Yield the concept and the COCO fields of each region that reaches `min_truth`."""
    labels = np.asfortranarray(
        region_image(photo, np.arange(len(photo.regions)), sixteen_bit=False)
    )
    for index, region in enumerate(photo.regions):
        if not region.concept or region.truth < min_truth:
            continue
        runs = rle.encode((labels == index).view(np.uint8))
        if area := int(rle.area(runs)):
            record = {
                "segmentation": {"size": runs["size"], "counts": runs["counts"].decode()},
                "area": area,
                "bbox": rle.toBbox(runs).tolist(),
                "iscrowd": 0,
                "score": round(float(region.truth), 4),
                "source": "region",
            }
            yield region.concept, record


def _object_records(photo: ExportedPhoto, min_truth: float) -> Iterator[tuple[str, Record]]:
    """Yield the concept and the COCO fields of each object. Its outline is its box."""
    for one in filter(lambda one: one.truth >= min_truth, photo.objects):
        x0, y0, x1, y1 = (np.array(one.box) * ((photo.width, photo.height) * 2)).round(1).tolist()
        width, height = round(x1 - x0, 1), round(y1 - y0, 1)
        record = {
            "segmentation": [[x0, y0, x1, y0, x1, y1, x0, y1]],
            "area": round(width * height, 1),
            "bbox": [x0, y0, width, height],
            "iscrowd": 0,
            "score": round(one.truth, 4),
            "source": "object",
        }
        yield one.concept, record
