from pathlib import PurePosixPath, PureWindowsPath

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from iw4l_cache.names import FileNames, file_name, printable


@pytest.mark.parametrize(
    ("name", "safe"),
    [
        ("viewmodel_ak47.01", "viewmodel_ak47.01"),
        ("*lightmap0_primary", "_lightmap0_primary"),
        ("$white", "_white"),
        ("..", "__"),
        ("C:\\Windows", "C__Windows"),
        ("mc/gun", "mc_gun"),
        ("NUL.txt", "_NUL.txt"),
        ("com1", "_com1"),
        ("-rf", "_rf"),
        ("", "_"),
    ],
)
def test_file_names(name, safe):
    assert file_name(name) == safe


def test_names_that_would_collide_are_numbered():
    names = FileNames()
    assert [names.claim(name, ".png") for name in ("Wall", "wall", "$a", "*a")] == [
        "Wall.png",
        "wall~2.png",
        "_a.png",
        "_a~2.png",
    ]
    asked = ("Maps/a.gsc", "maps\\A.gsc", "maps", "../../b", "x", "x/y")
    given = ["Maps/a.gsc", "Maps/A~2.gsc", "maps~2", "__/__/b", "x", "x~2/y"]
    assert [names.claim(name, folders=True) for name in asked] == given


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.text("aA./\\: ~2*\0é", max_size=8) | st.text(max_size=300) | st.just("x" * 999), max_size=12))
def test_any_names_give_distinct_paths_inside_the_folder(asked):
    names = FileNames()
    paths = [PurePosixPath(names.claim(name, folders=True).lower()) for name in asked]
    assert len(set(paths)) == len(paths)
    assert not {parent for path in paths for parent in path.parents} & set(paths)
    for path in paths:
        assert not PureWindowsPath(path).anchor
        assert all(0 < len(part) < 130 and not part.endswith((".", " ")) for part in path.parts)


def test_a_terminal_sees_no_control_codes():
    assert printable("a\x1b[2J\x9b\u202e\udc80\né") == "a\\x1b[2J\\x9b\\u202e\\udc80\\né"
    assert printable("a\r\n\tb\r\a", keep_lines=True) == "a\n\tb\\r\\x07"
