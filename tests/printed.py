"""Read a model's coefficients from a stem, as a student would, whichever way it is displayed."""

import re

from drawn import NUMBER, number, table


def coefficients(stem):
    """The estimates in the order printed; None for one that is withheld."""
    if "Std. Error" in stem:
        rows = stem.split("Std. Error")[1].split("```")[0].splitlines()[1:]
        estimate = rf"(?:\(Intercept\)|.*?\S)\s+({NUMBER}(?:e[-+]\d+)?|\?)\s"
        cells = [re.match(estimate, row + " ") for row in rows]
        end = next((i for i, row in enumerate(rows) if row.strip() in ("", "---")), len(rows))
        return [_value(cell[1]) for cell in cells[:end]]
    if "| Estimate |" in stem:
        return [_value(row[1]) for row in table(stem[stem.index("| Term |") :].split("\n\n")[0])]
    if "In the fit," in stem:
        sentence = re.split(r"\.(?:\s|$)", stem.split("In the fit,")[1])[0]
        return [_value(found) for found in re.findall(rf" is ({NUMBER}|not reported)", sentence)]
    right = re.search(r"\\\[.*? = (.*?) \\\]", stem)[1]
    # Signs inside brackets belong to a term such as (x - 5).
    right = re.sub(r"\([^()]*\)", "()", right)
    found = []
    for sign, term in re.findall(r"(^-?|[-+] )((?:(?! [-+] ).)+)", right):
        size = re.match(r"[\d.]+", term)
        value = (float(size[0]) if size else 1.0) * (-1 if "-" in sign else 1)
        found.append(None if term.startswith("b_") else value)
    return found


def _value(text):
    return None if text in ("?", "not reported") else number(text)
