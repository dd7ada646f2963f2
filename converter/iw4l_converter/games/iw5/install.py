"""Where Modern Warfare 3 keeps its files."""

from iw4l_converter.install.layout import Layout

LAYOUT = Layout(game="iw5", title="Modern Warfare 3")
