"""The lines that the drivers print."""

from typing import Any

Row = dict[str, Any]


def nanoseconds(row: Row) -> float:
    return float(row["ns_per_item"] if "ns_per_item" in row else row["ms_per_frame"] * 1e6)


def show_time(row: Row) -> str:
    time = nanoseconds(row)
    units = ((1e9, "s"), (1e6, "ms"), (1e3, "µs"))
    scale, unit = next((pair for pair in units if time >= pair[0]), (1, "ns"))
    return f"{time / scale:.3g} {unit}"
