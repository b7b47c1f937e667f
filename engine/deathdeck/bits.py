"""Sets of small numbers, such as cards or piles, as bit masks. Bit `n` stands for number `n`."""

from typing import Final

BITS: Final[list[int]] = [1 << number for number in range(54)]
"""The mask of each number alone."""


def mask_of(numbers: list[int]) -> int:
    mask = 0
    for number in numbers:
        mask |= 1 << number
    return mask


def has_bit(mask: int, number: int) -> bool:
    return mask >> number & 1 == 1


def has_one_bit(mask: int) -> bool:
    return mask != 0 and mask & (mask - 1) == 0


def highest_bit(mask: int) -> int:
    """Return the largest number in a mask that is not empty."""
    return mask.bit_length() - 1
