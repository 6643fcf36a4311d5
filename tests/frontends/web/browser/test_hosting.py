"""An organiser's jobs from start to end: on phones, with no mail, and with a host who plays."""

import re

import pytest

from ledger.audit import audit_game
from ledger.game import events as ev
from ledger.service.access import links
from ledger.service.access.identity import Identity
from ledger.service.rulings import rule
from ledger.service.starting import lobbies
from tests.browsers import PHONE
from tests.frontends.web.browser.visitor import expect
from tests.service.games import events, start

PEOPLE = {"Ann": "usa", "Bea": "ussr", "Cy": "china"}
IN_BERLIN = PHONE | {"timezone_id": "Europe/Berlin", "locale": "en-GB"}


@pytest.fixture
def club(server, name):
    """Ann hosts, and plays USA. Turns are due on Thursday evenings in Phoenix, at UTC-7."""
    terms = lobbies.LobbyTerms(
        powers=tuple(PEOPLE.values()),
        expansions="none",
        deadline="Thu 20:00 America/Phoenix",
        host_plays=True,
    )
    lobby = lobbies.create(server.ledger, name, terms)
    for person, power in PEOPLE.items():
        token = lobby.host_token if person == "Ann" else lobby.invitation
        lobbies.join(server.ledger.store, name, lobbies.Caller(token), person, "", [power])
    lobbies.start(server.ledger, name, lobbies.Caller(lobby.host_token))
    yield name
    assert audit_game(server.ledger, name).verdict == "passed"


@pytest.fixture
def seat(server, visit, club):
    return lambda role, screen=PHONE: visit(server.link(club, role), screen)


def test_the_organiser_invites_removes_starts_and_goes_between_her_two_pages(server, visit, name):
    token = links.organiser_token(server.ledger.store)
    ann = visit(links.organiser_link(server.url, token), IN_BERLIN)
    ann.open_section("Start a game")
    ann.field("Name").fill(name)
    ann.field("Fixed deadlines").fill("Thu 20:00 UTC+05:30")
    ann.press("Create the game")
    invitation = ann.field("Invitation: send this link to your friends").input_value()
    ann.sees("This link works only on this computer")
    bea = visit(invitation, PHONE | {"timezone_id": "Asia/Tokyo", "locale": "en-GB"})
    bea.sees("20:00 UTC+05:30 (Thu 23:30 your time)")
    bea.check_page()
    for visitor, person in ((bea, "Bea"), (ann, "Ann")):
        visitor.field("Your name").fill(person)
        visitor.press("Join the game")
        visitor.sees("Your private link")
    ann.press("Remove Bea")
    assert len(lobbies.find(server.ledger.store, name).members) == 2
    ann.confirm("Remove Bea", "Bea will lose the seat")
    ann.sees("Players: 1 of 6")
    ann.press("Start the game", "Start the game")
    ann.follow("Take command")
    ann.press("Menu")
    ann.follow("Game master's page")
    ann.sees("UTC+05:30 (", within="#panel")
    ann.page.goto(server.url)
    ann.page.get_by_role("link", name=name, exact=True).click()
    ann.sees("Your move")


def test_an_extension_opens_the_news_in_the_games_zone_and_then_the_readers(seat):
    ann = seat("master")
    ann.step_in("Extend the deadline", Reason="Cy is travelling")
    ann.sees("The deadline is now Fri")
    bea = seat("ussr", IN_BERLIN)
    own_time = r"\(Sat 0[45]:00 your time\)"
    bea.sees(re.compile(rf"20:00 MST {own_time}: Cy is travelling"), within=".notices")
    bea.sees(re.compile(rf"due by Fri.* 20:00 \S+ {own_time}"), within="header")


def test_a_silent_player_is_replaced_by_a_newcomer_with_no_address(server, visit, club, seat):
    ann, old_link = seat("master"), server.link(club, "china")
    ann.step_in("Replace a player", "China", Reason="Cy has gone quiet")
    ann.confirm_ruling("China (Cy): The seat's present player will lose it")
    ann.sees("China may vote, but is not waited for")
    bea = seat("ussr")
    bea.press("Agree")
    bea.confirm("Agree", "will see its secrets")
    bea.sees("A new player takes over China", within=".notices")
    ann.catches_up()
    invitation = ann.field("Invitation to play China").input_value()
    ann.check_page()

    di = visit(invitation, PHONE)
    di.field("Your name").fill("Di")
    di.check_page()
    di.press("Take the seat")
    di.follow("Take command")
    di.sees("Your move")
    ann.catches_up()
    ann.sees("Di", within="table")
    for void in (invitation, old_link):
        ann.page.goto(void)
        ann.sees("This link does not work")


def test_a_lost_link_is_given_back_and_everyone_is_told(server, visit, club, seat):
    ann = seat("master")
    ann.step_in("Give a lost link back")
    ann.confirm_ruling("USSR (Bea)")
    ann.sees("the invitation to pass on appears on this page")
    cy = seat("china")
    cy.press("Agree", "Agree")
    cy.sees("is carried", within=".notices")
    ann.catches_up()
    bea = visit(ann.field("Invitation to play USSR").input_value(), PHONE)
    bea.sees("A new link for Bea")
    bea.press("Take the seat")
    bea.sees("You play USSR")
    bea.check_page()
    bea.page.reload()
    bea.sees("Your move")
    cy.catches_up()
    cy.sees("The invitation to play USSR is used", within=".notices")


def test_a_dispute_is_settled_alone_and_its_author_reads_the_answer(server, club, seat):
    for power in ("ussr", "china"):
        server.ledger.dispute(Identity(club, power), 2, f"Not so, says {power}")
    ann, bea = seat("master"), seat("ussr")
    bea.tab("News")
    bea.sees("It has no answer yet", within=".dispute")
    ann.step_in("Dismiss a dispute", **{"Your answer": "You are right"})
    ann.confirm_ruling("It goes to a vote first")
    ann.sees("The players are voting")
    [proposal] = server.ledger.status(club).proposals
    for power in ("ussr", "china"):
        server.ledger.vote(Identity(club, power), proposal.seq, agrees=True)
    bea.catches_up()
    bea.sees("Reason: You are right", within=".dispute")
    bea.check_page()
    ann.catches_up()
    expect(ann.page.locator(".dispute.urgent")).to_have_count(1)
    ann.sees("Not so, says china", within=".dispute.urgent")
    ann.sees("A dispute keeps the turn from being played early")


def test_resigning_and_unsealing_ask_first(server, club, seat):
    ann, bea = seat("master"), seat("ussr")
    bea.write("resign")
    bea.press("Resign")
    ann.step_in("Unseal", Reason="To judge a dispute")
    assert (server.ledger.status(club).filed, events(server.ledger, ev.GameUnsealed, club)) == (
        [],
        [],
    )
    bea.confirm("Resign", "no round waits for you")
    bea.sees("You may change your orders")
    ann.confirm("Unseal", "This cannot be undone")
    ann.sees("You now see every secret")
    assert server.ledger.status(club).filed == ["ussr"]


def test_ending_asks_first_and_the_last_screen_leads_everyone_to_another_game(server, club, seat):
    ann = seat("master")
    ann.step_in("End the game", Reason="Summer is here")
    ann.confirm_ruling("scored as it stands")
    ann.sees("The players are voting")
    [proposal] = server.ledger.status(club).proposals
    for power in ("ussr", "china"):
        server.ledger.vote(Identity(club, power), proposal.seq, agrees=True)
    ann.catches_up()
    ann.press("Play again")
    ann.page.wait_for_url(f"**/games/{club}-2/*")
    bea = seat("ussr")
    bea.sees("Go to the next game")
    bea.check_page()
    bea.press("Go to the next game")
    bea.sees("Turn 1 of")


def test_a_solo_games_last_screen_starts_another(server, visit, name):
    start(server.ledger, name, players={"usa": None, "ussr": "bot:easy"})
    rule(server.ledger, name, "end", "Enough")
    ann = visit(server.link(name, "usa"), PHONE)
    ann.press("Play again")
    ann.sees(f"{name}-2")
    ann.sees("Turn 2 of")
    ann.sees("Your move")
