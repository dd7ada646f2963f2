"""A stage's objects on the GPU."""

from collections.abc import Iterator

import numpy as np

from iw4l_cache.records.engine_inputs import CodeTexture
from iw4l_cache.records.lighting import LightKind
from iw4l_player.render.device.geometry import ModelBuffers, quad_array, world_array
from iw4l_player.render.device.handles import Handles, offers_handles
from iw4l_player.render.device.images import upload_images
from iw4l_player.render.device.programs import Linker
from iw4l_player.render.device.samplers import make_samplers
from iw4l_player.render.frame.library import Occasion
from iw4l_player.render.frame.light_grid import TILE_SIDE, VOLUME_WIDTH
from iw4l_player.render.frame.tables import MATERIAL_ROWS, ROW_BYTES, Block, Device
from iw4l_player.render.gl import enums
from iw4l_player.render.gl.functions import GL
from iw4l_player.render.gl.objects import Objects
from iw4l_player.render.load.textures import WAVE_FRAMES, WAVE_SECONDS, WAVE_SIDE, waves
from iw4l_player.render.settings import BEST_TEXTURES, RenderSettings
from iw4l_player.render.stage import Stage

_LINKED_TOGETHER, _PIECES_TOGETHER = 8, 16
_BYTES_TOGETHER = 24 << 20  # Of images: about a frame's worth of copying.
_ALWAYS = Occasion.NO_LIGHT, Occasion.ADDED_SPOT, Occasion.ADDED_OMNI, Occasion.CASTER
_OCCASIONS = {
    LightKind.SUN: (Occasion.SUN, Occasion.SUN_SHADOW),
    LightKind.SPOT: (Occasion.SPOT, Occasion.SPOT_SHADOW),
    LightKind.OMNI: (Occasion.OMNI,),
}


class Resident:
    def __init__(self, gl: GL, stage: Stage, settings: RenderSettings) -> None:
        self.objects, self.stage = Objects(gl), stage
        bindless = settings.bindless and offers_handles(gl)
        self._handles = Handles(self.objects, stage.textures) if bindless else None
        self._linker, self._models = Linker(self.objects, bindless), ModelBuffers(self.objects)
        self._samplers = make_samplers(self.objects, settings.anisotropy)
        self._anisotropy = settings.anisotropy
        self._blocks = [self.objects.buffer(size=ROW_BYTES) for _ in Block]
        self._halvings = BEST_TEXTURES - settings.texture_quality
        self._uploaded: list[tuple[int, int] | None] = []  # For each of the stage's images so far.
        self._images_sent = self._pieces_sent = self._constants_sent = 0
        self._wave_frame = -1

    def send_map(self) -> None:
        objects, stage, gl = self.objects, self.stage, self.objects.gl
        stage.materials.techniques.programs.rows[:] = 0  # It may have been on another device before.
        draws, commands, moving, quads = (objects.buffer(size=ROW_BYTES) for _ in range(4))
        vectors = [objects.buffer(stage.fixed.objects), moving, self._blocks[Block.LIGHT], self._blocks[Block.MATERIAL]]
        sampled = [(draws, enums.RGBA32I), *((buffer, enums.RGBA32F) for buffer in vectors)]
        # In the order of BUFFER_SAMPLERS, of which the last three serve bindless programs alone.
        sampled = [*sampled, (self._handles.buffer, enums.RG32UI)] if self._handles else sampled[:3]
        stage.frame.device = Device(
            gl=gl.addresses,
            samplers=self._samplers,
            buffer_textures=np.array([objects.buffer_texture(*pair) for pair in sampled], np.uint32),
            vertex_arrays=(
                world_array(objects, stage.world, stage.layers),
                self._models.vertex_array,
                quad_array(objects, quads),
            ),
            blocks=self._blocks,
            bindless=self._handles is not None,
            draw_buffer=draws,
            command_buffer=commands,
            moving_buffer=moving,
            quad_buffer=quads,
        )
        changed, target = stage.frame.site.tile_rows_changed.rows, enums.TEXTURE_3D
        self.supply(CodeTexture.MODEL_LIGHTING, objects.texture(target), target)
        size = VOLUME_WIDTH, TILE_SIDE * len(changed), TILE_SIDE
        gl.TexImage3D(target, 0, enums.RGBA8, *size, 0, enums.RGBA, enums.UNSIGNED_BYTE, None)
        changed[:] = 1

    def set_anisotropy(self, wanted: int) -> None:
        """Samplers are replaced, since one that has a handle cannot be changed."""
        if wanted != self._anisotropy:
            if self._handles:
                self._handles.forget()
            for name in self._samplers.tolist():
                self.objects.delete("Sampler", name)
            self._samplers[:], self._anisotropy = make_samplers(self.objects, wanted), wanted

    def close(self) -> None:
        if self._handles:
            self._handles.forget()
        self.objects.close()

    def supply(self, code: CodeTexture, name: int, target: int = enums.TEXTURE_2D) -> None:
        self.stage.textures.table.rows[self.stage.textures.row_of(code)] = name, target

    def unsent(self) -> int:
        """How much `send_additions` has left to count."""
        stage = self.stage
        return (
            len(stage.textures.images) - self._images_sent
            + len(stage.models.pieces) - self._pieces_sent
            + (self._handles.unsent() if self._handles else 0)
            + (stage.materials.constants.count > self._constants_sent)
        )  # fmt: skip

    def upload_some_images(self) -> int:
        """Gives how many. It writes nothing to the stage, so another thread may be adding to that."""
        batch, size = [], 0
        for image in self.stage.textures.images[len(self._uploaded) :]:
            batch.append(image)
            size += image.data.size if image else 0
            if size > _BYTES_TOGETHER:
                break
        if batch:
            made = iter(upload_images(self.objects, list(filter(None, batch)), self._halvings))
            self._uploaded += [next(made) if image else None for image in batch]
        return len(batch)

    def send_additions(self) -> Iterator[int]:
        """Upload what has been asked of the stage since the last time. Each step gives how much it did."""
        stage, constants = self.stage, self.stage.materials.constants
        if constants.count > self._constants_sent:
            self._constants_sent = constants.count
            # Every material is bound as a block of full size, the last one too.
            self.objects.fill(self._blocks[Block.MATERIAL], np.pad(constants.rows, ((0, MATERIAL_ROWS), (0, 0))))
            yield 1
        if len(stage.models.pieces) > self._pieces_sent:
            self._models.reserve(stage.models)
        while pieces := stage.models.pieces[self._pieces_sent : self._pieces_sent + _PIECES_TOGETHER]:
            self._models.write(pieces)
            self._pieces_sent += len(pieces)
            yield len(pieces)
        while self._images_sent < len(self._uploaded) or self.upload_some_images():
            first, self._images_sent, rows = self._images_sent, len(self._uploaded), stage.textures.table.rows
            for row, texture in enumerate(self._uploaded[first:], first):
                if texture:
                    rows[row] = texture
            yield self._images_sent - first
        if self._handles:
            yield from self._handles.send(self._samplers)

    def likely_programs(self, *, fallback: bool) -> list[int]:
        """Those that any of the stage's materials needs under any kind of light that the map has."""
        kinds = set(self.stage.frame.site.lights.rows["kind"].tolist())
        occasions = [*_ALWAYS, *(occasion for kind, some in _OCCASIONS.items() if kind in kinds for occasion in some)]
        return self.stage.materials.programs_of(occasions, fallback=fallback)

    def wanted_programs(self) -> list[int]:
        return list(np.flatnonzero(self.stage.materials.techniques.programs.rows["wanted"]))

    def link(self, programs: list[int]) -> Iterator[int]:
        """A step for each."""
        materials = self.stage.materials
        for first in range(0, len(programs), _LINKED_TOGETHER):
            batch = programs[first : first + _LINKED_TOGETHER]
            recipes = [materials.techniques.recipes[program] for program in batch]
            for program, result in zip(batch, list(self._linker.link(recipes)), strict=True):
                failed = isinstance(result, str)
                materials.techniques.programs.rows[program] = 0 if failed else (*result, 0, False)
                if isinstance(result, str):
                    materials.give_up(program, result)
                yield 1

    def move_waves(self, seconds: float) -> None:
        gl, textures, side = self.objects.gl, self.stage.textures, WAVE_SIDE
        frame = int(seconds / WAVE_SECONDS * WAVE_FRAMES) % WAVE_FRAMES
        if textures.waves >= 0 and frame != self._wave_frame:
            self._wave_frame = frame
            gl.BindTexture(enums.TEXTURE_2D, int(textures.table.rows["name"][textures.waves]))
            gl.TexSubImage2D(enums.TEXTURE_2D, 0, 0, 0, side, side, enums.RED, enums.UNSIGNED_BYTE, waves()[frame])
            gl.GenerateMipmap(enums.TEXTURE_2D)
