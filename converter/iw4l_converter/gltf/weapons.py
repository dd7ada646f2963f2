"""A weapon as its holder sees it: hands and gun on one skeleton, with every animation that it names."""

import numpy as np

from iw4l_cache.errors import MissingAssetError
from iw4l_cache.manifest import split_game
from iw4l_cache.records.animation import Animation
from iw4l_cache.records.model import Model
from iw4l_cache.records.weapon import Weapon
from iw4l_cache.scope import Scope
from iw4l_cache.space import invert_quaternion, multiply_quaternions, rotate
from iw4l_converter.gltf.actions import Action, tracks_of
from iw4l_converter.gltf.export import Export, aimed
from iw4l_converter.gltf.models import Figure, ModelOptions, matching_animations
from iw4l_converter.gltf.skeleton import NO_JOINT, Member
from iw4l_converter.gltf.units import NO_TURN, unit_quaternions

_NEAR, _FAR = 0.003, 1000.0
_KNIFE_TAG = "tag_knife_attach"
_RAISING_SIGHTS = ("adsUpAnim", "adsDownAnim")  # These move one tag, over whatever else plays.
_SIGHT_TAGS = ("tag_ads", "tag_torso")  # That tag. Black Ops moves the second.


def export_weapon(scope: Scope, name: str, options: ModelOptions, hands: str | None = None) -> Export:
    weapon = scope.get(Weapon, name)
    export = Export(scope, weapon.name)
    animations = _animations(export, weapon)
    members = _members(export, weapon, hands, "meleeAnim" in animations)
    figure = Figure(export, members, options)
    actions = _actions(animations)
    for extra in matching_animations(scope, options.animations):
        actions.setdefault(extra.name, Action(extra))
    knife = figure.skeleton.own_joints(len(members) - 1) if members[-1].tag == _KNIFE_TAG else []
    figure.animate([_with_knife(action, knife) for action in actions.values()])
    _add_cameras(export, figure, animations.get("adsUpAnim"), animations.get("idleAnim"))
    return export


def _members(export: Export, weapon: Weapon, hands_name: str | None, stabs: bool) -> list[Member]:
    scope = export.scope

    def find(name: str) -> Model | None:
        model = scope.find(Model, name)
        if name and model is None:
            export.missing[Model.TYPE, name] = None
        return model

    if not (gun := find(weapon.text("gunModel"))):
        named = weapon.text("gunModel")
        cause = f"its model '{named}' is not in this cache" if named else "it has no first-person model"
        raise MissingAssetError(f"The weapon '{weapon.name}' cannot be exported: {cause}.")
    hands = scope.get(Model, split_game(hands_name)[1]) if hands_name else find(weapon.text("handModel"))
    if hands is None and (hands := _any_hands(scope)):
        export.remarks.append(f"The hands are '{hands.name}'. --hands chooses others.")
    wanted = [(hands, ""), (gun, "tag_weapon")]
    wanted += [(model, model.bone_names[0]) for model in map(find, weapon.view_attachments) if model]
    wanted += [(find(weapon.text("rocketModel")), "tag_clip")]
    if hands and stabs:
        wanted += [(find(weapon.text("knifeModel")), _KNIFE_TAG)]
    return [Member(model, tag, () if model is hands else weapon.hide_tags) for model, tag in wanted if model]


def _any_hands(scope: Scope) -> Model | None:
    """In a match the player's faction supplies the hands, so a weapon may name none that exist."""
    models = (scope.get(Model, name) for name in scope.names(Model) if "hands" in name or "_arms" in name)
    return next((model for model in models if model.find_bone("tag_weapon") >= 0), None)


def _animations(export: Export, weapon: Weapon) -> dict[str, Animation]:
    """By key. Idle comes first, since Blender shows the first."""
    found = {}
    for key, name in sorted(weapon.animations().items(), key=lambda item: item[0] != "idleAnim"):
        if animation := export.scope.find(Animation, name):
            found[key] = animation
        else:
            export.missing[Animation.TYPE, name] = None
    return found


def _actions(animations: dict[str, Animation]) -> dict[str, Action]:
    idle, sights = animations.get("idleAnim"), animations.get("adsUpAnim")
    actions = {}
    for animation in animations.values():
        roles = [key for key, each in animations.items() if each.name == animation.name]
        beneath = []
        if idle and any(role in _RAISING_SIGHTS for role in roles):
            beneath = [(idle, 0)]
        elif sights and all(role.startswith("ads") for role in roles):
            beneath = [(sights, sights.frames)]
        actions[animation.name] = Action(animation, beneath, roles)
    return actions


def _with_knife(action: Action, joints: list[int]) -> Action:
    """Every animation leaves the knife in the hand, and the games draw it only for a stab. glTF hides by scaling."""
    stabs = any("melee" in word.lower() for word in action.roles or [action.animation.name])
    return action._replace(scales=[(joint, float(stabs)) for joint in joints])


def _add_cameras(export: Export, figure: Figure, sights: Animation | None, idle: Animation | None) -> None:
    """The games hold a gun at the hip by stopping adsUpAnim at its start. The actions stay as they were made,
    so the camera steps aside by as much instead."""
    eye = figure.skeleton.find("tag_camera", "tag_view")
    if eye == NO_JOINT:
        return
    views = {"view": aimed((0, 0, 0), NO_TURN)}
    skeleton = figure.skeleton
    tracks, posed = (tracks_of(skeleton, each) if each else {} for each in (sights, idle))
    tags = [tag for tag in map(skeleton.find, _SIGHT_TAGS) if tag in tracks and tag not in posed]
    for tag in tags[:1]:
        turn, shift = (keys.at(np.array(0)) for keys in tracks[tag])
        back = multiply_quaternions(skeleton.bind_rotations[tag], invert_quaternion(unit_quaternions(turn)))
        aside = skeleton.bind_translations[tag] - rotate(back, shift)
        views = {"view": aimed(aside, back), "view_aiming": views["view"]}
    for name, place in views.items():
        export.document.node(name, figure.nodes[eye], camera=export.camera(_NEAR, _FAR), **place)
