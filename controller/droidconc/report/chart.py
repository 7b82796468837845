"""The geometry of the chart of coverage over time."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from droidconc.results.result import Result

LEFT, RIGHT, TOP, BOTTOM = 56, 940, 12, 212


@dataclass(frozen=True)
class Chart:
    lines: list[tuple[Result, str]]  # Each run with its SVG path.
    x_ticks: list[tuple[int, str]]
    y_ticks: list[tuple[int, str]]


def chart_of(results: Sequence[Result]) -> Chart | None:
    if not (drawn := [each for each in results if each.growth]):
        return None
    longest = max(1, *(max(each.seconds, each.growth[-1][1]) for each in drawn))
    unit, name = (3600, "h") if longest > 18000 else (60, "min") if longest > 300 else (1, "s")
    highest = max(1, *(count for each in drawn for *_, count in each.growth))
    y_step, x_step = _step(highest), _step(longest / unit)
    highest = y_step * math.ceil(highest / y_step)

    def x(seconds: float) -> int:
        return round(LEFT + (RIGHT - LEFT) * seconds / longest)

    def y(count: int) -> int:
        return round(BOTTOM - (BOTTOM - TOP) * count / highest)

    def path(result: Result) -> str:
        heights = {x(seconds): y(count) for _, seconds, count in result.growth}  # One for each pixel.
        stairs = "".join(f"H{across}V{height}" for across, height in heights.items())
        return f"M{LEFT} {BOTTOM}{stairs}H{max(x(result.seconds), *heights)}"

    return Chart(
        [(each, path(each)) for each in drawn],
        [(x(at * unit), f"{at} {name}") for at in range(0, int(longest / unit) + 1, x_step)],
        [(y(count), f"{count:,}") for count in range(0, highest + 1, y_step)],
    )


def _step(span: float) -> int:
    """A round number that divides the span into at most six parts."""
    return next(step for power in range(20) for digit in (1, 2, 5) if (step := digit * 10**power) * 6 >= span)  # type: ignore[no-any-return]
