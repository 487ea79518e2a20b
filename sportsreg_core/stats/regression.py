"""A straight line through points, by least squares."""

from dataclasses import dataclass

import numpy as np

from sportsreg_core.stats.estimate import Estimate, Floats, t_score


@dataclass(frozen=True)
class StraightLine:
    """A fitted line, y = intercept + slope x, with what its intervals need."""

    slope: float
    intercept: float
    r: float
    points: int
    x_mean: float
    x_squares: float
    """The sum of squared distances from `x_mean`."""
    residual_sd: float

    def at(self, x: Floats) -> Floats:
        """The line's height at each x."""
        return self.intercept + self.slope * x

    def slope_interval(self, level: float) -> Estimate:
        """The slope with Student's interval."""
        half = self._width(level) / self.x_squares**0.5
        return Estimate(self.slope, self.slope - half, self.slope + half, level)

    def band(self, x: Floats, level: float) -> tuple[Floats, Floats]:
        """The interval of the line itself, not of single points."""
        half = self._width(level) * np.sqrt(1 / self.points + (x - self.x_mean) ** 2 / self.x_squares)
        return self.at(x) - half, self.at(x) + half

    def __repr__(self) -> str:
        return f"<y = {self.slope:.4g} x {self.intercept:+.4g}: r {self.r:.2f}, {self.points:,} points>"

    def _width(self, level: float) -> float:
        return t_score(level, self.points - 2) * self.residual_sd


def fit_line(x: Floats, y: Floats) -> StraightLine:
    """Fit a line by least squares. It takes three points or more, with at least two values of `x`."""
    across, up = x - x.mean(), y - y.mean()
    x_squares, y_squares = float(across @ across), float(up @ up)
    slope = float(across @ up) / x_squares
    return StraightLine(
        slope=slope,
        intercept=float(y.mean() - slope * x.mean()),
        r=slope * (x_squares / y_squares) ** 0.5 if y_squares else 0.0,
        points=len(x),
        x_mean=float(x.mean()),
        x_squares=x_squares,
        residual_sd=(max(y_squares - slope**2 * x_squares, 0) / (len(x) - 2)) ** 0.5,
    )
