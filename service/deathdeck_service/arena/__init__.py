"""Plays bots against each other in process, and measures who is stronger."""
