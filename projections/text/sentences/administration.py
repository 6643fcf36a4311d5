"""Sentences for rounds, packets, press, disputes, rulings and votes."""

from ledger.game import events as ev
from ledger.game.accounts import Transfer, locate
from ledger.util.deadlines import spell_deadline, spell_instant
from ledger.util.phrases import counted, listed, stopped
from projections.spelling import proper
from projections.text.sentences.words import Words, sentence


def _short(digest: str) -> str:
    return f"{digest[:12]}..."


def _turns(turns: tuple[int, ...]) -> str:
    return f"turn{'s' * (len(turns) > 1)} {listed(map(str, turns))}"


def _bot(level: str) -> str:
    return f"{level} bot".lstrip()


def _answering(disputes: tuple[int, ...]) -> str:
    return f"This answers {listed(f'e{seq}' for seq in disputes)}." if disputes else ""


def _account(account: str, w: Words) -> str:
    book, owner, area = locate(account)
    if book == "bank":
        return "the bank"
    if book == "arsenals":
        return f"the arsenal of {area}"
    if area:
        return f"{w.name(owner)} in {area}" + f" ({book})" * (book != "forces")
    return w.name(owner)


def _transfer(transfer: Transfer, w: Words) -> str:
    source, sink = _account(transfer.source, w), _account(transfer.sink, w)
    return f"{w.thing(transfer.item, transfer.count)} from {source} to {sink}"


def movements(event: ev.Event, w: Words) -> str:
    """An event's transfers, for those events that say nothing else."""
    return "; ".join(_transfer(transfer, w) for transfer in event.transfers) or "nothing"


@sentence.register
def _game_created(e: ev.GameCreated, w: Words) -> list[str]:
    terms = e.terms
    bots = {power: f" ({_bot(e.levels.get(power, ''))})" for power in e.bots}
    seats = listed(w.name(power) + bots.get(power, "") for power in terms.players)
    draw = listed(w.name(seat.power) for seat in e.draw)
    length = f"Détente comes after turn {terms.turn_limit}." if terms.turn_limit else ""
    return [
        f"The game {e.name} begins, between {seats}.",
        f"Expansions: {proper(listed(e.rules.expansions, 'none'))}. {length}".rstrip(),
        f"The powers were drawn for, in this order: {draw}." if e.draw else "",
        f"It is a fork of {terms.parent}." if terms.parent else "",
        "It is recorded line by line, as it is played." if terms.pace == "action" else "",
        "Dice and cards come from a real table." if terms.dice == "table" else "",
        "Its secrets come from a seed, so it takes no mail." if terms.seeded else "",
    ]


@sentence.register
def _position_set(e: ev.PositionSet, w: Words) -> str:
    return f"The board is set out from a given position, in turn {e.public.turn}."


@sentence.register
def _secrets_set(e: ev.SecretsSet, w: Words) -> str:
    return f"{w.name(e.power)}'s money, companies, cards and officers are set as given."


@sentence.register
def _round_opened(e: ev.RoundOpened, w: Words) -> str:
    if e.asked:
        purpose = f"for an answer from {w.name(e.asked)}"
    elif e.first_stage:
        purpose = f"for turn {e.turn}" + f", from Stage {e.first_stage}" * (e.first_stage > 1)
    else:
        purpose = "for the set-up"
    deadline = f", until {spell_deadline(e.deadline, w.zone)}" if e.deadline else ""
    return f"A round opens {purpose}{deadline}. Its dice are sealed under {_short(e.seed_hash)}"


@sentence.register
def _packet_filed(e: ev.PacketFiled, w: Words) -> list[str]:
    orders = counted(len(e.lines), "order")
    several = len(e.turns) > 1
    return [
        f"{w.name(e.power)} files {orders}{f' for {_turns(e.turns)}' if e.turns else ''}.",
        *(f"{n.number}. {f'(turn {n.turn}) ' * several}{n.text}" for n in e.lines),
    ]


@sentence.register
def _answer_filed(e: ev.AnswerFiled, w: Words) -> str:
    return f"{w.name(e.power)} answers e{e.question}: {e.value}."


@sentence.register
def _packet_committed(e: ev.PacketCommitted, w: Words) -> str:
    what, sealed = f"orders for {_turns(e.turns)}" if e.turns else "answer", _short(e.commitment)
    if e.by_game_master:
        return f"The game master enters {w.name(e.power)}'s {what}, sealed under {sealed}"
    return f"{w.name(e.power)}'s {what} {'are' if e.turns else 'is'} in, sealed under {sealed}"


@sentence.register
def _wait_requested(e: ev.WaitRequested, w: Words) -> str:
    return f"{w.name(e.power)} asks for the round to run to its deadline."


@sentence.register
def _press_sent(e: ev.PressSent, w: Words) -> str:
    entered = " (entered by the game master)" * e.by_game_master
    return f'{w.name(e.power)} writes to {w.names(e.readers)}{entered}: "{e.text}"'


@sentence.register
def _dispute_raised(e: ev.DisputeRaised, w: Words) -> str:
    return f'{w.name(e.power)} disputes e{e.event}: "{e.text}"'


@sentence.register
def _deadline_moved(e: ev.DeadlineMoved, w: Words) -> str:
    if e.paused:
        change = "The game is paused"
    elif e.deadline:
        change = f"The deadline is now {spell_deadline(e.deadline, w.zone)}"
    else:
        change = "No deadline is set"
    said = stopped(f"{change}: {e.reason}" if e.reason else change)
    if not (e.outage and e.outage.since):
        return said
    since, until = (
        spell_instant(at, w.zone) if at else "" for at in (e.outage.since, e.outage.until)
    )
    return f"{said} That was from {since} to {until}." if until else f"{said} That began {since}."


@sentence.register
def _hold_lapsed(e: ev.HoldLapsed, w: Words) -> str:
    return "No ruling has come in time, so disputes no longer hold the round."


@sentence.register
def _correction_awaited(e: ev.CorrectionAwaited, w: Words) -> str:
    until = spell_deadline(e.until, w.zone)
    return (
        f"A packet from {w.name(e.power)} was refused. The round waits for another until {until}."
    )


@sentence.register
def _key_reissued(e: ev.KeyReissued, w: Words) -> str:
    address = ", at a new address" * e.new_address
    return f"The game master gives the player of {w.name(e.power)} a new key{address}."


@sentence.register
def _invitation_used(e: ev.InvitationUsed, w: Words) -> list[str]:
    name = w.name(e.power)
    return [
        f"The invitation to play {name} is used, and any earlier link to that seat is void.",
        f"If it was not opened by the player it was meant for, someone else holds {name}.",
    ]


@sentence.register
def _packets_locked(e: ev.PacketsLocked, w: Words) -> list[str]:
    locks = "The game master locks the packets early" if e.forced else "The packets are locked"
    due = spell_instant(e.due_at, w.zone)
    return [
        f"{locks}. The dice will depend on round {e.beacon_round} of the beacon, due {due}.",
        *(f"{w.name(power)}: {commitment}" for power, commitment in e.commitments.items()),
    ]


@sentence.register
def _beacon_published(e: ev.BeaconPublished, w: Words) -> str:
    return f"Round {e.beacon_round} of the beacon is in, signed {_short(e.signature)}"


@sentence.register
def _round_closed(e: ev.RoundClosed, w: Words) -> str:
    closes = "The game master closes the round." if e.forced else "The round closes."
    if not e.missed:
        return closes
    return f"{closes} No orders came from {w.names(e.missed)}: standing orders and defaults play."


@sentence.register
def _seed_revealed(e: ev.SeedRevealed, w: Words) -> str:
    return f"The seed of the round opened at e{e.round} is revealed: {e.seed}."


@sentence.register
def _secret_revealed(e: ev.SecretRevealed, w: Words) -> str:
    opened = "All play is now open to all, and private press stays private."
    return f"The game's dice secret is revealed: {e.secret}. {opened}"


@sentence.register
def _withheld(e: ev.Withheld, w: Words) -> str:
    return "Private press, which this copy of the game does not hold."


@sentence.register
def _ruling_made(e: ev.RulingMade, w: Words) -> list[str]:
    return [
        stopped(f"The game master rules: {e.action}"),
        stopped(f"Reason: {e.reason}"),
        _answering(e.answers),
    ]


@sentence.register
def _holdings_adjusted(e: ev.HoldingsAdjusted, w: Words) -> str:
    moved = f": {movements(e, w)}" if e.transfers else ""
    return f"{w.name(e.owner)}'s holdings are corrected{moved}."


@sentence.register
def _rules_changed(e: ev.RulesChanged, w: Words) -> str:
    return stopped(f"The rules change from here on: {'; '.join(e.changes)}")


@sentence.register
def _fortuna_entered(e: ev.FortunaEntered, w: Words) -> str:
    where = f" in {e.area}" if e.area else ""
    return f"The next Fortuna card is entered from the table: {e.card}{where}."


@sentence.register
def _player_replaced(e: ev.PlayerReplaced, w: Words) -> str:
    who = _bot(e.level) if e.bot else "new player"
    waits = " The round waits for their orders." * e.awaited
    return f"{'An' if who.startswith('e') else 'A'} {who} takes over {w.name(e.power)}.{waits}"


@sentence.register
def _seat_declined(e: ev.SeatDeclined, w: Words) -> str:
    return f"The player of {w.name(e.power)} declines the rematch. {_player_replaced(e, w)}"


@sentence.register
def _rewound(e: ev.Rewound, w: Words) -> list[str]:
    if e.mode == "undo":
        said = stopped(f"Events e{e.to + 1} to e{e.seq - 1} are void: {e.reason}")
        return [said, _answering(e.answers)]
    sequel = "run again with the same orders" if e.mode == "rerun" else "reopened for new orders"
    return [
        f"The game master rewinds the game to e{e.to}, to be {sequel}. What came between is void.",
        stopped(f"Reason: {e.reason}"),
        _answering(e.answers),
    ]


@sentence.register
def _what_if_attached(e: ev.WhatIfAttached, w: Words) -> list[str]:
    asked = "; ".join(e.asked) or "nothing is changed"
    return [f"For e{e.to}, the game master plays a round again in memory: {asked}.", e.verdict]


@sentence.register
def _proposal_made(e: ev.ProposalMade, w: Words) -> list[str]:
    return [
        stopped(f"The host proposes to {e.action}"),
        stopped(f"Reason: {e.reason}"),
        _votes_needed(e, w),
    ]


def _votes_needed(e: ev.ProposalMade, w: Words) -> str:
    others = [voter for voter in e.voters if voter != e.silent]
    if e.until:
        until = spell_deadline(e.until, w.zone)
        unless = f"{w.name(e.silent)} objects or files, or the round closes"
        return f"It takes effect on {until}, unless {unless}."
    if not others:
        why = f"{w.name(e.silent)} has missed a deadline, and no" if e.silent else "No"
        return f"{why} other person is playing, so it needs no vote."
    when = "" if e.is_appeal else " before the round closes"
    needed = f"It takes effect if most of these agree{when}: {w.names(others)}."
    if not e.silent:
        return needed
    return f"{needed} {w.name(e.silent)} may vote, but is waited for only after filing."


@sentence.register
def _vote_cast(e: ev.VoteCast, w: Words) -> str:
    return f"{w.name(e.power)} {'agrees' if e.agrees else 'objects'} to proposal e{e.proposal}."


@sentence.register
def _proposal_settled(e: ev.ProposalSettled, w: Words) -> list[str]:
    outcome = e.outcome if e.outcome != "failed" else "agreed, but cannot be carried out"
    return [
        f"Proposal e{e.proposal}, to {e.action}, is {outcome}.",
        f"Agreed by {w.names(e.agreed)}." if e.agreed else "",
    ]


@sentence.register
def _proposal_extended(e: ev.ProposalExtended, w: Words) -> str:
    return (
        f"Proposal e{e.proposal}, to {e.action}, is open to objection until"
        f" {spell_deadline(e.until, w.zone)}, as the referee's mail or server was held up."
    )


@sentence.register
def _proposal_lapsed(e: ev.ProposalLapsed, w: Words) -> str:
    return f"Proposal e{e.proposal}, to {e.action}, lapses: the round closes with too few votes."


@sentence.register
def _game_unsealed(e: ev.GameUnsealed, w: Words) -> list[str]:
    return [
        "The host unseals the game, and can now see every power's secrets.",
        stopped(f"Reason: {e.reason}"),
    ]
