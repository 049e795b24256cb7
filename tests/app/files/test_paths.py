import pytest

from petrilens.files.paths import real_path


@pytest.fixture
def photo(tmp_path):
    path = tmp_path / "Pictures" / "Zoë" / "Rex.JPG"
    path.parent.mkdir(parents=True)
    path.touch()
    return path


def test_another_letter_case_is_the_same_path_only_where_it_opens_the_same_file(tmp_path, photo):
    typed = tmp_path / "pictures" / "ZOË" / "rex.jpg"
    expected = photo if typed.exists() else typed
    assert str(real_path(typed)) == str(expected)
    assert str(real_path(typed.with_name("Gone.jpg"))) == str(expected.with_name("Gone.jpg"))


def test_names_that_differ_only_in_case_stay_apart(photo):
    other = photo.with_name(photo.name.swapcase())
    if other.exists():
        pytest.skip("this disk ignores letter case")
    other.touch()
    assert [real_path(photo), real_path(other)] == [photo, other]
