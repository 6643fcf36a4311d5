"""Short notices for chat and push services, which Apprise delivers."""
