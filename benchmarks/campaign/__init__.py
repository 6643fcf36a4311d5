"""The campaign preset against its design targets. docs/balance.md gives the method."""
