"""A set of cells as the bits of a few vector registers. Only kernels can call these.

A table of masks is a C-ordered (rows, WORDS) array of uint64. Masks combine with &, | and ^.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.extending import lower_builtin, models, register_model, type_callable

WORDS = 32
CELLS = 64 * WORDS
_VECTOR = ir.VectorType(ir.IntType(64), WORDS)
# Callers leave out the first argument, which numba's own annotations do not allow for.
intrinsic: Callable[[Callable[..., Any]], Any] = extending.intrinsic


class _MaskType(types.Type):
    pass


@register_model(_MaskType)
class _MaskModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _MaskType) -> None:
        super().__init__(manager, kind, _VECTOR)


_MASK = _MaskType("Mask")


def _vector_at(context: Any, builder: Any, signature: Any, arguments: Any, vector: Any) -> Any:
    """Point at one vector of the first argument, an array. The second counts in vectors."""
    array = context.make_array(signature.args[0])(context, builder, arguments[0])
    index = context.cast(builder, arguments[1], signature.args[1], types.intp)
    return builder.gep(builder.bitcast(array.data, vector.as_pointer()), [index])


@intrinsic
def no_cells(typing: Any) -> Any:
    return _MASK(), lambda *_: _VECTOR(None)


@intrinsic
def load(typing: Any, table: Any, row: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_vector_at(context, builder, signature, arguments, _VECTOR), align=8)

    return _MASK(table, row), generate


@intrinsic
def store(typing: Any, table: Any, row: Any, mask: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = _vector_at(context, builder, signature, arguments, _VECTOR)
        builder.store(arguments[2], address, align=8)
        return context.get_dummy_value()

    return types.none(table, row, _MASK), generate


@intrinsic
def has_cells(typing: Any, mask: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        name = f"llvm.vector.reduce.or.v{WORDS}i64"
        kind = ir.FunctionType(_VECTOR.element, [_VECTOR])
        union = builder.call(builder.module.declare_intrinsic(name, fnty=kind), arguments)
        return builder.icmp_unsigned("!=", union, union.type(0))

    return types.boolean(_MASK), generate


@intrinsic
def word_at_most(typing: Any, values: Any, word: Any, limit: Any) -> Any:
    """Return a bit for each of 64 float32 values, from 64 * `word` on: is it at most `limit`?"""
    floats, lanes = ir.VectorType(ir.FloatType(), 64), ir.VectorType(ir.IntType(32), 64)

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        found = builder.load(_vector_at(context, builder, signature, arguments, floats), align=4)
        first = builder.insert_element(floats(None), arguments[2], lanes.element(0))
        limits = builder.shuffle_vector(first, first, lanes(None))
        return builder.bitcast(builder.fcmp_ordered("<=", found, limits), _VECTOR.element)

    return types.uint64(values, word, types.float32), generate


def _define(operation: Callable, instruction: str) -> None:
    @type_callable(operation)
    def type_of(context: Any) -> Callable:
        return lambda first, second: _MASK if first == second == _MASK else None

    @lower_builtin(operation, _MaskType, _MaskType)
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return getattr(builder, instruction)(*arguments)


_define(operator.and_, "and_")
_define(operator.or_, "or_")
_define(operator.xor, "xor")
