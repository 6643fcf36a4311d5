"""The rules, the prices and the odds, in the words that mail and the command line use."""

from typing import Annotated

from litestar import get
from litestar.params import QueryParameter
from msgspec import Struct

from ledger.frontends.web.access import Viewer, WebRequest, identify
from ledger.frontends.web.routes.costly import costly
from ledger.game.rulebook import edition_of
from ledger.orders.words import MAX_LINE_LENGTH
from projections.text.grids import Block
from projections.text.odds import odds_blocks
from projections.text.teaching.answers import HOUSE_RULES, help_blocks
from projections.text.teaching.topics import topics_of


class Answer(Struct):
    blocks: list[Block]
    """Paragraphs and tables."""


class Help(Answer):
    topics: list[str]
    rules: str
    """Which rules the game has, as in "the campaign rules"."""


@get("/help", sync_to_thread=True)
def read_help(
    request: WebRequest, topic: Annotated[str, QueryParameter(max_length=80)] = ""
) -> Help:
    """An order's forms, a topic of this game's rules, `costs`, or with no topic an overview."""
    viewer = identify(request)
    view = viewer.view()
    blocks = help_blocks(view.rules, topic, view, viewer.power)
    topics = ["costs", HOUSE_RULES, *topics_of(view.rules), "rulings"]
    return Help(blocks, topics, edition_of(view.rules).title)


@get("/odds")
async def read_odds(
    request: WebRequest, of: Annotated[str, QueryParameter(max_length=MAX_LINE_LENGTH)]
) -> Answer:
    """As `supremacy odds`: a whole attack with its repeats, or a missile strike."""
    return await costly(request, _odds, of)


def _odds(viewer: Viewer, of: str) -> Answer:
    return Answer(odds_blocks(viewer.view(), viewer.power, of))


ROUTES = [read_help, read_odds]
