"""Fetch mail by IMAP, and send it by SMTP or write it to a folder."""
