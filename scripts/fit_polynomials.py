"""Fits the polynomials of the float metrics, and prints their coefficients from the lowest power up. It needs NumPy.

Their last bits show in scores, so the sources must not take other values without recording the scores again.
"""

from collections.abc import Callable, Iterable

import numpy as np
import numpy.typing as npt

Doubles = npt.NDArray[np.float64]
Function = Callable[[Doubles], Doubles]

POINTS = 4000

# The logarithms take u = mantissa - 1, for a mantissa from sqrt(1/2) to sqrt(2).
LOG_RANGE = (0.5**0.5 - 1, 2**0.5 - 1)


def chebyshev_points(low: float, high: float, count: int = POINTS) -> Doubles:
    return (low + high) / 2 + (high - low) / 2 * np.cos(np.pi * (np.arange(count) + 0.5) / count)


def least_squares(x: Doubles, y: Doubles, powers: range, weights: Doubles | float = 1.0) -> Doubles:
    """Returns the coefficients of `powers` of x that make the squares of weights * error least."""
    terms = np.stack([weights * x**power for power in powers], axis=1)
    return np.linalg.lstsq(terms, weights * y, rcond=None)[0].astype(np.float64)


def minimax(x: Doubles, y: Doubles, powers: range, weights: Doubles | float = 1.0, rounds: int = 200) -> Doubles:
    """Makes the largest of weights * error least, by Lawson's method: each round stresses the points that fit worst."""
    stress = np.ones_like(x)
    for _ in range(rounds):
        coefficients = least_squares(x, y, powers, weights * np.sqrt(stress))
        fitted = sum(coefficient * x**power for coefficient, power in zip(coefficients, powers, strict=True))
        stress *= np.abs(weights * (fitted - y))
        stress /= stress.sum()
    return coefficients


def interpolation(function: Function, low: float, high: float, terms: int) -> Doubles:
    x = chebyshev_points(low, high, terms)
    return least_squares(x, function(x), range(terms))


def show(name: str, coefficients: Iterable[float]) -> None:
    print(f"{name}:\n  {', '.join(str(np.float32(coefficient)) + 'f' for coefficient in coefficients)}")


def fit_powers() -> None:
    u = chebyshev_points(*LOG_RANGE)
    show("powers.kernel, log_2, from the first power", minimax(u, np.log2(1 + u), range(1, 8), rounds=300))
    f = chebyshev_points(-0.5, 0.5)
    show("powers.kernel, power_of_2, from the first power", minimax(f, np.exp2(f) - 1, range(1, 6), np.exp2(-f)))


def fit_srgb() -> None:
    coded = chebyshev_points(0.04045, 1)
    light = ((coded + 0.055) / 1.055) ** 2.4
    show("cvvdp/time-inl.h, srgb_by_polynomial", minimax(coded, light, range(11), 1 / light))


def fit_float_adm() -> None:
    show("float_adm/constants.kernel, log_coefficient", interpolation(lambda u: np.log2(1 + u) / u, *LOG_RANGE, terms=8))
    show("float_adm/constants.kernel, exp_coefficient", interpolation(np.exp2, -0.51, 0.51, terms=7))


def fit_blue_rotation() -> None:
    """Fits CIEDE2000's rotation term. The source has an earlier fit, which agrees to four digits or more."""
    # The variable is 1 - cos(h - 275). An error in the root counts less where the bell is low.
    w = chebyshev_points(0, 1.3)
    root = np.exp(-((np.degrees(np.arccos(1 - w)) / 25) ** 2) / 8)
    eighth_root = least_squares(w, root - 1, range(1, 6), np.maximum(root**3, 0.002))
    show("ciede/formulas.kernel, the bell's eighth root, from the first power", eighth_root)
    bell = chebyshev_points(0, 1)
    sine = least_squares(bell, 2 * np.sin(np.radians(60 * bell)), range(1, 8, 2), 1 / bell)
    show("ciede/formulas.kernel, the sine, in odd powers", sine)


if __name__ == "__main__":
    fit_powers()
    fit_srgb()
    fit_float_adm()
    fit_blue_rotation()
