import pytest
from PIL import Image
from query_oracle import Photo, store
from skimage import data

from petrilens.errors import PetrilensError
from petrilens.files.identity import photo_id
from petrilens.search.query import search
from petrilens.vision.io.decoding import read_picture
from petrilens.vision.sight import MODEL
from petrilens.vision.siglip.encoder import ImageEncoder

pytestmark = pytest.mark.model

TRUTHS = {"chelsea": {"indoor": 0.9}, "coffee": {"indoor": 0.9}, "rocket": {"sky": 0.9}}


@pytest.fixture(scope="module")
def photos(tmp_path_factory):
    folder, encoder, photos = tmp_path_factory.mktemp("photos").resolve(), ImageEncoder(), []
    for name, truths in TRUTHS.items():
        path = folder / f"{name}.jpg"
        Image.fromarray(getattr(data, name)()).save(path)
        vector = encoder.embed(read_picture(path).pixels).vector.tobytes()
        photos.append(Photo(photo_id(path), [str(path)], truths, model=MODEL, vector=vector))
    return photos


def found(graph, folder, query, **options):
    return [match.path.stem for match in search(graph, folder, query, **options)]


def test_unknown_words_go_by_appearance(graph, photos, tmp_path):
    store(graph, photos)
    assert found(graph, tmp_path, '"a cup of coffee"') == ["coffee"]
    assert found(graph, tmp_path, "eine Katze", min_truth=0, limit=1) == ["chelsea"]
    assert found(graph, tmp_path, 'indoor without "a cup of coffee"') == ["chelsea"]
    assert search(graph, tmp_path, "indor").reading == "indoor"
    assert search(graph, tmp_path, "skye").reading == 'about:"skye"'  # A word in its own right.
    assert found(graph, tmp_path, "A striped cat, indoor, is looking at me!") == ["chelsea"]
    [note] = search(graph, tmp_path, '"indor"').notes
    assert "matched by appearance. Did you mean 'indoor'?" in note


def test_like(graph, photos, tmp_path):
    store(graph, photos)
    other = tmp_path / "another cat.png"
    Image.fromarray(data.chelsea()[20:, ::-1]).save(other)
    for example in (photos[0].paths[0], photos[0].id, other):
        assert found(graph, tmp_path, f'like:"{example}"') == ["chelsea"]
    (tmp_path / "notes.jpg").write_text("not a photo")
    for bad in ("absent.jpg", "notes.jpg", "."):
        with pytest.raises(PetrilensError, match="like: cannot use"):
            search(graph, tmp_path, f'like:"{tmp_path / bad}"')


def test_a_library_with_no_vectors_says_so(graph, tmp_path):
    store(graph, [Photo("a", ["/a.jpg"], {"sky": 0.9})])
    results = search(graph, tmp_path, "sky or zeppelin")
    assert len(results) == 1
    assert "--classic" in results.notes[-1]


def test_black_and_white_goes_by_the_colours(library, album):
    Image.open(album / "coffee.png").convert("L").save(album / "grey.jpg")
    library.annotate(album, quick=True)
    assert [match.path.name for match in library.search("black and white")] == ["grey.jpg"]
    assert library.search("black and white cat").reading == 'about:"black and white cat"'
    counted = library.search("two cats")
    assert (counted.reading, "not counted" in counted.notes[0]) == ('about:"two cats"', True)
