"""Every page of the menu. Those that are `listed` appear on the main page in this order."""

from iw4l_player.session.pages import classes, friends, keys, play, rooms, settings
from iw4l_player.ui.menus.rows import Pages

PAGES = Pages(
    {name: page for module in (play, friends, rooms, classes, settings, keys) for name, page in module.pages.items()}
)
