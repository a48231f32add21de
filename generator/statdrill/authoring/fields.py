"""What a user wrote in a TOML table, checked, with errors that name the key."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

import msgspec

from statdrill.errors import UserError, suggest

T = TypeVar("T")


class Table(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """A table that a user wrote: an unknown key is a typo, not something to pass over."""


def as_list(items: object) -> list[Any]:
    return items if isinstance(items, list) else [items]


def checked(data: Any, kind: type[T]) -> T:
    """`data` as a record of the format, or an error that names the key at fault."""
    try:
        return msgspec.convert(data, kind)
    except msgspec.ValidationError as error:
        raise UserError(_explain(str(error), data, kind)) from None


_WORDS = {
    "object": "a table",
    "array": "a list",
    "str": "text in quotes",
    "float": "a number",
    "int": "a whole number",
    "bool": "true or false",
    "datetime": "a date and time",
}


def _explain(message: str, data: Any, kind: Any) -> str:
    complaint, _, path = message.partition(" - at ")
    place, info = _locate(re.findall(r"\.(\w+)|\[(\d+|\.\.\.)\]", path), data, kind)
    if found := re.fullmatch(r"Object contains unknown field `(.*)`", complaint, re.S):
        known = [field.name for each in info for field in getattr(each, "fields", ())]
        return f"{place}unknown key '{found[1]}'. {suggest(found[1], known)}"
    if found := re.fullmatch(r"Object missing required field `(.*)`", complaint):
        return f"{place}'{found[1]}' is missing. Add it."
    if found := re.fullmatch(r"Invalid enum value '?(.*?)'?", complaint, re.S):
        known = [str(value) for each in info for value in getattr(each, "values", ())]
        return f"{place}'{found[1]}' is not allowed here. {suggest(found[1], known)}"

    def plainly(types: re.Match[str]) -> str:
        return " or ".join(_WORDS.get(t, t) for t in types[1].split(" | ") if t != "null")

    return f"{place}{re.sub('`(.*?)`', plainly, complaint[0].lower() + complaint[1:])}."


def _locate(path: Iterable[tuple[str, str]], data: Any, kind: Any) -> tuple[str, list[Any]]:
    """Follow msgspec's path, which leaves out table keys, to the place and the types due there."""
    from msgspec import inspect

    def options(info: Any) -> list[Any]:
        info = getattr(info, "type", info)
        return (
            [each for t in info.types for each in options(t)] if hasattr(info, "types") else [info]
        )

    def fails(item: Any, holder: Any) -> bool:
        try:
            msgspec.convert({"key": item}, holder)
        except msgspec.ValidationError:
            return True
        return False

    steps: list[str] = []
    holder, info = kind, options(inspect.type_info(kind))
    for field, index in path:
        if field:
            owner = next(each.cls for each in info if hasattr(each, "fields"))
            holder = next(f.type for f in msgspec.structs.fields(owner) if f.name == field)
            steps.append(field)
            data, info = data[field], options(inspect.type_info(holder))
        elif index != "..." and any(hasattr(each, "item_type") for each in info):
            steps[-1] += f" no. {int(index) + 1}"
            data = data[int(index)]
            info = options(next(each.item_type for each in info if hasattr(each, "item_type")))
        elif isinstance(data, Mapping) and holder is not None:
            key = next((key for key, item in data.items() if fails(item, holder)), "")
            steps.append(key)
            data, holder = data.get(key), None
            info = options(next(each.value_type for each in info if hasattr(each, "value_type")))
        else:
            break
    return (".".join(steps) + ": " if steps else ""), info
