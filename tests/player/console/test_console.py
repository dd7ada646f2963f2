import pytest
from hypothesis import given
from hypothesis import strategies as st

from iw4l_cache.errors import Iw4lError
from iw4l_player.console.commands import Commands
from iw4l_player.console.console import Console
from iw4l_player.console.paths import named_file
from iw4l_player.console.syntax import quote, statements
from iw4l_player.console.values import ticks_in


def words(text):
    return [statement.words for statement in statements(text)]


@pytest.mark.parametrize(
    "text, expected",
    [
        ("a 1;b  2 ;; \r\n\tc", [["a", "1"], ["b", "2"], ["c"]]),
        ('say "one; two" // three; four', [["say", "one; two"]]),
        ("\ufeff# a note\nsay it's #1 at http://x", [["say", "it's", "#1", "at", "http://x"]]),
        (r"exec 'C:\my files\new.cfg'; exec C:\temp\a", [["exec", r"C:\my files\new.cfg"], ["exec", r"C:\temp\a"]]),
        ("name \u201cAnn Lee\u201d\u00a0x", [["name", "Ann Lee", "x"]]),
    ],
)
def test_text_as_people_type_it(text, expected):
    assert words(text) == expected


@given(st.text(st.characters(exclude_characters="\r\n\0\ufeff")))
def test_quoted_text_is_one_word_whatever_it_holds(text):
    assert words(f"name {quote(text)}; next") == [["name", text], ["next"]]


def test_durations_round_up_to_ticks():
    assert [ticks_in(text, 17) for text in ("40t", "2s", "500ms", "17 MS", "0s", "1.7s")] == [40, 118, 30, 1, 0, 100]
    with pytest.raises(Iw4lError, match="2s, 500ms or 40t"):
        ticks_in("2", 17)


@pytest.fixture
def console(tmp_path):
    commands = Commands()

    @commands.add("add")
    def add(log, a: float, b: int = 1):
        log.append(a + b)

    @commands.add("bot nap")
    def nap(log):
        yield
        log.append("awake")

    @commands.add("exec")
    def run_file(log, name: str):
        return made.script_file(tmp_path / name)

    log = []
    made = Console(log, commands, lambda line: None)
    made.log = log
    return made


def test_a_command_waits_for_the_one_before_but_not_for_other_scripts(console):
    console.submit("BOT nap; add 1")
    console.submit("add 5 5")
    console.run()
    assert console.log == [10]
    console.run()
    assert console.log == [10, "awake", 2] and console.idle


@pytest.mark.parametrize(
    "text, message",
    [
        ("ad 1", "Did you mean add"),
        ("add", r"Usage: add A \[B\]"),
        ("add 1 2 3", "Usage"),
        ("add nan", "out of range"),
        ("add 1,5", "with a point"),
        ("add 1 1.5", "whole number"),
        ("bot", "Usage: bot nap"),
        ('add "1', "never closed"),
        ("exec a\0b", "not text"),
        ("+attack", "`hold` or `press`"),
    ],
)
def test_a_failure_ends_its_script(console, text, message):
    console.start(console.script(f"{text}; add 0"), vital=True)
    with pytest.raises(Iw4lError, match=message):
        console.run()
    assert console.log == []


def test_a_file_that_runs_itself_is_stopped_at_its_line(console, tmp_path):
    (tmp_path / "loop.cfg").write_text("\nexec loop.cfg\n", encoding="utf-16")
    console.submit("exec loop.cfg")
    console.run()
    assert console.last_failure == "loop.cfg, line 2: Scripts run each other more than 16 deep."


def test_a_slip_in_a_file_names_its_line_and_runs_none_of_it(console, tmp_path):
    (tmp_path / "slip.cfg").write_text('add 1\nadd "2\n')
    (tmp_path / "outer.cfg").write_text("\n\nexec gone.cfg")
    console.submit("exec slip.cfg")
    console.submit("exec outer.cfg")
    console.run()
    slip, gone = console.lines
    assert slip == 'slip.cfg, line 2: A quote is never closed: add "2' and console.log == []
    assert gone.startswith("outer.cfg, line 3: ") and "gone.cfg" in gone


def test_the_users_own_file_names_keep_their_letters_and_stay_in_their_folder():
    names = "\u65e5\u672c (2)", "my shot.PNG", "a:b?", "..", "nul"
    assert [named_file(name, "screenshots", ".png").name for name in names] == [
        "\u65e5\u672c (2).png",
        "my shot.PNG",
        "a_b_.png",
        "_..png",
        "_nul.png",
    ]
