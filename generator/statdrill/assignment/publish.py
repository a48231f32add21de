"""Write an assignment's handouts, solutions, keys and answer sheet from its stored problems."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeAlias

from statdrill.assignment import sheets
from statdrill.assignment.folder import Staged, Staging
from statdrill.assignment.store import Assignment, Packed, Store
from statdrill.errors import located
from statdrill.paper import Paper
from statdrill.parallel import batches, spread
from statdrill.problem import labels
from statdrill.render import html, markdown
from statdrill.tables.write import csv_bytes, csv_text

Progress: TypeAlias = Callable[[int, int], None]
"""Told how many papers are done, out of how many."""

HANDOUTS, DRILLS = "handouts", "drills"
ROOM = "instructor/print.pdf"
MARKING_KEY = "instructor/key.pdf"
_KEY_PAGES = "key-pages"
"""Staged only to be joined into `MARKING_KEY`."""
_BATCH = 15


def _pdf(paper: Paper, solution: bool) -> bytes:
    from statdrill.render.pdf import engine, source

    return engine.compiled(source.of(paper, solution))


FORMATS: dict[str, Callable[[Paper, bool], str | bytes]] = {
    "html": html.paper,
    "md": markdown.paper,
    "pdf": _pdf,
}


def check(store: Store) -> None:
    """Raise now, before anything is committed, if there is no font for a name or the problems."""
    assignment = store.assignment
    if "pdf" not in assignment.formats:
        return
    students, paper = store.students(), store.paper(store.first_holder())

    def probe(_: None) -> None:
        from statdrill.render.pdf import engine, source, text

        for each in students:
            with located(f"the name of {each.name} ({each.id})" if each.name else each.id):
                engine.needs_system_fonts(text.quoted(f"{each.name} {each.id}"))
        with located("the title, instructions or problems"):
            engine.needs_system_fonts(source.of(paper, False) + source.of(paper, True))

    # In a worker, so that this process stays free of Typst and can still fork.
    list(spread(probe, [None]))


def stage(store: Store, staging: Staging, progress: Progress | None = None) -> None:
    """Make and record every file; the caller then publishes them.

    This is slow, and needs only the folder's lock: outside a transaction it holds up nobody.
    """
    assignment, students = store.assignment, store.students()
    pdf = "pdf" in assignment.formats
    for_a_room = pdf and assignment.kind == "exam"

    def write(batch: Sequence[Packed]) -> tuple[int, list[Staged], str]:
        files: list[Staged] = []
        rows: list[tuple[str, ...]] = []
        for packed in batch:
            paper = packed.paper(assignment)
            with located(f"the paper of {paper.id}"):
                files += [staging.write(*each) for each in _files(assignment, paper)]
                if for_a_room:
                    staging.write(f"{_KEY_PAGES}/{paper.stem}.pdf", _key_page(paper))
            rows += sheets.key_rows(paper)
        return len(batch), files, csv_text(rows)

    files: list[Staged] = []
    key, done, size = [csv_text([sheets.KEY_COLUMNS])], 0, 3 if pdf else _BATCH
    packed = ([store.packed(s.id) for s in batch] for batch in batches(students, size))
    for count, more, rows in spread(write, packed, len(students) > 2 * size):
        files += more
        key.append(rows)
        done += count
        if progress:
            progress(done, len(students))
    if for_a_room:
        files += _for_the_room(store, staging)
    files.append(staging.write(sheets.KEY, csv_bytes("".join(key))))
    if assignment.kind != "drill":
        columns = labels(store.paper(students[0].id).problems)
        sheet = sheets.answer_sheet(students, columns, assignment.versions)
        files.append(staging.write(sheets.ANSWER_SHEET, csv_bytes(sheet)))
    staging.record(files)


def _files(assignment: Assignment, paper: Paper) -> Iterator[tuple[str, str | bytes]]:
    # A drill holds its answers, so it never goes where handouts do.
    folder = DRILLS if assignment.kind == "drill" else HANDOUTS
    for extension in assignment.formats:
        name = f"{paper.stem}.{extension}"
        yield f"{folder}/{name}", FORMATS[extension](paper, False)
        yield f"instructor/solutions/{name}", FORMATS[extension](paper, True)


def _key_page(paper: Paper) -> bytes:
    from statdrill.render.pdf import engine, source

    return engine.compiled(source.key(paper))


def _for_the_room(store: Store, staging: Staging) -> Iterator[Staged]:
    from statdrill.render.pdf.join import joined

    stems, title = store.stems(), store.assignment.settings.title
    names = [f"{stems[student.id]}.pdf" for student in store.students()]
    papers = (staging.root / HANDOUTS / name for name in names)
    yield staging.write(ROOM, joined(papers, title, two_sided=True))
    pages = (staging.root / _KEY_PAGES / name for name in names)
    yield staging.write(MARKING_KEY, joined(pages, f"{title}: key", two_sided=False))
