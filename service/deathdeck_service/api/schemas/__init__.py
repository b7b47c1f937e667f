"""The schemas of the contract's requests and responses."""
