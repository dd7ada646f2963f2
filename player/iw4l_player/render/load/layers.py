"""The extra vertex data of layered world materials, spread out to one row for each vertex of the map."""

import numpy as np

from iw4l_cache.records.world import World
from iw4l_cache.spans import span_rows

MAX_UVS, MAX_NORMALS = 4, 2
LAYER_VERTEX = np.dtype([("uvs", "f4", (2, 4)), ("normals", "u1", (MAX_NORMALS, 4))])
_UV_BYTES, _NORMAL_BYTES = 8, 4
_FIRST_NORMAL = MAX_UVS * _UV_BYTES


def spread_layers(world: World, formats: list[tuple[int, int]]) -> np.ndarray:
    """`formats` counts each material's UV pairs and normal transforms. With no layers, there are no rows."""
    layered = {found for found in formats if any(found) and found[0] <= MAX_UVS and found[1] <= MAX_NORMALS}
    spread = np.zeros(len(world.vertices) if layered else 0, LAYER_VERTEX)
    raw = spread.view(np.uint8).reshape(-1, LAYER_VERTEX.itemsize)
    for uvs, normals in layered:
        surfaces = world.surfaces[np.array([found == (uvs, normals) for found in formats])[world.surfaces["material"]]]
        # Only what their triangles use: surfaces of another format may count from the same first vertex.
        counts = surfaces["triangle_count"]
        used = world.triangles[span_rows(surfaces["first_triangle"], counts)].ravel().astype(np.int64)
        uv_bytes, normal_bytes = uvs * _UV_BYTES, normals * _NORMAL_BYTES
        stride = uv_bytes + normal_bytes
        starts = np.repeat(surfaces["layer_offset"], 3 * counts) + used * stride
        inside = starts + stride <= len(world.layers)
        vertices = (np.repeat(surfaces["first_vertex"], 3 * counts) + used)[inside]
        vertices, once = np.unique(vertices, return_index=True)
        if len(vertices):
            stored = np.lib.stride_tricks.sliding_window_view(world.layers, stride)[starts[inside][once]]
            raw[vertices, :uv_bytes] = stored[:, :uv_bytes]
            raw[vertices, _FIRST_NORMAL : _FIRST_NORMAL + normal_bytes] = stored[:, uv_bytes:]
    return spread
