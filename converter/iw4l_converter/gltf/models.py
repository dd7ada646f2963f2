"""Models, alone or joined, with their skeleton and animations."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase

from iw4l_cache.errors import Iw4lError, MissingAssetError, suggestion
from iw4l_cache.manifest import split_game
from iw4l_cache.names import counted
from iw4l_cache.records.animation import Animation
from iw4l_cache.records.model import Model
from iw4l_cache.scope import Scope
from iw4l_converter.gltf.actions import Action, Actions, notetracks_of
from iw4l_converter.gltf.export import Export
from iw4l_converter.gltf.parts import Part, model_parts
from iw4l_converter.gltf.skeleton import NO_JOINT, Member, Skeleton


@dataclass(frozen=True)
class ModelOptions:
    animations: Sequence[str] = ()  # Names or globs.
    lod: int = 0
    all_lods: bool = False
    hidden_tags: Sequence[str] = ()  # Names or globs.


def export_model(scope: Scope, name: str, options: ModelOptions, texture_folder: str | None = None) -> Export:
    model = scope.get(Model, name)
    export = Export(scope, model.name, texture_folder)
    actions = [Action(animation) for animation in matching_animations(scope, options.animations)]
    if any(model.bone_names):
        Figure(export, [Member(model)], options).animate(actions)
        return export
    if actions:
        raise Iw4lError(f"The model '{model.name}' has no named bone for an animation to move.")
    for label, level in _levels(export, [model], model, options):
        export.document.node(label, mesh=export.meshes.add(label, rigid_parts(model, level)))
    return export


def rigid_parts(model: Model, level: int, hidden_tags: Iterable[str] = ()) -> list[Part]:
    return [replace(part, joints=None, weights=None) for part in _parts(model, level, hidden_tags)]


def matching_animations(scope: Scope, globs: Sequence[str]) -> list[Animation]:
    known = scope.names(Animation) if globs else []
    names: dict[str, None] = {}
    for glob in globs:
        bare = split_game(glob)[1]
        if not (found := _matching(known, [bare])):
            raise MissingAssetError(f"No xanim '{glob}' in this cache.{suggestion(bare, known)}")
        names |= dict.fromkeys(found)
    return [scope.get(Animation, name) for name in names]


class Figure:
    """Models on one armature, each as a mesh of its own."""

    def __init__(self, export: Export, members: Sequence[Member], options: ModelOptions) -> None:
        self._export, document = export, export.document
        self.skeleton = Skeleton(members)
        self._armature = document.node(f"{export.name}_armature")
        skin = self.skeleton.write(document, self._armature)
        self.nodes: list[int] = skin.joints
        skin_index = document.add("skins", skin)
        for tag in options.hidden_tags:
            if not _matching(self.skeleton.names, [tag]):
                raise Iw4lError(f"'{export.name}' has no bone '{tag}'.{suggestion(tag, self.skeleton.names)}")
        for row, (model, _, hidden_tags) in enumerate(members):
            for label, level in _levels(export, [each.model for each in members], model, options):
                parts = _parts(model, level, [*hidden_tags, *options.hidden_tags])
                mesh = export.meshes.add(label, [self.skeleton.fit(row, part) for part in parts])
                if mesh is not None:
                    document.node(label, mesh=mesh, skin=skin_index)

    def animate(self, actions: Sequence[Action]) -> None:
        writer = Actions(self._export.document, self.skeleton, self.nodes)
        notetracks = {}
        for action in actions:
            animation = action.animation
            moves_root = len(animation.root_rotations) or len(animation.root_translations)
            if not moves_root and self.skeleton.find(*animation.bone_names) == NO_JOINT:
                self._export.remarks.append(f"Left out xanim '{animation.name}', which moves none of its bones.")
                continue
            writer.add(action)
            if animation.notetracks:
                notetracks[animation.name] = notetracks_of(animation)
        if notetracks:  # Blender keeps the extras of a node, and drops those of an animation.
            self._export.document.gltf.nodes[self._armature].extras = {"notetracks": notetracks}


def _parts(model: Model, level: int, hidden_tags: Iterable[str]) -> list[Part]:
    """A model with fewer levels gives its coarsest."""
    if not model.lods:
        return []
    level = min(level, len(model.lods) - 1)
    hidden = model.hidden_surfaces(level, _matching(model.bone_names, hidden_tags))
    return list(model_parts(model.lods[level], hidden))


def _levels(export: Export, models: Sequence[Model], model: Model, options: ModelOptions) -> list[tuple[str, int]]:
    """The levels of detail to write of one of the models, each with its name."""
    if options.all_lods:
        return [(f"{model.name}_lod{level}", level) for level in range(len(model.lods) or 1)]
    most = max(len(each.lods) for each in models)
    if options.lod and options.lod >= most:
        raise Iw4lError(f"'{export.name}' has {counted(most, 'level')} of detail, counted from 0.")
    return [(model.name, options.lod)]


def _matching(names: Iterable[str], globs: Iterable[str]) -> list[str]:
    wanted = [glob.lower() for glob in globs]
    return [name for name in names if any(name.lower() == glob or fnmatchcase(name.lower(), glob) for glob in wanted)]
