"""Modular arithmetic for the kernels, which are written once and compiled for each kind of ring.

The last argument of every operation is the ring: four of our primes (`Lanes`) or one prime of the
caller's (`Words`).
"""

from typing import Any

from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from smartcas.compiled import inline_kernel, inner_kernel
from smartcas.resultants.kernels.lanes import Lanes
from smartcas.resultants.kernels.words import Words

Array = Any
Element = Any
Ring = Any
_ELEMENT = object()


def _arithmetic(ring_type: Any) -> Any:
    return Lanes if ring_type == Lanes.ring else Words


def _operation(name: str, result: Any, *operands: Any) -> Any:
    """Make the method of this name, in `Lanes` and in `Words`, a function that kernels can call."""

    def typer(typing_context: Any, *arguments: Any) -> Any:
        ring = arguments[-1]
        arithmetic = _arithmetic(ring)
        returns, *takes = (arithmetic.element if t is _ELEMENT else t for t in (result, *operands))

        def emit(context: Any, builder: Any, signature: Any, packed: Any) -> Any:
            *values, ring_value = cgutils.unpack_tuple(builder, packed[0])
            return getattr(arithmetic(builder, ring_value), name)(*values)

        return returns(types.StarArgTuple.from_types([*takes, ring])), emit

    typer.__name__ = f"{name}{len(operands)}"
    return intrinsic(typer)


mul = _operation("mul", _ELEMENT, _ELEMENT, _ELEMENT)
add = _operation("add", _ELEMENT, _ELEMENT, _ELEMENT)
sub = _operation("sub", _ELEMENT, _ELEMENT, _ELEMENT)
negate = _operation("negate", _ELEMENT, _ELEMENT)
mul_add = _operation("mul_add", _ELEMENT, *[_ELEMENT] * 3)  # a * b + c
dot2 = _operation("dot", _ELEMENT, *[_ELEMENT] * 4)  # a * b + c * d
dot3 = _operation("dot", _ELEMENT, *[_ELEMENT] * 6)  # a * b + c * d + e * f
embed = _operation("embed", _ELEMENT, types.int64)  # of an integer at most 2**48 in magnitude
is_zero = _operation("is_zero", types.boolean, _ELEMENT)  # modulo every prime
is_unit = _operation("is_unit", types.boolean, _ELEMENT)  # nonzero modulo every prime
residue = _operation("residue", types.uint64, _ELEMENT, types.int64)  # in [0, p), of one lane
width = _operation("width", types.int64)  # the number of primes
_by_fermat_bit = _operation("by_fermat_bit", _ELEMENT, types.int64, _ELEMENT, _ELEMENT)


def _ring_of(typing_context: Any, row: Any) -> Any:
    """The ring that a row of four float64 primes, or of `words.constants`, describes."""
    arithmetic = Lanes if row.dtype == types.float64 else Words

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = context.make_array(row)(context, builder, arguments[0]).data
        return context.make_tuple(builder, arithmetic.ring, arithmetic.load_ring(builder, address))

    return arithmetic.ring(row), emit


def _elements(typing_context: Any, memory: Any, ring: Any) -> Any:
    """A view of the caller's memory as ring elements, one for each row.

    It holds no reference, so passing it between kernels costs no reference counting.
    """
    view_type = types.Array(_arithmetic(ring).element, 1, "C", aligned=False)

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        source = context.make_array(memory)(context, builder, arguments[0])
        view = context.make_array(view_type)(context, builder)
        size = context.get_abi_sizeof(context.get_data_type(view_type.dtype))
        stride = context.get_constant(types.intp, size)
        data = builder.bitcast(source.data, view.data.type)
        rows = builder.extract_value(source.shape, 0)
        context.populate_array(
            view, data=data, shape=[rows], strides=[stride], itemsize=stride, meminfo=None
        )
        return view._getvalue()

    return view_type(memory, ring), emit


def _is_raised(typing_context: Any, flag: Any) -> Any:
    """Whether another thread has set a one-byte flag. The read cannot be optimised away."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = context.make_array(flag)(context, builder, arguments[0]).data
        return cgutils.is_not_null(builder, builder.load_atomic(address, "monotonic", 1))

    return types.boolean(flag), emit


ring_of, elements, is_raised = intrinsic(_ring_of), intrinsic(_elements), intrinsic(_is_raised)


@inline_kernel
def power(base: Element, exponent: int, ring: Ring) -> Element:
    """Raise to a non-negative power by repeated squaring."""
    result = base if exponent & 1 else embed(1, ring)
    while exponent > 1:
        exponent >>= 1
        base = mul(base, base, ring)
        if exponent & 1:
            result = mul(result, base, ring)
    return result


@inner_kernel
def inverse(unit: Element, ring: Ring) -> Element:
    """Return unit**(p - 2), the inverse by Fermat's little theorem."""
    result = embed(1, ring)
    for bit in range(64):
        result = _by_fermat_bit(bit, mul(result, unit, ring), result, ring)
        unit = mul(unit, unit, ring)
    return result


@inner_kernel
def fill_powers(powers: Array, base: Element, highest: int, ring: Ring) -> None:
    """Set powers[e] = base**e up to `highest`, by products that need not wait for each other."""
    powers[0] = embed(1, ring)
    powers[1] = base
    for exponent in range(2, highest + 1):
        powers[exponent] = mul(powers[exponent >> 1], powers[(exponent + 1) >> 1], ring)


@inner_kernel
def clear(values: Array, ring: Ring) -> None:
    """Set every element to zero."""
    for i in range(len(values)):
        values[i] = embed(0, ring)


@inner_kernel
def divide_all(numerators: Array, denominators: Array, common: Element, ring: Ring) -> bool:
    """Divide each numerator by its denominator and by `common`, with one inversion in all.

    Returns False, leaving garbage, if some denominator is zero modulo some prime.
    """
    product = embed(1, ring)
    for i in range(len(numerators)):
        numerators[i] = mul(numerators[i], product, ring)
        product = mul(product, denominators[i], ring)
    remaining = inverse(mul(product, common, ring), ring)
    for i in range(len(numerators) - 1, -1, -1):
        numerators[i] = mul(numerators[i], remaining, ring)
        remaining = mul(remaining, denominators[i], ring)
    invertible: bool = is_unit(product, ring)
    return invertible
