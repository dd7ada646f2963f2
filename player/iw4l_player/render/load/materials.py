"""Chooses how each material is drawn on every occasion: with its own shaders, and with the built-in ones."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from iw4l_cache.errors import DataError, Iw4lError
from iw4l_cache.names import printable
from iw4l_cache.records.engine_inputs import SLOT_COUNT, Lighting, Slot
from iw4l_cache.records.material import BlendFactor, CameraRegion, Material, SortKey, TechniqueSet, render_state
from iw4l_cache.scope import Scope
from iw4l_cache.shelf import A
from iw4l_player.render.frame.library import OCCASIONS, Library, Occasion
from iw4l_player.render.frame.tables import BLOCK_ALIGNMENT
from iw4l_player.render.load import built_in, states
from iw4l_player.render.load.shadings import shadings_of
from iw4l_player.render.load.table import Table
from iw4l_player.render.load.techniques import MAX_PASSES, NOTHING, TECHNIQUE, Techniques, Wiring
from iw4l_player.render.load.textures import POINT, WHITE, Textures

STAND_IN = "$stand_in"  # The built-in models' material, which no cache is expected to have.
# The lightings to try for each occasion, best first.
_LIGHTINGS = {
    Occasion.NO_LIGHT: [Lighting.NONE],
    Occasion.SUN: [Lighting.SUN, Lighting.NONE],
    Occasion.SUN_SHADOW: [Lighting.SUN_SHADOW, Lighting.SUN, Lighting.NONE],
    Occasion.SPOT: [Lighting.SPOT, Lighting.NONE],
    Occasion.SPOT_SHADOW: [Lighting.SPOT_SHADOW, Lighting.SPOT, Lighting.NONE],
    Occasion.OMNI: [Lighting.OMNI, Lighting.NONE],
}
_ADDED = {Occasion.ADDED_SPOT: Slot.ADDED_LIGHT + Lighting.SPOT, Occasion.ADDED_OMNI: Slot.ADDED_LIGHT + Lighting.OMNI}
_CASTER_SLOTS = Slot.SHADOW_DEPTH, Slot.SHADOW_COLOR
_MULTIPLYING = BlendFactor.SOURCE_COLOR, BlendFactor.TARGET_COLOR


# `techniques` is the first of a row of TECHNIQUE for each Occasion, and `fallback` the same with built-in shaders.
_MATERIAL = np.dtype(
    [
        ("techniques", "i4"), ("fallback", "i4"), ("first_binding", "i4"), ("first_constant", "i4"),
        ("sort_key", "i4"), ("of_world", "?"),
    ]
)  # fmt: skip


class _Style(NamedTuple):
    """What the materials with one technique set and the same states share."""

    techniques: int
    fallback: int
    blending: tuple[float, float, float, float]
    complaint: str


class Materials:
    def __init__(self, library: Library, textures: Textures, *, sun_fog: bool) -> None:
        self.techniques = Techniques(library)
        self.constants = Table(np.dtype(("f4", 4)))
        self.notices: list[str] = []
        self._textures = textures
        self._table, self._styles = Table(_MATERIAL), Table(TECHNIQUE)
        self._shadings = Table.within(library, "shadings")
        self._described_for: object = None
        self._families = (Slot.LIT_SUN_FOG, Slot.LIT) if sun_fog else (Slot.LIT,)
        self._unlit = (Slot.EMISSIVE_SUN_FOG, Slot.EMISSIVE) if sun_fog else (Slot.EMISSIVE,)
        self._built_in = {of_world: Wiring(*built_in.built_in(of_world)) for of_world in (False, True)}
        self._rows: dict[tuple[Scope, str, bool], int] = {}
        self._wirings: dict[tuple[Scope, str], Wiring] = {}
        self._known_styles: dict[tuple[object, ...], _Style] = {}
        self._fallbacks: dict[tuple[object, ...], int] = {}
        self.names: list[str] = []
        self._named: set[str] = set()

    def add(self, scope: Scope, name: str, *, of_world: bool = False) -> int:
        key = scope, name.lower(), of_world
        if key not in self._rows:
            material, wiring, complaint = _plain_material(name), None, ""
            try:
                if name != STAND_IN:
                    material = _find(scope, Material, name)
                    wiring = self._wiring(scope, material.technique_set)
            except Iw4lError as error:
                complaint = str(error)
            style = self._style(material, wiring, of_world)
            self._rows[key] = self._add_row(scope, material, wiring or self._built_in[of_world], style, of_world)
            self._name(name, complaint or style.complaint)
        return self._rows[key]

    def describe(self, *, fallback: bool, bindless: bool) -> None:
        """Bring the library's shadings up to date."""
        if self._described_for != (fallback, bindless):
            self._described_for = fallback, bindless
            rows = shadings_of(self._table.rows, self._styles.rows, fallback=fallback, bindless=bindless)
            self._shadings.add(len(rows) - self._shadings.count)
            self._shadings.rows[:] = rows

    def layer_format(self, scope: Scope, name: str) -> tuple[int, int]:
        """The UV pairs and normal transforms in the layer data of a material that has been added."""
        wiring = self._wirings.get((scope, material.technique_set)) if (material := _try(scope, name)) else None
        return (wiring.techniques.layer_uvs, wiring.techniques.layer_normals) if wiring else (0, 0)

    def programs_of(self, occasions: list[Occasion], *, fallback: bool) -> list[int]:
        firsts = np.unique(self._table.rows["fallback" if fallback else "techniques"])
        return sorted(set(self._programs(self._styles.rows[np.add.outer(firsts, occasions).ravel()])))

    def give_up(self, program: int, complaint: str) -> None:
        """Draw whatever uses a program that cannot be linked with the built-in shaders."""
        rows, helped = self._table.rows, False
        for first in np.unique(rows["techniques"][rows["techniques"] != rows["fallback"]]).tolist():
            if program in self._programs(self._styles.rows[first : first + OCCASIONS]):
                users, helped = np.flatnonzero(rows["techniques"] == first), True
                rows["techniques"][users] = rows["fallback"][users]
                self._described_for = None
                for user in users.tolist():
                    self._name(self.names[user], complaint)
        if not helped and self.techniques.recipes[program].scope in (
            wiring.scope for wiring in self._built_in.values()
        ):
            raise Iw4lError(f"The graphics driver refuses the built-in shaders: {complaint}")

    def _programs(self, techniques: np.ndarray) -> Iterator[int]:
        programs = self.techniques.passes.rows["program"].tolist()
        for first, count, _ in techniques.tolist():
            yield from programs[first : first + count]

    def _name(self, name: str, complaint: str) -> None:
        if complaint and name.lower() not in self._named:
            self._named.add(name.lower())
            self.notices.append(printable(f"Material '{name}' is drawn with the built-in shader: {complaint}"))

    def _wiring(self, scope: Scope, name: str) -> Wiring:
        if (scope, name) not in self._wirings:
            self._wirings[scope, name] = Wiring(scope, _find(scope, TechniqueSet, name))
        return self._wirings[scope, name]

    def _add_row(self, scope: Scope, material: Material, wiring: Wiring, style: _Style, of_world: bool) -> int:
        own = {texture.name_hash: texture for texture in material.textures} | {built_in.COLOR_MAP: material.color_map}
        bindings = [self._textures.of_material(scope, own.get(name_hash)) for name_hash in wiring.textures]
        if material.name == STAND_IN:
            bindings = [(self._textures.plain(WHITE), POINT)]
        given = dict(
            zip(material.constants["name_hash"].tolist(), map(tuple, material.constants["value"].tolist()), strict=True)
        )
        given[built_in.BLENDING] = style.blending
        values = [given.get(name_hash, (0.0, 0.0, 0.0, 0.0)) for name_hash in wiring.constants]
        values += values[-1:] * (-len(values) % BLOCK_ALIGNMENT)
        firsts = self._textures.bindings.extend(bindings), self.constants.share(values)
        self.names.append(material.name)
        self._described_for = None
        return self._table.append((style.techniques, style.fallback, *firsts, material.sort_key, of_world))

    def _style(self, material: Material, wiring: Wiring | None, of_world: bool) -> _Style:
        facts = material.sort_key, material.camera_region, material.sky, material.casts_shadow
        key = wiring, of_world, material.states.tobytes(), material.first_state.tobytes(), facts
        if key not in self._known_styles:
            main = material.main_state
            techniques = fallback = self._fallback(material, main, not wiring or wiring.lit, of_world)
            complaint = ""
            if wiring:
                try:
                    own = [self._own(material, wiring, occasion, of_world) for occasion in (*_LIGHTINGS, *_ADDED)]
                    techniques = self._styles.share([*own, self._styles.rows[fallback + Occasion.CASTER].item()])
                except DataError as error:
                    complaint = str(error)
            self._known_styles[key] = _Style(techniques, fallback, _blending(main), complaint)
        return self._known_styles[key]

    def _own(self, material: Material, wiring: Wiring, occasion: Occasion, of_world: bool) -> tuple[int, int, int]:
        if occasion in _ADDED:
            slots = [_ADDED[occasion]] * _takes_added_light(material)
        else:
            slots = [family + lighting for lighting in _LIGHTINGS[occasion] for family in self._families]
            slots += [*self._unlit, *[Slot.UNLIT] * _is_seen(material)]
        for slot in slots:
            found = [material.state(slot, number) for number in range(len(wiring.passes[slot][: MAX_PASSES + 1]))]
            given = [state for state in found if state is not None]
            if len(given) > MAX_PASSES or 0 < len(given) < len(found):
                raise DataError("its states do not match its passes")
            if given:
                chosen = list(map(states.as_added_light, given)) if occasion in _ADDED else given
                return self.techniques.add(wiring, slot, chosen, skinned=not of_world)
        return NOTHING

    def _fallback(self, material: Material, main: np.void, lit: bool, of_world: bool) -> int:
        """Materials that ignore light fill the lit slots too, so only their shaders say whether they are `lit`."""
        has_lit, has_emissive = (material.state(slot) is not None for slot in (Slot.LIT + Lighting.SUN, Slot.EMISSIVE))
        lit = lit and has_lit
        slots: list[int] = [Slot.LIT + occasion if lit else Slot.EMISSIVE for occasion in _LIGHTINGS]
        if material.sky:
            slots = [built_in.SKY] * len(_LIGHTINGS)
        elif not (has_lit or has_emissive or _is_seen(material)) or material.sort_key == SortKey.DISTORTION:
            slots = []
        added, kept = lit and _takes_added_light(material), _caster_alphas(material, main)
        key = of_world, main.tobytes(), tuple(slots), added, kept
        if key not in self._fallbacks:
            # Light is summed in linear space. What only tints the frame keeps the space that it was made for.
            state = main if _blending(main)[1] else states.changed(main, srgb_write=True)

            def add(slot: int, state: np.void) -> tuple[int, int, int]:
                return self.techniques.add(self._built_in[of_world], slot, [state], skinned=not of_world)

            rows = [add(slot, state) for slot in slots] or [NOTHING] * len(_LIGHTINGS)
            rows += [add(slot, states.as_added_light(state)) if added else NOTHING for slot in _ADDED.values()]
            caster = built_in.SOLID_CASTER if kept == states.NO_ALPHA_TEST else built_in.CUTOUT_CASTER
            self._fallbacks[key] = self._styles.share([*rows, add(caster, states.as_caster(kept)) if kept else NOTHING])
        return self._fallbacks[key]


def _find(scope: Scope, kind: type[A], name: str) -> A:
    asset = scope.find(kind, name)
    if asset is None:
        raise DataError(f"the cache has no {kind.TYPE} '{name}'")
    return asset


def _try(scope: Scope, name: str) -> Material | None:
    try:
        return scope.find(Material, name)
    except DataError:
        return None


def _plain_material(name: str) -> Material:
    """Stands in for one that is absent: grey, lit and opaque."""
    return Material(name, "", np.array([render_state()]), np.zeros(SLOT_COUNT, np.int16), casts_shadow=True)


def _is_seen(material: Material) -> bool:
    """Whether its unlit slot may stand in for lit ones. Menu pictures and shadow casters have one too."""
    return material.sky or (material.camera_region is not CameraRegion.NONE and not material.shadow_only)


def _takes_added_light(material: Material) -> bool:
    return material.sort_key < SortKey.FIRST_DECAL and not material.sky


def _caster_alphas(material: Material, main: np.void) -> tuple[int, int] | None:
    """The alphas of its colour map that cast a shadow, if any do."""
    found = [state for slot in _CASTER_SLOTS if (state := material.state(slot)) is not None]
    if not found or material.sky or (main["blend"] and not material.casts_shadow):
        return None
    tests = (states.alpha_range(state) for state in (*found, main))
    return next((test for test in tests if test != states.NO_ALPHA_TEST), states.NO_ALPHA_TEST)


def _blending(state: np.void) -> tuple[float, float, float, float]:
    source, target = state["source_factor"][0], state["target_factor"][0]
    if not state["blend"]:
        return 0.0, 0.0, 1.0, 0.0
    multiplies = source in _MULTIPLYING or target in _MULTIPLYING
    by_alpha = source not in (BlendFactor.SOURCE_ALPHA, *_MULTIPLYING)
    return float(by_alpha), float(multiplies), float(target == BlendFactor.ONE_MINUS_SOURCE_ALPHA), 0.0
