"""The packets that the referee has received, so that a quotation of one is recognised."""

from ledger.frontends.mail.context import MailContext
from ledger.frontends.mail.parsing.packets import Packet, fingerprint
from ledger.frontends.mail.parsing.selection import Origin
from ledger.game.events import PacketFiled
from ledger.orders.header import Header
from ledger.service.access.identity import Identity
from ledger.service.office.memos import Memos

_RECENT = 100  # Of a game's filed packets. Older ones that came by mail are in the memos.


class KnownPackets:
    """Looks up the packets of one message. A header with a wrong key learns nothing."""

    def __init__(self, context: MailContext) -> None:
        self._context = context
        self._players: dict[Header, Identity | None] = {}
        self._filed: dict[Identity, dict[str, Origin]] = {}

    def origin_of(self, packet: Packet) -> Origin | None:
        context, header = self._context, packet.header
        if header not in self._players:
            self._players[header] = context.ledger.authenticate(
                header.game, header.power, header.key
            )
        if not (player := self._players[header]):
            return None
        if player not in self._filed:
            self._filed[player] = _filed_packets(context, player)
        if origin := self._filed[player].get(packet.fingerprint):
            return origin
        was_sent = _sent(context, player).recall(packet.fingerprint) is not None
        return Origin.SENT if was_sent else None


def remember_sent(context: MailContext, player: Identity, packet: Packet) -> None:
    """The ledger holds only the packets that were filed, and those without their requests."""
    if not packet.problem:
        _sent(context, player).note(packet.fingerprint, context.ledger.clock())


def _sent(context: MailContext, player: Identity) -> Memos:
    return context.memos(player.game, f"packets {player.power}")


def _filed_packets(context: MailContext, player: Identity) -> dict[str, Origin]:
    """By fingerprint, whichever front end they came through."""
    store, game = context.store, player.game
    opened = max(store.find(game, "RoundOpened"), default=0)
    events = (store.event(game, seq) for seq in store.find(game, "PacketFiled")[-_RECENT:])
    own = [e for e in events if isinstance(e, PacketFiled) and e.power == player.power and e.turns]
    latest = {turn: event.seq for event in own for turn in event.turns}
    origins = {}
    for event in own:
        turn = min(event.turns)
        # What was filed for an earlier round of the turn may well be wanted again.
        this_round = event.seq > opened
        origin = Origin.SENT
        if this_round or event.turn < turn:
            origin = Origin.ON_FILE if latest[turn] == event.seq else Origin.REPLACED
        origins[fingerprint(turn, event.text.split("\n"))] = origin
    return origins
