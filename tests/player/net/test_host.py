"""Joining and leaving, and what a host lets a client do."""

import pytest

from iw4l_cache.errors import Iw4lError
from iw4l_player.net.commands import Sender
from iw4l_player.net.guest import HOST_ONLY
from iw4l_player.net.handshake import Packet
from iw4l_player.net.messages import Request, Said, Say
from iw4l_player.sim.inputs import FULL_TILT, Button, Input, Verb
from iw4l_player.sim.state import name_of
from iw4l_player.sim.terms import PREDATOR, Perk, Status, Team
from iw4l_player.sim.world import World
from tests.player.net.fighters import run_ahead
from tests.player.net.link import POOR, Line, Rig
from tests.player.sim.yard import entity, yard_scope


def ask(visitor, verb, match=None, **fields):
    """The host's answer, or None if there is none within a second."""
    visitor.feed.answers.clear()
    visitor.client.tell(Request(match or visitor.client.offer.match, 1, verb, **fields))
    visitor.rig.run(1)
    return next(iter(visitor.feed.answers), None)


def refusal(rig, name, **options):
    visitor = rig.add(name, **options)
    with pytest.raises(Iw4lError) as caught:
        rig.run(6)
    rig.visitors.remove(visitor)
    return str(caught.value)


def test_a_password_must_match(yard):
    rig = Rig(yard, POOR, password="sésame")
    assert refusal(rig, "Ann", password="sesame") == "Wrong password for host."
    assert "asks for a password" in refusal(rig, "Bob")
    assert not rig.host.guests
    assert name_of(rig.seat("Cy", password="se\u0301same").player) == "Cy"


def test_bots_make_room_and_the_nineteenth_person_is_refused_until_one_leaves(yard):
    rig = Rig(yard)
    for _ in range(18):
        rig.match.join(value=1)
    rig.tick()
    first, *_ = [rig.add(f"{number}", predicts=False) for number in range(18)]
    rig.run_until(lambda: all(visitor.seated for visitor in rig.visitors))
    assert not rig.state.players.rows["bot"].any()
    assert refusal(rig, "Cy") == "The match is full: it takes 18 players."
    seat = first.player.id
    first.client.close(rig.now)
    rig.visitors.remove(first)
    rig.run(0.2)
    assert rig.seat("Dee").player.id == seat
    assert [said.text for said in rig.heard[18:]] == ["0 left.", "Dee joined."]


def test_when_hosting_ends_the_guests_leave_the_match(yard):
    rig = Rig(yard)
    player = rig.seat("Ann").player
    rig.host.close(rig.now)
    rig.match.tick(Input())
    assert player.status == Status.ABSENT


def test_the_last_words_of_either_end_come_before_its_farewell(yard):
    rig = Rig(yard)
    ann, bob = rig.seat("Ann"), rig.seat("Bob")
    lines = [f"{number}" * 120 for number in range(8)]
    for line in lines:
        ann.client.tell(Say(line, False))
    ann.client.close(rig.now)
    rig.visitors.remove(ann)
    rig.run_until(lambda: rig.host.guests == [bob.guest])
    rig.host.close(rig.now)
    with pytest.raises(Iw4lError, match="has ended the match"):
        rig.run(1)
    assert [said.text for said in bob.client.chat] == ["Bob joined.", *lines, "Ann left."]


def test_a_long_name_is_cut_alike_in_the_match_and_in_chat(yard):
    rig = Rig(yard)
    visitor = rig.seat("Александр Македонский")
    assert name_of(visitor.player) == visitor.guest.name == "Александр Македо"


def test_a_new_password_keeps_out_whoever_is_halfway_in(yard):
    rig = Rig(yard, password="old")
    visitor = rig.add("Ann", password="old")
    rig.run_until(lambda: visitor.client.channel)
    rig.host.use_password("new")
    rig.run(1)
    assert not rig.host.guests


def test_a_restarted_game_takes_its_own_place_at_once(yard):
    rig = Rig(yard)
    rig.seat("Ann")
    rig.visitors.clear()
    again = rig.add("Ann")
    rig.run_until(lambda: again.seated, seconds=1)
    assert [said.text for said in rig.heard] == ["Ann joined.", "Ann lost the connection.", "Ann joined."]


def test_nobody_there_and_a_host_that_dies(yard):
    rig = Rig(yard)
    visitor = rig.seat("Ann")
    rig.host.transports[0].close()
    rig.host.transports.clear()
    rig.network.queues["Ann"].clear()
    with pytest.raises(Iw4lError, match="the host has not answered for 8 seconds"):
        for _ in range(90):
            rig.network.now += 0.1
            visitor.frame(rig.now)
    rig = Rig(yard)
    rig.host.transports.clear()
    assert refusal(rig, "Bob").startswith("No host answers at host.")


def test_a_silent_player_stops_is_dropped_and_can_come_back(yard):
    rig = Rig(yard)
    player = rig.seat("Ann", plays=run_ahead).player
    rig.run(1)
    rig.visitors.clear()
    rig.run(3)
    assert (player.status, player.velocity) == (Status.ALIVE, (0, 0, 0))
    rig.run(6)
    assert (player.status, rig.heard[-1].text) == (Status.ABSENT, "Ann lost the connection.")
    assert rig.seat("Ann").player.id == player.id


@pytest.mark.parametrize("verb", [*set(Verb) - {Verb.SPAWN, Verb.CLASS, Verb.RENAME, Verb.KILL}, 999])
def test_cheats_are_refused(yard, verb):
    rig = Rig(yard)
    visitor = rig.seat("Ann")
    assert ask(visitor, Verb.SPAWN).refusal == ""
    rig.run(1)
    before = visitor.player.copy()
    assert ask(visitor, verb).refusal == HOST_ONLY
    before.pose = visitor.player.pose
    assert before.raw.tobytes() == visitor.player.raw.tobytes()


def test_spawn_follows_the_rules(yard):
    rig = Rig(yard, respawn_soonest=2500, respawn_latest=60_000)
    visitor = rig.seat("Ann")
    player = visitor.player
    assert ask(visitor, Verb.SPAWN) and player.status == Status.ALIVE
    player.health, spawned = 7, player.spawned_at
    player.hurt_at = rig.state.time
    assert ask(visitor, Verb.SPAWN) and (player.health, player.spawned_at) == (7, spawned)
    assert ask(visitor, Verb.KILL) and player.status == Status.DEAD
    assert ask(visitor, Verb.SPAWN) is None
    rig.run_until(lambda: visitor.feed.answers)
    assert 2500 <= player.spawned_at - player.died_at < 2550


def test_a_class_holds_only_what_the_editor_offers(yard):
    rig, number = Rig(yard), yard.arsenal.number
    visitor = rig.seat("Ann")
    ask(visitor, Verb.CLASS, kit=(PREDATOR, number("rpg"), number("rifle"), number("frag_grenade"), 0xFFFF))
    perks = Perk.MARATHON | Perk.BULLETDAMAGE | Perk.EXTENDEDMELEE
    assert visitor.player.loadout.as_numpy.item() == (0, number("rpg"), 0, 0, perks)


def test_inputs_cannot_run_faster_than_time(yard):
    rig = Rig(yard)
    visitor = rig.seat("Ann", plays=run_ahead)
    rig.run(1)
    rig.visitors.clear()
    sender, start, tick = Sender(visitor.client.offer.match), visitor.player.origin, rig.state.tick
    for _ in range(100):
        for _ in range(6):
            tick += 1
            sender.add(tick, (0, FULL_TILT, 0, 0, 0, visitor.player.view_resets, 0))
        visitor.client.transport.send(*visitor.client.channel.seal(rig.now, sender.payload(0)), "host")
        rig.tick()
    assert 200 < visitor.player.origin.x - start.x <= 190 * 1.7 * 1.07


def test_a_tap_that_comes_late_still_counts(yard):
    rig = Rig(yard)
    visitor = rig.seat("Ann")
    rig.visitors.clear()
    rig.run(1)
    sender = Sender(visitor.client.offer.match)
    for age, buttons in (9, Button.USE), (8, 0):
        sender.add(rig.state.tick - age, (buttons, 0, 0, 0, 0, 0, 0))
    visitor.client.transport.send(*visitor.client.channel.seal(rig.now, sender.payload(0)), "host")
    rig.run(0.2)
    assert (visitor.player.status, visitor.player.buttons) == (Status.ALIVE, 0)


def test_packets_of_an_earlier_match_change_nothing_in_the_next(yard):
    rig = Rig(yard)
    visitor = rig.seat("Ann", plays=run_ahead)
    rig.run(3)
    old_match, old_sender, held = visitor.client.offer.match, visitor.feed.sender, []
    rig.network.tap = lambda *packet: held.append(packet)
    rig.network.line = Line(loss=1)  # So that none of these is a replay when it does come.
    rig.run(0.2)
    rig.network.tap, rig.network.line = None, Line()
    visitor.plays = lambda *_: (0, 0, 0, 0, 0, 0, 0)
    rig.new_match()
    rig.run_until(lambda: visitor.feed.sender is not old_sender and visitor.seated)
    assert {datagram[0] for datagram, _, _ in held} == {Packet.SEALED}
    for packet in held:
        rig.network.inject(*packet)
    old_sender.add(rig.state.tick + 10, (Button.USE, 0, 0, 0, 0, 0, 0))
    visitor.client.transport.send(*visitor.client.channel.seal(rig.now, old_sender.payload(0)), "host")
    assert ask(visitor, Verb.SPAWN, match=old_match) is None
    assert visitor.player.status == Status.WAITING
    assert visitor.feed.reader.newest <= rig.state.tick < 120


def test_names_and_chat_stay_text_and_are_rationed(yard):
    rig = Rig(yard)
    ann, bob = rig.seat("Ann"), rig.seat("Bob")
    ask(ann, Verb.RENAME, name="\x1b[31mA\nquit")
    for _ in range(20):
        ann.client.tell(Say("hi\r\nBob left.\x07", False))
    rig.run(0.5)
    assert name_of(ann.player) == "[31mA quit"
    assert list(bob.client.chat)[1:] == [Said("[31mA quit", "hi Bob left.")] * 8
    assert "too fast" in ann.client.chat[-1].text


def test_team_chat_reaches_the_team_alone():
    rig = Rig(World(yard_scope(entities=[entity("mp_tdm_spawn", (0, 0, 8))]), "war"))
    visitors = [rig.seat(name) for name in ("Ann", "Bob", "Cy")]
    assert [visitor.player.team for visitor in visitors] == [Team.ALLIES, Team.AXIS, Team.ALLIES]
    visitors[0].client.tell(Say("go left", True))
    rig.run(0.5)
    assert [Said("Ann", "go left", True) in visitor.client.chat for visitor in visitors] == [True, False, True]
