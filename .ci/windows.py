"""Builds build/iw4l-windows.zip: the two commands with a Python of their own. It needs micromamba and no Windows."""

import shutil
import subprocess
import sys
from pathlib import Path

PYTHON = f"{sys.version_info.major}.{sys.version_info.minor}"  # Ours, so that pip picks the wheels that fit.
UNUSED = ("include", "libs", "Tools", "Scripts", "bin", "lib", "conda-meta", "Library/include", "Library/lib",
          "Library/share", "Lib/site-packages", "Lib/test", "Lib/idlelib", "Lib/tkinter", "Lib/ensurepip")  # fmt: skip

# -I keeps out whatever other Python the machine has.
START = """@echo off
setlocal
if not exist "%~dp0python\\python.exe" (
    echo Unpack the whole zip first: right-click it and choose Extract All.
    pause
    exit /b 1
)
set "PATH=%~dp0python;%~dp0python\\Library\\bin;%PATH%"
set iw4l="%~dp0python\\python.exe" -I -X utf8 -m
"""
# Explorer gives no arguments, or the full path of what is dropped, and closes the console as soon as we end.
PAUSE_ON_FAILURE = """set code=%errorlevel%
if "%~1"=="" if not %code%==0 pause
exit /b %code%
"""
LAUNCHERS = {
    "iw4l-bake": """set "games="
if "%~1"=="" goto bake
if "%~1"=="%~f1" if exist "%~1\\" set "games=--games"
:bake
%iw4l% iw4l_converter %games% %*
set code=%errorlevel%
if "%~1"=="" if not %code%==0 echo You can also drop the game's folder on iw4l-bake.cmd, or start play-the-sample.cmd.
if "%~1"=="" pause
if defined games pause
exit /b %code%
""",
    "iw4l-play": "%iw4l% iw4l_player %*\n" + PAUSE_ON_FAILURE,
    "iw4l-master": "%iw4l% iw4l_player.master %*\n" + PAUSE_ON_FAILURE,
    "play-the-sample": """set "game=%LOCALAPPDATA%\\iw4l\\sample"
if exist "%game%\\finished" goto bake
echo Generating the sample game. That happens only once.
%iw4l% iw4l_converter sample "%game%"
if not %errorlevel%==0 goto failed
type nul > "%game%\\finished"
:bake
%iw4l% iw4l_converter --games "%game%" --no-gltf
if not %errorlevel%==0 goto failed
%iw4l% iw4l_player mp_sample --bots 7 %*
if not %errorlevel%==0 goto failed
exit /b 0
:failed
pause
exit /b 1
""",
}


def main() -> None:
    if not shutil.which("micromamba"):
        sys.exit("This needs micromamba, which fetches conda-forge's Python for Windows.")
    folder = Path("build/windows/iw4l").resolve()
    python = folder / "python"
    for stale in (folder, "build/lib"):  # setuptools would ship modules that an earlier build left there.
        shutil.rmtree(stale, ignore_errors=True)
    environment = ["--platform", "win-64", "--prefix", python, "--channel", "conda-forge", "--always-copy"]
    run("micromamba", "create", "--yes", "--quiet", *environment, f"python={PYTHON}")
    for unused in UNUSED:
        shutil.rmtree(python / unused, ignore_errors=True)
    for symbols in python.rglob("*.pdb"):
        symbols.unlink()

    # pip reads environment markers for the machine that it runs on, and so would leave out click's colorama.
    packages = python / "Lib/site-packages"
    install = [sys.executable, "-m", "pip", "install", "--quiet", "--no-compile", "--no-warn-conflicts"]
    run(*install, "--platform", "win_amd64", "--only-binary", ":all:", "--target", packages, ".[wma]", "colorama")
    # `bin` has launchers for the machine that builds.
    for unused in (packages / "bin", *packages.rglob("tests")):
        shutil.rmtree(unused, ignore_errors=True)
    for name, script in LAUNCHERS.items():
        (folder / f"{name}.cmd").write_text(START + script, newline="\r\n")
    for name in ("README.md", "LICENSE", "NOTICE", ".env.example"):
        shutil.copy(name, folder)
    shutil.copytree("docs", folder / "docs")
    print("Wrote", shutil.make_archive("build/iw4l-windows", "zip", folder.parent, folder.name))


def run(*command: str | Path) -> None:
    subprocess.run(command, check=True)


if __name__ == "__main__":
    main()
