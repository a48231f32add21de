"""Whether it matters that 3/4/2027 can be read in two ways."""

from collections import defaultdict
from collections.abc import Mapping
from datetime import datetime

from statdrill.errors import UserError
from statdrill.intake.submission import Intake, Submission


def check_day_and_month(intake: Intake) -> None:
    """Refuse dates whose reading decides which answer counts; give notice of the rest."""
    submissions = [work for work in intake.submissions if not work.reason]
    otherwise = {at: work.at_otherwise for at, work in enumerate(submissions) if work.at_otherwise}
    if not otherwise:
        return
    times: dict[str, dict[int, datetime]] = defaultdict(dict)
    for position, submission in enumerate(submissions):
        if submission.at:
            times[submission.student][position] = submission.at
    notices: dict[str, str] = {}
    checked = set()
    for position, other in otherwise.items():
        submission = submissions[position]
        if submission.at is None or submission.at == other:
            continue
        taken, possible = _day(submission.at), _day(other)
        if submission.student not in checked:
            checked.add(submission.student)
            own = times[submission.student]
            exchanged = {index: otherwise.get(index, at) for index, at in own.items()}
            if _latest(submissions, own) != _latest(submissions, exchanged):
                raise UserError(
                    f"{submission.place}: the date may be {taken} or {possible}, which decides"
                    f" which answers from '{submission.student}' are the latest. Format the column"
                    " with the year first, like 2027-02-03 14:05, or download it as xlsx."
                )
        notices.setdefault(
            submission.source,
            f"{submission.place}: the date was read as {taken}, not {possible}, and the others"
            " likewise. Either way, the same answers are the latest.",
        )
    intake.notices += notices.values()


def _latest(submissions: list[Submission], times: Mapping[int, datetime]) -> dict[str, str]:
    order = sorted(times, key=lambda index: times[index].astimezone())
    return {label: text for index in order for label, text in submissions[index].answers.items()}


def _day(moment: datetime) -> str:
    return f"{moment.day} {moment:%B %Y}"
