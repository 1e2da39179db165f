"""Round numbers, for values that the program proposes."""


def significant(number: float, digits: int) -> float:
    """Rounded in decimal, so that it reads as short as it is."""
    return float(f"{number:.{digits}g}")
