"""Commands about those who play: how they are told, and when they are away."""
