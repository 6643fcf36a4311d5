from ledger.service.access import seats
from tests.frontends.web.clients import Web


def test_a_friends_link_gains_nothing_that_outlasts_the_absence(winter):
    web = Web(winter)
    usa = web.seat("usa")
    link = usa.post("absence", values={"until": "in 9 days", "cover": "friend", "friend": "Dee"})[
        "link"
    ]
    assert [each["link"] for each in web.seat("ussr").get("seat")["away"]] == [""]
    friend = web.browser(link)
    assert friend.post("orders", text="pass")["accepted"]
    friend.post("link", 403)
    friend.post("absence", 400, values={"until": "in 90 days", "cover": "friend", "friend": "Dee"})
    usa.call("DELETE", "absence", 200)
    friend.get("seat", 401)
    assert not seats.friends_at(winter.store, "winter", winter.clock())
