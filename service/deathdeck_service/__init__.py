"""The Deathdeck service. Its public surface is the HTTP API and the command, not this package."""

VERSION = "1.0.0"
