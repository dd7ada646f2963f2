import re
from pathlib import Path

from iw4l_player.console.settings import SETTINGS
from iw4l_player.session.wiring import COMMANDS

PAGE = Path(__file__).parents[3] / "docs/reference/console.md"


def test_the_reference_lists_every_command_and_setting_and_no_other():
    commands, settings, _ = re.split(r"\| `menu \.\.\.`(?s:.*)## Settings|## settings\.cfg", PAGE.read_text("utf-8"))
    first_cells = re.compile(r"^\| `(.*?)`", re.MULTILINE)
    usages = {usage.replace("\\|", "|") for usage in first_cells.findall(commands)}
    assert usages == {command.usage for command in COMMANDS.values()}
    assert set(first_cells.findall(settings)) == set(SETTINGS)
