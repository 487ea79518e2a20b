"""A straight line through points, by least squares."""

from dataclasses import dataclass

import numpy as np

from sportsreg_core.stats.estimate import Estimate, Floats, student


@dataclass(frozen=True)
class StraightLine:
    """A fitted line, y = intercept + slope x, with what its intervals need."""

    slope: float
    intercept: float
    r: float
    points: int
    x_mean: float
    x_variance: float
    slope_error: float

    def at(self, x: Floats) -> Floats:
        """The line's height at each x."""
        return self.intercept + self.slope * x

    def slope_interval(self, level: float) -> Estimate:
        """The slope with Student's interval."""
        return student(self.slope, self.slope_error, self.points - 2, level)

    def band(self, x: Floats, level: float) -> tuple[Floats, Floats]:
        """The interval of the line itself, not of single points."""
        slope_half = self.slope_interval(level).high - self.slope
        half = slope_half * np.sqrt(self.x_variance + (x - self.x_mean) ** 2)
        return self.at(x) - half, self.at(x) + half

    def __repr__(self) -> str:
        return f"<y = {self.slope:.4g} x {self.intercept:+.4g}: r {self.r:.2f}, {self.points:,} points>"


def fit_line(x: Floats, y: Floats) -> StraightLine:
    """Fit a line by least squares. It takes three points or more, with at least two values of `x`."""
    (x_variance, shared), (_, y_variance) = np.cov(x, y, bias=True).tolist()
    slope, x_mean = shared / x_variance, float(x.mean())
    r = slope * (x_variance / y_variance) ** 0.5 if y_variance else 0.0
    slope_error = (max(y_variance / x_variance - slope**2, 0) / (len(x) - 2)) ** 0.5
    return StraightLine(slope, float(y.mean()) - slope * x_mean, r, len(x), x_mean, x_variance, slope_error)
