"""What cameras, phones, NAS boxes, photo managers and operating systems leave among photos."""

import re

from petrilens.vision.io.formats import suffixes

CACHE_TAG = "CACHEDIR.TAG"
"""The file by which a program marks a folder as its cache."""

NOT_PHOTOS = suffixes(
    "braw insv lrf lrv mod mp "  # RAW video, proxies, and the clips of motion photos
    "aac m4a m4b m4p m4r mp3 wav "  # sound
    "aae acr cos dop json on1 pp3 xml xmp "  # sidecars
    "thm tnl lrprev ithmb ico icns svg dcp "  # thumbnails, icons and camera profiles
    "part partial crdownload download tmp temp bak jpg_original "  # unfinished and spare copies
    "csv ctg db doc docx gpx htm html ini log lrcat md pdf rst txt yaml yml zip"
)

_FOLDERS = re.compile(
    r"""
    \..*                                                     # .thumbnails, .Trash-1000, .@__thumb
    | @eaDir | \#recycle | \#snapshot | @tmp | @sharesnap    # Synology
    | @Recycle | @Recently-Snapshot | @__thumb | @Transcode  # QNAP
    | \$RECYCLE\.BIN | RECYCLER | System\ Volume\ Information | lost\+found | LOST\.DIR
    | __MACOSX | Network\ Trash\ Folder | Temporary\ Items | iPod\ Photo\ Cache
    | .*\.lrdata | .*\.lrcat-data | CaptureOne               # previews of RAW editors
    | THMBNL | AVF_INFO | CANONMSC                           # memory cards
    | node_modules | __pycache__
    """,
    re.I | re.S | re.X,
)
_FILES = re.compile(
    r"\..*|SYNO(PHOTO|FILE)[_:]THUMB.*|AlbumArt(Small|_\{.*)\.jpg|.*\.\w{3,4}_original|.*~",
    re.I | re.S,
)
_APPLE_LIBRARIES = (".photoslibrary", ".photolibrary", ".aplibrary")


def is_junk_folder(name: str, parent: str) -> bool:
    """Whether a folder holds only thumbnails, deleted files or a program's own data."""
    if parent.lower().endswith(_APPLE_LIBRARIES):
        return name.lower() not in ("originals", "masters")
    return _FOLDERS.fullmatch(name) is not None


def is_junk_file(name: str) -> bool:
    """Whether a file is hidden, a thumbnail or an editor's backup, whatever its suffix says."""
    return _FILES.fullmatch(name) is not None
