"""The Deathdeck service. Its public surface is the HTTP API and the command, not this package."""

VERSION = "2.0.0"
