"""What the last mail adds to its report. It is the public's view, so everyone gets the same."""

from ledger.frontends.mail.letters.attachments import export_file, replay_file, within_limit
from ledger.frontends.mail.letters.compose import Attachment
from ledger.frontends.mail.letters.layout import Heading, Part
from ledger.game.state import PUBLIC
from ledger.service.reading.queries import LedgerReader
from projections.statistics.summary import game_statistics
from projections.statistics.text import statistics_blocks
from projections.story import game_story, summary_blocks
from projections.text.grids import as_text

_PRIVATE = (
    "Private press stays private: none is in these files, so you may pass them on. For a copy of "
    "the ledger with your own press, mail `export`."
)


def final_review(ledger: LedgerReader, game: str) -> tuple[list[Part], list[Attachment]]:
    figures = statistics_blocks(game_statistics(ledger, game, PUBLIC))
    page, export = replay_file(ledger, game), export_file(ledger, game, PUBLIC, f"{game}.jsonl")
    tables = Attachment(f"{game}-statistics.txt", as_text(figures, 100).encode())
    uses = [
        (page, "Open it in a browser to replay the game, with all its orders and secrets."),
        (tables, "It has the game's figures."),
        (export, "It is the ledger, which anyone can audit or import."),
    ]
    story = summary_blocks(game_story(ledger, game, PUBLIC))
    parts: list[Part] = [Heading("The story of the game"), *story, Heading("To keep")]
    files = []
    for file, use in uses:
        attached, sentence = within_limit(file)
        parts.append(f"{sentence} {use}")
        files += attached
    parts.append(_PRIVATE)
    return parts, files
