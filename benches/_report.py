"""Prints figures and, with `--check`, fails if one misses its target."""

import sys

_missed: list[str] = []


def figure(name: str, value: float, unit: str, at_most: float | None = None) -> None:
    verdict = "" if at_most is None else f"{'within' if value <= at_most else 'MISSES'} {at_most:g}"
    print(f"{name:<64}{value:>10.2f} {unit:<6}{verdict}", flush=True)
    if at_most is not None and value > at_most:
        _missed.append(name)


def finish() -> None:
    if _missed and "--check" in sys.argv:
        sys.exit(f"Missed: {'; '.join(_missed)}")
