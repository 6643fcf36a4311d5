"""The one shape of a position: for `show --json`, `new --position`, and a case's start and end."""
