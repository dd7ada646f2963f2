"""What moved in a map. Static models and entities have no identity, so each pairs with its nearest like."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from typing import Any, NamedTuple

import numpy as np

from iw4l_cache.diff.fields import Detail, Thing, plain, record_details
from iw4l_cache.record import Vec3, vec3
from iw4l_cache.records.entities import Entities, origin_of
from iw4l_cache.records.world import World
from iw4l_cache.space import angles_from_axes


class _Placed(NamedTuple):
    kind: str
    name: str
    origin: Vec3
    keys: tuple[tuple[str, Any], ...]

    @property
    def thing(self) -> Thing:
        return Thing(self.kind, self.name, plain(self.origin))


# Ways to tell that two are the same thing, the surest first.
_LIKENESSES: tuple[Callable[[_Placed], Hashable], ...] = (
    lambda placed: (placed.name, placed.origin),
    lambda placed: placed.name,
    lambda placed: placed.origin,
)


def world_details(before: World, after: World) -> Iterator[Detail]:
    moves = list(_placement_details(_static_models(before), _static_models(after)))
    yield from moves
    yield from record_details(before, after, but=("static_models", "models") if moves else ())


def entity_details(before: Entities, after: Entities) -> Iterator[Detail]:
    moves = list(_placement_details(_entities(before), _entities(after)))
    yield from moves
    if not moves and before.entities != after.entities:
        yield Detail("entities", note="are in another order")
    yield from record_details(before, after, but=["entities"])


def _static_models(world: World) -> list[_Placed]:
    rows = world.static_models
    angles = np.nan_to_num(angles_from_axes(rows["axes"])).round(3) + 0.0  # Adding zero turns -0 into 0.
    origins, scales = np.nan_to_num(rows["origin"]), np.nan_to_num(rows["scale"])
    placed = []
    for model, origin, turn, scale in zip(
        *(each.tolist() for each in (rows["model"], origins, angles, scales)), strict=True
    ):
        keys = {"model": world.models[model], "origin": vec3(origin), "angles": vec3(turn), "scale": scale}
        placed.append(_Placed("static_model", world.models[model], vec3(origin), tuple(keys.items())))
    return placed


def _entities(entities: Entities) -> list[_Placed]:
    placed = []
    for entity in entities.entities:
        name = " ".join(filter(None, map(entity.get, ("classname", "targetname", "model"))))
        placed.append(_Placed("entity", name, origin_of(entity), tuple(sorted(entity.items()))))
    return placed


def _placement_details(before: list[_Placed], after: list[_Placed]) -> Iterator[Detail]:
    gone = list((Counter(before) - Counter(after)).elements())
    come = list((Counter(after) - Counter(before)).elements())
    for likeness in _LIKENESSES:
        pairs, gone, come = _pair_nearest(gone, come, likeness)
        for old, new in pairs:
            yield from _key_details(old, new)
    yield from (Detail("origin", plain(each.origin), None, of=each.thing) for each in gone)
    yield from (Detail("origin", None, plain(each.origin), of=each.thing) for each in come)


def _key_details(old: _Placed, new: _Placed) -> Iterator[Detail]:
    old_keys, new_keys = dict(old.keys), dict(new.keys)
    if old.origin != new.origin:
        yield Detail("origin", plain(old.origin), plain(new.origin), of=new.thing)
    elif old_keys.get("origin") != new_keys.get("origin"):
        yield Detail("origin", note="is written another way", of=new.thing)
    for key in old_keys | new_keys:
        if key != "origin" and old_keys.get(key) != new_keys.get(key):
            yield Detail(key, plain(old_keys.get(key)), plain(new_keys.get(key)), of=new.thing)


def _pair_nearest(
    gone: list[_Placed], come: list[_Placed], likeness: Callable[[_Placed], Hashable]
) -> tuple[list[tuple[_Placed, _Placed]], list[_Placed], list[_Placed]]:
    """Pairs of things that are alike, and what is left over of each side."""
    groups: dict[Hashable, tuple[list[_Placed], list[_Placed]]] = {}
    for side, things in enumerate((gone, come)):
        for placed in things:
            groups.setdefault(likeness(placed), ([], []))[side].append(placed)
    pairs = []
    for old, new in groups.values():
        # The smaller side chooses, so that the things left over are the far ones.
        fewer, more = (old, new) if len(old) <= len(new) else (new, old)
        origins = np.array([placed.origin for placed in more])
        while fewer:
            placed = fewer.pop(0)
            nearest = int(np.abs(origins - placed.origin).sum(axis=1).argmin())
            origins = np.delete(origins, nearest, axis=0)
            partner = more.pop(nearest)
            pairs.append((placed, partner) if fewer is old else (partner, placed))
    gone, come = ([placed for group in groups.values() for placed in group[side]] for side in (0, 1))
    return pairs, gone, come
