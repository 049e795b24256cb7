"""Short videos of still pictures, written with PyAV."""

import av
import numpy as np


def video(path, scenes, seconds=2, rate=5, codec="libx264", group=250, rotation=0, **more):
    """Each of `scenes` for so many seconds. `tags` are the file's, and the rest the codec's."""
    width, height = scenes[0].size
    options = {"movflags": "use_metadata_tags"} if path.suffix.lower() in (".mov", ".mp4") else {}
    with av.open(path, "w", format=more.pop("format", None), options=options) as file:
        file.metadata.update(more.pop("tags", {}))
        stream = file.add_stream(codec, rate, width=width, height=height, pix_fmt="yuv420p")
        stream.cctx.gop_size = group
        if codec == "libx264":
            stream.cctx.options = {"preset": "ultrafast", "bf": "2"}
        for name, value in more.items():
            setattr(stream.cctx, name, value)
        if rotation:
            stream.set_display_rotation(rotation)
        for scene in scenes:
            pixels = np.asarray(scene.convert("RGB").resize((width, height)))
            for _ in range(round(seconds * rate)):
                frame = av.VideoFrame.from_ndarray(pixels, "rgb24")
                matrix = "BT2020" if more.get("colorspace") == 9 else "ITU601"
                file.mux(stream.encode(frame.reformat(format="yuv420p", dst_colorspace=matrix)))
        file.mux(stream.encode(None))
    return path
