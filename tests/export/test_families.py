"""Every shipped template, in both systems: each key scores full marks and each mistake none."""

import html
import re
from decimal import ROUND_HALF_UP, Decimal

import pytest

from statdrill.authoring.library import shipped

VERSIONS = 5
pytestmark = pytest.mark.parametrize("template", shipped("templates"))


def exact(number):
    return Decimal(int(number.numerator)) / Decimal(int(number.denominator))


def spellings(part, value):
    """In full, and rounded as the prompt asks."""
    return [exact(value), exact(value).quantize(Decimal(10) ** -part.places, ROUND_HALF_UP)]


def check_numbers(part, fields):
    step = Decimal(10) ** -part.places
    for field, key, low, high in zip(fields, part.key, part.low, part.high, strict=True):
        assert all(field.credit(typed) == 1 for typed in spellings(part, key))
        assert field.credit(exact(low) - step) == field.credit(exact(high) + step) == 0
    for mistake in part.mistakes:
        for typed in zip(*[spellings(part, each) for each in mistake.value], strict=True):
            credits = [field.credit(each) for field, each in zip(fields, typed, strict=True)]
            assert 0 in credits, mistake.name


def test_moodle(template, moodle, dealt):
    questions = moodle(template, VERSIONS)
    assert len({question.category for question in questions}) == 1
    for question, problem in zip(questions, dealt(template, VERSIONS), strict=True):
        gaps = iter(question.gaps)
        total = sum(gap.weight for gap in question.gaps)
        worth = sum(part.points for part in problem.parts)
        for part in problem.parts:
            own = [next(gaps) for _ in part.key]
            assert sum(gap.weight for gap in own) * worth == part.points * total
            if part.options:
                credits = [each.credit for each in own[0].alternatives]
                assert credits == [index == part.key[0] for index in range(len(part.options))]
                assert own[0].kind == "MULTICHOICE_V"
                continue
            check_numbers(part, own)
            for gap, low, high in zip(own, part.low, part.high, strict=True):
                assert gap.credit(exact(low)) == gap.credit(exact(high)) == 1
            for mistake in part.mistakes if part.kind != "line" else ():
                for typed in spellings(part, mistake.value[0]):
                    assert own[0].match(typed).feedback.startswith("<strong>")
                feedback = html.unescape(own[0].match(exact(mistake.value[0])).feedback)
                assert mistake.title.split("\\")[0] in feedback
        assert next(gaps, None) is None
        for gap in question.gaps:
            assert gap.kind != "NUMERICAL" or all("\\" not in a.feedback for a in gap.alternatives)
        assert ("equal shares" in question.text) == (total != worth)
        assert not re.search(r"NUMERICAL|MULTICHOICE|%0%|<img", question.text)
        assert ("@@PLUGINFILE@@/plot.png" in question.solution) == bool(problem.plot)
        assert [png[:4] for png in question.files.values()] == [b"\x89PNG"] * bool(problem.plot)


def test_canvas(template, canvas, dealt):
    (quiz,) = canvas(template, VERSIONS)
    assert {len(items) for _, items in quiz.groups} == {VERSIONS}
    for version, problem in enumerate(dealt(template, VERSIONS)):
        groups = iter(quiz.groups)
        for part in problem.parts:
            points, own = zip(*[next(groups) for _ in part.key], strict=True)
            items = [group[version] for group in own]
            assert sum(points) == pytest.approx(exact(part.points), abs=Decimal("0.0001"))
            if part.options:
                assert items[0].right == [list(items[0].options)[int(part.key[0])]]
            else:
                assert [len(item.ranges) for item in items] == [1] * len(items)
                check_numbers(part, items)
            for item in items:
                assert item.feedback["general_fb"]
                assert "<img" not in item.text
        assert next(groups, None) is None
