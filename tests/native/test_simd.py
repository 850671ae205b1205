"""Each vector operation against NumPy. Numba fixes its target on loading, so each target gets a process."""

import os
import re
import subprocess
import sys

import numba
import numpy as np
import pytest
from llvmlite.binding import get_host_cpu_features

from keypeg.native import simd
from keypeg.native.simd import LANES

HOST = {feature for feature, present in get_host_cpu_features().items() if present}
TARGETS = {  # the processor, the features that it needs, and the widest registers that its code must use
    "avx512": ("x86-64-v4", {"avx512f", "avx512bw", "avx512cd", "avx512dq", "avx512vl"}, "zmm"),
    "avx2": ("x86-64-v3", {"avx2", "bmi2", "fma"}, "ymm"),
    "generic": ("generic", set(), ""),
}

# Every pair of bytes, shuffled so that a lane in the wrong place shows.
RANDOM = np.random.default_rng(0)
A, B = (half.astype(np.uint8) for half in np.divmod(RANDOM.permutation(2**16), 256))
VECTORS = len(A) // LANES
WORDS = RANDOM.integers(2**32, size=VECTORS, dtype=np.uint32)
COUNTERS = RANDOM.integers(2**31, size=len(A) + 1, dtype=np.uint32)
NUMBERS = (RANDOM.integers(-(2**63), 2**63, size=VECTORS) | 1) << (np.arange(VECTORS) % 64)
MIX = np.uint64(0x2545F4914F6CDD1D)
PRODUCTS = NUMBERS.view(np.uint64) * MIX
BITS = np.unpackbits(NUMBERS.view(np.uint8), bitorder="little").reshape(-1, 64)

WORDS_OF_A, WORDS_OF_B = A.view(np.uint32), B.view(np.uint32)
LONG_PRODUCTS = (WORDS_OF_A.astype(np.uint64) * WORDS_OF_B).reshape(-1, 2).sum(axis=1)

BYTES = {
    "load": np.roll(A, -1),
    "store": A,
    "add": A + B,
    "subtract": A - B,
    "bit_and": A & B,
    "bit_or": A | B,
    "minimum": np.minimum(A, B),
    "equal": 255 * np.equal(A, B),
    "greater": 255 * np.greater(A, B),
    "popcount": np.unpackbits(A[:, None], axis=1).sum(axis=1),
    "broadcast": np.repeat((np.arange(VECTORS) - 300) % 256, LANES),
    "broadcast_word": np.repeat(WORDS, LANES // 4).view(np.uint8),
    "one_bit": np.array([1 << bit if bit < 8 else 0 for bit in A.tolist()]),
    "add_word_products": (WORDS_OF_B + WORDS_OF_A * WORDS_OF_B).view(np.uint8),
    "add_long_products": (B.view(np.uint64) + LONG_PRODUCTS).view(np.uint8),
    "add_words": (WORDS_OF_A + WORDS_OF_B).view(np.uint8),
    "stream": B,
    "end_stream": B,
}
SCALARS = {
    "bitmask": np.packbits(A >= 128, bitorder="little").view("<u4"),
    "bit_count": BITS.sum(axis=1),
    "trailing_zeros": BITS.argmax(axis=1),
    "mixed": ((PRODUCTS ^ (PRODUCTS >> 29)) * MIX).view(np.int64),
    "sum_longs": A.view(np.int64).reshape(VECTORS, -1).sum(axis=1),
}
EXPECTED = BYTES | SCALARS | {"accumulate": COUNTERS + np.insert(A, 0, 0)}


@numba.njit
def operate(a, b, words, numbers, rows, scalars, counters, aligned):
    """Fill the rows in the order of BYTES and SCALARS. Places that are one off test unaligned access."""
    for number in range(len(words)):
        place = number * LANES
        x, y = simd.load(a, place), simd.load(b, place)
        simd.store(rows[0], place, simd.load(a, place + 1))
        simd.store(rows[1], place, x)
        simd.store(rows[2], place, simd.add(x, y))
        simd.store(rows[3], place, simd.subtract(x, y))
        simd.store(rows[4], place, simd.bit_and(x, y))
        simd.store(rows[5], place, simd.bit_or(x, y))
        simd.store(rows[6], place, simd.minimum(x, y))
        simd.store(rows[7], place, simd.equal(x, y))
        simd.store(rows[8], place, simd.greater(x, y))
        simd.store(rows[9], place, simd.popcount(x))
        simd.store(rows[10], place, simd.broadcast(number - 300))
        simd.store(rows[11], place, simd.broadcast_word(words, number))
        simd.store(rows[12], place, simd.one_bit(x))
        simd.store(rows[13], place, simd.add_word_products(y, x, y))
        simd.store(rows[14], place, simd.add_long_products(y, x, y))
        simd.store(rows[15], place, simd.add_words(x, y))
        simd.stream(aligned, 0, y)
        simd.store(rows[16], place, simd.load(aligned, 0))
        simd.end_stream(aligned)
        simd.store(rows[17], place, simd.load(aligned, 0))
        scalars[0, number] = simd.bitmask(x)
        scalars[1, number] = simd.bit_count(numbers[number])
        scalars[2, number] = simd.trailing_zeros(numbers[number])
        scalars[3, number] = simd.mixed(numbers[number])
        scalars[4, number] = simd.sum_longs(x)
        simd.accumulate(counters, place + 1, x)


def save_results(path):
    rows, scalars = np.zeros((len(BYTES), len(A) + 1), np.uint8), np.zeros((len(SCALARS), VECTORS), np.int64)
    counters = COUNTERS.copy()
    room = np.zeros(2 * LANES, np.uint8)
    operate(np.append(A, A[0]), B, WORDS, NUMBERS, rows, scalars, counters, room[-room.ctypes.data % LANES :])
    assert not rows[:, -1].any()
    widest = max(re.findall("[yz]mm", operate.inspect_asm(operate.signatures[0])), default="")
    np.savez(path, widest=widest, **dict(zip(EXPECTED, [*rows[:, :-1], *scalars, counters], strict=True)))


def test_no_operation_is_left_out():
    assert set(EXPECTED) == set(simd.__annotations__) - {name for name in vars(simd) if name[0] == "_"}


@pytest.mark.parametrize("target", TARGETS)
def test_every_operation_agrees_with_numpy(target, tmp_path):
    processor, needed, registers = TARGETS[target]
    if not needed <= HOST:
        pytest.skip(f"this processor cannot run {target}")
    features = needed | (HOST & {"avx512bitalg"} if target == "avx512" else set())  # counts bits in bytes
    chosen = {"NUMBA_CPU_NAME": processor, "NUMBA_CPU_FEATURES": ",".join(f"+{name}" for name in features)}
    subprocess.run([sys.executable, __file__, tmp_path / "results"], env=os.environ | chosen, check=True)
    with np.load(tmp_path / "results.npz") as results:
        assert results["widest"] == registers
        for name, expected in EXPECTED.items():
            np.testing.assert_array_equal(results[name], expected, err_msg=name)


if __name__ == "__main__":
    save_results(sys.argv[1])
