from pathlib import Path

import pytest

from iw4l_cache.errors import Iw4lError
from iw4l_cache.layout import PACKS
from iw4l_converter.bake.garbage import remove


def test_a_pack_that_windows_keeps_for_a_player_does_not_keep_the_others(tmp_path, monkeypatch):
    mapped, other = files = [tmp_path / PACKS / name for name in ("mapped.h5", "other.h5")]
    mapped.parent.mkdir()
    for path in files:
        path.touch()

    def unlink(path, *, missing_ok, really=Path.unlink):
        if path == mapped:
            raise PermissionError
        really(path)

    monkeypatch.setattr(Path, "unlink", unlink)
    with pytest.raises(Iw4lError, match=r"1 pack .* Close any iw4l-play"):
        remove(tmp_path, files)
    assert mapped.exists() and not other.exists()
