import os

import pytest

from leafscope.errors import InvalidInputError
from leafscope.imaging.files import PhotoFinder
from leafscope.photo_files import printable, read_bytes


def test_a_folder_is_searched_once_in_order_and_other_files_are_counted(tmp_path):
    (tmp_path / "b").mkdir()
    for name in ("b/2.HEIC", "a.jpg", "notes.txt", "._a.jpg", "a.jpg.overlay.jpg"):
        (tmp_path / name).touch()
    (tmp_path / "b" / "loop").symlink_to(tmp_path)
    finder = PhotoFinder()
    assert list(finder.find(str(tmp_path))) == [f"{tmp_path}/a.jpg", f"{tmp_path}/b/2.HEIC"]
    assert finder.skipped == 3


def test_a_named_file_is_tried_whatever_its_extension():
    assert list(PhotoFinder().find("missing.txt")) == ["missing.txt"]


def test_a_pipe_is_refused_without_waiting(tmp_path):
    os.mkfifo(tmp_path / "pipe.jpg")
    with pytest.raises(InvalidInputError):
        read_bytes(tmp_path / "pipe.jpg", "pipe.jpg")


def test_a_name_that_is_not_text_becomes_text():
    assert printable(os.fsdecode(b"caf\xe9.jpg")) == "caf\\xe9.jpg"
