"""Offers, trades over time, and pacts."""

from ledger.game import events as ev
from ledger.game.deals import Deal, Things
from ledger.game.ruleset import money
from ledger.util.phrases import listed
from projections.text.sentences.words import Words, sentence

_ACTS: dict[ev.Hostility, str] = {
    "attack": "it attacks {}",
    "raid": "it bombs {}",
    "missiles": "it fires missiles at {}",
    "duel": "it attacks a satellite",
    "envirowar": "it wages envirowar on {}",
    "occupation": "it occupies {}",
    "assassin": "its assassin is caught",
    "spy": "its spy is caught",
    "saboteur": "its saboteur is caught",
}
_ANSWERS = {
    "accepted": "accepts the offer {} from {}",
    "declined": "declines the offer {} from {}",
    "withdrawn": "withdraws its offer {} to {}",
}
_ENDS = {
    "exchanged": "is complete",
    "kept": "ends, and both have kept their word",
    "unanswered": "lapses: it was not accepted",
    "undeliverable": "lapses: it could not be carried out",
    "elimination": "lapses, since one of them is out of the game",
}


def dated(things: Things, w: Words) -> str:
    """`$2,000M now and 2 oil on turn 5`."""
    by_turn: dict[int, dict[str, int]] = {}
    for thing in sorted(things, key=lambda thing: thing.turn):
        counts = by_turn.setdefault(thing.turn, {})
        counts[thing.name] = counts.get(thing.name, 0) + thing.count
    return listed(
        (w.things(counts) + f" on turn {turn}" * bool(turn) for turn, counts in by_turn.items()),
        "nothing",
    )


def terms_of(deal: Deal, w: Words) -> str:
    """As a clause, with no capital and no full stop."""
    if deal.kind == "pact":
        terms = f"peace to the end of turn {deal.until}"
        terms += f", except in {listed(deal.exceptions)}" if deal.exceptions else ""
        return terms + (f", with a forfeit of {money(deal.forfeit)}" if deal.forfeit else "")
    when = ", on capture" if deal.on_capture else f", at Stage {deal.stage}" if deal.stage else ""
    give, get = dated(deal.give, w), dated(deal.get, w)
    return f"{w.name(deal.power)} gives {give}; {w.name(deal.partner)} gives {get}{when}"


def kind_of(deal: Deal) -> str:
    return "secret pact" if deal.secret else deal.kind


def act_of(breach: ev.PactBroken) -> str:
    return _ACTS[breach.act].format(breach.area)


@sentence.register
def _offer_made(e: ev.OfferMade, w: Words) -> str:
    offer = e.offer
    notes = f" for turn {offer.turn}" * (offer.turn > e.turn)
    notes += f" instead of e{e.counters}" * bool(e.counters)
    proviso = " It depends on a condition." * ("conditional" in offer.consents.values())
    return (
        f"{w.name(e.power)} offers {w.name(e.partner)} the {kind_of(offer)} e{offer.seq}{notes}: "
        f"{terms_of(offer, w)}.{proviso}"
    )


@sentence.register
def _offer_matched(e: ev.OfferMatched, w: Words) -> str:
    proviso = ", with a condition" * e.conditional
    return f"{w.name(e.power)} files the line that matches e{e.deal}{proviso}."


@sentence.register
def _offer_answered(e: ev.OfferAnswered, w: Words) -> str:
    answer = _ANSWERS[e.answer].format(f"e{e.deal}", w.name(e.partner))
    return f"{w.name(e.power)} {answer}." + " The game master entered this." * e.by_game_master


@sentence.register
def _offer_dropped(e: ev.OfferDropped, w: Words) -> str:
    return f"{w.name(e.power)} withdraws its line for the deal e{e.deal} with {w.name(e.partner)}."


@sentence.register
def _deal_made(e: ev.DealMade, w: Words) -> str:
    deal = e.agreed
    return f"{w.names(deal.parties)} make the {kind_of(deal)} e{deal.seq}: {terms_of(deal, w)}."


@sentence.register
def _deal_paid(e: ev.DealPaid, w: Words) -> str:
    back = f", and gets {w.things(e.got)}" if e.got else ""
    return f"Under e{e.deal}, {w.name(e.power)} gives {w.name(e.partner)} {w.things(e.gave)}{back}."


@sentence.register
def _deal_defaulted(e: ev.DealDefaulted, w: Words) -> str:
    how = "refuses to pay" if e.refused else "cannot pay"
    return (
        f"{w.name(e.power)} {how} {w.name(e.partner)}, and the trade e{e.deal} ends. "
        f"It has paid {w.things(e.paid)}, and owes {w.things(e.owed)}."
    )


@sentence.register
def _default_announced(e: ev.DefaultAnnounced, w: Words) -> str:
    return f"{w.name(e.power)} defaults on a deal."


@sentence.register
def _pact_broken(e: ev.PactBroken, w: Words) -> str:
    pact = f"{'secret ' * e.secret}pact e{e.deal}"
    return f"{w.name(e.power)} breaks its {pact} with {w.name(e.partner)}: {act_of(e)}."


@sentence.register
def _forfeit_paid(e: ev.ForfeitPaid, w: Words) -> str:
    short = f" It cannot pay the other {money(e.short)}." * bool(e.short)
    paid = f"{money(e.amount)} to {w.name(e.partner)}"
    return f"{w.name(e.power)} forfeits {paid} for breaking e{e.deal}.{short}"


@sentence.register
def _windfall_counted(e: ev.WindfallCounted, w: Words) -> str:
    limit, way = w.rules.detente.windfall_limit, "rise" if e.gain > 0 else "fall"
    told = f"{w.name(e.power)}'s windfalls {way} by {money(abs(e.gain))}, to {money(e.total)}"
    if e.total <= limit:
        return f"{told}, within the limit of {money(limit)}."
    return f"{told}. All but {money(limit)} is taken off its worth."


@sentence.register
def _deal_ended(e: ev.DealEnded, w: Words) -> str:
    return f"The deal e{e.deal} between {w.names((e.power, e.partner))} {_ENDS[e.how]}."
