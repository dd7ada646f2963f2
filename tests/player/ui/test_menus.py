import numpy as np
import pytest

from iw4l_cache.errors import Iw4lError
from iw4l_cache.records.weapon import Weapon
from iw4l_cache.scope import Scope
from iw4l_player.session.gamepad import AT_REST, Gamepad
from iw4l_player.session.library import Library
from iw4l_player.session.loading import Load
from iw4l_player.sim.weapons.arsenal import Arsenal
from iw4l_player.ui.menus.menu import CONTROL_LEFT, CONTROL_RIGHT, SLIDER_WIDTH
from tests.player.ui.conftest import User


def test_the_keyboard_sets_up_a_match_and_leaves_it(user):
    user.run("menu")
    user.choose("New match", "Map", "Oasis")
    user.select("Mode")
    user.press("right")
    assert user.menu.row.value == "Domination"
    user.choose("Your class", "Sniper", "Start")
    match = user.dump("spawn")
    assert (match["map"], match["mode"], match["players"][0]["weapon"]) == ("mp_sample", "dom", "cheytac_mp")
    assert not user.menu.is_open

    user.press("escape")
    assert user.menu.row.label == "Resume"
    user.press("escape")
    assert user.interface.playing
    user.press("escape")
    user.choose("Leave match")
    assert user.session.match is None


def test_the_mouse_chooses_steps_and_slides(user, home):
    user.run("menu")
    user.point_at("Settings")
    user.press("mouse1")
    user.point_at("Invert mouse", CONTROL_RIGHT - 4)
    user.press("mouse1")
    user.point_at("Field of view", CONTROL_LEFT + SLIDER_WIDTH / 2)
    user.interface.press("mouse1")
    assert user.settings.cg_fov == 80
    user.interface.point(2000, 0)
    user.interface.release("mouse1")
    user.interface.point(CONTROL_LEFT, 0)
    assert "set invert_mouse 1\nset cg_fov 120\n" in (home / "settings.cfg").read_text()
    user.press("mouse2")
    assert user.menu.row.label == "Settings"


def test_a_typed_name_is_never_a_command(user):
    user.run("menu settings")
    user.choose("Name")
    user.press(*["backspace"] * 6)
    user.type('Zoë"; set cg_fov 90 //')
    user.press("enter")
    assert (user.settings.name, user.settings.cg_fov) == ('Zoë"; set cg_fov 90 //', 65)


def test_keys_are_bound_cleared_and_kept(user, sample_cache):
    user.run("menu keys")
    user.choose("Melee")
    user.press("grave")
    assert (user.menu.row.value, user.interface.console_open) == ("E, `", False)
    user.choose("Gamepad")
    user.select("Reload")
    user.press("delete")
    with User(sample_cache) as later:
        assert later.run("bind grave; bind pad_x; bind r") == ["grave = +melee", "pad_x = +activate", "r = +reload"]
    user.choose("Restore the defaults")
    assert user.run("bind grave") == ["grave = toggleconsole"]


def test_a_class_is_edited_before_any_map_is_loaded(user):
    user.run("menu class assault")
    user.choose("Primary", "Submachine Gun")
    user.type("silencer")
    user.press("enter")
    user.choose("Perk 2", "Hardline")
    assert user.menu.row.value == "Hardline"
    assert user.me("map mp_sample; spawn assault")["weapon"] == "ump45_silencer_mp"


def test_twelve_hundred_weapons_are_fifty_rows(user, monkeypatch):
    parts = "acog", "eotech", "fmj", "reflex", "silencer", "thermal"
    forms = [
        "",
        *(f"_{part}" for part in parts),
        *(f"_{a}_{b}" for a in parts for b in parts if a < b),
        "_gl",
        "_xmags",
    ]
    fields = {"weaponType": "bullet", "weaponClass": "rifle"}
    weapons = [Weapon(f"iw5_gun{number}{form}_mp", fields) for number in range(50) for form in forms]
    monkeypatch.setattr(Library, "arsenal", Arsenal(Scope.of(weapons)))
    user.run("menu class assault primary")
    assert (len(weapons), sum(row.value == "24 variants" for row in user.menu.rows)) == (1200, 50)
    user.type("gun37")
    user.press("enter")
    user.type("therm fmj")
    user.press("enter")
    assert user.session.profile.classes == {"assault": {"primary": "iw5_gun37_fmj_thermal_mp"}}


def test_a_gamepad_walks_the_menu_and_then_the_map(user):
    pad = Gamepad(user.session)

    def push(button=None, axes=AT_REST[1], seconds=0.01):
        pad.update([index == button for index in range(len(AT_REST[0]))], axes, seconds)
        user.session.run()

    user.run("menu")
    push(axes=(0, 1, 0, 0, -1, -1))
    assert user.menu.row.label != "New match"
    push(axes=(0, -1, 0, 0, -1, -1))
    for button in (None, 0, None, 0, None):  # A, twice.
        push(button)
    start = user.me("spawn; look 90 0; wait 1s")
    push(axes=(0.1, -0.1, 0.1, 0.1, -1, -1), seconds=1)
    assert user.me("wait 10t")["origin"] == start["origin"]
    push(axes=(0,) * 6)  # A pad without triggers.
    assert not user.session.controls.held
    push(axes=(0, -1, 1, 0, -1, 1), seconds=0.1)
    moved = user.me("wait 10t")
    assert moved["yaw"] == pytest.approx(90 - 22.5, abs=0.01)
    assert moved["clip"] < start["clip"] and np.hypot(*moved["velocity"][:2]) > 100
    push(7)  # Start.
    user.interface.poll()
    assert user.menu.is_open and not user.session.controls.held


def test_every_page_draws_within_the_screen_at_any_size(user):
    pages = [*user.interface.pages, "keys gamepad", "class sniper perk1", "class heavy primary m4_mp"]
    for size in (320, 200), (800, 1200), (3440, 1440):
        user.session.screen()._size = size
        for page in pages:
            quads = user.paint(f"menu off; menu {page}")
            small = quads["corners"][np.ptp(quads["corners"], axis=1).max(axis=1) < min(size) / 4]
            assert len(small) > 20, page
            assert small.min() >= 0 and (small.max(axis=(0, 1)) <= size).all(), (page, size)


def test_the_map_shows_its_picture(user):
    card = user.pixels("menu maps")[90:220, 310:560].astype(float)
    assert card.mean() > 80 and card.std() > 30


def test_failures_are_shown(user):
    user.run("menu play")
    user.settings.mode = "nonsense"  # As a line of settings.cfg may.
    user.choose("Start")
    assert any("No mode 'nonsense'" in text for text in user.reads())
    assert user.menu.page.title == "New match"
    with pytest.raises(Iw4lError, match="Did you mean settings"):
        user.run("menu setings")


def test_the_loading_screen_shows_progress_and_cancels(user, sample):
    user.session.load = load = Load(user.session, "mp_sample", "dm", None)
    load.scope, load.progress = sample, 0.5
    assert {"OASIS", "Loading  50%", "Cancel"} <= set(user.reads())
    user.press("escape")
    assert user.session.load is None
