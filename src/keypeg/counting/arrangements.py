"""Count and number the ways to arrange and choose things."""

import math
from bisect import bisect_right
from collections.abc import Sequence


def multinomial(copies: Sequence[int]) -> int:
    ways, placed = 1, 0
    for count in copies:
        placed += count
        ways *= math.comb(placed, count)
    return ways


def arrangement(copies: Sequence[int], number: int) -> list[int]:
    """The `number`-th sequence, in dictionary order, that holds each kind k `copies[k]` times."""
    left, ways, sequence = list(copies), multinomial(copies), []
    for length in range(sum(copies), 0, -1):
        for kind, count in enumerate(left):
            starting_so = ways * count // length
            if number < starting_so:
                ways = starting_so
                left[kind] -= 1
                sequence.append(kind)
                break
            number -= starting_so
    return sequence


def selections(kinds: int, size: int, repeats: bool) -> int:
    """The multisets of `size` things from so many kinds or, without repeats, the sets."""
    return math.comb(kinds + size - 1 if repeats else kinds, size)


def selection(kinds: int, size: int, repeats: bool, number: int) -> list[int]:
    """The `number`-th of the `selections`, ascending."""
    if kinds == 1:
        return [0] * size
    chosen = []
    for left in range(size, 0, -1):
        largest = bisect_right(range(1, kinds), number, key=lambda below: selections(below, left, repeats))
        number -= selections(largest, left, repeats)
        chosen.append(largest)
    return chosen[::-1]


def sequences(kinds: int, size: int, repeats: bool) -> int:
    return int(kinds**size) if repeats else math.perm(kinds, size)
