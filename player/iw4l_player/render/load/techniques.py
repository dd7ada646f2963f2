"""Turns the slots of technique sets into passes: a program, a state, and what is bound to each sampler."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from iw4l_cache.errors import DataError
from iw4l_cache.records.engine_inputs import CodeConstant, CodeTexture, Slot
from iw4l_cache.records.material import Source, TechniqueSet
from iw4l_cache.scope import Scope
from iw4l_player.render.frame.library import Library, Owner, Reads
from iw4l_player.render.frame.tables import MATERIAL_ROWS
from iw4l_player.render.load.recipes import OF_OBJECT, Recipe, is_of_light
from iw4l_player.render.load.states import alpha_range, in_gl_terms
from iw4l_player.render.load.table import Table
from iw4l_player.render.load.textures import SAME_AS

TECHNIQUE = np.dtype([("first_pass", "i4"), ("pass_count", "u2"), ("reads", "u2")])
NOTHING = 0, 0, 0  # A technique without passes.
MAX_PASSES = 4

_TEXTURE_READS: dict[int, int] = {
    CodeTexture.REFLECTION_PROBE: Reads.PROBE + Reads.GRID,
    CodeTexture.MODEL_LIGHTING: Reads.GRID,
    CodeTexture.LIGHT_ATTENUATION: Reads.LIGHT,
    CodeTexture.LIGHT_COOKIE: Reads.LIGHT,
    CodeTexture.SUN_SHADOW: Reads.SUN_SHADOW,
    CodeTexture.SUN_SHADOW_COMPARED: Reads.SUN_SHADOW,
    **dict.fromkeys((CodeTexture.SCENE, CodeTexture.FLOAT_Z, *SAME_AS), Reads.SCENE),
}
_BAKED_TEXTURES = {CodeTexture.MODEL_LIGHTING, CodeTexture.LIGHTMAP_SECONDARY}


class Wiring:
    """A technique set, with a place for each texture and constant that it wants of a material.

    Place 0 of both is the built-in shaders', which name it by the hash 0.
    """

    def __init__(self, scope: Scope, techniques: TechniqueSet) -> None:
        self.scope, self.techniques = scope, techniques
        self.textures = self._places(Source.MATERIAL_TEXTURE)
        self.constants = self._places(Source.MATERIAL_CONSTANT)
        if len(self.constants) > MATERIAL_ROWS:
            raise DataError(f"{techniques.name} has over {MATERIAL_ROWS} material constants")
        self.passes: dict[int, list[tuple[int, ...]]] = defaultdict(list)
        for slot, *one_pass in techniques.passes.tolist():
            self.passes[slot].append(tuple(one_pass))
        arguments = techniques.arguments
        self.arguments = np.stack([arguments[column] for column in ("stage", "register", "count", "source", "key")], 1)
        for source, places in ((Source.MATERIAL_TEXTURE, self.textures), (Source.MATERIAL_CONSTANT, self.constants)):
            named = arguments["source"] == source
            self.arguments[named, -1] = np.searchsorted(list(places), arguments["key"][named])

    @cached_property
    def lit(self) -> bool:
        """Whether any of its shaders reads baked light."""
        textures, constants = (set(self._keys(source)) for source in (Source.CODE_TEXTURE, Source.CODE_CONSTANT))
        return bool(textures & _BAKED_TEXTURES or constants & OF_OBJECT.keys())

    def _keys(self, source: Source) -> list[int]:
        arguments = self.techniques.arguments
        return arguments["key"][arguments["source"] == source].tolist()

    def _places(self, source: Source) -> dict[int, int]:
        hashes = sorted({0, *self._keys(source)})
        return {name_hash: place for place, name_hash in enumerate(hashes)}


class Techniques:
    """`recipes` has an entry for each row of `programs`."""

    def __init__(self, library: Library) -> None:
        self.programs, self.passes = Table.within(library, "programs"), Table.within(library, "passes")
        self.recipes: list[Recipe] = []
        self._states, self._sampled = Table.within(library, "states"), Table.within(library, "sampled")
        self._program_of: dict[Recipe, tuple[int, int, int, int]] = {}
        self._state_of: dict[bytes, int] = {}

    def add(self, wiring: Wiring, slot: int, states: Sequence[np.void], *, skinned: bool) -> tuple[int, int, int]:
        """A row of TECHNIQUE, with a pass for each of the states."""
        names, passes, reads = wiring.techniques, [], 0
        for (vertex, pixel, declaration, first, count), state in zip(wiring.passes[slot], states, strict=True):
            recipe = Recipe(
                wiring.scope,
                names.vertex_shaders[vertex],
                names.pixel_shaders[pixel],
                names.declarations[declaration],
                tuple(map(tuple, wiring.arguments[first : first + count].tolist())),
                names.arguments["literal"][first : first + count].tobytes(),
                skinned,
                alpha_range(state),
                Slot.ADDED_LIGHT <= slot < Slot.ADDED_LIGHT_CHARRED,
            )
            known = self._program_of.get(recipe)
            program, first_sampled, sampled_count, pass_reads = known or self._add_program(recipe)
            passes.append((program, self._state(state), first_sampled, sampled_count))
            reads |= pass_reads
        return self.passes.share(passes), len(passes), reads

    def _state(self, state: np.void) -> int:
        key = state.tobytes()
        if key not in self._state_of:
            self._state_of[key] = self._states.share([in_gl_terms(state)])
        return self._state_of[key]

    def _add_program(self, recipe: Recipe) -> tuple[int, int, int, int]:
        sampled, reads = recipe.sampled, 0
        if recipe.skinned and any(owner is Owner.LIGHTMAP for _, owner, _ in sampled):
            raise DataError("it needs a lightmap, which only the map's own surfaces have")
        for *_, source, key in recipe.arguments:
            if source == Source.CODE_CONSTANT:
                if key == CodeConstant.PARTICLE_CLOUD_MATRIX:
                    raise DataError("it is made for clouds of particles, which are drawn as plain quads")
                reads |= Reads.LIGHT * is_of_light(key) | Reads.GRID * (key in OF_OBJECT)
            elif source == Source.CODE_TEXTURE:
                reads |= _TEXTURE_READS.get(key, 0)
            elif source != Source.LITERAL:
                reads |= Reads.MATERIAL
        self.recipes.append(recipe)
        self._program_of[recipe] = self.programs.add(1)[0], self._sampled.share(sampled), len(sampled), reads
        return self._program_of[recipe]
