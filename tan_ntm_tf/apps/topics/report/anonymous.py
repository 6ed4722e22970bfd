"""What a report without documents may show: ordinary words, and never a name, address or code.

No list of names is complete, so it shows only what is known to be something else.
"""

import calendar
import re
from dataclasses import replace

import numpy as np

from tan_ntm_tf.apps.topics.model.fitted import Fitted
from tan_ntm_tf.apps.topics.model.results import NetworkOutput
from tan_ntm_tf.apps.topics.model.summary import MIXED, NAME_WORDS, Topic, TopicSummary
from tan_ntm_tf.apps.topics.report.breakdowns import BLANK, Breakdown, by_group
from tan_ntm_tf.errors import say
from tan_ntm_tf.text import languages
from tan_ntm_tf.text.patterns import fold
from tan_ntm_tf.text.privacy import without_contacts

CANDIDATES, WORDS = 40, 10  # of a topic's best words, those that are tried and those that are shown
FAINT = 1e-3  # of its best word's weight. A fainter word is another topic's.
SAMPLE_CHARACTERS = 5_000_000
# Of a word's uses, those that must not look like a name. In German only a few can show that.
ORDINARY_SHARE, GERMAN_SHARE = 0.2, 0.05
NAMED = 5  # documents that a group must have

AFTER_TITLE = re.compile(r"\b(mrs?|ms|dr|prof|herrn?|frau|mme|mlle|sra?|name is)\.? $", re.I)
# German's nouns have capitals as its names do. A name may follow "die", but hardly these.
AFTER_ARTICLE = re.compile(r"\b(([kms]?ein|unser|ihr)(e[rnms]?)?|(dies|jed)e[rnms]?|[ai]m) $", re.I)
STREET = re.compile(r"\w(stra(ß|ss)e|gasse|allee)\b| (street|road|avenue|lane)\b", re.I)
_WORD = "(?:(?! and )[^,:])+"
THREE_WORDS = re.compile(f"(?:^|(?<=: )|(?<= and )){_WORD}, {_WORD}, {_WORD}")

# What a column's name says of its values.
PEOPLE = re.compile(
    "customer|client|user|author|agent|person|patient|student|employee|member|owner|assignee|"
    "reporter|sender|^from$|by$|manager|doctor|teacher|driver|passenger|guest|reviewer|speaker|"
    "(^|[ _])rep$|staff|"
    "contact|mail|phone|mobile|address|street|booking|reference|account|name|kunde|adresse"
)
_LAST = "(^|[ _])({})([ _]name)?$"
PROPER_NOUNS = re.compile(_LAST.format("airline|brand|product|country|region|state|city|language"))
KINDS = re.compile(
    _LAST.format(
        "type|kind|category|segment|status|tier|company|branch|store|shop|department|channel|"
        "platform|reason|rating|score|satisfaction|sentiment|priority"
    )
)
CODE = re.compile(r"\d{4}|\d.*\d.*\d|\d\D+\d|^\d+\w? \w+ \w")  # or a house number
NUMBER_OR_PERIOD = re.compile(r"[-+]?\d{1,2}([.,]\d+)?|(19|20)\d\d([ /-]?Q?\d\d?)?")


def with_ordinary_words(model: Fitted, output: NetworkOutput) -> Fitted:
    """Each topic has its best words that are safe to show, and a name that has no others."""
    words = model.lexicon.words
    ranking = np.argsort(-model.edited_topics.words, axis=1, kind="stable")[:, :CANDIDATES]
    summary = model.summary
    earlier = (topic for edit in summary.edits for topic in edit.before)
    ours = {topic.suggested_name for topic in (*summary.topics, *earlier)} - {"", MIXED}
    in_names = model.lexicon.encode(ours).tokens - 1
    safe = _ordinary_words(model, output, np.union1d(ranking, in_names).tolist()) | _supplied(model)
    unsafe_names = [name for name in ours if not _is_ordinary_name(name, model, safe)]

    topics: list[Topic] = []
    for topic, weights, best in zip(model.topics, model.edited_topics.words, ranking, strict=True):
        best = best[weights[best] >= FAINT * weights.max()]
        own = [words[n] for n in best.tolist() if words[n] in safe and topic.words][:WORDS]
        telling = [word for word in own if word in topic.words]
        name = _own_name(topic, model, safe, unsafe_names) or ", ".join(telling[:NAME_WORDS])
        if not name or name in (other.name for other in topics):
            name = f"{name} ({topic.topic})" if name else f"Topic {topic.topic}"
        topics.append(replace(topic, name=name, words=own, definition=""))
    return replace(model, summary=replace(model.summary.without_own_words(), topics=topics))


def with_ordinary_labels(groups: Breakdown, model: Fitted) -> Breakdown:
    """Small groups are pooled, and one whose name may be a person's gets a number."""
    pooled = by_group(groups.title, groups.values, least=NAMED)
    sizes, labels = np.bincount(pooled.parts), list(pooled.labels)
    named = range(len(labels) - pooled.has_rest)
    hidden = [n for n in named if not _is_ordinary_label(labels[n], groups.title, model)]
    places = [n for n in named if n not in hidden]
    for number, n in enumerate(sorted(hidden, key=lambda n: -sizes[n]), start=1):
        say(f"The report says 'Group {number}' for {labels[n][:60]!r}, which may be private.")
        labels[n] = f"Group {number}"
        places.append(n)  # by size, since the order of the names would give some away
    places += range(len(places), len(labels))
    parts = np.argsort(places)[pooled.parts]
    return Breakdown(groups.title, [labels[n] for n in places], parts, groups.values)


def _ordinary_words(model: Fitted, output: NetworkOutput, columns: list[int]) -> set[str]:
    """Those that the dictionary has, and that these texts do not mostly write as names."""
    lexicon, texts, language = model.lexicon, output.passages.texts, model.lexicon.language
    known = {n + 1 for n in columns if _is_in_dictionary(lexicon.words[n], language)}
    rows = range(0, len(texts), 1 + sum(map(len, texts)) // SAMPLE_CHARACTERS)
    uses, ordinary = np.zeros((2, len(lexicon.words) + 1), int)
    for row, spans in zip(rows, lexicon.spans([texts[row] for row in rows]), strict=True):
        text = texts[row]
        has_case = not (text.islower() or text.isupper())
        for word, (start, end) in zip(output.corpus.document(row).tolist(), spans, strict=True):
            if word in known:
                before = text[max(0, start - 12) : start]
                uses[word] += 1
                ordinary[word] += _is_ordinary_use(text[start:end], before, has_case, language)
    share = GERMAN_SHARE if language == "de" else ORDINARY_SHARE
    return {lexicon.words[n - 1] for n in known if ordinary[n] >= max(1, share * uses[n])}


def _is_ordinary_use(written: str, before: str, has_case: bool, language: str) -> bool:
    if AFTER_TITLE.search(before) or STREET.search(written):
        return False
    if not has_case:
        return not any(_may_be_name(part, language) for part in written.split())
    return written == written.lower() or (language == "de" and bool(AFTER_ARTICLE.search(before)))


def _is_in_dictionary(phrase: str, language: str) -> bool:
    """English words are ordinary in any language, and all that one without a dictionary has."""
    return all(
        fold(word) in languages.stop_words(language)
        or any(languages.is_common_word(word, code) for code in (language, "en"))
        for word in phrase.split()
    )


def _may_be_name(word: str, language: str) -> bool:
    """German's dictionary has every noun with a capital, so it cannot tell."""
    return any(languages.is_also_name(word, code) for code in {language, "en"} - {"de"})


def _supplied(model: Fitted) -> set[str]:
    return {*model.summary.keep_words, *(group[0] for group in model.summary.synonyms)}


def _own_name(topic: Topic, model: Fitted, safe: set[str], unsafe_names: list[str]) -> str:
    """Ours if it is safe, or the user's without the unsafe words that a split or a fit added."""

    def shown(match: re.Match[str]) -> str:
        words = re.sub(r" \(\d+\)$", "", match[0]).split(", ")
        if any(word.istitle() and word.isalpha() and word[1:] for word in words):  # not a fit's
            return match[0]
        return ", ".join(word for word in words if word in safe)

    if topic.name in _given_names(model.summary):
        return topic.name
    if not topic.is_named:
        return topic.name if topic.suggested_name not in ("", *unsafe_names) else ""
    name = topic.name
    for ours in sorted(unsafe_names, key=len, reverse=True):
        name = name.replace(f": {ours}", "")
    return THREE_WORDS.sub(shown, name).removesuffix(": ")


def _is_ordinary_name(name: str, model: Fitted, safe: set[str]) -> bool:
    """A word that the model does not know by itself must be no one's name in the dictionary."""
    lexicon, words = model.lexicon, re.findall(r"[\w&+#]+", name)
    others = (
        w
        for w in words
        if fold(w) not in lexicon.table and fold(w) not in languages.stop_words(lexicon.language)
    )
    return (
        all(lexicon.words[word - 1] in safe for word in lexicon.encode([name]).tokens)
        and all(word in safe or _is_in_dictionary(word, lexicon.language) for word in words)
        and not any(_may_be_name(word, lexicon.language) for word in others)
    )


def _given_names(summary: TopicSummary) -> set[str]:
    """Those that a rename gave."""
    afterwards = [*(edit.before for edit in summary.edits[1:]), summary.topics]
    pairs = zip(summary.edits, afterwards, strict=False)
    return {topic.name for edit, topics in pairs for topic in topics if topic.topic in edit.renamed}


def _is_ordinary_label(label: str, column: str, model: Fitted) -> bool:
    language, column = model.lexicon.language, fold(column)
    if label == BLANK or fold(label) in map(fold, _supplied(model)):
        return True
    if "@" in label or without_contacts(label) != label:
        return False
    is_kind = bool(KINDS.search(column) or PROPER_NOUNS.search(column))
    if PEOPLE.search(column) and not is_kind:
        return False
    if NUMBER_OR_PERIOD.fullmatch(label) or label.title() in calendar.month_name:
        return True
    if CODE.search(label) or STREET.search(label):
        return False
    words = re.findall(r"[^\W\d_]+", label)
    if PROPER_NOUNS.search(column) or (is_kind and len(words) == 1):  # such as a town
        return True
    if len(words) > 1 and not is_kind and (label.istitle() or label.isupper()):  # "Rose Baker"
        return False
    if not is_kind and any(_may_be_name(word, language) for word in words):
        return False
    return _is_in_dictionary(" ".join(words), "en" if language == "de" else language)
