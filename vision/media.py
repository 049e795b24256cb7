"""A file's type, picture and metadata, whether it holds a photo or a video."""

from pathlib import Path

from petrilens.vision.io.decoding import read_picture
from petrilens.vision.io.formats import MediaType, is_video
from petrilens.vision.io.metadata import Metadata, photo_metadata
from petrilens.vision.io.opening import head_of, open_photo
from petrilens.vision.io.raw import holds_raw
from petrilens.vision.sight import Picture


def media_type(path: Path) -> MediaType:
    """What the file holds."""
    with open_photo(path) as file:
        if is_video(path, head_of(file)):
            return "video"
        return "raw" if holds_raw(file, path) else "photo"


def read_still(path: Path, min_side: int = 224, orientation: int | None = None) -> Picture:
    """`read_picture` of a photo, or the frame that stands for a video."""
    with open_photo(path) as file:
        if is_video(path, head_of(file)):
            from petrilens.vision.video.clips import open_clip
            from petrilens.vision.video.scenes import poster

            with open_clip(file) as clip:
                return poster(clip, min_side)
    return read_picture(path, min_side, orientation)


def read_metadata(path: Path) -> Metadata:
    """A file's metadata, with no pixel decoded."""
    with open_photo(path) as file:
        if is_video(path, head_of(file)):
            from petrilens.vision.video.clips import video_metadata

            return video_metadata(file)
        return photo_metadata(file)
