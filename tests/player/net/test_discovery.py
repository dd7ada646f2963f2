"""Wildcard addresses and broadcasts, on a network of the test's own."""

from tests.player.net.namespaces import Lab
from tests.player.net.processes import Party

NOTHING = ["No match was found on the local network."]


def search(game):
    """A search lasts a second, which a host on a busy computer may miss."""
    return next(lines for _ in range(30) if (lines := game.do("servers")) != NOTHING)


def test_a_search_finds_hosts_over_both_kinds_of_address(sample_cache, tmp_path):
    with Lab() as lab, Party(sample_cache, tmp_path) as party:
        den, desk = lab.node("den"), lab.node("desk")
        cable = lab.wire(den, "10.7.0.1/24", desk, "10.7.0.2/24")
        host = party.host("--dedicated", "--password", "x", address="28961", node=den)
        ann = party.start("--connect", "10.7.0.1:28961", "--password", "x", name="Ann", node=desk)
        host.do('set hostname "The Den"')
        ann.do("disconnect; menu join; menu off")
        assert desk.run("ss", "-Hua") == ""  # Nothing is open until the user asks.

        # Without a default route, IPv4's broadcast goes nowhere.
        (found,) = search(ann)
        assert found.startswith("[fe80::") and found.endswith(":28961  0/18  iw4:mp_sample  dm  password  The Den")
        assert ann.players(f"connect {found.split()[0]}; spawn")["Ann"]["alive"]

        desk.run("ip", "route", "add", "default", "dev", cable)
        assert search(ann) == ["10.7.0.1:28961  1/18  iw4:mp_sample  dm  password  The Den"]

        ann.do("disconnect")
        host.do("host off; host 10.7.0.1:28961")
        assert ann.do("servers") == NOTHING
        host.do("host off")
        assert den.run("ss", "-Hua") == ""
