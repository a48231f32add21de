"""Join PDFs into one file for the copier.

pypdf's own writer holds every object until the end, a gigabyte for a large class. Here each
file's objects are renumbered and written out at once.
"""

from collections.abc import Iterable
from io import BytesIO
from pathlib import Path

from pypdf import PageObject, PdfReader
from pypdf.generic import (
    ArrayObject,
    DictionaryObject,
    IndirectObject,
    NameObject,
    PdfObject,
    TextStringObject,
)

_CATALOG, _PAGES, _INFO = 1, 2, 3


def joined(files: Iterable[Path], title: str, two_sided: bool) -> bytes:
    """With `two_sided`, a blank page follows any odd one, so each file starts a fresh sheet."""
    out = _Output()
    pages: list[int] = []
    for file in files:
        with PdfReader(file) as reader:
            numbers: dict[int, int] = {}
            own = [DictionaryObject(page) for page in reader.pages]
            if two_sided and len(own) % 2:
                size = reader.pages[-1].mediabox
                own.append(PageObject.create_blank_page(None, size.width, size.height))
            for page in own:
                page.pop("/Parent", None)
                out.renumber(page, numbers)
                page[NameObject("/Parent")] = IndirectObject(_PAGES, 0, None)
                pages.append(out.add(page))
    kids = " ".join(f"{number} 0 R" for number in pages)
    out.add(f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>", _PAGES)
    out.add(f"<</Type/Catalog/Pages {_PAGES} 0 R>>", _CATALOG)
    out.add(DictionaryObject({NameObject("/Title"): TextStringObject(title)}), _INFO)
    return out.finished()


class _Output:
    def __init__(self) -> None:
        self.data = BytesIO()
        self.data.write(b"%PDF-1.7\n%\x80\x80\x80\x80\n")
        self.offsets = [0] * _INFO

    def renumber(self, item: PdfObject, numbers: dict[int, int]) -> PdfObject:
        """Write what `item` refers to. `numbers` maps one file's object numbers to ours."""
        if isinstance(item, IndirectObject):
            if item.idnum not in numbers:
                found = item.get_object()
                assert found is not None
                numbers[item.idnum] = self.add(self.renumber(found, numbers))
            return IndirectObject(numbers[item.idnum], 0, None)
        if isinstance(item, DictionaryObject):
            item.update({name: self.renumber(each, numbers) for name, each in item.items()})
        elif isinstance(item, ArrayObject):
            item[:] = [self.renumber(each, numbers) for each in item]
        return item

    def add(self, item: PdfObject | str, number: int = 0) -> int:
        if not number:
            self.offsets.append(0)
            number = len(self.offsets)
        self.offsets[number - 1] = self.data.tell()
        self.data.write(b"%d 0 obj\n" % number)
        if isinstance(item, str):
            self.data.write(item.encode())
        else:
            item.write_to_stream(self.data)
        self.data.write(b"\nendobj\n")
        return number

    def finished(self) -> bytes:
        start, size = self.data.tell(), len(self.offsets) + 1
        self.data.write(b"xref\n0 %d\n0000000000 65535 f \n" % size)
        self.data.writelines(b"%010d 00000 n \n" % offset for offset in self.offsets)
        trailer = f"<</Size {size}/Root {_CATALOG} 0 R/Info {_INFO} 0 R>>"
        self.data.write(f"trailer\n{trailer}\nstartxref\n{start}\n%%EOF\n".encode())
        return self.data.getvalue()
