from fractions import Fraction

import pytest

import statdrill
from drawn import from_bank
from helpers import ok, rows, write
from statdrill.authoring import library, typos
from statdrill.authoring.bank import load_bank


def test_count_points_and_parts(tmp_path):
    bank = """
    [[problems]]
    template = "additivity"
    count = 2
    points = 7
    [[problems]]
    template = "logistic-odds"
    parts = ["joint_probability"]
    points = { joint_probability = 2.5 }
    set = { probability = 0.2, odds_ratios = "2, 3" }
    """
    first, second, third = from_bank(write(tmp_path / "b.toml", bank))
    assert (
        [part.points for part in first.parts]
        == [Fraction(7, 5)] * 5
        == [p.points for p in second.parts]
    )
    ((part),) = third.parts
    assert (part.answer, part.points, part.routes) == ("0.6", 2.5, ())
    # The parts that are not asked become steps of the solution.
    assert "= 0.25" in part.solution and "= 1.5" in part.solution


def test_a_pool_gives_each_template_a_turn(tmp_path):
    names = library.topics()["interactions"]
    text = f'[[problems]]\ntopic = "interactions"\ncount = {len(names)}'
    bank = load_bank(write(tmp_path / "b.toml", text))
    orders = {tuple(recipe.source.name for recipe in bank.recipes(str(n))) for n in range(20)}
    assert len(orders) > 1 and all(sorted(order) == names for order in orders)


def test_own_templates_and_stories_live_beside_the_bank(tmp_path):
    write(tmp_path / "course/stories/shops.toml", '[bakery]\nitem = "buns"\nprices = "2..9"')
    template = """
    title = "Mine"
    stories = "shops"
    stem = "Three {{ item }} at ${{ price }}."
    draw = { price = "prices" }
    parts.cost = { ask = "Cost?", answer = "3 * price" }
    """
    write(tmp_path / "course/mine.toml", template)
    bank = write(tmp_path / "course/week.toml", '[[problems]]\ntemplate = "mine"\nset.price = 4')
    ok("homework", bank, "--students", 1, "--out", tmp_path / "hw", "--format", "md")
    assert r"Three buns at \$4." in (tmp_path / "hw/handouts/s001.md").read_text("utf-8")
    assert rows(tmp_path / "hw/instructor/key.csv")[0]["answer"] == "12"


@pytest.mark.parametrize("bank", library.shipped("banks"))
def test_a_shipped_banks_key_scores_full_marks(tmp_path, bank):
    statdrill.homework(bank, tmp_path, students=3, seed=1)
    ok("grade", tmp_path, tmp_path / "instructor/key.csv")
    scores = rows(tmp_path / "results/scores.csv")
    assert [(row["score"], row["pending"]) for row in scores] == [(scores[0]["out_of"], "0")] * 3


def test_all_has_one_problem_of_every_family_and_list_names_them():
    names = library.shipped("templates")
    assert sorted(recipe.source.name for recipe in load_bank("all").recipes("")) == names
    listed = ok("list").stdout.split()
    assert set(names + library.shipped("banks")) <= set(listed)


def test_a_mistake_has_one_name_and_every_name_is_used():
    files = (library.SHIPPED / "solutions/mistakes").glob("*.toml")
    names = [name for path in files for name in library.read_toml(path)]
    used = {
        n for each in library.shipped("templates") for n in library.load_template(each).mistakes
    }
    for path in (library.SHIPPED / "templates/queries").rglob("*.toml"):
        used |= {text for _, text in typos.texts(library.read_toml(path))} & set(names)
    assert sorted(names) == sorted(used)
