"""The conditions on orders: whether they hold, why they do not, and how an order turned out."""
