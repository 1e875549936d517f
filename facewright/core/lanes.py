"""Vectors of 16 numbers for use inside kernels, where LLVM will not vectorise a loop by itself.

Lanes hold float32, int32 or booleans. Operators work lane by lane, and a scalar operand takes the lanes' type.
LLVM maps them to whatever vector registers the processor has. Nothing is bounds-checked: arrays are C-contiguous,
are indexed as if flat, and must be padded so that a whole vector fits at every index that is used.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

WIDTH = 16

Lanes: TypeAlias = Any  # for annotations
intrinsic: Callable[[Callable[..., Any]], Callable[..., Any]] = extending.intrinsic  # callers omit the first argument


class LanesType(types.Type):
    """Numba's type for a vector of `WIDTH` values of one `dtype`."""

    def __init__(self, dtype: types.Type) -> None:
        self.dtype = dtype
        super().__init__(f"Lanes({dtype})")


FLOATS, INTS, MASK = LanesType(types.float32), LanesType(types.int32), LanesType(types.boolean)
_I32 = ir.IntType(32)
_VECTORS = {
    FLOATS: ir.VectorType(ir.FloatType(), WIDTH),
    INTS: ir.VectorType(_I32, WIDTH),
    MASK: ir.VectorType(ir.IntType(1), WIDTH),
}

register_model(LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTORS[kind]))


def _indices(values: Any) -> ir.Constant:
    return ir.Constant(_VECTORS[INTS], list(values))


def _as(context: Any, builder: Any, value: Any, given: types.Type, wanted: types.Type) -> Any:
    """An argument as the instruction needs it: a scalar is broadcast, and an array becomes its first item's address."""
    if isinstance(given, types.Array):
        return context.make_array(given)(context, builder, value).data
    if not isinstance(wanted, LanesType):
        return context.cast(builder, value, given, wanted)
    if given == wanted:
        return value
    first = builder.insert_element(
        ir.Constant(_VECTORS[wanted], None), context.cast(builder, value, given, wanted.dtype), _I32(0)
    )
    return builder.shuffle_vector(first, first, _indices([0] * WIDTH))


def _instruction(result: types.Type, given: tuple, wanted: tuple, emit: Callable[..., Any]) -> tuple:
    """What `intrinsic` asks for: a signature, and code that calls `emit` with a builder and converted arguments."""

    def generate(context: Any, builder: Any, signature: Any, values: tuple) -> Any:
        value = emit(
            builder, *(_as(context, builder, *argument) for argument in zip(values, given, wanted, strict=True))
        )
        return context.get_dummy_value() if result == types.void else value

    return result(*given), generate


def _call(builder: Any, name: str, result: ir.Type, *arguments: Any) -> Any:
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), arguments)


def _lanes_among(*kinds: types.Type) -> Any:
    """The first that is a `LanesType`, or None."""
    return next((kind for kind in kinds if isinstance(kind, LanesType)), None)


def _define(function: Callable[..., Any], emit: Callable[..., Any], result: LanesType | None = None) -> None:
    """Give a Python function of two arguments its meaning for lanes. `emit` also learns whether they are floats.

    An `overload` would do too, but Numba would then compile a whole function for each pair of types.
    """

    def result_type(a: Any, b: Any) -> Any:
        return (result or kind) if (kind := _lanes_among(a, b)) else None

    def generate(context: Any, builder: Any, signature: Any, values: tuple) -> Any:
        kind = _lanes_among(*signature.args)
        x, y = (_as(context, builder, *argument, kind) for argument in zip(values, signature.args, strict=True))
        return emit(builder, kind == FLOATS, x, y)

    type_callable(function)(lambda _: result_type)
    lower_builtin(function, LanesType, LanesType)(generate)
    for scalar in (types.Number, types.Boolean):
        lower_builtin(function, LanesType, scalar)(generate)
        lower_builtin(function, scalar, LanesType)(generate)


def _arithmetic(of_floats: str, of_ints: str) -> Callable[..., Any]:
    return lambda builder, floats, x, y: getattr(builder, of_floats if floats else of_ints)(x, y)


def _comparison(symbol: str) -> Callable[..., Any]:
    return lambda builder, floats, x, y: (builder.fcmp_ordered if floats else builder.icmp_signed)(symbol, x, y)


def _extreme(symbol: str) -> Callable[..., Any]:
    return lambda builder, floats, x, y: builder.select(_comparison(symbol)(builder, floats, x, y), x, y)


for _function, _names in {
    operator.add: ("fadd", "add"),
    operator.sub: ("fsub", "sub"),
    operator.mul: ("fmul", "mul"),
    operator.truediv: ("fdiv", ""),
    operator.and_: ("", "and_"),
    operator.or_: ("", "or_"),
    operator.xor: ("", "xor"),
    operator.rshift: ("", "lshr"),
}.items():
    _define(_function, _arithmetic(*_names))
for _function, _symbol in {operator.lt: "<", operator.gt: ">", operator.eq: "=="}.items():
    _define(_function, _comparison(_symbol), MASK)


def lesser(a: Lanes, b: Lanes) -> Lanes:
    """Return the minimum of `a` and `b` in each lane."""


def greater(a: Lanes, b: Lanes) -> Lanes:
    """Return the maximum of `a` and `b` in each lane."""


_define(lesser, _extreme("<"))
_define(greater, _extreme(">"))


@intrinsic
def counting(_: Any) -> tuple:
    """Return the integers 0 to 15."""
    return _instruction(INTS, (), (), lambda builder: _indices(range(WIDTH)))


@intrinsic
def floats(_: Any, value: Any) -> tuple:
    """Convert the integer or boolean lanes of `value` to floats, or put a scalar `value` in every lane."""
    if isinstance(value, LanesType):
        return _instruction(
            FLOATS, (value,), (value,), lambda b, x: (b.uitofp if value == MASK else b.sitofp)(x, _VECTORS[FLOATS])
        )
    return _instruction(FLOATS, (value,), (FLOATS,), lambda builder, x: x)


@intrinsic
def ints(_: Any, value: Any) -> tuple:
    """Round the lanes of `value` towards 0."""
    return _instruction(INTS, (value,), (FLOATS,), lambda builder, x: builder.fptosi(x, _VECTORS[INTS]))


@intrinsic
def float_bits(_: Any, value: Any) -> tuple:
    """Return the bits of each float of `value` as an integer."""
    return _instruction(INTS, (value,), (FLOATS,), lambda builder, x: builder.bitcast(x, _VECTORS[INTS]))


@intrinsic
def sqrt(_: Any, value: Any) -> tuple:
    """Return the square root of each lane of `value`."""
    return _instruction(
        FLOATS, (value,), (FLOATS,), lambda builder, x: _call(builder, f"llvm.sqrt.v{WIDTH}f32", x.type, x)
    )


@intrinsic
def floor(_: Any, value: Any) -> tuple:
    """Round the lanes of `value` down, to floats."""
    return _instruction(
        FLOATS, (value,), (FLOATS,), lambda builder, x: _call(builder, f"llvm.floor.v{WIDTH}f32", x.type, x)
    )


@intrinsic
def least(_: Any, value: Any) -> tuple:
    """Return the smallest of the float lanes of `value`."""
    name = f"llvm.vector.reduce.fmin.v{WIDTH}f32"
    return _instruction(types.float32, (value,), (FLOATS,), lambda builder, x: _call(builder, name, x.type.element, x))


@intrinsic
def where(_: Any, mask: Any, a: Any, b: Any) -> tuple:
    """Take the lanes of `a` where the `mask` is set, and those of `b` elsewhere."""
    kind = _lanes_among(a, b)
    return _instruction(kind, (mask, a, b), (MASK, kind, kind), lambda builder, *arguments: builder.select(*arguments))


@intrinsic
def bits(_: Any, mask: Any) -> tuple:
    """Return an integer whose bit k is lane k of the `mask`."""
    return _instruction(
        types.int64, (mask,), (MASK,), lambda b, x: b.zext(b.bitcast(x, ir.IntType(WIDTH)), ir.IntType(64))
    )


@intrinsic
def unzip(_: Any, a: Any, b: Any) -> tuple:
    """Return the even and the odd lanes of the vectors `a` and `b` laid end to end."""

    def emit(builder: Any, x: Any, y: Any) -> Any:
        return cgutils.pack_array(
            builder, [builder.shuffle_vector(x, y, _indices(range(k, 2 * WIDTH, 2))) for k in (0, 1)]
        )

    return _instruction(types.UniTuple(a, 2), (a, b), (a, a), emit)


@intrinsic
def interleave(_: Any, a: Any, b: Any) -> tuple:
    """Return the two vectors that hold the lanes of `a` and `b` in turn. It undoes `unzip`."""

    def emit(builder: Any, x: Any, y: Any) -> Any:
        order = [k // 2 + k % 2 * WIDTH for k in range(2 * WIDTH)]
        return cgutils.pack_array(
            builder, [builder.shuffle_vector(x, y, _indices(half)) for half in (order[:WIDTH], order[WIDTH:])]
        )

    return _instruction(types.UniTuple(a, 2), (a, b), (a, a), emit)


@intrinsic
def permute(_: Any, table: Any, indices: Any) -> tuple:
    """Return the lanes of the vector `table` that the `indices`, from 0 to 15, name. It is quicker than `gather`."""

    def emit(builder: Any, values: Any, at: Any) -> Any:
        lanes = ir.Constant(values.type, None)
        for k in map(_I32, range(WIDTH)):
            lanes = builder.insert_element(lanes, builder.extract_element(values, builder.extract_element(at, k)), k)
        return lanes

    return _instruction(table, (table, indices), (table, INTS), emit)


def _address(builder: Any, data: Any, index: Any, kind: LanesType) -> Any:
    return builder.bitcast(builder.gep(data, [index]), _VECTORS[kind].as_pointer())


@intrinsic
def load(_: Any, array: Any, index: Any) -> tuple:
    """Read a vector from an `array`, starting at `index`."""
    kind = LanesType(array.dtype)
    return _instruction(
        kind, (array, index), (array, types.intp), lambda b, data, at: b.load(_address(b, data, at, kind), align=4)
    )


@intrinsic
def store(_: Any, array: Any, index: Any, value: Any) -> tuple:
    """Write the vector `value` to an `array`, starting at `index`."""

    def emit(builder: Any, data: Any, at: Any, lanes: Any) -> None:
        builder.store(lanes, _address(builder, data, at, LanesType(array.dtype)), align=4)

    return _instruction(types.void, (array, index, value), (array, types.intp, LanesType(array.dtype)), emit)


@intrinsic
def append(_: Any, array: Any, index: Any, value: Any, mask: Any) -> tuple:
    """Write the lanes of `value` that the `mask` chooses to an `array` from `index` on, and return the next index.

    The rest of a whole vector after them is overwritten.
    """
    kind = LanesType(array.dtype)

    def emit(builder: Any, data: Any, at: Any, lanes: Any, chosen: Any) -> Any:
        name = f"llvm.experimental.vector.compress.v{WIDTH}{'f32' if kind == FLOATS else 'i32'}"
        packed = _call(builder, name, lanes.type, lanes, chosen, ir.Constant(lanes.type, ir.Undefined))
        builder.store(packed, _address(builder, data, at, kind), align=4)
        return builder.add(at, builder.zext(builder.ctpop(builder.bitcast(chosen, ir.IntType(WIDTH))), at.type))

    return _instruction(types.intp, (array, index, value, mask), (array, types.intp, kind, MASK), emit)


def _read_each(builder: Any, data: Any, indices: Any, item: ir.Type) -> Any:
    """One load for each lane, because processors' own gathers are hardly quicker, and on some far slower."""
    lanes = ir.Constant(ir.VectorType(item, WIDTH), None)
    for k in map(_I32, range(WIDTH)):
        address = builder.gep(data, [builder.zext(builder.extract_element(indices, k), ir.IntType(64))])
        lanes = builder.insert_element(lanes, builder.load(builder.bitcast(address, item.as_pointer()), align=4), k)
    return lanes


@intrinsic
def gather(_: Any, array: Any, indices: Any) -> tuple:
    """Read the items of an `array` at a vector of `indices`."""
    kind = LanesType(array.dtype)
    return _instruction(
        kind, (array, indices), (array, INTS), lambda b, data, at: _read_each(b, data, at, _VECTORS[kind].element)
    )


@intrinsic
def gather_pairs(_: Any, array: Any, indices: Any) -> tuple:
    """Read the items of an `array` at a vector of `indices`, and the items after them, for the cost of one `gather`."""
    kind = LanesType(array.dtype)

    def emit(builder: Any, data: Any, at: Any) -> Any:
        both = builder.bitcast(_read_each(builder, data, at, ir.IntType(64)), ir.VectorType(_VECTORS[kind].element, 32))
        return cgutils.pack_array(
            builder, [builder.shuffle_vector(both, both, _indices(range(k, 2 * WIDTH, 2))) for k in (0, 1)]
        )

    return _instruction(types.UniTuple(kind, 2), (array, indices), (array, INTS), emit)


@intrinsic
def prefetch(_: Any, array: Any, index: Any) -> tuple:
    """Start to bring the item of an `array` at `index` into the processor's cache. Any index is safe."""

    def emit(builder: Any, data: Any, at: Any) -> None:
        address = builder.bitcast(builder.gep(data, [at]), cgutils.voidptr_t)
        _call(builder, "llvm.prefetch.p0", ir.VoidType(), address, _I32(0), _I32(3), _I32(1))  # to read, keep, as data

    return _instruction(types.void, (array, index), (array, types.intp), emit)
