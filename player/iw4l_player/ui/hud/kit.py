"""The lower part of the screen: ammunition, equipment, health, streaks, and what a button would do."""

from iw4l_player.sim.rules.scoring import STREAK_KILLS
from iw4l_player.sim.state import Player
from iw4l_player.sim.terms import FULL_HEALTH, Action, Hint, Perk, SlotName, Standing, Streak
from iw4l_player.sim.world import World
from iw4l_player.ui.canvas import Canvas
from iw4l_player.ui.hud.instant import Instant
from iw4l_player.ui.lore import STREAK_TITLES, streak_art, weapon_art, weapon_title
from iw4l_player.ui.theme import ACCENT, CENTRE, DIM, ENEMY, INK, MARGIN, PANEL, RIGHT, TEXT, Style, faded

_WIDTH, _HEIGHT = 330, 84
_LOW_AMMUNITION, _LOW_HEALTH = 0.25, 40
_TASKS = {Hint.PLANT: ("plant the bomb", "Planting"), Hint.DEFUSE: ("defuse the bomb", "Defusing")}


def draw_kit(canvas: Canvas, now: Instant, player: Player) -> None:
    hands, world = player.hands, now.world
    slots = [row[:4] for row in hands.slots.rows.tolist()]
    held = slots[hands.held]
    canvas.keep(_weapon, world, *held, slots[SlotName.LETHAL][:2], slots[SlotName.TACTICAL][:2])
    run = player.run + bool(player.perks & Perk.HARDLINE)
    key = now.key_for("+streak") if player.streaks and now.live else ""
    carrying = False
    if len(world.tables.sites):
        bomb = now.state.objectives[0]
        carrying = bomb.standing == Standing.CARRIED and bomb.carrier == player.id
    canvas.keep(_vitals, world, player.health, player.streaks, run, key, carrying)
    if player.use_progress > 0 and player.hint in _TASKS:
        _progress(canvas, _TASKS[Hint(player.hint)][1], player.use_progress)
    elif now.live and (advice := _advice(now, player, *held)):
        canvas.keep(draw_advice, *advice)


def _advice(now: Instant, player: Player, weapon: int, clip: int, left: int, reserve: int) -> tuple[str, str] | None:
    arsenal = now.world.arsenal
    if player.hint in _TASKS:
        return now.key_for("+activate"), f"Hold to {_TASKS[Hint(player.hint)][0]}"
    if player.hint == Hint.PICK_UP:
        title = weapon_title(arsenal.scope(player.hint_weapon), arsenal.weapon(player.hint_weapon))
        return now.key_for("+activate"), f"Pick up {title}"
    if weapon and player.hands.action == Action.READY:
        if not clip + left + reserve:
            return now.key_for("+weapnext"), "No ammunition"
        if reserve and clip < arsenal.spec(weapon).clip_size * _LOW_AMMUNITION:
            return now.key_for("+reload"), "Reload"
    return None


def draw_advice(canvas: Canvas, key: str, words: str) -> None:
    y = canvas.height / 2 + 120
    x = (canvas.width - canvas.measure(key, Style.CAPTION) - canvas.measure(words, Style.BODY) - 24) / 2
    canvas.rect(x - 70, y - 19, canvas.width - 2 * x + 140, 38, PANEL, canvas.sprite("band"))
    canvas.text(x + draw_key(canvas, x, y, key) + 10, y, words, Style.BODY, TEXT)


def draw_key(canvas: Canvas, x: float, y: float, key: str) -> float:
    """A key's cap. Returns its width."""
    if not key:
        return 0
    width = canvas.measure(key, Style.CAPTION) + 14
    canvas.rect(x, y - 11, width, 22, TEXT)
    canvas.text(x + 7.5, y, key, Style.CAPTION, INK)
    return width


def _progress(canvas: Canvas, words: str, share: float) -> None:
    x, y = canvas.width / 2, canvas.height / 2 + 120
    canvas.rect(x - 200, y - 26, 400, 56, PANEL, canvas.sprite("band"))
    canvas.text(x, y - 8, words, Style.BODY, TEXT, CENTRE)
    canvas.bar(x - 110, y + 10, 220, 6, share, ACCENT)


def _weapon(
    canvas: Canvas, world: World, number: int, clip: int, left_clip: int, reserve: int, *equipment: tuple[int, int]
) -> None:
    arsenal, right, top = world.arsenal, canvas.width - MARGIN, canvas.height - MARGIN - _HEIGHT
    canvas.rect(canvas.width - _WIDTH - 110, top, _WIDTH + 110, _HEIGHT, PANEL, canvas.sprite("fade in"))
    x = right
    for thrown, count in equipment:
        if thrown:
            color = TEXT if count else faded(DIM, 0.5)
            x -= canvas.text(x, top - 18, str(count), Style.BODY, color, RIGHT) + 3
            art = weapon_art(arsenal.scope(thrown), arsenal.weapon(thrown))
            x -= canvas.icon(art, x, top - 18, 26, color, RIGHT) + 12
    if not number:
        return
    scope, weapon, spec = arsenal.scope(number), arsenal.weapon(number), arsenal.spec(number)
    canvas.text(right, top + 16, weapon_title(scope, weapon).upper(), Style.CAPTION, TEXT, RIGHT, _WIDTH)
    x = right - canvas.text(right, top + 57, f"/ {reserve}", Style.ROW, DIM if reserve else ENEMY, RIGHT) - 8
    color = ENEMY if clip < spec.clip_size * _LOW_AMMUNITION else TEXT
    x -= canvas.text(x, top + 48, f"{left_clip} | {clip}" if spec.akimbo else str(clip), Style.TITLE, color, RIGHT)
    art = weapon_art(scope, weapon)
    canvas.icon(art, min(x - 14, right - 135), top + 48, min(56, 130 / art.aspect), TEXT, RIGHT)
    canvas.bar(right - 120, top + 74, 120, 3, clip / max(spec.clip_size, 1), color)


def _vitals(canvas: Canvas, world: World, health: int, ready: int, run: int, key: str, carrying: bool) -> None:
    top = canvas.height - MARGIN - _HEIGHT
    canvas.rect(0, top, _WIDTH + 50, _HEIGHT, PANEL, canvas.sprite("fade"))
    color = ENEMY if health <= _LOW_HEALTH else TEXT
    canvas.bar(MARGIN, top + 64, 150, 6, health / FULL_HEALTH, color)
    canvas.text(MARGIN + 158, top + 67, str(health), Style.BODY, color)
    for streak in Streak:
        x, color = MARGIN + streak * 54, ACCENT if ready >> streak & 1 else faded(TEXT, 0.4)
        canvas.icon(streak_art(world.scope, streak), x + 21, top + 25, 30, color, CENTRE)
        start = STREAK_KILLS[streak - 1] if streak else 0
        canvas.bar(x, top + 46, 42, 3, (run - start) / (STREAK_KILLS[streak] - start), ACCENT)
    if carrying:
        canvas.stamp("bomb", MARGIN + 186, top + 27, 32, ACCENT)
    if key:
        title = STREAK_TITLES[min(ready.bit_length(), len(Streak)) - 1]
        canvas.text(MARGIN + draw_key(canvas, MARGIN, top - 18, key) + 8, top - 18, title, Style.BODY, ACCENT)
