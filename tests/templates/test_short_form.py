"""Short templates: keys against numpy, and what the queries bring by default."""

from pathlib import Path

import numpy as np
import pytest

from drawn import keys, problems
from helpers import refusal, write
from statdrill import draw, mark_problem
from statdrill.authoring import library, query_files
from statdrill.linting.lint import lint

SHORT = Path(__file__).parent / "short"
TEN_LINES = (SHORT / "two-slopes.toml").read_text("utf-8")
PINS = {"coefficients": "20,3,8,-0.5", "at": 4, "story": "repairs"}


def lines(b, level, x):
    """y ~ x * group, with the levels numbered from 0."""
    others = np.arange(1, len(b) // 2) == level
    return np.concatenate([[1, x], others, x * others]) @ b


def parallel(b, level, x):
    return np.concatenate([[1, x], np.arange(1, len(b) - 1) == level]) @ b


def line(f):
    return [f(0), f(1) - f(0)]


def root(f):
    return np.roots(line(f)[::-1])[0]


def chance(eta):
    return 1 / (1 + np.exp(-eta))


def two_slopes(b, v):
    return {
        "slope_b": lines(b, 1, 1) - lines(b, 1, 0),
        "line_b": line(lambda x: lines(b, 1, x)),
        "gap": lines(b, 1, v["at"]) - lines(b, 0, v["at"]),
    }


def four_levels(b, v):
    def gap(x):
        return lines(b, 3, x) - lines(b, 2, x)

    return {
        "slope_a": lines(b, 0, 1) - lines(b, 0, 0),
        "slope_c": lines(b, 2, 1) - lines(b, 2, 0),
        "slopes": gap(1) - gap(0),
        "gap_line": line(gap),
        "gap": gap(v["at"]),
        "fit": lines(b, 2, v["at"]),
        "rise": lines(b, 2, 7 + v["step"]) - lines(b, 2, 7),
        "meet": root(gap),
        "count": 8,
    }


def additive(b, v):
    return {
        "fit_a": parallel(b, 0, v["at"]),
        "fit_c": parallel(b, 2, v["at"]),
        "gap": parallel(b, 2, 7) - parallel(b, 1, 7),
        "line_b": line(lambda x: parallel(b, 1, x)),
        "slope": parallel(b, 2, 1) - parallel(b, 2, 0),
    }


def two_factors(b, v):
    a = np.eye(3)[:, 1:]
    m = np.array([[np.concatenate([[1], row, [j], j * row]) @ b for j in (0, 1)] for row in a])
    added = m[1, 0] + m[0, 1] - m[0, 0]
    found = {"cell": m[1, 1], "added": added, "departure": m[1, 1] - added}
    found |= {"gap": m[1, 1] - m[0, 1], "other_gap": m[2, 0] - m[1, 0]}
    return found | {"additive_count": 4, "combined_count": 6, "width": 6}


def two_covariates(b, v):
    def fit(x, z):
        return np.array([1, x, z, x * z]) @ b

    x, z = v["u"], v["v"]
    grid = [(i, j) for i in (0, 1) for j in (0, 1)]
    design = [[1, i - v["r"], j - v["h"], (i - v["r"]) * (j - v["h"])] for i, j in grid]
    centred = np.linalg.solve(design, [fit(*each) for each in grid])
    return {
        "slope": fit(1, z) - fit(0, z),
        "line": line(lambda x: fit(x, z)),
        "fit": fit(x, z),
        "rise": fit(x, 3) - fit(x, 0),
        "both": fit(x + 1, z + 2) - fit(x, z),
        "centred_slope": centred[1],
        "centred_intercept": centred[0],
    }


def log_link(b, v):
    def mean(level, x=7):
        return np.exp(parallel(b, level, x))

    return {
        "factor": mean(1) / mean(0),
        "percent": 100 * (mean(1) - mean(0)) / mean(0),
        "between": 100 * (mean(2) - mean(1)) / mean(1),
        "steps": 100 * (mean(0, 7 + v["step"]) - mean(0)) / mean(0),
        "line": line(lambda x: parallel(b, 1, x)),
        "fit": mean(1, v["at"]),
        "gap": mean(1, v["at"]) - mean(0, v["at"]),
    }


def logit(b, v):
    def p(level, x=v["at"]):
        return chance(lines(b, level, x))

    def odds(*point):
        return p(*point) / (1 - p(*point))

    later, target = v["at"] + v["step"], np.log(v["cutoff"] / (1 - v["cutoff"]))
    return {
        "slope_b": np.log(odds(1, 1) / odds(1, 0)),
        "ratio_b": odds(1, later) / odds(1),
        "ratio": odds(1) / odds(0),
        "log_odds": np.log(odds(1)),
        "odds": odds(1),
        "chance": p(1),
        "gap": p(1) - p(0),
        "rise": p(1, later) - p(1),
        "log_gap": line(lambda x: np.log(odds(1, x) / odds(0, x))),
        "reached": root(lambda x: lines(b, 1, x) - target),
    }


def inference(b, v):
    error = v["se.b2"]
    return {
        "z": b[2] / error,
        "shifted": (b[2] - 1) / error,
        "low": b[2] - 1.96 * error,
        "high": b[2] + 1.96 * error,
        "ratio_low": np.exp(b[2] - 1.96 * error),
        "ratio_high": np.exp(b[1] + 1.645 * v["se.b1"]) ** v["span"],
        "term": b[1] * v["at"],
    }


def relevel(b, v):
    points = [(level, x) for level in range(3) for x in (0, 1)]
    design = [[1, x, g == 0, g == 2, x * (g == 0), x * (g == 2)] for g, x in points]
    c = np.linalg.solve(np.array(design, float), [lines(b, *point) for point in points])
    return {"intercept": c[0], "slope": c[1], "old": c[2], "other": c[3], "interaction": c[5]}


def curve(b, v):
    fit = np.polynomial.Polynomial(b)
    return {
        "fit": fit(v["at"]),
        "slope": fit.deriv()(v["at"]),
        "rise": fit(v["at"] + v["step"]) - fit(v["at"]),
        "turn": fit.deriv().roots()[0],
    }


def logged(b, v):
    median = np.exp(b[0]) * v["at"] ** b[1]
    return {
        "median": median,
        "expected": median * np.exp(v["spread"] ** 2 / 2),
        "percent": 100 * ((1 + v["rise"] / 100) ** b[1] - 1),
    }


def known_start(b, v):
    eta = np.log(v["known"] / (1 - v["known"]))
    return {"later": chance(eta + b[1] * v["step"]), "other": chance(eta + b[2])}


def coded(b, v):
    # Each contrast is a level's mean minus the average of the later ones.
    later = np.triu(np.ones((3, 4)), 1)
    contrasts = np.eye(3, 4) - later / later.sum(axis=1, keepdims=True)
    m = np.linalg.solve([np.full(4, 1 / 4), *contrasts], b)
    return {"second": m[1], "last": m[3], "gap": m[2] - m[0], "count": 4}


def rates(b, v):
    rate = np.exp(parallel(b, 1, v["at"]))
    return {"ratio": np.exp(b[2]), "count": v["years"] * rate, "rate": rate}


def rows(b, v):
    return {
        "slope": lines(b, 1, 1) - lines(b, 1, 0),
        "fit": lines(b, 1, v["w"]),
        "gap": lines(b, 1, v["w"]) - lines(b, 0, v["w"]),
        "t": b[1] / v["se.b1"],
    }


EVERY = sorted(SHORT.glob("*.toml"))
each_template = pytest.mark.parametrize("path", EVERY, ids=lambda path: path.stem)


@each_template
def test_keys_agree_with_numpy(path):
    for _, problem in problems(path, 12):
        values = {name: float(value) for name, value in problem.values.items()}
        b = np.array([values[f"b{n}"] for n in range(9) if f"b{n}" in values])
        expected = globals()[path.stem.replace("-", "_")](b, values)
        found = {name: key for name, key in keys(problem).items() if not isinstance(key, str)}
        assert found.keys() == expected.keys()
        for name, key in found.items():
            assert key == pytest.approx(expected[name], rel=1e-9, abs=1e-9), name


@each_template
def test_lint_finds_nothing(path):
    (report,) = lint(path, draws=40)
    assert report.faults == []


@each_template
def test_each_part_is_whole(path):
    problem = draw(path, seed=1)
    assert problem.setup
    assert problem.plot
    for part in problem.parts:
        assert part.ask[0].isupper()
        assert part.method
        assert part.mistakes


def test_every_query_is_tried():
    text = "".join(path.read_text("utf-8") for path in EVERY).replace("new.", '"')
    assert [name for name in query_files.names() if f'"{name}(' not in text] == []


def test_every_mistake_in_a_query_file_is_in_the_catalogue():
    for path in (library.SHIPPED / "templates" / "queries").rglob("*.toml"):
        data = library.read_toml(path)
        for table in (data, *data.get("variants", ())):
            part = table.get("part", {})
            used = {*table.get("eta_mistakes", ()), *part.get("mistakes", ())}
            used |= {each["mistake"] for each in part.get("options", ()) if "mistake" in each}
            assert used <= library.catalogue().keys(), path.name


def changed(tmp_path, old="", new="", more="", pins=PINS):
    assert old in TEN_LINES
    return draw(write(tmp_path / "t.toml", TEN_LINES.replace(old, new) + more), seed=1, pins=pins)


def mistakes(part):
    return {mistake.name: [float(each) for each in mistake.value] for mistake in part.mistakes}


def verdicts(problem, answers):
    return [mark.verdict for mark in mark_problem(problem, answers)]


def test_the_ten_lines_have_the_mistakes_of_the_long_form(tmp_path):
    slope, fitted, gap = changed(tmp_path).parts
    assert mistakes(slope) == {"contrast-as-slope": [-0.5], "reference-slope": [3]}
    assert mistakes(fitted) == {
        "intercept-contrast-omitted": [20, 2.5],
        "reference-slope": [28, 3],
        "contrast-as-slope": [28, -0.5],
        "contrasts-as-line": [8, -0.5],
        "reference-line": [20, 3],
    }
    assert mistakes(gap) == {
        "intercept-contrast-only": [8],
        "interaction-as-difference": [-0.5],
        "slope-contrast-only": [-2],
        "reversed": [-6],
    }
    assert (slope.unit, gap.unit) == ("hundreds of dollars per year", "hundreds of dollars")
    assert ["Check" in part.solution for part in (slope, fitted, gap)] == [False, False, True]


def test_the_mistakes_follow_the_model():
    between = {part.name: part for part in draw(SHORT / "four-levels.toml", seed=1).parts}["gap"]
    assert {"compared-with-reference", "contrasts-added"} < mistakes(between).keys()
    under_logit = {part.name: part for part in draw(SHORT / "logit.toml", seed=1).parts}["gap"]
    assert {"eta-change-as-mean-change", "odds-as-probability"} < mistakes(under_logit).keys()


@pytest.mark.parametrize(
    ("answers", "expected"),
    [
        (["7", "28 + 7x", "24"], ["incorrect", "follow-through", "follow-through"]),
        (["2.5", "30 + 2.5x", "8"], ["correct", "incorrect", "follow-through"]),
        (["7", "", "24"], ["incorrect", "blank", "follow-through"]),
        (["7", "28 + 7x", "25"], ["incorrect", "follow-through", "incorrect"]),
    ],
)
def test_an_error_costs_once(tmp_path, answers, expected):
    assert verdicts(changed(tmp_path), answers) == expected


def test_an_error_is_carried_through_a_link():
    problem = draw(SHORT / "logit.toml", seed=1)
    own = {"log_odds": "1.7", "odds": f"{np.exp(1.7):.3f}", "chance": f"{chance(1.7):.3f}"}
    found = verdicts(problem, [own.get(part.name, "") for part in problem.parts])
    assert found[3:6] == ["incorrect", "follow-through", "follow-through"]


def test_predictions_stay_in_the_storys_range():
    for _, problem in problems(SHORT / "two-slopes.toml", 100):
        v = {name: float(value) for name, value in problem.values.items()}
        b = np.array([v[f"b{n}"] for n in range(4)])
        fits = np.array([[lines(b, level, x) for x in (0, v["x_max"])] for level in (0, 1)])
        assert v["low"] - 1e-9 <= fits.min() <= fits.max() <= v["high"] + 1e-9
        assert np.prod(fits[:, 1] - fits[:, 0]) > 0


GAP = 'gap = "difference(B, A, x=at)"'


def gap_with(tmp_path, keys):
    return changed(tmp_path, GAP, f'[parts.gap]\nanswer = "difference(B, A, x=at)"\n{keys}').parts[
        2
    ]


def test_one_key_overrides_one_default(tmp_path):
    usual, own = changed(tmp_path).parts[2], gap_with(tmp_path, 'ask = "So: <default>"\nunit = ""')
    assert (own.ask, own.unit) == (f"So: {usual.ask}", None)
    assert (own.solution, own.mistakes, own.routes) == (
        usual.solution,
        usual.mistakes,
        usual.routes,
    )


def test_mistakes_merge_or_are_left_out(tmp_path):
    own = 'mistakes = { own-line-as-difference = "mean(B, x=at)", reversed = "1" }\n'
    found = mistakes(gap_with(tmp_path, own + 'without = ["slope-contrast-only"]'))
    assert list(found.items())[:2] == [("own-line-as-difference", [38]), ("reversed", [1])]
    assert list(found)[2:] == ["intercept-contrast-only", "interaction-as-difference"]
    bare = gap_with(tmp_path, 'without = ["mistakes", "via"]')
    assert (bare.mistakes, bare.routes, "Check" in bare.solution) == ((), (), False)


def test_an_authors_route_is_the_check_only_with_its_own_words(tmp_path):
    via = 'via = "line_b(at) - mean(A, x=at)"\n'
    assert gap_with(tmp_path, via).solution == changed(tmp_path).parts[2].solution
    assert "intercept" in gap_with(tmp_path, via + 'check = "Again."').solution.split("Again.")[1]


def test_the_whole_problems_defaults_can_be_left_out_or_added_to(tmp_path):
    bare = changed(tmp_path, "[parts]", 'without = ["plot", "setup"]\n[parts]')
    assert (bare.plot, bare.setup) == (None, "")
    more = changed(tmp_path, more='[plot]\ncaption = "Mine."\nalso = [{ curve = "30" }]')
    assert (more.plot.caption, len(more.plot.series)) == ("Mine.", 4)


def test_a_template_in_full_takes_no_defaults(tmp_path):
    head = TEN_LINES.partition("[parts]")[0] + 'stem = "{{ model }}"\n'
    part = '[parts.slope]\nask = "Slope?"\nanswer = "slope(x, B)"'
    plain = draw(write(tmp_path / "t.toml", head + part), seed=1)
    assert (plain.plot, plain.parts[0].unit, plain.parts[0].mistakes) == (None, None, ())
    assert draw(write(tmp_path / "t.toml", f"{head}defaults = true\n{part}")).parts[0].mistakes


def test_nothing_rests_on_a_withheld_coefficient(tmp_path):
    text = TEN_LINES.replace("] } }", '] }, withheld = ["b0"] }').replace('line_b = "mean(B)"', "")
    problem = draw(write(tmp_path / "t.toml", text), seed=1)
    assert problem.parts[1].routes
    assert "b0" not in repr(problem.parts)
    assert "b_{0}" not in problem.parts[1].solution
    gap, bar = problem.plot.series
    shift, tilt = (float(problem.values[name]) for name in ("b2", "b3"))
    for x, height in (*gap.points, bar.points[1]):
        assert height == pytest.approx(shift + tilt * x)
    assert bar.points[0][1] == 0


def test_a_usual_mistake_that_no_draw_keeps_apart_is_dropped(tmp_path):
    problem = changed(tmp_path, '"x:group" = "tilt"', '"x:group" = 0.001', pins={})
    assert "reference-slope" not in mistakes(problem.parts[0])


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        ("diference(B, A, x=at)", "Did you mean 'difference'"),
        ("difference(B, x=at)", "say what is compared"),
        ("difference(B, B)", "say what is compared"),
        ("difference(B, C)", "'C' is not a level"),
        ("change(x, to=3)", "both x= and to="),
        ("ratio(B, A, x=at)", "only under a log or logit link"),
        ("odds_ratio(B, A, x=at)", "logit"),
        ("lower(x)", "critical="),
        ("turning_point(x)", "I(x^2)"),
        ("departure(B)", "two factors"),
        ("2 * at", "'ask' is missing"),
    ],
)
def test_a_faulty_query(tmp_path, answer, words):
    path = write(tmp_path / "t.toml", TEN_LINES.replace(GAP, f'gap = "{answer}"'))
    message = refusal("show", path)
    assert "parts.gap" in message
    assert words in message


def test_a_curve_is_not_asked_for_as_a_line(tmp_path):
    text = TEN_LINES.replace('group",', 'group", link = "log",', 1)
    assert "eta()" in refusal("show", write(tmp_path / "t.toml", text))


def test_an_authors_text_can_use_the_querys_phrases(tmp_path):
    ask = gap_with(tmp_path, 'ask = "<where>, compare the <mean> for <level> and <other>."').ask
    assert ask == (
        "When vehicle age is 4 years, compare the predicted repair cost for Chain and Dealer."
    )


@pytest.mark.parametrize("name", ["group", "y", "B", "x"])
def test_a_part_cannot_take_the_place_of_a_word(tmp_path, name):
    path = write(tmp_path / "t.toml", TEN_LINES.replace("gap =", f"{name} ="))
    assert f"the name '{name}'" in refusal("show", path)


def bare(tmp_path, formula, answer, levels='["A", "B"]'):
    text = f"""
title = "T"
model = {{ formula = "{formula}", levels = {{ g = {levels} }} }}
parts = {{ p = "{answer}" }}
[coefficients]
intercept = 1.5
g = 0.7
x = 0.4
z = 0.3
"x:g" = 0.2
"g:x" = 0.2
"log(x)" = 0.6
"log(x):g" = 0.1
"""
    return write(tmp_path / "t.toml", text)


@pytest.mark.parametrize(
    ("formula", "answer", "key"),
    [
        ("log(y) ~ log(x) + g", "ratio(B, A)", np.exp(0.7)),
        ("y ~ z + x * g", "difference(B, A)", [0.7, 0.2]),
        ("y ~ z + x * g", "crossing(B, A)", -3.5),
        ("y ~ x * g", "difference(B, A, x=2.5)", 1.2),
    ],
)
def test_a_covariate_that_cancels_needs_no_value(tmp_path, formula, answer, key):
    assert keys(draw(bare(tmp_path, formula, answer)))["p"] == pytest.approx(key)


@pytest.mark.parametrize(
    ("formula", "answer"), [("y ~ g + g:x", "meaning(x, B)"), ("y ~ log(x) * g", "meaning(B)")]
)
def test_a_coefficient_gets_no_reading_that_would_be_false(tmp_path, formula, answer):
    assert "Write the options yourself" in refusal("show", bare(tmp_path, formula, answer))


@pytest.mark.parametrize("level", ["none", "low dose"])
def test_a_level_need_not_be_a_name(tmp_path, level):
    problem = draw(bare(tmp_path, "y ~ x * g", "slope(x)", f'["{level}", "B"]'))
    assert problem.parts[0].ask.startswith(f"For {level},")


def test_a_query_s_tolerance_gives_way_to_the_author_s_places(tmp_path):
    (path := tmp_path / "odds.toml").write_text(
        'title = "Odds"\nstories = "lines"\n'
        'model = { formula = "y ~ group", levels = { group = ["A", "B"] }, link = "logit" }\n'
        'coefficients = { intercept = -1, group = "0.3..1.5 by 0.1" }\n'
        'parts.ratio = { answer = "odds_ratio(B, A)", places = 2 }\n'
    )
    assert {draw(path, seed=seed).parts[0].places for seed in range(10)} == {2}
