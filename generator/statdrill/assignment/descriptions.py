"""An adjustment in words, as the instructor sees it listed."""

from statdrill.algebra.numbers import ZERO
from statdrill.errors import listed, quoted
from statdrill.record.adjustments import (
    Accept,
    Adjustment,
    Assign,
    ChooseOption,
    CorrectAnswer,
    Discard,
    NewTolerance,
    Ruling,
    SettleAnswers,
)
from statdrill.render.phrases import points


def describe(adjustment: Adjustment) -> str:
    match adjustment:
        case SettleAnswers([Ruling(student, label, typed, _, str(text))]):
            return f"read {student}'s {label}, {quoted(typed)}, as {quoted(text)}"
        case SettleAnswers([Ruling(student, label, _, _, _, given)]):
            return f"give {student} {points(given or ZERO)} for {label}"
        case SettleAnswers(rulings):
            marks = "full marks" if any(each.points for each in rulings) else "no marks"
            return f"give {marks} for {listed(f'{r.student} {r.label}' for r in rulings)}"
        case Assign(number, student, version):
            which = f", version {version}" if version else ""
            return f"count submission {number} for {student}{which}"
        case Accept(assigned):
            return f"count submission {', '.join(str(each.submission) for each in assigned)}"
        case Discard(numbers):
            return f"discard submission {', '.join(map(str, numbers))}"
        case NewTolerance(label, written):
            return f"set the tolerance of {label} to {written}"
        case CorrectAnswer(label, expression):
            return f"correct the answer of {label} to {expression}"
        case ChooseOption(label, name, paper):
            where = f" on paper {paper}" if paper else ""
            return f"make {name} the right option of {label}{where}"
        case _:
            return f"drop {adjustment.label}"
