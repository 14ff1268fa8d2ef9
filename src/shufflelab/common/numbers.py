"""Numbers as tables and messages show them."""


def number(value: float) -> str:
    """Three significant digits, and all the digits of a whole number."""
    return f"{value:.0f}" if 100 <= abs(value) < 1e9 else f"{value:.3g}"
