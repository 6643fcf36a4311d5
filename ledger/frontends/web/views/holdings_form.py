"""The fields of a ruling that gives, takes or counts something: whose, what, how many and where."""

from ledger.game.accounts import NEUTRALS
from ledger.game.board import RESOURCES
from ledger.game.state import State
from ledger.orders.cursor import MAX_COUNT, MAX_MONEY
from ledger.util.forms import FormBuilder, Option, capitalised, plain_options

_NAMED = ("a card", "a company")
_OWNER_LABELS = {"give": "To", "take": "From", "count": "Whose"}


def words(form: FormBuilder, view: State, verb: str) -> list[str]:
    """What follows the verb."""
    giving, least = verb != "take", int(verb != "count")
    neutrals = NEUTRALS if view.rules.uses("warlords") else ()
    owners = [Option(o, capitalised(view.rules.name(o))) for o in (*view.playing(), *neutrals)]
    owner = form.choice("owner", _OWNER_LABELS[verb], owners)
    goods = _goods(view, owner, giving)
    sorts = [sort for sort in goods if least or sort not in _NAMED]
    sort = form.choice("sort", "What", plain_options(sorts))
    items = goods[sort]
    item = items[0] if items == [sort] else form.choice("item", "Which", plain_options(items))
    count = []
    if sort == "money":
        is_known = verb == "count" and owner in view.private
        usual = view.private[owner].vault.get(item, 0) if is_known else 100
        span = range(least, MAX_MONEY + 1)
        count = [str(form.number("amount", "Amount ($M)", span, default=usual))]
    elif sort not in _NAMED:
        count = [str(form.number("count", "How many", range(least, MAX_COUNT + 1)))]
    if sort != "units" and owner not in NEUTRALS:
        return [owner, *count, item]
    own = {a for book in ("forces", "disabled", "stranded") for a in view.areas_of(owner, book)}
    others = set(view.rules.board.areas) - own if giving or sort != "units" else set()
    area = form.choice("area", "In", plain_options([*sorted(own), *sorted(others)]))
    states = plain_options(["disabled", "stranded"] if sort == "units" else [])
    condition = form.choice("condition", "They are", states, advanced=True)
    return [owner, *count, *filter(None, [condition]), item, "in", area]


def _goods(view: State, owner: str, giving: bool) -> dict[str, list[str]]:
    """By sort. Where the viewer can see what a power holds, only that can be taken."""
    rules = view.rules
    held = None if giving else view.private.get(owner)
    cards = list(held.hand if held else rules.cards) if rules.uses("unconventional") else []
    arms = {
        "units": [kind for kind in rules.units if rules.in_play(kind)],
        "weapons": [kind for kind in rules.weapons if rules.in_play(kind)],
        "a card": cards,
    }
    rest = {
        "a company": sorted(held.companies if held else rules.board.companies),
        "tech": ["tech"] if rules.uses("high-tech") else [],
    }
    funds: dict[str, list[str]] = {"money": ["cash", "debt"], "resources": list(RESOURCES)}
    goods = arms if owner in NEUTRALS else funds | arms | rest
    return {sort: items for sort, items in goods.items() if items}
