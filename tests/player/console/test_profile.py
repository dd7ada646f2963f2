import pytest

from iw4l_player.console.profile import Profile

# As the first release writes it. Every later one must read this.
FORMAT_1 = """\
// iw4l keeps your settings, keys and classes here. Any other command goes in autoexec.cfg.
format 1
set name "Zo\xeb ""B""; quit"
set sensitivity 2.5
set invert_mouse 1
unbind w
bind f5 "say hi; kill"
class assault primary ak47_mp
"""


@pytest.fixture
def path(tmp_path):
    return tmp_path / "settings.cfg"


def opened(path):
    warnings = []
    return Profile(path, warnings.append), warnings


def change(profile, name, value):
    profile.settings.set(name, value)
    profile.save()


def test_a_profile_is_written_in_format_1_and_read_back(path):
    profile, _ = opened(path)
    for name, value in (
        ("name", 'Zo\xeb "B"; quit'),
        ("Sensitivity", "2.50"),
        ("invert_mouse", "on"),
        ("bots", "3"),
    ):
        profile.settings.set(name, value)
    profile.bind("F5", "say hi; kill")
    profile.bind("w", "")
    profile.classes["assault"] = {"primary": "ak47_mp"}
    profile.save()
    assert path.read_text("utf-8") == FORMAT_1

    again, warnings = opened(path)
    profile.settings.bots = 0  # It lasts for one run.
    assert (again.settings, again.bindings, again.classes) == (
        profile.settings,
        profile.bindings,
        profile.classes,
    )
    assert not warnings


def test_a_save_keeps_comments_and_what_a_later_release_wrote(path):
    path.write_text(
        "// Mine\n\nset r_rays 4\nSET hud 0; set cg_fov 70\nbind pedal +sprint\nset cg_fov 75\nunbind w\n"
    )
    profile, warnings = opened(path)
    assert profile.settings.cg_fov == 75 and "line 3: No setting 'r_rays'" in warnings[0]
    profile.bind("w", "+forward")
    change(profile, "cg_fov", "90")
    assert path.read_text() == "// Mine\n\nset r_rays 4\nSET hud 0\nset cg_fov 90\nbind pedal +sprint\n"


def test_a_comment_beside_a_setting_outlasts_its_changes(path):
    path.write_text('set name "a // b"  // Mine\nset hud 0 # For pictures\n')
    profile, _ = opened(path)
    change(profile, "name", "Ann")
    change(profile, "hud", "1")
    assert path.read_text() == "set name Ann  // Mine\n# For pictures\n"


def test_two_runs_at_once_keep_each_others_changes(path):
    (first, _), (second, _) = opened(path), opened(path)
    change(first, "name", "Ann")
    change(second, "cg_fov", "80")
    settings = opened(path)[0].settings
    assert (settings.name, settings.cg_fov) == ("Ann", 80)


def test_a_binding_means_in_the_file_what_it_does_in_the_console(path):
    path.write_text('bind f5 say "hi; kill"')
    assert opened(path)[0].bindings["f5"] == 'say "hi; kill"'


@pytest.mark.parametrize(
    "fault", [b"set cg_fov 900", b"\x00\xff\xfe junk", b"format 2", b'bind "w', b"hud 0"]
)
def test_a_damaged_file_is_reported_once_and_kept_until_it_is_mended(path, fault):
    content = b"set sensitivity 2\n" + fault + b"\nset hud 0"
    path.write_bytes(content)
    profile, warnings = opened(path)
    assert (profile.settings.sensitivity, profile.settings.hud) == (2, False)
    change(profile, "sensitivity", "3")
    assert path.read_bytes() == content
    assert len(warnings) == 1 and "line 2" in warnings[0]

    path.write_text("set hud 0")
    change(profile, "name", "Ann")
    assert path.read_text() == "set hud 0\nset name Ann\nset sensitivity 3\n"


def test_a_file_that_is_damaged_during_a_run_is_kept_too(path):
    profile, warnings = opened(path)
    path.write_text("set cg_fov wide")
    change(profile, "hud", "0")
    assert path.read_text() == "set cg_fov wide" and "'wide' is not a number" in warnings[0]


def test_where_nothing_can_be_written_a_change_holds_for_the_run(path):
    path.write_text("A file, where the folder should be.")
    profile, warnings = opened(path / "settings.cfg")
    change(profile, "hud", "0")
    change(profile, "cg_fov", "80")
    assert profile.settings.cg_fov == 80 and len(warnings) == 1 and "cannot be saved" in warnings[0]
