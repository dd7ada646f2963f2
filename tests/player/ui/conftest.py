import pytest

from iw4l_player.session.interface import Interface
from iw4l_player.ui.canvas import Canvas
from iw4l_player.ui.menus.menu import LEFT, ROW_HEIGHT, TOP
from tests.player.sessions import Driver


class User(Driver):
    """Presses keys and reads the screen of a headless session."""

    def __init__(self, cache, **options):
        super().__init__(cache, **options)
        self.interface = self.session.companion(Interface)
        self.menu, self.settings = self.interface.menu, self.session.settings

    def press(self, *keys):
        for key in keys:
            self.interface.press(key)
            self.interface.release(key)
            self.session.run()
            self.interface.poll()
            self.interface.refresh_menu()

    def type(self, text):
        for letter in text:
            self.interface.press(letter.lower())
            self.interface.type(letter)

    def select(self, label):
        for _ in self.menu.rows:
            if self.menu.row.label == label:
                return
            self.interface.press("down")
        raise AssertionError(f"no row '{label}' among {[row.label for row in self.menu.rows]}")

    def choose(self, *labels):
        for label in labels:
            self.select(label)
            self.press("enter")

    def point_at(self, label, x=LEFT + 20):
        shown = [row.label for row in self.menu.rows].index(label) - self.menu.places[-1].first
        self.interface.point(x, TOP + (shown + 0.5) * ROW_HEIGHT)

    def paint(self, script=""):
        """Draw the interface afresh, without the map under it, which takes a software renderer far longer."""
        self.run(script)
        screen = self.session.screen()
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(screen.renderer, "draw", lambda *_: None)
            screen.draw(self.session.frame())
        return screen.overlay.quads[: screen.overlay.count].copy()

    def reads(self, script=""):
        """Every text on the screen."""
        texts, draw = [], Canvas.text

        def noting(canvas, x, y, text, *rest, **named):
            texts.append(text)
            return draw(canvas, x, y, text, *rest, **named)

        self.run(script)
        canvas = self.session.screen().painter.canvas
        canvas._forget_layouts()
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(Canvas, "text", noting)
            self.paint()
        return texts


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("IW4L_ARTIFACTS_DIR", str(tmp_path))
    return tmp_path


@pytest.fixture
def user(sample_cache, home):
    with User(sample_cache, size=(640, 360)) as user:
        yield user
