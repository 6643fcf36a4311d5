"""Recording a game as it is played at a table."""
