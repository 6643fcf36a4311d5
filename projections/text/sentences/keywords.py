"""The words that people use for each kind of event, which its sentence may not have."""

from ledger.game import events as ev
from ledger.rules.fortuna import CALM

_EARTHQUAKE = "earthquake quake tremor disaster"
_DISEASE = "disease plague epidemic pandemic outbreak disaster"
_REVOLT = "revolt rebellion uprising riot disaster"
_ASSASSINATION = "assassination assassinate assassinated assassin murder"
_SPYING = "spy spying spied espionage intelligence"
_SABOTAGE = "sabotage sabotaged saboteur"
_COUP = "coup overthrow"
_NUKE = "nuke nuked nuclear atomic bomb"

_KINDS: dict[str, tuple[type[ev.Event], ...]] = {
    "battle fight combat war": (ev.BattleFought,),
    "attack attacked invasion invade war": (ev.AttackDeclared,),
    "conquest conquer conquered capture captured": (ev.ControlChanged, ev.CompaniesCaptured),
    "loot spoils plunder capture captured": (ev.AssetsSeized, ev.SpoilsTaken, ev.VehiclesCaptured),
    "elimination eliminated defeat": (ev.PowerEliminated,),
    "victory win winner end result": (ev.GameEnded,),
    "appeal amended result winner": (ev.ResultAmended,),
    "move movement march": (ev.UnitsMoved, ev.UnitsAirlifted),
    "airlift": (ev.UnitsAirlifted,),
    "air raid airstrike bombing": (ev.RaidFlown, ev.BombDropped),
    "missile launch strike": (ev.MissilesLaunched,),
    "interception intercept intercepted shot down": (ev.InterceptionTried, ev.SamsFired),
    f"{_NUKE} detonation explosion blast": (ev.NukeDetonated, ev.NeutronBombDetonated),
    "fallout radiation": (ev.FalloutOccupied, ev.AreaCleaned, ev.CloudLifted),
    "duel": (ev.DuelDeclared, ev.DuelFought),
    "loan debt borrow borrowed bank": (ev.LoanTaken,),
    "loan debt repay repayment bank": (ev.LoanRepaid,),
    "loan debt interest": (ev.InterestPaid,),
    "salary wage upkeep": (ev.SalariesPaid,),
    "production produce": (ev.ResourcesProduced, ev.ProductionWasted),
    "market sale sell sold": (ev.ResourceSold,),
    "market purchase buy bought": (ev.ResourceBought,),
    "arms sale sell sold": (ev.ArmsSold,),
    "arms purchase buy bought": (ev.ArmsBought,),
    "trade deal swap gift": (ev.TradeSettled, ev.DealPaid),
    "deal offer": (ev.OfferMade, ev.OfferMatched, ev.OfferAnswered, ev.OfferDropped),
    "deal promise treaty": (ev.DealMade, ev.DealEnded),
    "betrayal betray breach treaty truce forfeit": (ev.PactBroken, ev.ForfeitPaid),
    "betrayal betray default debt loan": (ev.DealDefaulted, ev.DefaultAnnounced),
    "build built": (ev.UnitsBuilt, ev.WeaponsBuilt),
    "research": (ev.WeaponResearched, ev.TechRaised),
    "tech technology": (ev.TechRaised,),
    "repair": (ev.CompanyRepaired, ev.VehiclesRepaired),
    "disband disbanded desertion": (ev.UnitsDisbanded,),
    "fortuna": (ev.FortunaTurned,),
    _EARTHQUAKE: (ev.EarthquakeStruck,),
    _DISEASE: (ev.DiseaseStruck,),
    _REVOLT: (ev.RevoltFought,),
    _ASSASSINATION: (ev.AssassinationAttempted,),
    _SPYING: (ev.SpySent, ev.SecretSought, ev.SecretsLearned),
    _SABOTAGE: (ev.SabotageAttempted,),
    _COUP: (ev.CoupAttempted,),
    "gas chemical biological chemwar biowar": (ev.SpecialWeaponUsed, ev.AntidoteShown),
    "envirowar environmental": (ev.EnvirowarDeclared, ev.EnvirowarStruck),
    "officer general death killed": (ev.OfficerKilled,),
    "officer general prisoner captured": (
        ev.OfficerCaptured,
        ev.PrisonerQuestioned,
        ev.PrisonerTransferred,
    ),
    "press message letter chat": (ev.PressSent,),
    "dispute complaint": (ev.DisputeRaised, ev.HoldLapsed),
    "ruling correction": (ev.RulingMade, ev.HoldingsAdjusted, ev.RulesChanged),
    "rewind rewound rollback undo": (ev.Rewound,),
    "whatif verdict": (ev.WhatIfAttached,),
    "deadline extension extend extended pause": (ev.DeadlineMoved,),
    "replacement replace replaced substitute": (ev.PlayerReplaced,),
    "away absence absent holiday vacation back allowance": (
        ev.AbsenceBegun,
        ev.AbsenceEnded,
        ev.AllowanceSet,
    ),
    "link invitation key": (ev.InvitationUsed, ev.KeyReissued),
    "proposal vote": (
        ev.ProposalMade,
        ev.VoteCast,
        ev.ProposalSettled,
        ev.ProposalExtended,
        ev.ProposalLapsed,
    ),
    "unseal unsealing unsealed": (ev.GameUnsealed,),
    "resignation resign resigned quit": (ev.Resigned,),
    "detente peace vote": (ev.DetenteVoted,),
}
_BY_KIND = {
    kind: " ".join(words for words, kinds in _KINDS.items() if kind in kinds)
    for kind in ev.EVENT_TYPES.values()
}
_BY_NAME = {
    "earthquake": _EARTHQUAKE,
    "revolt": _REVOLT,
    "assassin": _ASSASSINATION,
    "spy": _SPYING,
    "saboteur": _SABOTAGE,
    "coup": _COUP,
}


def keywords_of(event: ev.Event) -> str:
    """A card or a mission that comes to nothing is still found by what it would have been."""
    match event:
        case ev.FortunaTurned():
            more = _BY_NAME.get(event.card, "" if event.card == CALM else _DISEASE)
        case ev.MissionDeclared():
            more = _BY_NAME.get(event.aim if event.aim == "coup" else event.suit, "")
        case ev.MissilesLaunched():
            more = _NUKE
        case _:
            more = ""
    return f"{_BY_KIND[type(event)]} {more}".strip()
