"""A picture or a short film of an export."""

import math
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from typing import Any

import numpy as np
import pygltflib as gl

from iw4l_cache.errors import Iw4lError
from iw4l_cache.manifest import split_game
from iw4l_cache.space import axes_from_quaternion, quaternion_about
from iw4l_converter.gltf.export import Export
from iw4l_converter.gltf.playback import Moment, duration
from iw4l_converter.gltf.viewer import facing, open_viewer

FRAME_RATE = 25  # A GIF counts in hundredths of a second.
_MOST_FRAMES = 250
_TURN_FRAMES = 50
_LENS = math.radians(30)
# Ahead of a model, above it and to its left: first-person guns often lack the side that their holder never sees.
_FROM = np.array([0.55, 0.3, -0.78])
_MARGIN = 1.08
_POSES_FRAMED = 8


def find_action(export: Export, wanted: str) -> Any:
    """The first that fits by name, by glob, or by its role in a weapon: `reload` or `reloadAnim`."""
    glob = split_game(wanted)[1].lower()
    for action in export.document.gltf.animations:
        roles = [role.lower() for role in action.extras.get("roles", ())]
        name = action.name.lower()
        if glob in (name, *roles) or f"{glob}anim" in roles or fnmatchcase(name, glob):
            return action
    return None


def pictures(export: Export, size: tuple[int, int], action: Any, seconds: float | None) -> Iterator[np.ndarray]:
    """One picture at that time. With no time, the action from start to end, or with no action, one full turn."""
    document = export.document
    if not document.gltf.meshes:
        raise Iw4lError(f"'{export.name}' has nothing to draw.")
    if seconds is not None:
        times = [seconds]
    elif action:
        length = duration(document, action)
        times = np.linspace(0, length, min(round(length * FRAME_RATE) + 1, _MOST_FRAMES)).tolist()
    else:
        times = [0.0] * _TURN_FRAMES
    camera = _camera(export, action)
    points = _all_points(export, action, times) if camera is None else None

    with open_viewer(document, size, export.materials.shadeless) as viewer:
        moment = Moment(document, action, times[0])
        batches = moment.batches()
        for frame, time in enumerate(times):
            if action and frame:
                moment = Moment(document, action, time)
                batches = moment.batches()
            turn = axes_from_quaternion(quaternion_about((0, 1, 0), 0 if action else math.tau * frame / len(times)))
            if points is not None:
                eye, lens = _framing(points, _FROM @ turn, size[0] / size[1], turning=len(times) > 1 and not action)
            else:
                eye, lens = moment.matrices[camera].copy(), _lens(export, camera)
                eye[:3, :3] = eye[:3, :3] @ turn
            yield viewer.draw(batches, eye, lens)


def _camera(export: Export, action: Any) -> int | None:
    """The node to look from. A weapon's last is for aiming."""
    nodes = [index for index, node in enumerate(export.document.gltf.nodes) if node.camera is not None]
    roles = action.extras.get("roles", ()) if action else ()
    aiming = bool(roles) and all(role.startswith("ads") for role in roles)
    return nodes[-1 if aiming else 0] if nodes else None


def _lens(export: Export, node: int | None) -> gl.Perspective:
    gltf = export.document.gltf
    return gltf.cameras[gltf.nodes[node].camera].perspective


def _all_points(export: Export, action: Any, times: Sequence[float]) -> np.ndarray:
    some = set(times[:: -(-len(times) // _POSES_FRAMED)]) | {times[-1]}
    moments = (Moment(export.document, action, time) for time in some)
    return np.concatenate([batch.positions for moment in moments for batch in moment.batches().values()])


def _framing(points: np.ndarray, back: np.ndarray, aspect: float, turning: bool) -> tuple[np.ndarray, gl.Perspective]:
    """As near as shows every point; while turning, as near as shows them from any side."""
    eye, centre = facing(back), (points.min(0) + points.max(0)) / 2
    seen = (points - centre) @ eye[:3, :3].T
    radius = max(float(np.linalg.norm(seen, axis=1).max()), 1e-3)
    spread = math.tan(_LENS / 2) * np.array([aspect, 1]) / _MARGIN
    needed = np.abs(seen[:, :2]) / spread + seen[:, 2:]
    distance = radius / math.sin(math.atan(spread.min())) if turning else max(float(needed.max()), radius * _MARGIN)
    eye[3, :3] = centre + eye[2, :3] * distance
    return eye, gl.Perspective(yfov=_LENS, znear=(distance - radius) / 2, zfar=distance + 2 * radius)
