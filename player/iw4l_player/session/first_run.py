"""Every kernel that a match may call, so that none compiles in the middle of one."""

from iw4l_cache.precompiling import Lane, precompile

LANES: list[Lane] = [
    {
        "iw4l_player.sim.tick": {},
        "iw4l_player.sim.modes.dom": {},
        "iw4l_player.sim.modes.sd": {},
        "iw4l_player.sim.views.posing": {},
        "iw4l_player.sim.views.placing": {},
        "iw4l_player.anim.rig": {},
        "iw4l_player.ui.hud.survey": {"places": ("float64", 2), "fractions": ("float64", 1)},
        "iw4l_cache.trace.tracer": {},
    },
    {
        "iw4l_player.render.frame.plan": {},
        "iw4l_player.render.frame.sequence": {},
        "iw4l_player.render.device.transfer": {},
        "iw4l_player.render.frame.light_grid": {},
        "iw4l_player.effects.lighting": {},
    },
    {
        "iw4l_player.effects.lives": {},
        "iw4l_player.effects.drawing": {},
        "iw4l_player.effects.linking": {},
        "iw4l_player.audio.mixing": {"output": ("float32", 2)},
    },
    {
        "iw4l_player.bots.brain": {},
        "iw4l_player.bots.charting": {
            "exits": ("int64", 1),
            "ends": ("int32", 1),
            "queue": ("int32", 1),
            "reached": ("bool", 1),
        },
        "iw4l_player.net.delta": {},
        "iw4l_player.net.between": {},
    },
]


def compile_kernels() -> None:
    precompile(LANES)
