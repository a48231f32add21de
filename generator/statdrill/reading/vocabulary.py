"""The English that may stand round an answer, sorted by what it does to the answer's meaning."""

import re
from collections.abc import Collection

_WORD = re.compile(r"[^\W\d][\w\u0302]*(?:'[a-z]+)?")
_SAME = {
    "unadjusted": "raw",
    "crude": "raw",
    "adj": "adjusted",
    "baseline": "reference",
    **dict.fromkeys(("centered", "centering", "centring"), "centred"),
}


def words(text: str) -> list[str]:
    """The words and symbols in plain text, without any 's."""
    return [word.removesuffix("'s") for word in _WORD.findall(text)]


def without(text: str, unwanted: Collection[str]) -> str:
    return _WORD.sub(lambda word: "" if word[0] in unwanted else word[0], text)


def stem(word: str) -> str:
    """Enough of a word to match its other forms: `readmitted` and `readmission`."""
    word = _SAME.get(word, word)
    if not word.isalpha() or len(word) < 4:
        return word
    return re.sub(r"(?:ies|ied|ing|e[sd]?|(?<!s)s|y)$", "", word)[:6]


def _listed(text: str) -> frozenset[str]:
    return frozenset(text.split())


LINKS = _listed(
    """a an the its it this that these those their there they we you i my our me of for in on at to
    by with from as per each every and between than vs versus against compared relative when after
    is are was were be been being has have had do does did will would should must so thus therefore
    hence then here now which all both about approx approximately roughly around exactly circa ca
    overall altogether total average rounded including includes include included counting incl using
    under according based given holding keeping controlling ceteris paribus respectively times fold
    over across within into out unit units also just still again whose who extra additional them
    likely you'd"""
)
"""Words that join others, and so may come straight after a number."""

RESPONSES = _listed(
    """score cost price time length height weight salary pay rent output loss growth count capacity
    strength yield demand speed duration pressure density stay volume mass exposure exam repair
    recovery mobility delivery blood waiting running reading settlement completion"""
)
"""What people call the thing that a model predicts."""

MEASURES = RESPONSES | _listed(
    """answer ans final result value values solution estimate equation amount size response outcome
    number constant quantity figure parameters params columns"""
)
"""Words that are enough for a label. Other everyday words may name a group, as Design does."""

HARMLESS = _listed(
    """get got gives give giving comes come came works work worked find found think believe say make
    makes calculate calculated computed obtain equal equals i'd i'm i've ok okay well yes need needs
    needed require requires contain contains use uses take takes occur occurs happens lies become
    becomes turns goes go ends see shows means model models fit fitted fitting refit refitted
    regression estimated estimates estimable least squares ols hat line lines curve data sample
    table cell group groups level levels category categories scale predictor predictors variable
    variables covariate covariates indicator dummy dummies parameter param matrix design column free
    possible distinct different same else fixed held common new net signed added further single
    simple linear point points test confidence ci limit bound end significant significantly
    insignificant statistically large big high many much long expect expects associated percentage
    decimal places actual true positives negatives patient patients student students person people
    someone customer customers worker workers employee employees case cases claim claims policy
    policies plant plants event events y ŷ yhat mu μ beta β alpha α lambda λ theta θ pi π exp ln
    sqrt frac seems appears looks like sits stands amounts translates corresponds represents
    correspond indicates implies suggests yields produces leads results reports reported requested
    asked required desired correct exact approximate best pairwise joint shift therapy treatment
    condition type kind things factors remains stays worth spends earns lasts weighs pays tall wide
    unchanged regardless they'd we'd he she runs run sold earn last recover recovers starts start
    control once left remaining wald together such ways"""
).union(LINKS, MEASURES)
"""Words that name no particular group, predictor or quantity."""

PARTICULAR = _listed(
    """raw unadjusted crude adjusted geometric arithmetic median first second third old original
    before reference baseline additive combined full reduced saturated main residual null pooled
    centred centered uncentred uncentered log logged squared square root variance deviation error
    margin width deviance sum min max minimum maximum range without excluding ignoring no other
    another observed only alone"""
)
"""Words that make it another quantity, unless the question uses them too."""

DOUBTS = _listed(
    """or either maybe perhaps possibly probably might could may guess guessing unsure sure dunno
    idk but except unless if actually instead rather sorry oops wait nope wrong incorrect mistake
    typo ignore scratch alternatively otherwise anything unlikely doubt impossible kidding opposite
    inverse reciprocal absolute abs magnitude half twice double ish somewhere depending"""
)
"""Words after which the number is not, or may not be, the answer."""

NEGATION = re.compile(r"\b(?:not|never|neither|nor|cannot|isnt|false(?! (?:pos|neg)))\b|n't")
BOUND = re.compile(
    r"\bat (?:least|most|best|worst)\b|\b(?:than|under|over|above|below|up to|within|between) #"
    r"|\b(?:exceeds?|tops|beats|surpasses|misses) #|\b(?:nearly|almost)\b|[<>≤≥≠±?]"
)
"""In text where # stands for the value."""
_RETRACTION = re.compile(
    r"\?|\bi mean\b|\bno\b(?! \w)|(?:\bnot|n't|never) (?:\w+ )?"
    r"(?:right|correct|(?:(?<=not )|(?<=n't ))it|true|final|certain|know|think|what"
    r"|hold|work|apply|(?:the|my) answer|-?\d+)\b"
)


def doubts(remark: str) -> bool:
    """Whether a remark takes the answer back, or leaves room for another."""
    return bool(set(words(remark)) & DOUBTS or _RETRACTION.search(remark))


UP = re.compile(
    r"\b(?:increas(?:e[sd]?|ing)|ris(?:e[sn]?|ing)|rose|rais(?:e[sd]?)|gain(?:s|ed)?|gr[eo]ws?"
    r"|(?<!follow.)up|adds?|improve[sd]?|climbs?|higher"
    r"|more(?: expensive)?|greater|larger|bigger|longer|taller|heavier|above"
    r"|dearer|later|positive|upwards?)\b"
)
DOWN = re.compile(
    r"\b(?:decreas(?:e[sd]?|ing)|fall(?:s|ing)?|fell|drop(?:s|ped)?|declin(?:e[sd]?|ing)|down"
    r"|reduc(?:es?|tion)|reduced(?! model)|los(?:es?|t)|loss(?= of #)|(?<=# )loss|shrinks?"
    r"|less(?: expensive)?"
    r"|subtracts?|lower(?:s|ed)?|fewer|smaller|shorter|cheaper|lighter|below|negative"
    r"|sooner|earlier|saves?|t(?:akes?|ook) (?:off|away)|downwards?)\b"
)

_END = r"(?:[- ](?:confidence|ci))?[- ](?:limit|bound|end(?:[- ]?point)?|cl|ci)"
_QUANTITIES = {
    "lower": rf"(?:low|lower|bottom){_END}|(?<!# )(?<!is )lower(?= ?[=:]| is)|(?<=ci )lower"
    r"|lcl|(?:l[lb]?|low?|bottom)(?= ?[=:])",
    "upper": rf"(?:upper|higher|high|top){_END}|upper|ucl|(?:u[lb]?|hi(?:gh)?|top)(?= ?[=:])",
    "interval": r"(?:confidence )?interval|ci",
    "p-value": r"p[- ]?val(?:ue)?",
    "standard error": r"standard error|std\.? err(?:or)?|s\.?e",
    "spread": r"sd|σ|sigma|mse|rmse|rss|sse|r2|r[- ]squared|corr(?:elation)?",
    "r": r"r(?= ?=)",
    "critical value": r"crit(?:ical)?(?: value)?",
    "df": r"degrees? of freedom|d\.?f|dof",
    "aic": "aic",
    "bic": "bic",
    "t": r"[tz](?:[- _]?(?:stat(?:istic)?|value|score|ratio|obs))?(?! ?[-+*/])",
    "f": r"f(?:[- _]?(?:stat(?:istic)?|value|ratio|obs))?(?!\(x)",
    "chi-square": r"(?:chi|χ)(?:[- ]?sq(?:uared?)?|2)?|lrt?|likelihood[- ]ratio|g(?=\^)"
    r"|(?:drop|change|difference) in deviances?"
    r"|deviance (?:drop|fall|decrease|reduction|change|difference)s?",
    "statistic": r"stat(?:istic)?",
    "sensitivity": r"sens(?:itiv(?:e|ity))?|recall|tpr|true[- ]positive rate",
    "specificity": r"spec(?:ific(?:ity)?)?|tnr|true[- ]negative rate",
    "precision": r"prec(?:ision)?|ppv|positive predictive value",
    "accuracy": r"accuracy|npv|f[pn]r|false[- ]\w+ rate|negative predictive value|prevalence",
    "count": r"how many|number of(?= (?:coef|param|col|pairs|contrast))",
    "place": r"at (?:what|which)|meets?|meeting|cross(?:es|ing|over)?|intersect(?:s|ion)?|vertex"
    r"|turning|turns?(?! out)|peaks?|reach(?:es|ed)?",
    "ratio": r"(?:(?:odds|rate|risk)[- ])?ratio|i?rr|or(?= ?[=:]| is| of)|^or"
    r"|(?<!single )(?<!risk )factor"
    r"|multipl(?:ier|ie[sd]|y|icative)|times|fold|relativity|relative risk",
    "linear predictor": r"linear predictor|log[- ]?odds|logit|eta|η\u0302?|lp",
    "term": r"terms?|contribut(?:es?|ion)",
    "difference": r"diff(?:erences?|ers?)?|gap|departure|contrast",
    "change": r"chang(?:e[sd]?|ing)|delta|δ\w*|effect",
    "intercept": r"(?:y-)?intercepts?|(?:b|beta|β) ?_?0|constant term",
    "slope": r"slopes?|gradient|derivative|rate of change|trend",
    "coefficient": r"coef(?:f|ficient)?s?",
    "interaction": r"(?<!no )(?<!full.)interaction(?! model)",
    "odds": "odds",
    "probability": r"prob(?:abilit(?:y|ies))?|chance|risk(?! factor)|likelihood|proportion"
    r"|pr?\u0302?|π",
    "rate": "rate",
    "expected count": r"(?:expected|predicted) (?:number|count)|count(?= ?[=:]| is)",
    "mean": r"mean|(?<!on )average|predict(?:s|ed|ion)?|expected|fitted value|ŷ|y[-_ ]?hat",
}
_NAMES = list(_QUANTITIES)
QUANTITY = re.compile(
    r"(?<![\w'])(?:" + "|".join(f"({names})" for names in _QUANTITIES.values()) + r")(?![^\W_])"
)


def quantities(text: str) -> list[str]:
    """The statistical quantities that plain text names, in order."""
    return [_NAMES[(match.lastindex or 0) - 1] for match in QUANTITY.finditer(text)]


def is_everyday(word: str) -> bool:
    """Whether a word has a meaning here of its own, whatever the question."""
    listed = word in HARMLESS or word in PARTICULAR or word in DOUBTS
    return listed or any(each.fullmatch(word) for each in (QUANTITY, UP, DOWN, NEGATION))


_TESTS = {"t", "f", "chi-square"}
ALSO_CALLED = {
    **{test: {"statistic"} for test in _TESTS},
    **{share: {"probability"} for share in ("sensitivity", "specificity", "precision")},
    "statistic": _TESTS,
    "count": {"coefficient", "term", "df", "difference"},
    "df": {"count"},
    "place": {"t"},
    "linear predictor": {"mean"},
    "term": {"change"},
    "difference": {"change", "coefficient", "interaction"},
    "change": {"difference"},
    "interaction": {"coefficient", "difference", "term"},
    "intercept": {"coefficient", "mean"},
    "slope": {"change", "coefficient", "rate"},
    "coefficient": {"change", "difference", "slope", "term", "interaction"},
    "odds": {"mean"},
    "probability": {"mean"},
    "rate": {"mean", "r"},
    "ratio": {"r"},
    "expected count": {"mean"},
    "mean": {"expected count"},
    "": {"mean", "t"},
}
"""What else people call each quantity when a question asks for it."""
