"""The games' materials as PBR. What their shaders do is judged from states, slots and constants."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Any
from urllib.parse import quote

import numpy as np
import pygltflib as gl

from iw4l_cache.pixels import png
from iw4l_cache.records.engine_inputs import Lighting, Slot
from iw4l_cache.records.image import ImageUsage
from iw4l_cache.records.material import BlendFactor, CameraRegion, Cull, Material, MaterialTexture, SortKey, name_hash
from iw4l_cache.scope import Scope
from iw4l_converter.gltf.document import Document
from iw4l_converter.gltf.textures import Kind, Texture, texture_of
from iw4l_converter.gltf.units import finite, numbers

_STAND_IN_GREY = 0.22  # Mid grey, as light.
_WATER_COLOR = (0.02, 0.06, 0.07, 1.0)
_WATER_ROUGHNESS = 0.1
_PLAIN_REFLECTANCE = 0.04  # What glTF's specular colour multiplies.
_DECAL_LIFT = 0.04  # Inches. glTF has no depth bias, and a ray tracer draws coincident faces black.
_LIFT_PER_LAYER = 0.01
_VEIL_ALPHA = 0.005
_LIT_SLOTS = [Slot.LIT, Slot.LIT + Lighting.SUN]


class Mixing(Enum):
    """How a surface meets what is behind it."""

    COVER = auto()
    BLEND = auto()
    ADD = auto()
    MULTIPLY = auto()


_COLOR_KINDS = {Mixing.COVER: Kind.SOLID, Mixing.BLEND: Kind.COLOR, Mixing.ADD: Kind.GLOW, Mixing.MULTIPLY: Kind.STAIN}


@dataclass(frozen=True)
class Look:
    """A material of the document, and what it asks of the meshes that wear it."""

    index: int
    lit: bool = False
    bumped: bool = False
    tinted: bool = True  # Vertex colours are colours.
    lift: float = 0.0


class Materials:
    """With a `texture_folder`, images are referred to there and listed in `textures`. Without, they are embedded."""

    def __init__(self, document: Document, scope: Scope, texture_folder: str | None = None) -> None:
        self.document, self.scope = document, scope
        self.textures: dict[Texture, int] = {}
        self.missing: dict[tuple[str, str], None] = {}  # Type and name, in the order met.
        self.shadeless = False  # Light is in the vertex colours.
        self._folder = texture_folder
        self._looks: dict[tuple[str, Texture | None], Look] = {}
        self._bindings: dict[tuple[Texture, tuple[bool, ...]], int] = {}
        self._samplers: dict[tuple[bool, ...], int] = {}

    def is_seen(self, name: str) -> bool:
        """False for shadow casters, the editor's tools and heat haze, which a model keeps as clear surfaces."""
        material = self.scope.find(Material, name)
        return material is None or not (
            (material.shadow_only and material.camera_region is CameraRegion.NONE)
            or material.technique_set.lower().rpartition("_")[2] == "tools"
            or (material.sort_key == SortKey.DISTORTION and material.camera_region is CameraRegion.EMISSIVE)
        )

    def look(self, name: str, lightmap: Texture | None = None) -> Look:
        key = name.lower(), lightmap
        if key not in self._looks:
            if not self.is_seen(name):
                self._looks[key] = self.plain(name, (0.0, 0.0, 0.0, 0.0))
            elif material := self.scope.find(Material, name):
                self._looks[key] = self._convert(material, lightmap)
            else:
                self.missing[Material.TYPE, name] = None
                self._looks[key] = self.plain(name, (*[_STAND_IN_GREY] * 3, 1.0))
        return self._looks[key]

    def plain(self, name: str, color: tuple[float, ...]) -> Look:
        surface = gl.PbrMetallicRoughness(baseColorFactor=list(color), metallicFactor=0.0)
        made = gl.Material(name=name, pbrMetallicRoughness=surface, alphaMode=gl.BLEND if color[3] < 1 else None)
        if self.shadeless:
            self._unlight(made)
        return Look(self.document.add("materials", made), lit=True)

    def backdrop(self, name: str, texture: Texture) -> Look:
        """Blender shows an unlit material to the camera alone, so the sun shines through it."""
        picture = gl.TextureInfo(index=self._bind(texture, (False, True)))
        surface = gl.PbrMetallicRoughness(baseColorTexture=picture, metallicFactor=0.0)
        made = gl.Material(name=name, pbrMetallicRoughness=surface)
        self._unlight(made)
        return Look(self.document.add("materials", made))

    def veil(self, name: str, texture: Texture) -> Look:
        """Shines as the texture would, and is so nearly clear that the sun comes through."""
        surface = gl.PbrMetallicRoughness(baseColorFactor=[0.0, 0.0, 0.0, _VEIL_ALPHA], metallicFactor=0.0)
        strength = {"emissiveStrength": 1 / _VEIL_ALPHA}
        made = gl.Material(
            name=name,
            pbrMetallicRoughness=surface,
            alphaMode=gl.BLEND,
            emissiveFactor=[1.0, 1.0, 1.0],
            emissiveTexture=gl.TextureInfo(index=self._bind(texture, (False, True))),
            extensions=self.document.extension("KHR_materials_emissive_strength", strength),
        )
        return Look(self.document.add("materials", made))

    def find_texture(self, kind: Kind, image: str) -> Texture | None:
        texture = texture_of(self.scope, kind, image)
        if texture is None:
            self.missing["image", image] = None
        return texture

    def _convert(self, material: Material, lightmap: Texture | None) -> Look:
        state, mixing = material.main_state, _mixing(material.main_state)
        made = gl.Material(
            name=material.name,
            pbrMetallicRoughness=self._surface(material, mixing),
            doubleSided=bool(state["cull"] != Cull.BACK),
            extras={"technique_set": material.technique_set, "decal": material.decal},
        )
        if mixing is not Mixing.COVER:
            made.alphaMode = gl.BLEND
        elif least := int(state["alpha_range"][0]):
            made.alphaMode, made.alphaCutoff = gl.MASK, round((least - 0.5) / 255, 4)

        glows = mixing is Mixing.ADD or not (mixing is Mixing.MULTIPLY or _takes_light(material))
        if self.shadeless or material.sky or material.sort_key == SortKey.SKY_BOX:
            self._unlight(made)
        elif glows:
            _make_emissive(made)
        else:
            self._add_relief(material, made)
            if lightmap:  # Occlusion scales indirect light alone, and that is what a lightmap holds.
                made.occlusionTexture = gl.OcclusionTextureInfo(index=self._bind(lightmap, (True, True)), texCoord=1)
        lifted = state["polygon_offset"] or (material.decal and mixing is not Mixing.COVER)
        layer = np.clip(material.sort_key, SortKey.FIRST_DECAL, SortKey.LAST_DECAL) - SortKey.FIRST_DECAL
        return Look(
            self.document.add("materials", made),
            lit=not glows,
            bumped=made.normalTexture is not None,
            # Where a material has layers, the games weigh them by vertex colour.
            tinted=material.texture(name_hash("colorMap1")) is None,
            lift=_DECAL_LIFT + _LIFT_PER_LAYER * int(layer) if lifted else 0.0,
        )

    def _surface(self, material: Material, mixing: Mixing) -> gl.PbrMetallicRoughness:
        surface = gl.PbrMetallicRoughness(metallicFactor=0.0)
        cut_out = mixing is Mixing.COVER and material.main_state["alpha_range"][0]
        kind = Kind.COLOR if cut_out else _COLOR_KINDS[mixing]
        color = _constant(material, "colorTint", (1, 1, 1, 1)).clip(0, 1) ** (2, 2, 2, 1)
        surface.baseColorTexture = self._picture(kind, material.color_map)
        if surface.baseColorTexture is None and _is_water(material):
            color, surface.roughnessFactor = np.array(_WATER_COLOR), _WATER_ROUGHNESS
        elif surface.baseColorTexture is None:
            # Without its alpha, a stand-in for a decal or a pane would hide what it lies on.
            color *= (*[_STAND_IN_GREY] * 3, 1 if mixing is Mixing.COVER else 0.5)
        surface.baseColorFactor = numbers(color)
        return surface

    def _add_relief(self, material: Material, made: gl.Material) -> None:
        if normals := self._picture(Kind.NORMAL, material.normal_map):
            made.normalTexture = gl.NormalMaterialTexture(index=normals.index)
        if shine := self._picture(Kind.SPECULAR, material.specular_map):
            roughness = self._picture(Kind.ROUGHNESS, material.specular_map)
            made.pbrMetallicRoughness.metallicRoughnessTexture = roughness
            # The shaders reflect the map's colour times this, where a surface faces the eye.
            facing = _constant(material, "envMapParms", (_PLAIN_REFLECTANCE,))[0].clip(0, 1)
            factor = numbers([facing / _PLAIN_REFLECTANCE] * 3)
            content = {"specularColorTexture": {"index": shine.index}, "specularColorFactor": factor}
            made.extensions = self.document.extension("KHR_materials_specular", content)

    def _unlight(self, made: gl.Material) -> None:
        made.extensions = self.document.extension("KHR_materials_unlit", {})

    def _picture(self, kind: Kind, source: MaterialTexture | None) -> Any:
        if source is None or source.usage is ImageUsage.WATER:
            return None
        texture = self.find_texture(kind, source.image)
        return texture and gl.TextureInfo(index=self._bind(texture, source.clamp[:2]))

    def _bind(self, texture: Texture, clamp: tuple[bool, ...]) -> int:
        if clamp not in self._samplers:
            across, down = (gl.CLAMP_TO_EDGE if clamped else gl.REPEAT for clamped in clamp)
            sampler = gl.Sampler(magFilter=gl.LINEAR, minFilter=gl.LINEAR_MIPMAP_LINEAR, wrapS=across, wrapT=down)
            self._samplers[clamp] = self.document.add("samplers", sampler)
        if texture not in self.textures:
            self.textures[texture] = self.document.add("images", self._image(texture))
        if (texture, clamp) not in self._bindings:
            binding = gl.Texture(sampler=self._samplers[clamp], source=self.textures[texture])
            self._bindings[texture, clamp] = self.document.add("textures", binding)
        return self._bindings[texture, clamp]

    def _image(self, texture: Texture) -> gl.Image:
        if self._folder is not None:
            return gl.Image(name=texture.name, uri=quote(f"{self._folder}/{texture.file_name}"))
        content = np.frombuffer(png(texture.pixels(self.scope)), np.uint8)
        return gl.Image(name=texture.name, mimeType="image/png", bufferView=self.document.view(content))


def _mixing(state: np.void) -> Mixing:
    source, target = state["source_factor"][0], state["target_factor"][0]
    if not state["blend"] or (source, target) == (BlendFactor.ONE, BlendFactor.ZERO):
        return Mixing.COVER
    if source == BlendFactor.TARGET_COLOR or target == BlendFactor.SOURCE_COLOR:
        return Mixing.MULTIPLY
    return Mixing.ADD if target in (BlendFactor.ONE, BlendFactor.ONE_MINUS_SOURCE_COLOR) else Mixing.BLEND


def _takes_light(material: Material) -> bool:
    """Unlit technique sets may fill the lit slots too, with their one shader."""
    if "unlit" in material.technique_set.lower().split("_"):
        return False
    slots = material.first_state
    return _is_water(material) or slots[_LIT_SLOTS].max() >= 0 or slots[Slot.EMISSIVE] < 0


def _is_water(material: Material) -> bool:
    simulated = any(texture.usage is ImageUsage.WATER for texture in material.textures)
    return simulated or material.sort_key == SortKey.WATER


def _make_emissive(made: gl.Material) -> None:
    surface = made.pbrMetallicRoughness
    made.emissiveTexture, made.emissiveFactor = surface.baseColorTexture, surface.baseColorFactor[:3]
    surface.baseColorFactor = [0.0, 0.0, 0.0, surface.baseColorFactor[3]]


def _constant(material: Material, name: str, default: tuple[float, ...]) -> np.ndarray:
    value = material.constant(name_hash(name))
    return finite(np.array(default if value is None else value, np.float64))
