"""What lies over the whole view or at its centre: the crosshair, scopes, wounds and dazes."""

import math

from iw4l_player.sim.state import Player, held_slot
from iw4l_player.sim.terms import FULL_HEALTH, Action
from iw4l_player.sim.weapons.aim import BREATH_MS
from iw4l_player.sim.weapons.spec import Fires
from iw4l_player.sim.world import World
from iw4l_player.ui.canvas import Canvas
from iw4l_player.ui.hud.instant import Instant
from iw4l_player.ui.lore import Art
from iw4l_player.ui.theme import BLACK, BLOOD, CENTRE, ENEMY, TEXT, WHITE, Color, Style, faded

_ARM, _LEAST_GAP = 9, 4
_THROW_MS = 700  # Until then, your own grenade is just leaving.
_GAME_HEIGHT = 480  # Of the screen on which the game measures its scopes.
_FLASH_FADE_MS, _STUN_FADE_MS, _WOUND_MS = 2000, 1500, 2000
_HAZE: Color = 150, 158, 170, 150
_WITHOUT_CROSSHAIR = frozenset({Action.STOWED, Action.SPRINT_IN, Action.SPRINT})


def draw_aim(canvas: Canvas, now: Instant, player: Player) -> None:
    hands = player.hands
    aim = now.view.aim if now.view else 0.0
    if now.view and now.view.scoped:
        _scope(canvas, now, player)
    elif aim < 0.5 and hands.action not in _WITHOUT_CROSSHAIR:
        # The gap is as wide on the screen as the cone that shots fall in.
        reach = math.tan(math.radians(min(hands.spread, 45))) / math.tan(math.radians(now.camera.fov / 2))
        gap = max(round(reach * canvas.width / 2), _LEAST_GAP)
        canvas.keep(_crosshair, gap, faded(WHITE, 0.9 - aim * 1.8))


def _crosshair(canvas: Canvas, gap: float, color: Color) -> None:
    x, y = canvas.width / 2, canvas.height / 2
    for rim, ink in (1, faded(BLACK, color[3] / 600)), (0, color):
        for start in -gap - _ARM - rim, gap - rim:
            canvas.rect(x + start, y - 1 - rim, _ARM + 2 * rim, 2 + 2 * rim, ink)
            canvas.rect(x - 1 - rim, y + start, 2 + 2 * rim, _ARM + 2 * rim, ink)


def _scope(canvas: Canvas, now: Instant, player: Player) -> None:
    number, arsenal = held_slot(player).weapon, now.world.arsenal
    weapon = arsenal.weapon(number)
    picture = canvas.art(Art(arsenal.scope(number), (weapon.text("adsOverlayShader"),)))
    width, height = (
        (weapon.number(key) or _GAME_HEIGHT) * canvas.height / _GAME_HEIGHT
        for key in ("adsOverlayWidth", "adsOverlayHeight")
    )
    x, y = (canvas.width - width) / 2, (canvas.height - height) / 2
    canvas.rect(x, y, width, height, WHITE if picture else BLACK, picture or canvas.sprite("scope"))
    for side in 0, x + width:
        canvas.rect(side, 0, x, canvas.height, BLACK)
    for side in 0, y + height:
        canvas.rect(0, side, canvas.width, y, BLACK)
    middle, low = canvas.width / 2, canvas.height - 110
    if breath := player.hands.breath:
        canvas.bar(middle - 60, low, 120, 4, 1 - breath / BREATH_MS, TEXT)
    elif now.live:
        canvas.text(middle, low, f"Hold {now.key_for('+sprint')} to steady", Style.SMALL, TEXT, CENTRE)


def draw_missile_view(canvas: Canvas, boost_key: str) -> None:
    x, y = canvas.width / 2, canvas.height / 2
    canvas.fill((40, 70, 50, 70))
    canvas.fill(BLACK, canvas.sprite("vignette"))
    canvas.outline(x - 60, y - 45, 120, 90, WHITE)
    for start in -260, 60:
        canvas.rect(x + start, y, 200, 1)
    for start in -165, 45:
        canvas.rect(x, y + start, 1, 120)
    canvas.text(x, canvas.height - 110, f"{boost_key} to boost", Style.BODY, TEXT, CENTRE)


def draw_wounds(canvas: Canvas, now: Instant, player: Player) -> None:
    if (lost := 1 - player.health / FULL_HEALTH) > 0:
        canvas.fill(faded(BLOOD, 0.15 + lost * 0.85), canvas.sprite("vignette"))
    if (age := now.time - player.hurt_at) < _WOUND_MS and player.health > 0:
        x, y, _ = player.hurt_from
        if abs(x) + abs(y) > 0.01:
            turn = now.camera.angles[1] - math.degrees(math.atan2(y, x))
            color = faded(ENEMY, 2 - 2 * age / _WOUND_MS)
            canvas.stamp("arc", canvas.width / 2, canvas.height / 2, 300, color, turn)


class Grenades(dict[int, float]):
    """By weapon, how far off a grenade hurts; 0 for any other missile."""

    def __init__(self, world: World) -> None:
        super().__init__()
        self._arsenal = world.arsenal

    def __missing__(self, weapon: int) -> float:
        spec = self._arsenal.spec(weapon)
        self[weapon] = spec.flight.radius if spec.fires == Fires.THROWN and not spec.tactical else 0.0
        return self[weapon]

    def draw(self, canvas: Canvas, now: Instant, player: Player) -> None:
        """Point at each one whose fuse is burning near enough to hurt."""
        missiles, feet = now.state.missiles, tuple(player.origin)
        rows = missiles.rows
        for row, weapon in enumerate(rows["weapon"].tolist()):
            if not weapon or math.dist(rows["origin"][row].tolist(), feet) >= self[weapon]:
                continue
            missile = missiles[row]
            thrown_just_now = missile.owner == player.id and now.time - missile.launched_at < _THROW_MS
            harmless = any(mate.id == missile.owner for mate in now.mates)
            if missile.explodes_at and not thrown_just_now and not harmless:
                x, y, _ = missile.origin - player.origin
                _point_out_grenade(canvas, math.radians(player.yaw) - math.atan2(y, x))


def _point_out_grenade(canvas: Canvas, turn: float) -> None:
    for name, reach, side, tilt in ("grenade", 90, 30, 0), ("arrow", 118, 16, math.degrees(turn)):
        at = canvas.width / 2 + math.sin(turn) * reach, canvas.height / 2 - math.cos(turn) * reach
        canvas.stamp(name, *at, side, ENEMY, tilt)


def draw_dazes(canvas: Canvas, now: Instant, player: Player) -> None:
    if (left := player.stunned_until - now.time) > 0:
        canvas.fill(faded(_HAZE, left / _STUN_FADE_MS))
        canvas.fill(faded(BLACK, left / _STUN_FADE_MS), canvas.sprite("vignette"))
    if (left := player.blind_until - now.time) > 0:
        canvas.fill(faded(WHITE, left / _FLASH_FADE_MS))
