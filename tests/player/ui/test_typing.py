import pytest

from iw4l_player.session.chat import Chat
from iw4l_player.ui.field import Field
from tests.player.ui.conftest import User


def completed(user, text, tabs=1):
    user.interface.prompt.field.replace("")
    user.type(text)
    user.press(*["tab"] * tabs)
    return user.interface.prompt.field.text


def test_the_console_completes_commands_settings_maps_and_weapons(user):
    user.interface.press("grave")
    user.interface.type("`")
    assert user.interface.prompt.field.text == ""
    assert completed(user, "force") == "force_match_start "
    assert completed(user, "set R_SHADOW_") == "set r_shadow_size "
    assert completed(user, "echo; map samp") == "echo; map mp_sample "
    assert completed(user, "give chey") == "give cheytac_mp "
    assert completed(user, "set pad") == "set pad_"
    assert completed(user, "set pad", tabs=3) == "set pad_sensitivity"
    assert completed(user, "nonsense ") == "nonsense "


def test_history_lasts_between_runs(user, sample_cache):
    user.press("grave")
    for line in "echo één", "echo two", "echo two", "echo my password":
        user.type(line)
        user.press("enter")
    assert list(user.session.console.lines)[:2] == ["> echo één", "één"]
    with User(sample_cache) as later:
        later.press("grave")
        later.type("draft")
        recalled = []
        for key in "up", "up", "up", "down", "down":
            later.press(key)
            recalled.append(later.interface.prompt.field.text)
    assert recalled == ["echo two", "echo één", "echo één", "echo two", "draft"]


def test_a_field_is_edited_by_letters_and_words():
    field = Field("give m4 now", most=16)
    field.press("left", control=True)
    field.press("backspace", control=True)
    field.insert("a\r\nvery long paste")
    field.press("delete")
    assert (field.text, field.caret) == ("give a very low", 13)


def test_chat_takes_the_keys_and_stays_text(user):
    user.run("map mp_sample; spawn")
    user.interface.press("w")
    user.press("t")
    assert not user.session.controls.held
    user.type('wasd"; kill; \x1b[2J')
    user.press("enter")
    assert user.session.console.lines[-1] == 'Player: wasd"; kill; \\x1b[2J'
    assert user.me("wait 2t")["alive"]

    carried = []
    user.session.companion(Chat).carrier = lambda *said: carried.append(said)
    assert user.run("say_team " + "x" * 500) == []
    assert carried == [("x" * 120, True)]


def test_a_button_is_held_until_its_last_key_is_let_go(user):
    user.run("map mp_sample; bind up +forward")
    interface, held = user.interface, user.session.controls.held
    for key in "w", "up", "mouse1":
        interface.press(key)
    interface.release("w")
    assert held == {"+forward", "+attack"}
    interface.release_keys()  # As when the window loses the focus.
    assert held == set()


def test_the_keys_of_demos_are_silent_in_a_match(user):
    user.run("map mp_sample")
    user.press("left", "p", "m")
    assert not user.interface.notice and not user.session.console.lines
    user.run("bind p nonsense")
    user.press("p")
    assert "Unknown command" in user.interface.notice


@pytest.mark.parametrize("key, letters, typed", [("e", "\xea", "e"), ("m", "^m", "m")])
def test_a_dead_key_opens_the_console_and_leaves_no_accent(user, key, letters, typed):
    user.press("grave")
    user.interface.press(key)
    for letter in letters:
        user.interface.type(letter)
    user.type("\xea")
    assert user.interface.prompt.field.text == typed + "\xea"


def test_a_slip_in_autoexec_is_shown_and_the_start_goes_on(user, home):
    (home / "autoexec.cfg").write_text("set cg_fov 80\nsett hud 0")
    user.session.console.start(user.session.run_autoexec(), vital=True)
    user.press("x")
    assert user.settings.cg_fov == 80
    assert user.interface.notice == "autoexec.cfg, line 2: Unknown command 'sett'. Did you mean set?"


def test_a_key_that_is_held_as_the_menu_closes_takes_effect(user):
    user.run("map mp_sample; menu")
    user.interface.press("w")
    user.press("escape")
    user.interface.press("w", repeat=True)
    assert user.session.controls.held == {"+forward"}
