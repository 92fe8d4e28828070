"""Forgiving readings of JSON values: one of another type than asked for is absent."""

from datetime import datetime
from typing import Any


def as_text(value: object) -> str:
    return value if isinstance(value, str) else ""


def as_list(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def as_integer(value: object) -> int | None:
    # Not isinstance: to Python, True is an integer.
    if type(value) is int:
        return value
    if isinstance(value, float):
        return int(value) if value.is_integer() else None
    if isinstance(value, str) and value.isascii() and value.removeprefix("-").isdigit():
        # A longer run of digits is a hash.
        return int(value) if len(value) <= 20 and -(2**63) <= int(value) < 2**63 else None
    return None


def as_time(value: object) -> datetime | None:
    try:
        time = datetime.fromisoformat(as_text(value).upper())
    except ValueError:
        return None
    return time.replace(microsecond=0) if time.tzinfo else None
