"""Derives the constants of LogSum in src/metrics/vif/cpu/logarithm-inl.h, and prints them as C++. It needs NumPy.

VIF defines its logarithm by a table of 32768 mantissas. LogSum computes the same whole numbers without the table:

    offset = factor * mantissa - centre
    logarithm = round(linear * offset + square * offset^2 + cube * offset^3 - offset^4) + 256 * eighth + first

The mantissa is from 1 to 2, and its top three bits are `eighth`, which chooses the factor. The script fits a polynomial
to the true logarithm. It then tries neighbouring floats until no rounding error moves any result across a step of the table.
"""

import sys
from dataclasses import dataclass

import numpy as np
import numpy.typing as npt

Floats = npt.NDArray[np.float32]
Doubles = npt.NDArray[np.float64]

LOG_UNIT = 2048
EIGHTHS = 8
LOG_PER_EIGHTH = LOG_UNIT // EIGHTHS

# Each row holds the mantissas that share a factor.
MANTISSAS = (np.arange(2**15, 2**16) / 2**15).astype(np.float32).reshape(EIGHTHS, -1)
EIGHTH = np.arange(EIGHTHS).reshape(EIGHTHS, 1)

# This is the table of tabulate_logs in vif_plain.cc. Its nudge stands for libvmaf's rounding of log2 to a float.
NUDGE = 2.0**-10
TABLE = np.floor(LOG_UNIT * np.log2(MANTISSAS.astype(np.float64)) + 0.5 + NUDGE)

# LogSum rounds by adding to a sum near 1.5 * 2^23. Ties go to even, so an even and an odd sum are both tried.
SUMS = (1.5 * 2**23, 1.5 * 2**23 + 1)

# The search tries this many floats on each side of the ideal centre, and of each ideal factor.
CENTRE_REACH = 1000
FACTOR_REACH = 2


@dataclass(frozen=True)
class Polynomial:
    centre: float
    linear: float
    square: float
    cube: float


def fused(a: npt.ArrayLike, b: npt.ArrayLike, c: npt.ArrayLike) -> Floats:
    """Returns a * b + c for floats, with one rounding."""
    # The product is exact in a double, and Knuth's two-sum gives what the addition loses.
    product = np.asarray(a, np.float64) * np.asarray(b, np.float64)
    addend = np.asarray(c, np.float64)
    total = product + addend
    added = total - product
    lost = (product - (total - added)) + (addend - added)
    # Rounding an inexact total to an odd double keeps the second rounding, to a float, from seeing a false tie.
    must_move = (lost != 0) & (total.view(np.int64) % 2 == 0)
    return np.where(must_move, np.nextafter(total, np.copysign(np.inf, lost)), total).astype(np.float32)


def to_float(value: float) -> float:
    return float(np.float32(value))


def floats_around(value: float, reach: int) -> Floats:
    """Returns the float nearest to a positive value and `reach` floats on each side of it, the nearest first."""
    steps = np.array(sorted(range(-reach, reach + 1), key=abs), np.int32)
    return (np.float32(value).view(np.int32) + steps).view(np.float32)


def is_exact(polynomial: Polynomial, factors: Floats, mantissas: Floats, wanted: Doubles) -> npt.NDArray[np.bool_]:
    """Runs the steps of LogSum, and tells for each of a column of factors whether all its results are as wanted."""
    offset = fused(factors, mantissas, -polynomial.centre)
    slope = np.float32(polynomial.cube) - offset
    slope = fused(slope, offset, polynomial.square)
    slope = fused(slope, offset, polynomial.linear)
    matches = [fused(slope, offset, start) == start + wanted for start in SUMS]
    return np.asarray(np.all(matches, axis=(0, 2)), np.bool_)


def fit_series(lowest: float, highest: float) -> Doubles:
    """Returns the factors of u to u^4 that approximate LOG_UNIT * log2(1 + u), for a logarithm in the given range."""
    # Least squares at the Chebyshev points is close to a minimax fit.
    logs = (highest + lowest) / 2 + (highest - lowest) / 2 * np.polynomial.chebyshev.chebpts1(64)
    powers = np.vander(np.exp2(logs / LOG_UNIT) - 1, 5, increasing=True)[:, 1:]
    return np.asarray(np.linalg.lstsq(powers, logs, rcond=None)[0], np.float64)


def find_factors(polynomial: Polynomial, first: int) -> list[float] | None:
    """Returns a factor for each eighth that makes the polynomial exact there, or None if an eighth has none."""
    factors = []
    for eighth in range(EIGHTHS):
        log_of_centre = first + LOG_PER_EIGHTH * eighth
        ideal = polynomial.centre / 2 ** ((log_of_centre - NUDGE) / LOG_UNIT)
        tried = floats_around(ideal, FACTOR_REACH)
        exact = tried[is_exact(polynomial, tried[:, None], MANTISSAS[eighth], TABLE[eighth] - log_of_centre)]
        if exact.size == 0:
            return None
        factors.append(float(exact[0]))
    return factors


def search() -> tuple[int, Polynomial, list[float]]:
    """Returns the logarithm of the mantissa that the first factor brings to the centre, and the other constants."""
    rests = TABLE - LOG_PER_EIGHTH * EIGHTH
    lowest, highest = float(rests.min()), float(rests.max())
    first = round((lowest + highest) / 2)
    series = fit_series(lowest - first, highest - first)
    # The offset is centre * u. This centre makes the factor of offset^4 equal to -1, which saves a multiplication.
    # It is rounded so that the last bits of the fit, which differ between machines, do not steer the search.
    ideal_centre = round(float(-series[3]) ** 0.25, 4)
    for centre in map(float, floats_around(ideal_centre, CENTRE_REACH)):
        polynomial = Polynomial(centre, *(to_float(series[i] / centre ** (i + 1)) for i in range(3)))
        if factors := find_factors(polynomial, first):
            return first, polynomial, factors
    sys.exit("no constants were found")


def literal(value: float) -> str:
    digits, exponent = value.hex().split("p")
    return f"{digits.rstrip('0')}p{int(exponent)}F"


def main() -> None:
    first, polynomial, factors = search()
    wanted = TABLE - LOG_PER_EIGHTH * EIGHTH - first
    if not is_exact(polynomial, np.array(factors, np.float32)[:, None], MANTISSAS, wanted).all():
        sys.exit("the constants do not give the table")
    print(f"static constexpr int kLogOfFirstCentre = {first};")
    print(f"static constexpr float kCentre = {literal(polynomial.centre)};")
    print(f"static constexpr float kLinear = {literal(polynomial.linear)};")
    print(f"static constexpr float kSquare = {literal(polynomial.square)};")
    print(f"static constexpr float kCube = {literal(polynomial.cube)};")
    # The factors appear twice, since a vector of 16 lanes is indexed by four bits.
    print(f"alignas(64) static constexpr float kFactors[16] = {{{', '.join(map(literal, 2 * factors))}}};")


if __name__ == "__main__":
    main()
