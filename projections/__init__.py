"""Everything that is read from the events: tables, sentences, reports and pictures."""
