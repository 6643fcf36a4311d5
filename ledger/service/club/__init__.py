"""What spans games: the lists of them, and looking after the people who play."""
