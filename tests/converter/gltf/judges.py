"""The Khronos validator and Blender. Each starts slowly, so each is given many files at once."""

import json
import shutil
import subprocess
from pathlib import Path

from tests.needs import need

HERE = Path(__file__).parent
NODE_MODULES = HERE.parents[2] / "build/judges/node_modules"


def validator_complaints(paths):
    """The errors and warnings, by file, of the files that have any."""
    need(
        shutil.which("node") and (NODE_MODULES / "gltf-validator").is_dir(),
        "the glTF validator is missing: npm install --prefix build/judges gltf-validator",
    )
    command, listed = ["node", HERE / "validate.js", NODE_MODULES], "\n".join(map(str, paths))
    found = json.loads(subprocess.run(command, input=listed, capture_output=True, text=True, check=True).stdout)
    assert len(found) == len(paths) > 0
    return {path: complaints for path, complaints in found.items() if complaints}


def ask_blender(orders, folder):
    """Leaves answers.json in the folder. in_blender.py says what an order and an answer hold."""
    need(shutil.which("blender"), "Blender is not installed")
    (folder / "orders.json").write_text(json.dumps(orders, default=str))
    command = ["blender", "-b", "--factory-startup", "--python-exit-code", "1", "--python", HERE / "in_blender.py"]
    done = subprocess.run(
        [*command, "--", folder / "orders.json", folder / "answers.json"], capture_output=True, text=True, timeout=600
    )
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-2000:]
