"""All that a rule can learn beyond its object."""

import json
from datetime import UTC, datetime
from typing import Any, Protocol

from ._object import Object


class Host(Protocol):
    """kubehale itself in a component, and a test's case outside one."""

    def params(self) -> str: ...
    def now(self) -> int: ...
    def reports_status(self) -> bool | None: ...
    def lookup(self, api_version: str, kind: str, by: str, value: str) -> list[str] | None: ...


current: Host | None = None


def _host() -> Host:
    if current is None:
        raise RuntimeError("no object is being judged; call this in the rule's function, and test that with judge()")
    return current


def params() -> dict[str, Any]:
    """The parameters that the user bound to this rule, over the defaults of the manifest."""
    bound: dict[str, Any] = json.loads(_host().params())
    return bound


def now() -> datetime:
    """The time of the evaluation, in UTC. In the sandbox `datetime.now` gives the same; in a test only this does."""
    return datetime.fromtimestamp(_host().now(), UTC)


def reports_status() -> bool | None:
    """Whether the object's kind has a status subresource or a `status` in its schema; `None` if the host cannot tell."""
    return _host().reports_status()


def log(message: object) -> None:
    """Writes a line for the rule's author, which users see only on request. So does `print`."""
    print(message)


def lookup(
    api_version: str, kind: str, *, named: str | None = None, labelled: str | None = None, owned_by: str | None = None
) -> list[Object] | None:
    """Related objects, sorted by name: by name, by label selector, or by the uid of their owner.

    `None` says that the host cannot see that kind, which is not the same as there being no such object. The manifest
    must declare the kind under `lookups`.
    """
    ways = {"named": named, "labelled": labelled, "owned_by": owned_by}
    given = [(by, value) for by, value in ways.items() if value is not None]
    if len(given) != 1 or not all(isinstance(text, str) for text in (api_version, kind, given[0][1])):
        raise TypeError("lookup takes an apiVersion, a kind, and one of named, labelled and owned_by, each a str")
    found = _host().lookup(api_version, kind, *given[0])
    return None if found is None else [Object(json.loads(text)) for text in found]
