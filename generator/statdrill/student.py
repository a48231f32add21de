"""A student, as the roster describes them."""

from statdrill.problem import Record

MAX_STUDENTS = 20_000
"""On a roster, and so in an assignment."""


class Student(Record, frozen=True):
    id: str
    """What the `student` column holds in every file that we write."""
    name: str = ""
    email: str = ""
    login: str = ""
    canvas: tuple[tuple[str, str], ...] = ()
    """The identity cells of a Canvas export, by header, which its gradebook must repeat."""
