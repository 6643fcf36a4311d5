"""A position as plain data. Cases, `new --position` and `show --json` all share its shape."""
