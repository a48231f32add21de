"""The English that may stand round an answer, sorted by what it does to the answer's meaning."""

import re
from collections.abc import Collection
from functools import lru_cache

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


@lru_cache(maxsize=4096)
def stem(word: str) -> str:
    """Enough of a word to match its other forms: `readmitted` and `readmission`."""
    word = _SAME.get(word, word)
    if not word.isalpha() or len(word) < 4:
        return word
    return re.sub(r"(?:ies|ied|ing|e(?:s|(?<!ee)d)?|(?<!s)s|y)$", "", word)[:6]


def stems(text: str) -> frozenset[str]:
    return frozenset(map(stem, words(text)))


def _listed(text: str) -> frozenset[str]:
    return frozenset(text.split())


LINKS = _listed(
    """a an the its it this that these those their there they we you i my our me of for in on at to
    by with from as per each every and between than vs versus against compared relative when after
    is are was were be been being has have had do does did will would should must so thus therefore
    hence then here now which all both about approx approximately roughly around exactly circa ca
    overall altogether total average rounded including includes include included counting incl using
    under according based given times fold
    over across within into out unit units also just still again whose who extra additional them
    likely you'd"""
)
"""Words that join others, and name nothing."""

SMALL_TALK = LINKS | _listed(
    """answer ans final result value solution estimate estimated amount number get got gives comes
    came works worked find found think believe say says make makes calculate calculated computed
    obtain equal equals i'd i'm i've i'll ok okay well yes hmm um pretty sure definitely clearly
    simply right correct seems looks like turns turned becomes stays remains same unchanged new net
    fitted model line group go going pick picked choose chose select option choice letter statement
    true best honestly basically actually gonna im id ill only some such once left remaining worth
    significant gotta sounds surely obviously joint read put accounts always costs"""
)
"""Words that are known to leave the sign alone, and to pick out no option."""

_HEDGES = _listed(
    """or maybe perhaps possibly probably might could may guess guessing unsure dunno idk
    unless sorry oops wait nope wrong incorrect mistake typo ignore scratch scrap alternatively
    otherwise anything unlikely doubt doubtful impossible kidding ish somewhere depending uncertain
    disregard nevermind"""
)

REASON = (
    r"(?:because|bc|since|as(?= (?:the|it|there|they|\d))|from(?= [-(\d])"
    r"|using|due to|(?:by )?(?:adding|subtracting|multiplying|dividing|plugging|substituting))\b"
)
NEGATION = re.compile(
    r"\b(?:not|never|neither|nor|cannot|no (?:longer|way)"
    r"|isnt|dont|doesnt|cant|false(?! (?:pos|neg)))\b|n't"
)
BOUND = re.compile(
    r"\bat (?:least|most|best|worst)\b"
    r"|\b(?:than|under|over|above|below|up to|within|between|before|until) #"
    r"|\b(?:exceeds?|tops|beats|surpasses|misses) #|\b(?:nearly|almost) #|[<>≤≥≠±?]"
)
"""In text where # stands for the value."""
_RETRACTION = re.compile(
    r"\?|\bi mean\b|correction:|\bno\b(?![ -]\w)|(?:\bnot|n't|never) (?:\w+ )?"
    r"(?:right|correct|(?:(?<=not )|(?<=n't ))it|true|final|certain|know|think|what|sure|confident"
    r"|hold|work|apply|(?:the|my) answer|-?\d+)\b"
)


def doubts(text: str) -> bool:
    """Whether words take the answer back, or leave room for another."""
    return bool(set(words(text)) & _HEDGES or _RETRACTION.search(text))


UP = re.compile(
    r"\b(?:increas(?:e[sd]?|ing)|ris(?:e[sn]?|ing)|rose|rais(?:e[sd]?)|gain(?:s|ed)?|gr[eo]ws?"
    r"|(?<!follow.)up|adds?|improve[sd]?|climbs?|higher"
    r"|more(?! (?:short|low|small|cheap|light)\b)(?: expensive)?"
    r"|greater|larger|bigger|longer|taller|heavier|above"
    r"|exceeds?|puts? on|ahead|buys|jumps?|boosts?|dearer|later|positive|upwards?)\b"
)
DOWN = re.compile(
    r"\b(?:decreas(?:e[sd]?|ing)|fall(?:s|ing)?|fell|drop(?:s|ped)?|declin(?:e[sd]?|ing)|down"
    r"|reduc(?:es?|tion)|reduced(?! model)|los(?:es?|t)|loss(?= of #)|(?<=# )loss|shrinks?"
    r"|less(?: expensive)?"
    r"|subtracts?|lower(?:s|ed)?|fewer|smaller|shorter|cheaper|lighter|below|negative"
    r"|more (?:short|low|small|cheap|light)|short(?:fall)?|deficit|cuts?|beneath"
    r"|(?:(?<=# )|(?<=# , ))under"
    r"|trails?|lags?|behind|younger|colder|dips?|knocks?|shaves?"
    r"|sooner|earlier|saves?|t(?:akes?|ook) (?:off|away)|downwards?)\b"
)

YIELDS = (
    r"(?:gives?|makes|leaves|yields|to g[ei]t|to give|comes to|simplifies to|leads to"
    r"|(?:and )?(?:you|we) get|(?:and |(?<=and ))get)\b"
)

_END = r"(?:[- ](?:confidence|ci))?[- ](?:limit|bound|end(?:[- ]?point)?|cl|ci)"
_QUANTITIES = {
    "lower": rf"(?:low|lower|bottom|left){_END}|(?:interval|ci) (?:starts|begins)"
    r"|(?<!# )(?<!is )lower(?= ?[=:]| is)|(?<=ci )lower"
    r"|lcl|(?:l[lb]?|low?|bottom)(?= ?[=:])",
    "upper": rf"(?:upper|higher|high|top|right){_END}|(?:interval|ci) (?:ends|stops|tops)"
    r"|upper|ucl|(?:u[lb]?|hi(?:gh)?|top)(?= ?[=:])",
    "interval": r"(?:confidence )?interval|ci",
    "p-value": r"p[- ]?val(?:ue)?",
    "standard error": r"standard error|std\.? err(?:or)?|s\.?e",
    "spread": r"sd|σ|sigma|mse|rmse|rss|sse|r2|r[- ]squared|corr(?:elation)?"
    r"|(?:co)?variance|standard dev(?:iation)?|std?\.? ?dev|margin|width|magnitude|absolute|abs"
    r"|log[- ]?lik(?:elihood)?|sample size|significance level|(?:sum of|mean) squares?"
    r"|deviance(?! \w*(?:drop|fall|crease|tion|change|ence))"
    r"|residual(?! d)|m(?:ax|in)(?:imum)?(?= ?=)|auc|f1|error(?! variance)"
    r"|second derivative|curvature|(?<!this )(?:cutoff|offset)(?= =| is #)",
    "exposure": "exposure",
    "r": r"r(?= ?=)",
    "critical value": r"crit(?:ical)?(?: value)?",
    "df": r"degrees? of freedom|d\.?f|dof",
    "aic": "aic|akaike",
    "bic": "bic",
    "t": r"[tz](?:[- _]?(?:stat(?:istic)?|value|score|ratio|obs))?(?! ?[-+*/])",
    "f": r"f(?:[- _]?(?:stat(?:istic)?|value|ratio|obs))?(?!\(x)",
    "chi-square": r"(?:chi|χ)(?:[- ]?sq(?:uared?)?|2)?|lrt?|likelihood[- ]ratio|g(?=\^)"
    r"|(?:drop|change|difference) (?:in|of|between) (?:the )?deviances?"
    r"|deviance (?:drop|fall|decrease|reduction|change|difference)s?",
    "statistic": r"stat(?:istic)?",
    "sensitivity": r"sens(?:itiv(?:e|ity))?|recall|tpr|tp rate|true[- ]positive rate",
    "specificity": r"spec(?:ific(?:ity)?)?|tnr|tn rate|true[- ]negative rate",
    "precision": r"prec(?:ision)?|ppv|positive predictive value",
    "accuracy": r"accuracy|npv|f[pn]r|false[- ]\w+ rate|negative predictive value|prevalence",
    "count": r"how many|number of(?= (?:coef|param|col|pairs|contrast))",
    "place": r"at (?:what|which)|meets?|meeting|cross(?:es|ing|over)?(?! the y)"
    r"|intersect(?:s|ion)?|vertex|turning|turns?(?! out)|peaks?",
    "ratio": r"(?:(?:odds|rate|risk)[- ])?ratio|i?rr"
    r"|factor(?= of| ?[=:#]| is)"
    r"|multipl(?:ier|ie[sd]|y|icative)|doubles?|triples?"
    r"|times|fold|relativity|relative risk",
    "linear predictor": r"linear predictor|log (?:of the )?(?:mean|rr)"
    r"|log[- ]?odds|logit|eta|η\u0302?|lp",
    "term": r"terms?|contribut(?:es?|ion)",
    "difference": r"diff(?:erences?|ers?)?|gap|departure|contrast",
    "change": r"chang(?:e[sd]?|ing)|shifts(?= by)|delta|δ\w*|effect",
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


STATISTICAL = stems(
    """median mode quartile percentile quantile iqr leverage dispersion vif power alpha
    threshold cutoff offset skew skewness spread deviation bias range rank penalty sample"""
)
"""Nouns that name a quantity when they head a label, and are harmless elsewhere."""
UNITLESS = _listed("ratio odds probability statistic aic bic df") | {"chi-square", "p-value"}

_TESTS = {"t", "f", "chi-square"}
ALSO_CALLED = {
    **{test: {"statistic"} for test in _TESTS},
    **{share: {"probability", "mean"} for share in ("sensitivity", "specificity", "precision")},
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
    "": {"mean", "t", "exposure"},
}
"""What else people call each quantity when a question asks for it."""
