"""Find and load templates, with the stories and mistakes that they use."""

import re
import tomllib
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from statdrill.authoring import typos
from statdrill.authoring.fields import as_list, checked
from statdrill.authoring.template import MistakeSpec, Story, TopicSpec
from statdrill.errors import UserError, located, suggest
from statdrill.problem import Record
from statdrill.tables.text import read_text

MAX_BYTES = 200_000
_PACKAGE = Path(__file__).parents[1]
SHIPPED = _PACKAGE / "shipped" if (_PACKAGE / "shipped").is_dir() else _PACKAGE.parents[1]
_SHIPPED_FOLDERS = [SHIPPED / each for each in ("templates", "banks", "solutions")]

_parsed = lru_cache(maxsize=128)(tomllib.loads)


class Source(Record, frozen=True):
    """A template with all that it refers to, so that an assignment can keep its own copy."""

    name: str
    file: str
    data: dict[str, Any]
    stories: dict[str, dict[str, Story]]
    mistakes: dict[str, MistakeSpec]


@cache
def shipped(folder: str) -> list[str]:
    """The names of the shipped `templates` or `banks`."""
    return sorted(path.stem for path in (SHIPPED / folder).glob("*.toml"))


def find(name: str | Path, folder: str, beside: Path = Path()) -> Path:
    """The user's file of that name, or else the shipped one."""
    own = beside / name
    if own.suffix.lower() == ".toml" and own.is_file():
        return own
    if str(name) in shipped(folder):
        return SHIPPED / folder / f"{name}.toml"
    if Path(f"{own}.toml").is_file():
        return Path(f"{own}.toml")
    noun = folder.removesuffix("s")
    if own.suffix or len(Path(name).parts) > 1:
        raise UserError(f"{own}: there is no such {noun}. Give the path of a .toml file.")
    raise UserError(
        f"there is no {noun} '{name}'. {suggest(str(name), shipped(folder))} "
        "For your own, give the path of its .toml file."
    )


def read_toml(path: Path) -> dict[str, Any]:
    """The file's tables. They are shared with later readers: do not change them."""
    if path.stat().st_size > MAX_BYTES:
        raise UserError(f"{path}: the file is over {MAX_BYTES // 1000} kB. Split it up.")
    try:
        # TOML is UTF-8 by definition, and detecting an encoding is slow.
        text = read_text(path, "utf-8")
    except UserError:
        text = read_text(path)
    try:
        data = _parsed(text)
    except (ValueError, RecursionError) as error:
        raise UserError(
            f"{path}: this is not valid TOML: {error}. Check the quotes and brackets there; "
            "use straight quotes, and single ones round text that has a backslash."
        ) from None
    if not _is_shipped(path):
        with located(path):
            typos.refuse_control_characters(data, text)
    return data


def load_template(name: str | Path, beside: Path = Path()) -> Source:
    path = find(name, "templates", beside)
    return _shipped_template(path) if _is_shipped(path) else _template(path)


@cache
def _shipped_template(path: Path) -> Source:
    return _template(path)


def _template(path: Path) -> Source:
    data = read_toml(path)
    file = path.name if _is_shipped(path) else str(path)
    with located(file):
        if "problems" in data and "parts" not in data:
            raise UserError("this is a bank, and a template is needed here.")
        if not _is_shipped(path) and (typo := next(typos.stray_words(data, misspelt=True), "")):
            raise UserError(typo)
        words = {text for _, text in typos.texts(data)}
        variants = data.get("variants")
        tables = [data, *(variants if isinstance(variants, list) else ())]
        wanted = {table["stories"] for table in tables if _names_stories(table)}
        stories = {each: _stories(each, path.parent) for each in sorted(wanted)}
    mistakes = {name: spec for name, spec in catalogue().items() if name in words}
    return Source(path.stem, file, data, stories, mistakes)


@cache
def catalogue() -> dict[str, MistakeSpec]:
    """The shipped mistakes. Each has one name across all templates."""
    mistakes: dict[str, MistakeSpec] = {}
    for path in sorted((SHIPPED / "solutions" / "mistakes").glob("*.toml")):
        with located(path):
            mistakes |= checked(read_toml(path), dict[str, MistakeSpec])
    return mistakes


@cache
def topics() -> dict[str, list[str]]:
    """The shipped templates under each topic."""
    found: dict[str, list[str]] = {}
    for name in shipped("templates"):
        for topic in as_list(read_toml(find(name, "templates"))["topic"]):
            found.setdefault(topic, []).append(name)
    return found


@cache
def topic_words() -> dict[str, TopicSpec]:
    """The title and description of each shipped topic, in teaching order."""
    path = SHIPPED / "templates" / "topics" / "topics.toml"
    return checked(read_toml(path), dict[str, TopicSpec])


def _is_shipped(path: Path) -> bool:
    return any(path.is_relative_to(folder) for folder in _SHIPPED_FOLDERS)


def _names_stories(table: Any) -> bool:
    return isinstance(table, dict) and isinstance(table.get("stories"), str)


def _stories(name: str, beside: Path) -> dict[str, Story]:
    # A name and never a path: a template must not be able to reach other files.
    if not re.fullmatch(r"[\w-]{1,100}", name):
        raise UserError(f"stories: '{name}' is not a plain name. Give the file's name, less .toml.")
    for folder in (beside, SHIPPED / "templates"):
        if (path := folder / "stories" / f"{name}.toml").is_file():
            data = read_toml(path)
            with located(path):
                return checked(data, dict[str, Story])
    raise UserError(
        f"stories: there is no stories/{name}.toml beside the template. "
        + suggest(name, shipped("templates/stories"))
    )
