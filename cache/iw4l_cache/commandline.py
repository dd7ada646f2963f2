"""What the commands share: `.env`, exit codes, and failures as plain lines."""

import codecs
import errno
import io
import os
import re
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NoReturn, TypeVar

import click
from click.shell_completion import CompletionItem

from iw4l_cache.errors import Iw4lError
from iw4l_cache.names import printable
from iw4l_cache.places import artifacts_folder, typed_path
from iw4l_cache.timeline import tracing

Command = TypeVar("Command", bound=Callable[..., Any])

EXIT_FAILURE = 1
EXIT_USAGE = 2
EXIT_INTERRUPTED = 130
_MAX_ENV_BYTES = 1 << 20
_VERBOSE = "iw4l.verbose"


class _PathText(click.types.StringParamType):
    """Stays as it was typed, for `typed_path`, but a shell completes it as a path."""

    def __init__(self, kind: str) -> None:
        self._kind = kind

    def shell_complete(self, _context: click.Context, _: click.Parameter, typed: str) -> list[CompletionItem]:
        return [CompletionItem(typed, self._kind)]


class PlainFailures(click.Command):
    """A command whose failure is a line on stderr. `--verbose` adds the traceback.

    Shells complete a parameter as a path if its metavar is DIR or starts with FILE.
    """

    failure_code = EXIT_FAILURE

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.context_settings.setdefault("help_option_names", ["-h", "--help"])
        for parameter in self.params:
            shown = parameter.metavar or ""
            if parameter.type is click.STRING and shown.startswith(("DIR", "FILE")):
                parameter.type = _PathText("dir" if shown == "DIR" else "file")
        self.params.append(
            click.Option(
                ["--verbose"],
                is_flag=True,
                expose_value=False,
                callback=lambda context, _, on: on and context.meta.setdefault(_VERBOSE, True),
                help="Show the traceback of a failure.",
            )
        )

    def parse_args(self, context: click.Context, args: list[str]) -> list[str]:
        with _plain_usage_errors(context):
            return super().parse_args(context, args)

    def invoke(self, context: click.Context) -> Any:
        try:
            load_env_file(Path(".env"))
            with _plain_usage_errors(context):
                return super().invoke(context)
        except (click.ClickException, click.exceptions.Exit, click.Abort, BrokenPipeError):
            raise
        except KeyboardInterrupt:
            click.echo("Interrupted.", err=True)
            context.exit(EXIT_INTERRUPTED)
        except Exception as error:
            if context.meta.get(_VERBOSE):
                traceback.print_exc()
            complain(explain(error))
            context.exit(self.failure_code)


@contextmanager
def _plain_usage_errors(context: click.Context) -> Iterator[None]:
    try:
        yield
    except click.exceptions.NoArgsIsHelpError:
        raise
    except click.UsageError as error:
        complain(" ".join(error.format_message().split()))
        complain(f"Try '{(error.ctx or context).command_path} --help'.")
        context.exit(EXIT_USAGE)


def explain(error: BaseException) -> str:
    if isinstance(error, Iw4lError):
        return str(error)
    if isinstance(error, MemoryError):
        return "Out of memory. Close other programs and try again."
    if isinstance(error, OSError) and error.strerror:
        return _explain_system_error(error)
    return f"iw4l has a bug ({type(error).__name__}: {error}). Please report it with the output of --verbose."


def _explain_system_error(error: OSError) -> str:
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return "The disk is full. Free some space and run the command again: finished work is kept."
    if not error.filename:
        return f"{error.strerror}."
    line = f"{error.filename}: {error.strerror}."
    if error.errno in (errno.EACCES, errno.EROFS) and artifacts_folder().is_relative_to(str(error.filename)):
        return f"{line} Name a folder that iw4l may write to in IW4L_ARTIFACTS_DIR."
    return line


def say(text: str) -> None:
    """Print lines that may hold names from a stranger's file."""
    click.echo("\n".join(map(printable, text.split("\n"))))


def complain(text: str) -> None:
    click.echo(printable(text), err=True)


def read_text(path: Path, most_bytes: int) -> str:
    """A text file that a user wrote: UTF-8, or the UTF-16 of Notepad and PowerShell."""
    with path.open("rb") as file:
        content = file.read(most_bytes + 1)
    if len(content) > most_bytes:
        raise Iw4lError(f"{path} is larger than the limit of {most_bytes >> 10:,} KiB.")
    try:
        return content.decode("utf-16" if content[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE) else "utf-8-sig")
    except UnicodeDecodeError:
        return content.decode("cp1252", "replace")  # What older Windows editors call ANSI.


def load_env_file(path: Path) -> None:
    """Take our variables from a `.env` file. The real environment wins."""
    if not path.is_file():
        return
    from dotenv import dotenv_values

    # Every value is a path, and in double quotes the \t of C:\temp would be read as a tab.
    text = read_text(path, _MAX_ENV_BYTES).replace("\\", "/")
    for name, value in dotenv_values(stream=io.StringIO(text)).items():
        if name.startswith("IW4L_") and value and not os.environ.get(name):
            value = os.path.expandvars(value.replace("\0", ""))  # $HOME, and on Windows %USERPROFILE%.
            os.environ[name] = os.fsdecode(value.encode()) if sys.getfilesystemencoding() == "ascii" else value


def parse_size(text: str, longest_side: int) -> tuple[int, int] | None:
    """The width and height in '1280x720', or None unless both lie within the limit."""
    found = re.fullmatch(r"\s*(\d{1,9})\s*[xX\u00d7]\s*(\d{1,9})\s*", text)
    if found and all(0 < int(side) <= longest_side for side in found.groups()):
        return int(found[1]), int(found[2])
    return None


def cache_options(command: Command) -> Command:
    """Adds `--cache` and `--install`, for `Store(cache)` and its questions."""
    install = click.option("--install", metavar="HASH", help="The entry to use. Default: the newest that fits.")
    return cache_option(install(command))


def cache_option(command: Command) -> Command:
    def inherited(context: click.Context, _: click.Parameter, value: str | None) -> str | None:
        return value or (context.parent and context.parent.params.get("cache")) or None

    text = "The cache folder. Default: IW4L_CACHE, else a per-user folder."
    return click.option("--cache", metavar="DIR", callback=inherited, help=text)(command)


def trace_option(command: Command) -> Command:
    """Adds `--trace`. The command passes its value to `start_trace`."""
    return click.option("--trace", metavar="FILE", help="Write a timeline that Perfetto opens.")(command)


def start_trace(file: str | None) -> None:
    if file:
        context = click.get_current_context()
        context.with_resource(tracing(typed_path(file), str(context.command.name)))


def run(command: click.Command) -> NoReturn:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    # The Windows launchers start us as "python -m ...". There, click would also take `ls image *` for a list of files.
    command.main(prog_name=command.name, windows_expand_args=False)
