"""Draws a document through pyrender, which shares no code with the player's renderer."""

import io
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import PIL.Image
import pygltflib as gl

from iw4l_cache.errors import Iw4lError
from iw4l_converter.gltf.document import Document
from iw4l_converter.gltf.playback import Batch

_BACKGROUND = (0.32, 0.34, 0.38, 1.0)
_AMBIENT = 0.35
_KEY_LIGHT = 2.6
_KEY_LIGHT_AXIS = (-0.4, 0.6, 0.7)  # Towards it, as the camera sees: above and to the left.
_ROUGHNESS = 0.6
# pyrender has no alpha test. Its shader is made to drop what is fainter than this, and a cut-out is scaled to suit.
_FAINTEST = 0.01
_LAST_LINE = "frag_color = clamp("


class Viewer:
    """A `shadeless` document has its light in its vertex colours."""

    def __init__(self, pyrender: Any, renderer: Any, document: Document, shadeless: bool) -> None:
        self._pyrender, self._renderer, self._document = pyrender, renderer, document
        self._shadeless = shadeless
        self._materials: dict[int, Any] = {}

    def draw(self, batches: Mapping[int, Batch], eye: np.ndarray, lens: gl.Perspective) -> np.ndarray:
        """RGB bytes. `eye` is the camera's matrix, for rows."""
        pyrender = self._pyrender
        scene = pyrender.Scene(bg_color=_BACKGROUND, ambient_light=[1.0 if self._shadeless else _AMBIENT] * 3)
        for material, batch in batches.items():
            scene.add(pyrender.Mesh([self._primitive(material, batch)]))
        scene.add(pyrender.PerspectiveCamera(lens.yfov, lens.znear, lens.zfar), pose=eye.T)
        if not self._shadeless:
            lamp = pyrender.DirectionalLight(intensity=_KEY_LIGHT)
            scene.add(lamp, pose=(facing(np.array(_KEY_LIGHT_AXIS)) @ eye).T)
        return self._renderer.render(scene)[0]

    def _primitive(self, index: int, batch: Batch) -> Any:
        if index not in self._materials:
            self._materials[index] = self._material(self._document.gltf.materials[index])
        return self._pyrender.Primitive(
            batch.positions,
            batch.normals,
            texcoord_0=batch.uvs * (1, -1) + (0, 1),
            color_0=batch.colors if self._materials[index].alphaMode == gl.BLEND else batch.colors[:, :3],
            indices=batch.triangles,
            material=self._materials[index],
        )

    def _material(self, material: gl.Material) -> Any:
        surface = material.pbrMetallicRoughness
        *color, alpha = surface.baseColorFactor
        if material.alphaMode == gl.MASK:
            alpha = min(alpha * _FAINTEST / material.alphaCutoff, 1.0)
        elif material.alphaMode == gl.BLEND:
            alpha *= 1 - _FAINTEST  # Only then does pyrender draw it last.
        else:
            alpha = 1.0
        return self._pyrender.MetallicRoughnessMaterial(
            alphaMode=gl.BLEND if material.alphaMode == gl.BLEND else gl.OPAQUE,
            doubleSided=bool(material.doubleSided),
            baseColorFactor=[*map(float, color), float(alpha)],
            baseColorTexture=self._texture(surface.baseColorTexture, material.alphaMode in (gl.MASK, gl.BLEND)),
            emissiveFactor=np.sqrt(material.emissiveFactor),  # Its shader applies this twice.
            emissiveTexture=self._texture(material.emissiveTexture),
            metallicFactor=0.0,
            roughnessFactor=_ROUGHNESS,
        )

    def _texture(self, reference: Any, with_alpha: bool = False) -> Any:
        if reference is None:
            return None
        gltf = self._document.gltf
        texture = gltf.textures[reference.index]
        content = self._document.views[gltf.images[texture.source].bufferView]
        wrap = gltf.samplers[texture.sampler]
        pixels = np.array(PIL.Image.open(io.BytesIO(content.data)).convert("RGBA"))
        if not with_alpha:
            pixels[..., 3] = 255
        sampler = self._pyrender.Sampler(wrapS=wrap.wrapS, wrapT=wrap.wrapT)
        return self._pyrender.Texture(sampler=sampler, source=pixels, source_channels="RGBA")


def facing(back: np.ndarray) -> np.ndarray:
    """The matrix of an upright camera or lamp that looks the opposite way."""
    right = np.cross((0, 1, 0), back)
    axes = np.array([right, np.cross(back, right), back])
    matrix = np.eye(4)
    matrix[:3, :3] = axes / np.linalg.norm(axes, axis=1, keepdims=True)
    return matrix


@contextmanager
def open_viewer(document: Document, size: tuple[int, int], shadeless: bool) -> Iterator[Viewer]:
    pyrender = _import_pyrender()
    try:
        renderer = pyrender.OffscreenRenderer(*size)
    except Exception as error:  # Each platform fails in its own way.
        raise _no_opengl(error) from error
    with tempfile.TemporaryDirectory() as folder:
        programs = renderer._renderer._program_cache
        for source in Path(programs.shader_dir).iterdir():
            shutil.copyfile(source, Path(folder, source.name))  # Without their modes: they may be read-only.
        programs.shader_dir, shader = folder, Path(folder, "mesh.frag")
        test = f"if (base_color.a < {_FAINTEST}) discard;\n"
        shader.write_text(shader.read_text().replace(_LAST_LINE, test + _LAST_LINE))
        try:
            yield Viewer(pyrender, renderer, document, shadeless)
        finally:
            renderer.delete()


def _import_pyrender() -> Any:
    try:
        import pyrender
        from OpenGL.raw.GL.VERSION.GL_1_1 import glGenTextures
    except Exception as error:
        if isinstance(error, ModuleNotFoundError) and error.name == "pyrender":
            raise Iw4lError("Previews need pyrender. Install it with: pip install 'pyrender==0.1.45'") from None
        raise _no_opengl(error) from error

    def new_texture(_: int) -> int:
        names = np.zeros(1, np.uint32)
        glGenTextures(1, names)
        return int(names[0])

    # The PyOpenGL that pyrender pins cannot make its own output array from Python 3.12 on.
    pyrender.texture.glGenTextures = new_texture
    return pyrender


def _no_opengl(error: Exception) -> Iw4lError:
    return Iw4lError(
        f"A preview needs OpenGL, which did not start ({type(error).__name__}: {error}). "
        "On Debian or Ubuntu, install libegl1, libgl1-mesa-dri and libglu1-mesa."
    )
