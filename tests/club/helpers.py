"""Small games between named people, and those people's browsers."""

from ledger.service.people import choosing, directory
from ledger.service.rulings import rule
from tests.frontends.web.clients import URL
from tests.games import with_printed


def start(ledger, game, usa, ussr, **options):
    """At turn 2, with no forces. USA is the richer."""
    position = {"turn": 2, "expansions": [], "powers": {"usa": {"cash": 8000}}}
    return ledger.create_game(
        game, {"usa": usa, "ussr": ussr}, position=position, **with_printed(options)
    )


def finish(ledger, game):
    rule(ledger, game, "end", "Time is up")


def seated(ledger, game):
    return {power: who.handle for power, who in directory.seated_in(ledger.store, game).items()}


def browser_of(web, who):
    """One that has opened a person's link, which the organiser has not seen."""
    return web.browser(directory.person_link(URL, choosing.find(web.ledger.store, who)))


def games_of(browser):
    return [(row["game"], row["standing"]) for row in browser.get("/api/me/games")["games"]]


def opens(browser, game, role):
    return browser.request("GET", f"/api/games/{game}/pulse", params={"as": role}).is_success


def token_of(link):
    return link.partition("#")[2]


def lobby_with(web, organiser, *names, **terms):
    """Returns the host's browser, and that of each who joins. The first plays USA."""
    values = organiser.get()["values"] | {"name": "spring", "powers": ["usa", "ussr", "china"]}
    values |= {"expansions": "none", "bots": "easy", "host_plays": False} | terms
    lobby = organiser.post("/api/lobbies", values=values)
    host = web.browser(lobby["link"])
    members = [web.browser(lobby["invitation"]) for _ in names]
    if values["host_plays"]:
        members[0] = host
    for member, name, power in zip(members, names, values["powers"], strict=False):
        member.post("members", name=name, ranking=[power], address=f"{name}@example.org".lower())
    return host, members
