"""The engine's exceptions."""


class InvalidInput(ValueError):
    """A card, move, option, position or record that cannot be read or contradicts itself."""

    def __init__(self, pointer: str, detail: str) -> None:
        super().__init__(pointer, detail)
        self.pointer = pointer
        """The place at fault, as a JSON pointer into the input."""
        self.detail = detail

    def __str__(self) -> str:
        return f"{self.pointer}: {self.detail}" if self.pointer else self.detail


class NewerFormat(InvalidInput):
    """A snapshot that only a later release can read."""


class IllegalMove(Exception):
    """A well-formed request that the rules do not allow now."""

    def __init__(self, reason: str, rule: str, detail: str) -> None:
        super().__init__(reason, rule, detail)
        self.reason = reason
        self.rule = rule
        self.detail = detail

    def __str__(self) -> str:
        return f"{self.detail} ({self.rule})"
