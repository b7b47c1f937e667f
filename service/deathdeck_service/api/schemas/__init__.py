"""The shapes of the contract. Requests are loaded through them; answers are built directly."""
