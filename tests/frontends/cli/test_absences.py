import json


def test_an_absence_is_entered_shown_and_ended(run):
    seats = "--player", "usa", "--player", "ussr"
    run("new", "winter", *seats, "--with", "none", "--deadline", "72h", "--allowance", "5")
    refused = run("away", "winter", "for", "9", "days", "--power", "usa", status=1)
    assert "USA has 5 left" in refused.stderr
    lent = run("away", "winter", "in 9 days", "--power", "usa", "--friend", "Dee", "--json")
    key = json.loads(lent.stdout)["friend"]["key"]
    assert "a friend plays the seat" in " ".join(run("status", "winter").stdout.split())
    assert (
        "Only the player" in run("back", "winter", "--power", "usa", "--key", key, status=1).stderr
    )
    run("allowance", "winter", "10")
    run("away", "winter", "for 9 days", "--power", "usa")
    assert "USA 1 and USSR 10" in run("allowance", "winter").stdout
    run("back", "winter", "--power", "usa")
    assert json.loads(run("status", "winter", "--json").stdout)["away"] == {}
