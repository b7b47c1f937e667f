"""Webhooks: which a change causes, and sending them."""
