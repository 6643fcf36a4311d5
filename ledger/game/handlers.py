"""What each kind of event changes in the state, apart from its transfers."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any, TypeVar, cast, get_args, get_type_hints

import msgspec
from msgspec.structs import replace

from ledger.game import events as ev
from ledger.game.accounts import Counts, locate
from ledger.game.deals import Consent, Deal
from ledger.game.posting import prune
from ledger.game.state import (
    REFEREE,
    Absence,
    Act,
    Deed,
    Fallout,
    Line,
    Officer,
    Packet,
    Private,
    Proposal,
    Question,
    Rating,
    Round,
    State,
)

T = TypeVar("T")
Handler = TypeVar("Handler", bound=Callable[[State, Any], None])
HANDLERS: dict[type, Callable[[State, Any], None]] = {}


def _own_copy(value: T) -> T:
    """State is changed in place, so it must share nothing with an event."""
    return msgspec.msgpack.decode(msgspec.msgpack.encode(value), type=type(value))


def handles(handler: Handler) -> Handler:
    """Register a function for the event types that its `event` parameter is annotated with."""
    hint = get_type_hints(handler)["event"]
    HANDLERS.update(dict.fromkeys(get_args(hint) or [hint], handler))
    return handler


@handles
def _position_set(state: State, event: ev.PositionSet) -> None:
    old, new = state.public, _own_copy(event.public)
    for book in ("round", "stocks", "forces", "disabled", "stranded", "arsenals"):
        setattr(new, book, getattr(old, book))
    for power, seat in new.seats.items():
        seat.bot, seat.level = old.seats[power].bot, old.seats[power].level
        seat.away, seat.days_waited = None, 0
    state.public = new


@handles
def _secrets_set(state: State, event: ev.SecretsSet) -> None:
    old, new = state.private[event.power], _own_copy(event.private)
    new.vault, new.companies, new.hand = old.vault, old.companies, old.hand
    state.private[event.power] = new


@handles
def _round_opened(state: State, event: ev.RoundOpened) -> None:
    public, earlier = state.public, state.public.round
    public.turn, public.stage, public.revision = event.turn, event.stage, 0
    public.round = Round(event.seq, event.first_stage, event.seed_hash, event.deadline, event.asked)
    for seat in public.seats.values():
        if seat.away and seat.away.seq > earlier.seq:  # That round may have been locked.
            seat.misses = 0
    if not earlier.closed:  # It is reopened by a rewind.
        public.round.ahead = [power for power in earlier.ahead if power not in earlier.filed]
    elif event.first_stage == 1 and not event.asked:
        seats = public.seats.items()
        public.round.ahead = [power for power, seat in seats if event.turn in seat.commitments]


@handles
def _packet_filed(state: State, event: ev.PacketFiled) -> None:
    by_turn: dict[int, list[Line]] = defaultdict(list)
    for line in event.lines:
        by_turn[line.turn].append(line)
    private = state.private[event.power]
    for turn in event.turns:
        packet = Packet(event.seq, tuple(by_turn[turn]), by_person=bool(event.channel))
        if (old := private.packets.get(turn)) and old.results:
            # A packet that is sent in mid-turn may repeat lines that have been played.
            known = {x.text: old.results[x.number] for x in old.lines if x.number in old.results}
            packet.results = {x.number: known[x.text] for x in packet.lines if x.text in known}
        private.packets[turn] = packet
    for deal in [*private.deals.values()]:
        if deal.status == "withdrawn" and deal.turn in event.turns:
            del private.deals[deal.seq]  # A new packet may offer it again.


@handles
def _answer_filed(state: State, event: ev.AnswerFiled) -> None:
    state.private[event.power].answer = event.value


@handles
def _packet_committed(state: State, event: ev.PacketCommitted) -> None:
    now = state.public.round
    if not event.turns or event.turn in event.turns:
        now.filed[event.power] = event.commitment
        now.filed_at = event.filed_at
        now.holding = [power for power in now.holding if power != event.power]
    if seat := state.public.seats.get(event.power):
        seat.commitments.update(dict.fromkeys(event.turns, event.commitment))
        if not now.beacon_round:  # Nothing may change how a locked round plays.
            seat.resigned, seat.misses = False, 0
    for proposal in now.proposals.values():
        if proposal.silent == event.power:  # Whoever can file can vote, and so is waited for.
            proposal.silent = proposal.until = ""


@handles
def _wait_requested(state: State, event: ev.WaitRequested) -> None:
    if event.power not in state.public.round.holding:
        state.public.round.holding.append(event.power)


@handles
def _dispute_raised(state: State, event: ev.DisputeRaised) -> None:
    # Under the referee's name, so that the player's next packet does not lift it.
    if event.holds and REFEREE not in state.public.round.holding:
        state.public.round.holding.append(REFEREE)


@handles
def _hold_lapsed(state: State, event: ev.HoldLapsed) -> None:
    state.public.round.holding.remove(REFEREE)


@handles
def _ruling_made(state: State, event: ev.RulingMade) -> None:
    now = state.public.round
    if event.answers and not event.keeps_hold and REFEREE in now.holding:
        now.holding.remove(REFEREE)


@handles
def _deadline_moved(state: State, event: ev.DeadlineMoved) -> None:
    state.public.round.deadline, state.public.round.paused = event.deadline, event.paused


@handles
def _round_closed(state: State, event: ev.RoundClosed) -> None:
    state.public.round.closed = True
    state.public.revision = event.revision
    for power in event.missed:
        state.public.seats[power].misses += 1


@handles
def _rules_changed(state: State, event: ev.RulesChanged) -> None:
    state.rules = event.rules
    state.public.market.update(event.market)


@handles
def _fortuna_entered(state: State, event: ev.FortunaEntered) -> None:
    state.public.fortuna_entered = (event.card, event.area)


@handles
def _player_replaced(state: State, event: ev.PlayerReplaced) -> None:
    seat = state.public.seats[event.power]
    seat.bot, seat.resigned, seat.misses = event.bot, False, 0
    seat.level = event.level
    if event.awaited:
        _await_again(state.public.round, event.power)


def _await_again(now: Round, power: str) -> None:
    now.filed.pop(power, None)
    now.ahead = [each for each in now.ahead if each != power]


@handles
def _absence_changed(state: State, event: ev.AbsenceBegun | ev.AbsenceEnded) -> None:
    now, seat = state.public.round, state.public.seats[event.power]
    seat.away, seat.days_waited = None, seat.days_waited - event.refund
    now.deadline = event.deadline or now.deadline
    if event.awaited:
        _await_again(now, event.power)
    if isinstance(event, ev.AbsenceBegun):
        seat.away = Absence(event.seq, event.until, event.cover, event.days, event.by_game_master)
        seat.days_waited += event.days
        if not (now.beacon_round or now.frozen):  # Nothing may change how such a round plays.
            seat.misses = 0


@handles
def _allowance_set(state: State, event: ev.AllowanceSet) -> None:
    state.terms = replace(state.terms, allowance=event.days)


@handles
def _absences_kept(state: State, event: ev.AbsencesKept) -> None:
    state.terms = replace(state.terms, allowance=event.allowance)
    for power, seat in state.public.seats.items():
        seat.away, seat.days_waited = event.away.get(power), event.days_waited.get(power, 0)


@handles
def _seat_declined(state: State, event: ev.SeatDeclined) -> None:
    _player_replaced(state, event)


@handles
def _rewound(state: State, event: ev.Rewound) -> None:
    state.public.round.frozen = event.mode == "rerun"
    state.public.round.proposals = {}


@handles
def _packets_locked(state: State, event: ev.PacketsLocked) -> None:
    now = state.public.round
    now.beacon_round, now.deadline, now.paused = event.beacon_round, "", False
    now.holding, now.proposals = [], {}


@handles
def _beacon_published(state: State, event: ev.BeaconPublished) -> None:
    state.public.round.beacon_signature = event.signature


@handles
def _proposal_made(state: State, event: ev.ProposalMade) -> None:
    proposal = Proposal(
        event.seq, event.action, event.reason, event.voters, {}, event.silent, event.until
    )
    state.public.round.proposals[event.seq] = proposal


@handles
def _vote_cast(state: State, event: ev.VoteCast) -> None:
    state.public.round.proposals[event.proposal].votes[event.power] = event.agrees


@handles
def _proposal_closed(state: State, event: ev.ProposalSettled | ev.ProposalLapsed) -> None:
    del state.public.round.proposals[event.proposal]


@handles
def _proposal_extended(state: State, event: ev.ProposalExtended) -> None:
    state.public.round.proposals[event.proposal].until = event.until


@handles
def _stage_opened(state: State, event: ev.StageOpened) -> None:
    public = state.public
    public.turn, public.stage, public.stage_seq = event.turn, event.stage, event.seq
    if event.turn:
        public.free_units_due = False
    _clear_tally(state)


@handles
def _stage_closed(state: State, event: ev.StageClosed) -> None:
    state.public.stage_seq = 0
    _clear_tally(state)


def _clear_tally(state: State) -> None:
    if REFEREE in state.private:
        state.private[REFEREE].tally.clear()


@handles
def _tally_noted(state: State, event: ev.TallyNoted) -> None:
    state.private[REFEREE].tally.update(event.counts)


@handles
def _line_entered(state: State, event: ev.LineEntered) -> None:
    state.private[REFEREE].answer = event.text


@handles
def _order_entered(state: State, event: ev.OrderEntered) -> None:
    packet = state.private[event.power].packets.setdefault(event.turn, Packet(event.seq, ()))
    packet.seq = event.seq
    packet.lines += (Line(event.line, event.turn, event.text),)


@handles
def _turn_ended(state: State, event: ev.TurnEnded) -> None:
    public = state.public
    public.resumes = {name: turn for name, turn in public.resumes.items() if turn > event.turn + 1}
    public.deeds = [deed for deed in public.deeds if deed.turn == event.turn]
    for seat in public.seats.values():
        seat.bids, seat.missions = [], []
        seat.commitments.pop(event.turn, None)
    for private in state.private.values():
        private.unpaid = []
        private.deeds = [deed for deed in private.deeds if deed.turn == event.turn]
        private.packets.pop(event.turn, None)
        for deal in [*private.deals.values()]:
            if deal.status in ("declined", "withdrawn") and deal.turn <= event.turn:
                del private.deals[deal.seq]


@handles
def _bids_shown(state: State, event: ev.BidsShown) -> None:
    for power in event.powers:
        state.public.seats[power].bids.append(event.stage)


@handles
def _order_begun(state: State, event: ev.OrderBegun) -> None:
    state.private[event.power].packets[event.turn].begun.append(event.line)


@handles
def _order_judged(state: State, event: ev.OrderJudged) -> None:
    state.private[event.power].packets[event.turn].results[event.line] = event.succeeded


def _note(state: State, event: Any, act: Act, victim: str, area: str = "") -> None:
    """Only a public event may be noted so."""
    deed = Deed(event.turn, event.power, act, victim * (victim in state.public.seats), area)
    if deed not in state.public.deeds:
        state.public.deeds.append(deed)


@handles
def _attack_declared(state: State, event: ev.AttackDeclared | ev.RaidFlown) -> None:
    # A raid that was ordered comes straight after its order. One in reply follows a battle.
    is_reply = (
        event.cause < event.seq - 1 if isinstance(event, ev.RaidFlown) else event.counterattack
    )
    if not is_reply:
        _note(state, event, "battle", event.defender or state.holder(event.target), event.target)


@handles
def _envirowar_struck(state: State, event: ev.EnvirowarStruck) -> None:
    _note(state, event, "battle", event.victim, event.area)


@handles
def _duel_declared(state: State, event: ev.DuelDeclared) -> None:
    _note(state, event, "battle", event.target, event.area)


@handles
def _missiles_launched(state: State, event: ev.MissilesLaunched) -> None:
    for area in [shot.area for shot in event.shots if event.purpose == "attack"]:
        if area != ev.SPACE:
            _note(state, event, "missiles", state.holder(area), area)
            continue
        for rival in state.rivals(event.power):
            if any(state.stock(rival, kind) for kind in state.rules.weapon_kinds("satellite")):
                _note(state, event, "missiles", rival)


@handles
def _standing_order_set(state: State, event: ev.StandingOrderSet) -> None:
    standing = state.private[event.power].standing
    key = f"{event.kind} in {event.area}" if event.area else event.kind
    if event.value == "default":
        standing.pop(key, None)
    else:
        standing[key] = event.value


@handles
def _question_asked(state: State, event: ev.QuestionAsked) -> None:
    private = state.private[event.power]
    private.answer = None
    private.question = Question(
        event.seq, event.power, event.kind, event.area, event.prompt, event.options, event.count
    )


@handles
def _power_set_up(state: State, event: ev.PowerSetUp) -> None:
    state.public.control.update(dict.fromkeys(event.homes, event.power))
    state.public.taken.extend(event.homes)
    state.public.free_units_due = True


@handles
def _market_reset(state: State, event: ev.MarketReset) -> None:
    state.public.market.update(event.spaces)


@handles
def _resigned(state: State, event: ev.Resigned) -> None:
    state.public.seats[event.power].resigned = True


@handles
def _power_eliminated(state: State, event: ev.PowerEliminated) -> None:
    state.public.seats[event.power].playing = False
    if event.conqueror:
        state.public.seats[event.conqueror].extra_storage += event.extra_storage


@handles
def _game_ended(state: State, event: ev.GameEnded) -> None:
    state.public.ending = event.ending
    state.public.round.proposals = {}


@handles
def _result_amended(state: State, event: ev.ResultAmended) -> None:
    state.public.ending = event.ending


@handles
def _companies_paid(state: State, event: ev.CompaniesPaid) -> None:
    state.private[event.power].unpaid = list(event.unpaid)


@handles
def _resource_traded(state: State, event: ev.MarketTrade) -> None:
    state.public.market[event.resource] = event.space


@handles
def _weapon_researched(state: State, event: ev.WeaponResearched) -> None:
    state.public.seats[event.power].researched.append(event.weapon)


@handles
def _company_damaged(state: State, event: ev.CompanyDamaged) -> None:
    if event.resumes:
        state.public.resumes[event.company] = event.resumes
    else:
        state.public.damage.setdefault(event.company, {}).setdefault(event.damage, event.price)


@handles
def _repair_priced(state: State, event: ev.RepairPriced) -> None:
    state.public.damage[event.company][event.damage] = event.price


@handles
def _company_repaired(state: State, event: ev.CompanyRepaired) -> None:
    for cause in event.damage:
        prune(state.public.damage, event.company, cause)
    if event.resumes:
        state.public.resumes[event.company] = event.resumes


@handles
def _load_changed(state: State, event: ev.LoadChanged) -> None:
    load: Counts = dict(event.load)
    state.public.loads.setdefault(event.area, {})[event.power] = load
    if not load:
        prune(state.public.loads, event.area, event.power)


@handles
def _control_changed(state: State, event: ev.ControlChanged) -> None:
    public = state.public
    if not event.power:
        public.control.pop(event.area, None)
        return
    public.control[event.area] = event.power
    if event.area not in public.taken:
        public.taken.append(event.area)


@handles
def _nuke_detonated(state: State, event: ev.NukeDetonated) -> None:
    if event.cloud:
        state.public.nuked.append(event.area)
        state.public.fallout.pop(event.area, None)


@handles
def _neutron_bomb_detonated(state: State, event: ev.NeutronBombDetonated) -> None:
    fallout = Fallout(event.power, event.turn, disabled=dict(event.disabled))
    state.public.fallout[event.area] = fallout


@handles
def _fallout_occupied(state: State, event: ev.FalloutOccupied) -> None:
    fallout = state.public.fallout[event.area]
    fallout.occupied, fallout.mutants, fallout.disabled = True, False, {}


@handles
def _area_cleaned(state: State, event: ev.AreaCleaned) -> None:
    state.public.fallout[event.area].cleaned = event.turn


@handles
def _cloud_lifted(state: State, event: ev.CloudLifted) -> None:
    del state.public.fallout[event.area]


@handles
def _mutants_emerged(state: State, event: ev.MutantsEmerged) -> None:
    fallout = state.public.fallout[event.area]
    fallout.mutants, fallout.disabled = True, {}


@handles
def _officer_commissioned(state: State, event: ev.OfficerCommissioned) -> None:
    state.public.officers[event.officer] = Officer(event.power, event.name, event.rank)


@handles
def _officer_rated(state: State, event: ev.OfficerRated) -> None:
    rating = Rating(event.offense, event.defense, event.post, event.unseen)
    state.private[event.power].officers[event.officer] = rating


@handles
def _officer_posted(state: State, event: ev.OfficerPosted) -> None:
    state.private[event.power].officers[event.officer].post = event.post


@handles
def _rating_changed(state: State, event: ev.RatingChanged) -> None:
    setattr(state.private[event.power].officers[event.officer], event.rating, event.after)


@handles
def _officer_killed(state: State, event: ev.OfficerKilled) -> None:
    officer = state.public.officers[event.officer]
    officer.status, officer.captor = "dead", ""


@handles
def _officer_captured(state: State, event: ev.OfficerCaptured) -> None:
    officer = state.public.officers[event.officer]
    officer.status, officer.captor = "captured", event.captor


@handles
def _prisoner_transferred(state: State, event: ev.PrisonerTransferred) -> None:
    state.public.officers[event.officer].captor = event.captor


@handles
def _officer_returned(state: State, event: ev.OfficerReturned) -> None:
    officer = state.public.officers[event.officer]
    officer.status, officer.captor = "active", ""


@handles
def _secrets_learned(state: State, event: ev.SecretsLearned) -> None:
    private = state.private[event.power]
    for intel in event.intel:
        key = f"{intel.power} {intel.secret}"
        if key not in private.learned or private.learned[key].turn <= intel.turn:
            private.learned[key] = intel
    if event.prisoner:
        private.dossiers[event.prisoner] = event.intel


@handles
def _mission_declared(state: State, event: ev.MissionDeclared) -> None:
    state.public.seats[event.power].missions.append(event.suit)
    if event.target in state.public.seats:
        _note(state, event, cast(Act, event.suit.replace("spy", "espionage")), event.target)


@handles
def _fortuna_turned(state: State, event: ev.FortunaTurned) -> None:
    public = state.public
    if event.entered:
        public.fortuna_entered = None
    elif event.reshuffled:
        public.fortuna_discards = [event.card]
    else:
        public.fortuna_discards.append(event.card)


def _copies(state: State, *parties: str) -> list[Private]:
    return [state.private[party] for party in parties if party in state.private]


def _find_deal(state: State, number: int, *parties: str) -> Deal | None:
    books = (state.public.pacts, *(private.deals for private in _copies(state, *parties)))
    return next((book[number] for book in books if number in book), None)


def _keep_deal(state: State, deal: Deal) -> None:
    if deal.is_public:
        state.public.pacts[deal.seq] = deal
        return
    for private in _copies(state, *deal.parties):
        private.deals[deal.seq] = deal


def _forget_deal(state: State, number: int, *parties: str) -> None:
    state.public.pacts.pop(number, None)
    for private in _copies(state, *parties):
        private.deals.pop(number, None)


@handles
def _offer_made(state: State, event: ev.OfferMade) -> None:
    _keep_deal(state, replace(event.offer, event=event.seq))


@handles
def _offer_changed(
    state: State, event: ev.OfferMatched | ev.OfferAnswered | ev.OfferDropped
) -> None:
    power, partner = event.power, event.partner
    if not (deal := _find_deal(state, event.deal, power, partner)):
        return
    consents: dict[str, Consent] = {p: c for p, c in deal.consents.items() if p != power}
    match event:
        case ev.OfferMatched():
            consents[power] = "conditional" if event.conditional else "line"
        case ev.OfferAnswered(answer="accepted"):
            consents = {p: c if c == "conditional" else "firm" for p, c in consents.items()}
            consents[power] = "firm"
        case ev.OfferAnswered():
            _forget_deal(state, deal.seq, power, partner)
            off = replace(deal, status=event.answer)
            for private in _copies(state, *deal.consents):
                private.deals[deal.seq] = off
            return
    if consents:
        _keep_deal(state, replace(deal, consents=consents))
    else:
        _forget_deal(state, deal.seq, power, partner)


@handles
def _deal_made(state: State, event: ev.DealMade) -> None:
    _forget_deal(state, event.agreed.seq, event.power, event.partner)
    _keep_deal(state, replace(event.agreed, event=event.seq))


@handles
def _exchanged(state: State, event: ev.Exchange) -> None:
    for transfer in event.transfers:
        book, owner, _ = locate(transfer.sink)
        if book == "companies":
            _note_bought(state, owner, transfer.item)
    if deal := _find_deal(state, event.deal, event.power, event.partner):
        _keep_deal(state, replace(deal, paid_to=event.turn))


@handles
def _companies_captured(state: State, event: ev.CompaniesCaptured) -> None:
    if event.by_trade:
        _note_bought(state, event.power, *event.companies)


def _note_bought(state: State, power: str, *companies: str) -> None:
    for private in _copies(state, power):
        private.bought = sorted({*private.bought, *companies})


@handles
def _windfall_counted(state: State, event: ev.WindfallCounted) -> None:
    state.private[event.power].windfall = event.total


@handles
def _deal_ended(state: State, event: ev.DealEnded) -> None:
    _forget_deal(state, event.deal, event.power, event.partner)


@handles
def _word_broken(state: State, event: ev.DealDefaulted | ev.PactBroken) -> None:
    _forget_deal(state, event.deal, event.power, event.partner)
    for private in _copies(state, event.partner):
        private.wronged[event.power] = event.turn
        if isinstance(event, ev.DealDefaulted):
            private.deeds.append(Deed(event.turn, event.power, "nonpayment", event.partner))
    if isinstance(event, ev.PactBroken):
        state.public.seats[event.power].breaches.append(event.turn)
        _note(state, event, "breach", event.partner)


@handles
def _default_announced(state: State, event: ev.DefaultAnnounced) -> None:
    state.public.seats[event.power].defaults.append(event.turn)
    _note(state, event, "nonpayment", "")
