"""The pieces of a QTI 1.2 package, in the few patterns that Canvas's importer recognises."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape

from statdrill.algebra.numbers import Q, decimal, rounded
from statdrill.export.lms_html import escaped

_HEAD = '<?xml version="1.0" encoding="UTF-8"?>\n'
_OUTCOMES = (
    '<outcomes><decvar varname="SCORE" vartype="Decimal" minvalue="0" maxvalue="100"/></outcomes>'
)


def points(value: Q) -> str:
    return decimal(rounded(value, 4))


def passage(ident: str, title: str, html: str) -> str:
    shown = f"<presentation>{_material(html)}</presentation>"
    return _item(ident, title, "text_only_question", Q(0), shown)


def number(ident: str, title: str, worth: Q, html: str, solution: str, low: Q, high: Q) -> str:
    """Canvas gives full marks to every value that an item lists, so it lists only the range."""
    response = (
        '<response_str ident="response1" rcardinality="Single"><render_fib fibtype="Decimal">'
        '<response_label ident="answer1"/></render_fib></response_str>'
    )
    right = (
        f'<vargte respident="response1">{decimal(low)}</vargte>'
        f'<varlte respident="response1">{decimal(high)}</varlte>'
    )
    body = _scored(html, response, right, [("general_fb", "<other/>", solution)])
    return _item(ident, title, "numerical_question", worth, body)


def choice(
    ident: str,
    title: str,
    worth: Q,
    html: str,
    solution: str,
    options: Sequence[tuple[str, str]],
    right: int,
) -> str:
    """Each option is its HTML and its feedback."""
    labels, feedback = "", [("general_fb", "<other/>", solution)]
    for index, (option, remark) in enumerate(options):
        labels += f'<response_label ident="c{index + 1}">{_material(option)}</response_label>'
        if remark:
            feedback.append((f"c{index + 1}_fb", _chosen(index), remark))
    response = (
        '<response_lid ident="response1" rcardinality="Single">'
        f"<render_choice>{labels}</render_choice></response_lid>"
    )
    body = _scored(html, response, _chosen(right), feedback)
    return _item(ident, title, "multiple_choice_question", worth, body)


def pick_one(ident: str, title: str, worth: Q, items: Iterable[str]) -> list[str]:
    head = (
        f'<section ident="{ident}" title="{escaped(title)}"><selection_ordering><selection>'
        "<selection_number>1</selection_number><selection_extension>"
        f"<points_per_item>{points(worth)}</points_per_item>"
        "</selection_extension></selection></selection_ordering>\n"
    )
    return [head, *items, "</section>\n"]


def assessment(
    ident: str, title: str, contents: Iterable[str], meta: Mapping[str, str]
) -> dict[str, list[str]]:
    """A quiz's two files, in pieces: joined, a large one would be held several times over.

    Canvas reads the second only in a folder named after the quiz.
    """
    terms = "".join(f"<{name}>{escape(value)}</{name}>" for name, value in meta.items())
    return {
        f"{ident}/{ident}.xml": [
            f'{_HEAD}<questestinterop xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2">',
            f'<assessment ident="{ident}" title="{escaped(title)}">',
            '<section ident="root_section">\n',
            *contents,
            "</section></assessment></questestinterop>\n",
        ],
        f"{ident}/assessment_meta.xml": [
            f'{_HEAD}<quiz identifier="{ident}" xmlns="http://canvas.instructure.com/xsd/cccv1p0">',
            f"<title>{escaped(title)}</title>{terms}</quiz>\n",
        ],
    }


def manifest(ident: str, quizzes: Iterable[str], pictures: Iterable[str]) -> str:
    resources = [
        f'<resource identifier="{quiz}" type="imsqti_xmlv1p2"><file href="{quiz}/{quiz}.xml"/>'
        f'<dependency identifierref="{quiz}_meta"/></resource>\n'
        f'<resource identifier="{quiz}_meta" href="{quiz}/assessment_meta.xml" '
        'type="associatedcontent/imscc_xmlv1p1/learning-application-resource">'
        f'<file href="{quiz}/assessment_meta.xml"/></resource>\n'
        for quiz in quizzes
    ] + [
        f'<resource identifier="{ident}_file{index}" type="webcontent" href="{path}">'
        f'<file href="{path}"/></resource>\n'
        for index, path in enumerate(pictures, 1)
    ]
    return (
        f'{_HEAD}<manifest identifier="{ident}_manifest" '
        'xmlns="http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1"><metadata>'
        "<schema>IMS Content</schema><schemaversion>1.1.3</schemaversion></metadata>"
        f"<organizations/><resources>\n{''.join(resources)}</resources></manifest>\n"
    )


def _item(ident: str, title: str, kind: str, worth: Q, body: str) -> str:
    fields = "".join(
        f"<qtimetadatafield><fieldlabel>{label}</fieldlabel>"
        f"<fieldentry>{entry}</fieldentry></qtimetadatafield>"
        for label, entry in (("question_type", kind), ("points_possible", points(worth)))
    )
    return (
        f'<item ident="{ident}" title="{escaped(title)}">'
        f"<itemmetadata><qtimetadata>{fields}</qtimetadata></itemmetadata>{body}</item>\n"
    )


def _scored(html: str, response: str, right: str, feedback: Sequence[tuple[str, str, str]]) -> str:
    """Each piece of feedback is its identifier, its condition and its HTML."""
    shown = "".join(
        f'<respcondition continue="Yes"><conditionvar>{condition}</conditionvar>'
        f'<displayfeedback feedbacktype="Response" linkrefid="{ident}"/></respcondition>'
        for ident, condition, _ in feedback
    )
    texts = "".join(
        f'<itemfeedback ident="{ident}"><flow_mat>{_material(text)}</flow_mat></itemfeedback>'
        for ident, _, text in feedback
    )
    return (
        f"<presentation>{_material(html)}{response}</presentation><resprocessing>{_OUTCOMES}{shown}"
        f'<respcondition continue="No"><conditionvar>{right}</conditionvar>'
        '<setvar action="Set" varname="SCORE">100</setvar></respcondition>'
        f"</resprocessing>{texts}"
    )


def _chosen(index: int) -> str:
    return f'<varequal respident="response1">c{index + 1}</varequal>'


def _material(html: str) -> str:
    text = escape(html, quote=False)
    return f'<material><mattext texttype="text/html">{text}</mattext></material>'
