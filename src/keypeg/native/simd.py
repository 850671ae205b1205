"""Vector operations for kernels, on 32 lanes of one unsigned byte each.

Numba vectorises only the simplest loops, so the hot ones are written in these operations. They are LLVM's
portable vectors, which become AVX2, AVX-512, SSE or NEON as the processor allows. A comparison gives 255 in
the lanes where it holds and 0 elsewhere. Sums wrap round. An index counts into the flat array, unchecked.
"""

from collections.abc import Callable
from functools import reduce
from typing import Any, NewType

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils

from keypeg.native import Array
from keypeg.native.spans import Span

LANES = 32
WORDS = LANES // 4
"""How many 32-bit words a vector holds."""

Vector = NewType("Vector", object)

_numba: Any = extending
_declare: Any = cgutils.get_or_insert_function
_BYTE, _WORD, _LONG = map(ir.IntType, (8, 32, 64))
_BYTES = ir.VectorType(_BYTE, LANES)
_WORDS = ir.VectorType(_WORD, LANES)
_MIX = _LONG(0x2545F4914F6CDD1D)
_LONGS = ir.VectorType(_LONG, LANES // 8)


class _VectorType(types.Type):
    """The Numba type of a vector."""


_vector = _VectorType("Vector")
_numba.register_model(_VectorType)(lambda manager, kind: _numba.models.PrimitiveModel(manager, kind, _BYTES))


def _operation(result: Any, emit: Callable[..., Any]) -> Any:
    """Return a Numba intrinsic with this result type, whose instructions `emit` writes.

    `emit` gets an IR builder and the arguments, with an array as its address and a number as 64 bits.
    """

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        def plain(kind: Any, value: Any) -> Any:
            if isinstance(kind, Span):
                return builder.extract_value(value, 0)
            if isinstance(kind, types.Array):
                return context.make_array(kind)(context, builder, value).data
            return value if kind == _vector else context.cast(builder, value, kind, types.int64)

        value = emit(builder, *map(plain, signature.args, values))
        return context.get_dummy_value() if result == types.none else value

    typers: list[Callable[..., Any]] = [
        lambda typing, a: (result(a), lower),
        lambda typing, a, b: (result(a, b), lower),
        lambda typing, a, b, c: (result(a, b, c), lower),
    ]
    return _numba.intrinsic(typers[emit.__code__.co_argcount - 2])


def _address(builder: Any, array: Any, place: Any, vector: Any = _BYTES) -> Any:
    return builder.bitcast(builder.gep(array, [place]), vector.as_pointer())


def _repeat(builder: Any, value: Any, times: int) -> Any:
    vector = ir.Constant(ir.VectorType(value.type, times), ir.Undefined)
    first = builder.insert_element(vector, value, _WORD(0))
    return builder.shuffle_vector(first, vector, ir.Constant(ir.VectorType(_WORD, times), None))


def _call(builder: Any, name: str, *values: Any) -> Any:
    kind = ir.FunctionType(values[0].type, [value.type for value in values])
    return builder.call(_declare(builder.module, kind, f"llvm.{name}"), values)


def _accumulate(builder: Any, array: Any, place: Any, lanes: Any) -> None:
    address = _address(builder, array, place, _WORDS)
    builder.store(builder.add(builder.load(address, align=4), builder.zext(lanes, _WORDS)), address, align=4)


def _stream(builder: Any, array: Any, place: Any, lanes: Any) -> None:
    written = builder.store(lanes, _address(builder, array, place), align=LANES)
    written.set_metadata("nontemporal", builder.module.add_metadata([_WORD(1)]))


def _bitmask(builder: Any, lanes: Any) -> Any:
    signs = builder.icmp_signed("<", lanes, ir.Constant(_BYTES, None))
    return builder.zext(builder.bitcast(signs, _WORD), _LONG)


def _one_bit(builder: Any, lanes: Any) -> Any:
    zero, one, eight = (ir.Constant(_BYTES, [_BYTE(number)] * LANES) for number in (0, 1, 8))
    return builder.select(builder.icmp_unsigned("<", lanes, eight), builder.shl(one, lanes), zero)


def _mixed(builder: Any, number: Any) -> Any:
    number = builder.mul(number, _MIX)
    return builder.mul(builder.xor(number, builder.lshr(number, _LONG(29))), _MIX)


_Pairwise = Callable[[Vector, Vector], Vector]

load: Callable[[Array, int], Vector] = _operation(
    _vector, lambda code, array, place: code.load(_address(code, array, place), align=1)
)
store: Callable[[Array, int, Vector], None] = _operation(
    types.none, lambda code, array, place, lanes: code.store(lanes, _address(code, array, place), align=1)
)
stream: Callable[[Array, int, Vector], None] = _operation(types.none, _stream)
"""Store at an aligned place without first reading it into the cache. `end_stream` must follow."""
end_stream: Callable[[Array], None] = _operation(types.none, lambda code, array: code.fence("seq_cst"))
"""Wait until other threads can see all that was streamed."""
accumulate: Callable[[Array, int, Vector], None] = _operation(types.none, _accumulate)
"""Add each lane to its own 32-bit counter, from this index of the array on."""
broadcast: Callable[[int], Vector] = _operation(
    _vector, lambda code, byte: _repeat(code, code.trunc(byte, _BYTE), LANES)
)
broadcast_word: Callable[[Array, int], Vector] = _operation(
    _vector,
    lambda code, words, place: code.bitcast(_repeat(code, code.load(code.gep(words, [place])), 8), _BYTES),
)
"""Repeat one 32-bit number of an array. This is a mere load, where `broadcast` also takes a shuffle."""
add: _Pairwise = _operation(_vector, lambda code, a, b: code.add(a, b))
subtract: _Pairwise = _operation(_vector, lambda code, a, b: code.sub(a, b))
bit_and: _Pairwise = _operation(_vector, lambda code, a, b: code.and_(a, b))
bit_or: _Pairwise = _operation(_vector, lambda code, a, b: code.or_(a, b))
minimum: _Pairwise = _operation(_vector, lambda code, a, b: _call(code, "umin.v32i8", a, b))
equal: _Pairwise = _operation(_vector, lambda code, a, b: code.sext(code.icmp_unsigned("==", a, b), _BYTES))
greater: _Pairwise = _operation(_vector, lambda code, a, b: code.sext(code.icmp_unsigned(">", a, b), _BYTES))
popcount: Callable[[Vector], Vector] = _operation(_vector, lambda code, a: _call(code, "ctpop.v32i8", a))
"""Count the bits that are set in each lane."""
one_bit: Callable[[Vector], Vector] = _operation(_vector, _one_bit)
"""Set the bit that each lane numbers, or none from 8 on."""
bitmask: Callable[[Vector], int] = _operation(types.int64, _bitmask)
"""Pack each lane's top bit into a number, which turns a comparison into one bit a lane."""
bit_count: Callable[[int], int] = _operation(types.int64, lambda code, a: _call(code, "ctpop.i64", a))
trailing_zeros: Callable[[int], int] = _operation(
    types.int64, lambda code, a: _call(code, "cttz.i64", a, ir.IntType(1)(1))
)
"""Return the index of the lowest bit that is set. The number must not be 0."""
mixed: Callable[[int], int] = _operation(types.int64, _mixed)
"""Return a 64-bit hash of a number, which is 0 for 0. Numba's own products must not overflow."""


def _add_words(builder: Any, a: Any, b: Any) -> Any:
    a, b = (builder.bitcast(each, ir.VectorType(_WORD, WORDS)) for each in (a, b))
    return builder.bitcast(builder.add(a, b), _BYTES)


def _add_word_products(builder: Any, total: Any, a: Any, b: Any) -> Any:
    total, a, b = (builder.bitcast(each, ir.VectorType(_WORD, WORDS)) for each in (total, a, b))
    return builder.bitcast(builder.add(total, builder.mul(a, b)), _BYTES)


def _add_long_products(builder: Any, total: Any, a: Any, b: Any) -> Any:
    total, a, b = (builder.bitcast(each, _LONGS) for each in (total, a, b))
    for half, operand in (builder.and_, 2**32 - 1), (builder.lshr, 32):
        lanes = ir.Constant(_LONGS, operand)
        total = builder.add(total, builder.mul(half(a, lanes), half(b, lanes)))
    return builder.bitcast(total, _BYTES)


def _sum_longs(builder: Any, lanes: Any) -> Any:
    longs = builder.bitcast(lanes, _LONGS)
    return reduce(builder.add, (builder.extract_element(longs, _WORD(lane)) for lane in range(_LONGS.count)))


_Fused = Callable[[Vector, Vector, Vector], Vector]

add_words: _Pairwise = _operation(_vector, _add_words)
"""Return a + b, taking both as 32-bit words."""
add_word_products: _Fused = _operation(_vector, _add_word_products)
"""Return total + a * b, taking all three as 32-bit words."""
add_long_products: _Fused = _operation(_vector, _add_long_products)
"""Add the whole products of the 32-bit words of a and b, two to each 64-bit lane of the total."""
sum_longs: Callable[[Vector], int] = _operation(types.int64, _sum_longs)
"""Return the sum of the 64-bit lanes."""
