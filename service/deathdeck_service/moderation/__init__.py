"""Blocks, reports and bans."""
