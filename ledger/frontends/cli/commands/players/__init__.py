"""Commands about those who play: who they are, how they are told, and when they are away."""
