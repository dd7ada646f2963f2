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
# Every setting that the first release saves, at the ends of its range. None may be renamed or narrowed.
SAVED_IN_FORMAT_1 = {
    "name": "Ann", "player_class": "sniper", "sensitivity": "0.1 30", "invert_mouse": "1", "killcam": "0",
    "pad_sensitivity": "0.5 15", "invert_pad": "1", "pad_dead_zone": "0 0.5", "hud": "0", "menu_map": "iw5:mp_dome",
    "cg_fov": "40 120", "snd_volume": "0 1", "snd_music": "0", "snd_ambience": "0", "fullscreen": "1", "vsync": "0",
    "max_fps": "10 1000", "r_msaa": "16", "r_anisotropy": "16", "r_texture_quality": "0", "r_shadows": "0",
    "r_shadow_size": "256 4096", "r_lod_scale": "0.1 10", "r_dynamic_lights": "0", "r_bindless": "0",
    "bot_skill": "1 3", "hostname": "Friday", "master": "C:\\friends.iw4l-server", "net_relay": "1", "net_graph": "1",
}  # fmt: skip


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
    for name, value in (("name", 'Zo\xeb "B"; quit'), ("Sensitivity", "2.50"), ("invert_mouse", "on"), ("bots", "3")):
        profile.settings.set(name, value)
    profile.bind("F5", "say hi; kill")
    profile.bind("w", "")
    profile.classes["assault"] = {"primary": "ak47_mp"}
    profile.save()
    assert path.read_text("utf-8") == FORMAT_1

    again, warnings = opened(path)
    profile.settings.bots = 0  # It lasts for one run.
    assert (again.settings, again.bindings, again.classes) == (profile.settings, profile.bindings, profile.classes)
    assert not warnings


@pytest.mark.parametrize("end", [0, -1])
def test_every_setting_of_the_first_release_opens_whole(path, end):
    saved = {name: values.split()[end] for name, values in SAVED_IN_FORMAT_1.items()}
    path.write_text("".join(f"set {name} {value}\n" for name, value in saved.items()))
    profile, warnings = opened(path)
    assert profile.settings.worth_saving() == saved and not warnings


def test_a_save_keeps_comments_and_what_a_later_release_wrote(path):
    path.write_text("// Mine\n\nset r_rays 4\nSET hud 0; set cg_fov 70\nbind pedal +sprint\nset cg_fov 75\nunbind w\n")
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


@pytest.mark.parametrize("fault", [b"set cg_fov 900", b"\x00\xff\xfe junk", b"format 2", b'bind "w', b"hud 0"])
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
