import pytest
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey

from iw4l_cache.errors import Iw4lError
from iw4l_player.net import cpace, handshake
from iw4l_player.net.address import Address
from iw4l_player.net.handshake import JOINS_EACH, Gate, Knock


def challenged(gate, password="", peer="Ann", now=100):
    knock = Knock("host", password)
    knock.hear(gate.challenge(knock.request, peer, now), "host")
    return knock


def test_cpace_gives_the_test_vector_of_its_specification():
    session = bytes.fromhex("7e4b4791d6a8ef019b936c79fb7f2c57")
    base = cpace.base_point(b"Password", b"\x0bA_initiator\x0bB_responder", session)
    assert base.public_bytes_raw().hex() == "d04bf6d41f6a289632a2e929fa29bebd51092512a7829fdde7d314b62f05a73f"
    one, other = (
        cpace.Party(base, X25519PrivateKey.from_private_bytes(bytes.fromhex(scalar)))
        for scalar in (
            "21b4f4bd9e64ed355c3eb676a28ebedaf6d8f17bdc365995b319097153044080",
            "848b0779ff415f0af4ea14df9dd1d3c29ac41d836c7808896c4eba19c51ac40a",
        )
    )
    transcript = one.share, b"ADa", other.share, b"ADb"
    secret = one.secret(other.share, transcript, session)
    assert secret == other.secret(one.share, transcript, session)
    assert secret.hex() == (
        "6e19b875f7a561d6b3ca3dbb9ef42ac55de3e717881018204b8922b4d5e53bb2"
        "aa82c300bea7b65d2b671da71922ddf6472301b79bc270adfa8bf413285f2263"
    )


def test_every_password_leads_onto_the_curve():
    """A point of its twist would show in the share, and halve the possible passwords."""
    prime = 2**255 - 19
    for number in range(40):
        x = int.from_bytes(cpace.base_point(bytes([number]), b"").public_bytes_raw(), "little")
        assert pow(x**3 + 486662 * x**2 + x, (prime - 1) // 2, prime) == 1


ORDER_EIGHT = (
    0xB8495F16056286FDB1329CEB8D09DA6AC49FF1FAE35616AEB8413B7C7AEBE0,
    0x57119FD0DD4E22D8868E1C58C45C44045BEF839C55B1D0B1248C50A3BC959C5F,
)


@pytest.mark.parametrize("ignored_bit", [0, 2**255])
@pytest.mark.parametrize("point", [0, 1, *ORDER_EIGHT, 2**255 - 20, 2**255 - 19, 2**255 - 18])
def test_a_share_of_low_order_gives_no_keys(point, ignored_bit):
    gate, share = Gate("secret"), (point | ignored_bit).to_bytes(32, "little")
    knock = challenged(gate, "secret")
    assert gate.admit(knock.request[:-32] + share, "Ann", 100) is None
    accept = gate.admit(knock.request, "Ann", 100).accept
    with pytest.raises(Iw4lError, match="Wrong password"):
        knock.hear(accept[:9] + share + accept[41:], "host")


def test_a_false_host_fails_with_another_password_and_with_none():
    gate = Gate("a guess")
    knock = challenged(gate, "secret")
    with pytest.raises(Iw4lError, match="Wrong password"):
        knock.hear(gate.admit(knock.request, "Ann", 100).accept, "host")
    with pytest.raises(Iw4lError, match="has no password"):
        challenged(Gate(), "secret")


def test_a_cookie_is_good_for_one_address_and_a_short_time():
    gate, knock = Gate(), Knock("host")
    hello = knock.request
    knock.hear(challenge := gate.challenge(hello, "Ann", 100), "host")
    assert gate.admit(knock.request, "Eve", 100) is None
    assert gate.admit(knock.request, "Ann", 121) is None
    first, again = gate.admit(knock.request, "Ann", 105), gate.admit(knock.request, "Ann", 105)
    assert len(challenge) <= len(hello) and len(first.accept) <= len(knock.request)
    assert knock.hear(first.accept, "host") == first.keys[::-1]
    assert first.keys != again.keys


def test_other_ports_bring_no_more_guesses_and_keep_nobody_else_out():
    gate = Gate("secret")

    def answered(peer):
        return gate.admit(challenged(gate, "a guess", peer).request, peer, 100) is not None

    assert sum(answered(Address("198.51.100.1", port)) for port in range(100)) == JOINS_EACH[1]
    assert answered(Address("198.51.100.2", 1))


def test_another_version_is_named(monkeypatch):
    knock = Knock("host")
    with monkeypatch.context() as patch:
        patch.setattr(handshake, "PROTOCOL", 99)
        challenge = Gate().challenge(knock.request, "Ann", 0)
    with pytest.raises(Iw4lError, match=r"protocol version 99, .* You need a newer"):
        knock.hear(challenge[:11], "host")
