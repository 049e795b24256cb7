"""The scene of `dataset_writers`, as each labelling tool exports it."""

import csv
import io
import json
import shutil

import dataset_writers as writers
import numpy as np
from dataset_writers import CLASSES, COLOURS, HEIGHT, SCENE, WIDTH, corners, photos, values, write

SIZE = np.array([WIDTH, HEIGHT])


def table(rows, separator=","):
    csv.writer(text := io.StringIO(), delimiter=separator, lineterminator="\n").writerows(rows)
    return text.getvalue()


def yolo_box(word, box):
    low, high = box[:2] / SIZE, box[2:] / SIZE
    return " ".join(map(str, [CLASSES.index(word), *(low + high) / 2, *(high - low)]))


def _darknet(folder, ending=""):
    photos(folder)
    for name, objects in SCENE.items():
        write(folder / f"{name}.txt", "\n".join(yolo_box(*o) + ending for o in objects.items()))


def cvat_darknet(root):
    _darknet(root / "obj_train_data")
    write(root / "train.txt", "".join(f"data/obj_train_data/{name}.jpg\n" for name in SCENE))
    write(root / "obj.names", "\n".join(CLASSES))
    return write(root / "obj.data", "classes = 3\nnames = data/obj.names\n")


def roboflow_darknet(root):
    _darknet(root / "train", " 0.9")
    write(root / "README.roboflow.txt", "A dataset")
    return write(root / "train/_darknet.labels", "\n".join(CLASSES))


def yolo_mixed(root):
    config = writers.yolo(root)
    write(root / "labels/train/b b.txt", yolo_box("grass", SCENE["b b"]["grass"]))
    file = root / "labels/train/a.txt"
    write(file, file.read_text().split("\n")[0] + "\n" + yolo_box(*[*SCENE["a"].items()][1]))
    return config


def coco_mixed(root):
    document = json.loads((file := writers.coco_polygons(root)).read_text())
    document["annotations"][1].update(segmentation=[], bbox=[8, 16, 12, 12])
    return write(file, document)


def label_studio_coco(root):
    document = json.loads(writers.coco_polygons(root).read_text())
    shutil.rmtree(root / "annotations")
    for image in document["images"]:
        image["file_name"] = "..\\..\\media\\upload\\1\\" + image["file_name"]
    return write(root / "result.json", document)


def roboflow_masks(root):
    photos(root / "train")
    for name in SCENE:
        write(root / f"train/{name}_mask.png", values(name))
    rows = [("Pixel Value", " Class"), *enumerate(["background", *CLASSES])]
    return write(root / "train/_classes.csv", table(rows))


def ultralytics_masks(root):
    photos(root / "images/train")
    for name in SCENE:
        write(root / f"annotations/train/{name}.png", values(name))
    mapping = "{-1: ignore_label, 0: ignore_label, 1: 0, 2: 1, 3: 2}"
    settings = f"masks_dir: annotations\nnames: {list(CLASSES)}\nlabel_mapping: {mapping}"
    return write(root / "data.yaml", f"path: elsewhere\ntrain: images/train\n{settings}")


def _coloured(name):
    return np.array([(0, 0, 0), *COLOURS.values()], "u1")[values(name)]


def cvat_camvid(root):
    photos(root / "default")
    for name in SCENE:
        write(root / f"defaultannot/{name}.png", _coloured(name))
    rows = [f"{r} {g} {b} {word}" for word, (r, g, b) in COLOURS.items()]
    return write(root / "label_colors.txt", "\n".join(["0 0 0 background", *rows]))


def anylabeling_masks(root):
    photos(root / "holiday")
    for name in SCENE:
        write(root / f"masks/{name}.png", _coloured(name))
    write(root / "mask_color_map.json", {"type": "rgb", "colors": COLOURS})
    return root


def cvat_xml(root):
    photos(root / "images")

    def shape(word, box):
        x0, y0, x1, y1 = box
        if word == "sky":
            points = ";".join(f"{x},{y}" for x, y in corners(box))
            return f'<polygon label="{word}" points="{points}" z_order="0"/>'
        if word == "grass":
            return f'<box label="{word}" xtl="{x0}" ytl="{y0}" xbr="{x1}" ybr="{y1}"/>'
        # Row by row, in a window with an empty row above and an empty column at the left.
        runs = ", ".join(map(str, [x1 - x0 + 2, *[x1 - x0, 1] * (y1 - y0)][:-1]))
        window = f'left="{x0 - 1}" top="{y0 - 1}" width="{x1 - x0 + 1}" height="{y1 - y0 + 1}"'
        return f'<mask label="{word}" rle="{runs}" {window}/>'

    images = (
        f'<image name="{name}.jpg" width="{WIDTH}" height="{HEIGHT}">\n'
        + "\n".join(shape(*item) for item in objects.items())
        + "</image>"
        for name, objects in SCENE.items()
    )
    return write(root / "annotations.xml", f"<annotations>{''.join(images)}</annotations>")


def _brush(box):
    """Runs of one repeated value, each with a length of 16 bits."""
    flat = np.repeat(writers.cover(box).ravel() * 255, 4)
    runs = np.split(flat, np.flatnonzero(np.diff(flat)) + 1)
    bits = f"{flat.size:032b}{7:05b}{2:04b}{3:04b}{7:04b}{15:04b}"
    bits += "".join(f"111{len(run) - 1:016b}{run[0]:08b}" for run in runs)
    return np.packbits([*map(int, bits)]).tolist()


def _results(objects):
    for word, box in objects.items():
        (x, y), (right, bottom) = 100 * np.reshape(box, (2, 2)) / SIZE
        if word == "sky":
            yield {
                "points": (100 * np.array(corners(box)) / SIZE).tolist(),
                "polygonlabels": [word],
            }
        elif word == "grass":
            size = {"width": right - x, "height": bottom - y, "rotation": 0}
            yield {"x": x, "y": y, **size, "rectanglelabels": [word]}
        else:
            yield {"format": "rle", "rle": _brush(box), "brushlabels": [word]}


def _upload(name):
    return f"/data/upload/1/0a1b2c3d-{name.replace(' ', '%20')}.jpg"


def label_studio_json(root):
    photos(root / "holiday")
    skipped = {"was_cancelled": True, "result": []}
    tasks = [
        {
            "data": {"image": _upload(name)},
            "annotations": [{"result": [{"type": "t", "value": v} for v in _results(o)]}, skipped],
        }
        for name, o in SCENE.items()
    ]
    return write(
        root / "project-1.json", [*tasks, {"data": {"image": "no.jpg"}, "annotations": []}]
    )


def label_studio_min(root):
    photos(root)
    tasks = [
        {"image": _upload(name), "label": [*_results(objects)], "annotation_id": 7}
        for name, objects in SCENE.items()
    ]
    return write(root / "result.json", tasks)


def label_studio_csv(root):
    photos(root)
    rows = [
        (7, 1, json.dumps({"choices": [*o]}) if len(o) > 1 else next(iter(o)), _upload(name))
        for name, o in SCENE.items()
    ]
    return write(root / "p.csv", table([("annotation_id", "annotator", "choice", "image"), *rows]))


def _boxes():
    return [(f"{name}.jpg", word, box) for name in SCENE for word, box in SCENE[name].items()]


def roboflow_voc(root):
    photos(root / "train")
    for name, objects in SCENE.items():
        listed = "".join(f"<object><name>{word}</name></object>" for word in objects)
        write(root / f"train/{name}.xml", f"<annotation>{listed}</annotation>")
    return root / "train"


def roboflow_ticks(root):
    photos(root / "train")
    rows = [(f"{name}.jpg", *(f" {int(w in SCENE[name])}" for w in CLASSES)) for name in SCENE]
    return write(root / "train/_classes.csv", table([("filename", *CLASSES), *rows]))


def roboflow_tensorflow(root):
    photos(root / "train")
    header = ("filename", "width", "height", "class", "xmin", "ymin", "xmax", "ymax")
    rows = [(file, WIDTH, HEIGHT, word, *box) for file, word, box in _boxes()]
    return write(root / "train/_annotations.csv", table([header, *rows]))


def roboflow_retinanet(root):
    photos(root / "train")
    return write(root / "train/_annotations.csv", table((f, *box, w) for f, w, box in _boxes()))


def roboflow_keras(root):
    photos(root / "train")
    write(root / "train/_classes.txt", "\n".join(CLASSES))
    rows = (
        f"{name}.jpg " + " ".join(f"1,2,3,4,{CLASSES.index(word)}" for word in objects)
        for name, objects in SCENE.items()
    )
    return write(root / "train/_annotations.txt", "\n".join(rows))


def roboflow_create_ml(root):
    photos(root / "train")
    records = [{"image": file, "annotations": [{"label": word}]} for file, word, _ in _boxes()]
    return write(root / "train/_annotations.createml.json", records)


def dota(root):
    photos(root / "images")
    for name, objects in SCENE.items():
        rows = (f"1 1 9.5 1 9.5 9 1 9 {word} 0" for word in objects)
        write(root / f"labelTxt/{name}.txt", "\n".join(rows))
    return root


WITH_MASKS = (
    yolo_mixed, coco_mixed, label_studio_coco, roboflow_masks, ultralytics_masks, cvat_camvid,
    anylabeling_masks, cvat_xml, label_studio_json, label_studio_min,
)  # fmt: skip
WORDS_ONLY = (
    cvat_darknet, roboflow_darknet, label_studio_csv, roboflow_voc, roboflow_ticks,
    roboflow_tensorflow, roboflow_retinanet, roboflow_keras, roboflow_create_ml, dota,
)  # fmt: skip
