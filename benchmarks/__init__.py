"""The speed targets, each measured beside its yardstick. docs/performance.md gives the method."""
