"""Write an assignment's handouts, solutions, keys and answer sheet from its stored problems."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain

from statdrill.assignment import key_tables
from statdrill.errors import located
from statdrill.paper import Paper
from statdrill.parallel import Progress, batches, spread
from statdrill.problem import labels
from statdrill.record.packing import PackedPaper
from statdrill.record.staging import Staged, Staging
from statdrill.record.store import Store
from statdrill.render import html, markdown
from statdrill.tables.write import csv_bytes, csv_text

HANDOUTS, DRILLS = "handouts", "drills"
PRINT_RUN = "instructor/print.pdf"
MARKING_KEY = "instructor/key.pdf"
_KEY_PAGES = "key-pages"
"""Staged only to be joined into `MARKING_KEY`."""
_BATCH, _PDF_BATCH = 6, 1


def _pdf(paper: Paper, solution: bool) -> bytes:
    from statdrill.render.pdf import engine, source

    return engine.compiled(source.of(paper, solution))


FORMATS: dict[str, Callable[[Paper, bool], str | bytes]] = {
    "html": html.paper,
    "md": markdown.paper,
    "pdf": _pdf,
}


def check_fonts(store: Store) -> None:
    """Raise now, before anything is committed, if there is no font for a name or the problems."""
    if "pdf" not in store.plan.formats:
        return
    students, paper = store.students(), store.first_paper()

    def probe(_: None) -> None:
        from statdrill.render.pdf import engine, from_markdown, source

        for each in students:
            with located(f"the name of {each.name} ({each.id})" if each.name else each.id):
                engine.needs_system_fonts(from_markdown.literal(f"{each.name} {each.id}"))
        with located("the title, instructions or problems"):
            engine.needs_system_fonts(source.of(paper, False) + source.of(paper, True))

    # In a worker, so that this process stays free of Typst and can still fork.
    list(spread(probe, [None]))


def stage(store: Store, staging: Staging, progress: Progress | None, handouts: bool = True) -> None:
    """Stage every file or, without `handouts`, only those that hold keys.

    This is slow, so call it outside a transaction if the class server may be running.
    """
    plan, settings, stems = store.plan, store.terms.settings, store.file_stems()
    pdf = "pdf" in plan.formats
    printed_exam = pdf and plan.kind == "exam"

    def write(batch: Sequence[PackedPaper]) -> tuple[int, list[Staged], str]:
        files: list[Staged] = []
        rows: list[tuple[str, ...]] = []
        for packed in batch:
            paper = packed.unpacked(plan, settings)
            with located(f"the paper of {paper.id}"):
                files += [staging.write(*each) for each in _files(paper, plan.formats, handouts)]
                if printed_exam:
                    staging.write(f"{_KEY_PAGES}/{paper.file_stem}.pdf", _key_page(paper))
            rows += key_tables.key_rows(paper)
        return len(batch), files, csv_text(rows)

    files: list[Staged] = []
    key, done = [csv_text([key_tables.KEY_COLUMNS])], 0
    size = _PDF_BATCH if pdf else _BATCH
    # The first is done here, so that the workers start with every page compiled. Not so a PDF,
    # since a process that has used Typst cannot fork.
    ids, here = list(stems), 0 if pdf else 1
    first = (write([store.packed(id)]) for id in ids[:here])
    rest = (list(map(store.packed, batch)) for batch in batches(ids[here:], size))
    for count, more, rows in chain(first, spread(write, rest, len(ids) > 3 * size)):
        files += more
        key.append(rows)
        done += count
        if progress:
            progress(done, len(stems))
    if printed_exam:
        files += _joined_files(staging, list(stems.values()), settings.title, handouts)
    files.append(staging.write(key_tables.KEY, csv_bytes("".join(key))))
    if handouts and plan.kind != "drill":
        columns = labels(store.first_paper().problems)
        sheet = key_tables.answer_sheet(store.students(), columns, plan.versions)
        files.append(staging.write(key_tables.ANSWER_SHEET, csv_bytes(sheet)))
    staging.record(files)


def handout_folder(kind: str) -> str:
    # A drill holds its answers, so it never goes where handouts do.
    return DRILLS if kind == "drill" else HANDOUTS


def _files(paper: Paper, formats: list[str], handouts: bool) -> Iterator[tuple[str, str | bytes]]:
    for extension in formats:
        name = f"{paper.file_stem}.{extension}"
        if handouts:
            yield f"{handout_folder(paper.kind)}/{name}", FORMATS[extension](paper, False)
        yield f"instructor/solutions/{name}", FORMATS[extension](paper, True)


def _key_page(paper: Paper) -> bytes:
    from statdrill.render.pdf import engine, source

    return engine.compiled(source.key(paper))


def _joined_files(
    staging: Staging, stems: list[str], title: str, handouts: bool
) -> Iterator[Staged]:
    """All the papers in one PDF to print, and all their keys in another to mark with."""
    from statdrill.render.pdf.join import joined

    if handouts:
        papers = (staging.root / HANDOUTS / f"{stem}.pdf" for stem in stems)
        yield staging.write(PRINT_RUN, joined(papers, title, two_sided=True))
    pages = (staging.root / _KEY_PAGES / f"{stem}.pdf" for stem in stems)
    yield staging.write(MARKING_KEY, joined(pages, f"{title}: key", two_sided=False))
