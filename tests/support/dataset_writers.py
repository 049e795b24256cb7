"""One small scene, written out in every layout that has a reader."""

import json

import numpy as np
from PIL import Image
from pycocotools import mask as coco_mask

WIDTH, HEIGHT = 48, 32
CLASSES = ("sky", "polar bear", "grass")
COLOURS = {"sky": (90, 150, 240), "polar bear": (245, 245, 235), "grass": (50, 150, 50)}
SCENE = {
    "a": {"sky": (0, 0, 48, 12), "polar bear": (8, 16, 20, 28)},
    "b b": {"grass": (4, 20, 44, 32)},
    "é": {"sky": (0, 0, 24, 8), "grass": (24, 8, 48, 32)},
}


def cover(box):
    covered = np.zeros((HEIGHT, WIDTH), bool)
    covered[box[1] : box[3], box[0] : box[2]] = True
    return covered


def values(name):
    """0 where there is no class, else the class's position plus one."""
    return sum(cover(box) * (CLASSES.index(w) + 1) for w, box in SCENE[name].items()).astype("u1")


def corners(box):
    x0, y0, x1, y1 = box
    return [[x0, y0], [x1, y0], [x1, y1], [x0, y1]]


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(content, np.ndarray):
        Image.fromarray(content).save(path)
    else:
        path.write_text(content if isinstance(content, str) else json.dumps(content), "utf-8")
    return path


def photos(folder):
    for name in SCENE:
        write(folder / f"{name}.jpg", np.array([(0, 0, 0), *COLOURS.values()], "u1")[values(name)])


def masks(root):
    photos(root / "images")
    for name in SCENE:
        write(root / "masks" / f"{name}.png", values(name))
    return write(root / "classes.txt", "\n".join(["void", *CLASSES]) + "\n")


def keywords(root):
    photos(root / "images")
    rows = [f"images/{name}.jpg,{'|'.join(SCENE[name])}" for name in SCENE]
    return write(root / "keywords.csv", "\n".join(["file,keywords", *rows]) + "\n")


def _coco(root, annotations):
    photos(root / "images")
    size = {"width": WIDTH, "height": HEIGHT}
    document = {
        "images": [{"id": i, "file_name": f"{name}.jpg"} | size for i, name in enumerate(SCENE)],
        "categories": [{"id": 10 * i + 7, "name": word} for i, word in enumerate(CLASSES)],
        "annotations": annotations,
    }
    return write(root / "annotations" / "all.json", document)


def _instances(root, segmentation, crowd):
    annotations = [
        {"image_id": i, "category_id": 10 * CLASSES.index(word) + 7}
        | {"iscrowd": crowd, "segmentation": segmentation(box)}
        for i, name in enumerate(SCENE)
        for word, box in SCENE[name].items()
    ]
    return _coco(root, annotations)


def coco_polygons(root):
    return _instances(root, lambda box: [np.ravel(corners(box)).tolist()], crowd=1)


def coco_boxes(root):
    return _instances(root, lambda box: [], crowd=0)


def packed(covered):
    runs = coco_mask.encode(np.asfortranarray(covered, "u1"))
    return {"size": list(covered.shape), "counts": runs["counts"].decode()}


def coco_packed_runs(root):
    return _instances(root, lambda box: packed(cover(box)), crowd=0)


def coco_listed_runs(root):
    def listed(box):
        counts, last = [0], False
        for value in cover(box).T.ravel():
            if value != last:
                counts.append(0)
            counts[-1], last = counts[-1] + 1, value
        return {"size": [HEIGHT, WIDTH], "counts": counts}

    return _instances(root, listed, crowd=0)


def coco_panoptic(root):
    annotations = []
    for i, name in enumerate(SCENE):
        write(
            root / "annotations/all" / f"{name}.png", values(name)[..., None] * np.uint8([1, 2, 3])
        )
        numbers = [CLASSES.index(word) for word in SCENE[name]]
        segments = [{"id": (n + 1) * 0x030201, "category_id": 10 * n + 7} for n in numbers]
        annotations.append({"image_id": i, "file_name": f"{name}.png", "segments_info": segments})
    return _coco(root, annotations)


def voc(root):
    photos(root / "JPEGImages")
    (root / "SegmentationClass").mkdir()
    for name in SCENE:
        image = Image.fromarray(values(name))
        image.putpalette([255 - channel % 251 for channel in range(768)])
        image.save(root / "SegmentationClass" / f"{name}.png")
    write(root / "class_names.txt", "\n".join(["_background_", *CLASSES]))
    return write(root / "ImageSets/Segmentation/all.txt", "\n".join(SCENE))


def voc_colours(root):
    photos(root / "JPEGImages")
    colours = {"background": (0, 0, 0)} | COLOURS
    for name in SCENE:
        painted = np.uint8(list(colours.values()))[values(name)]
        write(root / "SegmentationClass" / f"{name}.png", painted)
    lines = [f"{word}:{','.join(map(str, colour))}::" for word, colour in colours.items()]
    write(root / "labelmap.txt", "\n".join(["# label:color_rgb:parts:actions", *lines]))
    return root


def voc_boxes(root):
    photos(root / "JPEGImages")
    for name in SCENE:
        part = "<part><name>head</name></part>"
        objects = "".join(f"<object><name>{word}</name>{part}</object>" for word in SCENE[name])
        write(root / "Annotations" / f"{name}.xml", f"<annotation>{objects}</annotation>")
    return root


def labelme(root):
    photos(root / "photos")
    for name in SCENE:
        document = {
            "shapes": [{"label": w, "points": corners(box)} for w, box in SCENE[name].items()],
            "imagePath": f"..\\photos\\{name}.jpg",
            "imageData": None,
            "imageWidth": WIDTH,
            "imageHeight": HEIGHT,
        }
        write(root / "shapes" / f"{name}.json", document)
    return root / "shapes"


def yolo(root):
    photos(root / "images/train")
    for name in SCENE:
        rows = [
            [CLASSES.index(word), *np.divide(corners(box), (WIDTH, HEIGHT)).ravel()]
            for word, box in SCENE[name].items()
        ]
        write(root / "labels/train" / f"{name}.txt", "\n".join(" ".join(map(str, r)) for r in rows))
    return write(root / "data.yaml", f"train: images/train\nnames: [{', '.join(CLASSES)}]\n")


def yolo_in_one_folder(root):
    yolo(root).unlink()
    for file in list(root.glob("*/train/*")):
        file.rename(root / file.name)
    return write(root / "classes.txt", "\n".join(CLASSES))


WITH_MASKS = (
    masks, coco_polygons, coco_packed_runs, coco_listed_runs, coco_panoptic, voc, voc_colours,
    labelme, yolo, yolo_in_one_folder,
)  # fmt: skip
WORDS_ONLY = (keywords, coco_boxes, voc_boxes)
