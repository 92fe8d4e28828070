"""The object that a rule judges."""

from datetime import datetime
from typing import Any, overload

from ._condition import Condition, recency
from ._values import as_integer, as_list, as_text, as_time


class Object(dict[str, Any]):
    """A Kubernetes object: the `dict` of its JSON, with readers that no content can make fail.

    A path is keys joined by dots, such as `status.readyReplicas`.
    """

    __slots__ = ()

    def at(self, path: str) -> Any:
        """The value at a path, or `None`."""
        value: Any = self
        for key in path.split("."):
            if not isinstance(value, dict):
                return None
            value = value.get(key)
        return value

    def text(self, path: str) -> str:
        """The string at a path, or `""`."""
        return as_text(self.at(path))

    @overload
    def integer(self, path: str) -> int | None: ...
    @overload
    def integer(self, path: str, default: int) -> int: ...
    def integer(self, path: str, default: int | None = None) -> int | None:
        """The integer, or string of one, at a path. Kubernetes leaves out counters that are zero."""
        value = as_integer(self.at(path))
        return default if value is None else value

    def time(self, path: str) -> datetime | None:
        """The RFC 3339 time at a path, in whole seconds."""
        return as_time(self.at(path))

    def objects(self, path: str) -> list["Object"]:
        """The mappings in the list at a path, each with these same readers."""
        return [Object(item) for item in as_list(self.at(path)) if isinstance(item, dict)]

    @property
    def api_version(self) -> str:
        return self.text("apiVersion")

    @property
    def kind(self) -> str:
        return self.text("kind")

    @property
    def name(self) -> str:
        return self.text("metadata.name")

    @property
    def namespace(self) -> str:
        return self.text("metadata.namespace")

    @property
    def uid(self) -> str:
        return self.text("metadata.uid")

    @property
    def generation(self) -> int | None:
        return self.integer("metadata.generation")

    @property
    def labels(self) -> dict[str, str]:
        return self._strings("metadata.labels")

    @property
    def annotations(self) -> dict[str, str]:
        return self._strings("metadata.annotations")

    def _strings(self, path: str) -> dict[str, str]:
        mapping = self.at(path)
        entries = mapping.items() if isinstance(mapping, dict) else ()
        return {key: value for key, value in entries if isinstance(value, str)}

    def conditions(self, *, within: "Object | None" = None) -> list[Condition]:
        """All of `status.conditions`; or the `conditions` within a part, such as one parent's of a route."""
        generation = self.generation
        return [Condition(entry, generation) for entry in self._entries(within)]

    def condition(self, type: str, *, within: "Object | None" = None) -> Condition | None:
        """The condition of this type. Of several the newest counts, wherever it stands."""
        found = [Condition(entry, self.generation) for entry in self._entries(within) if entry.get("type") == type]
        return found[0] if len(found) == 1 else max(found, key=recency, default=None)

    def _entries(self, within: "Object | None") -> list[dict[str, Any]]:
        entries = self.at("status.conditions") if within is None else within.get("conditions")
        return [entry for entry in as_list(entries) if isinstance(entry, dict)]
