"""What users ask of a model: which topics are about something, and what became of a word."""

from typing import NamedTuple

import numpy as np
import regex

from tan_ntm_tf.apps.topics.model.fitted import Fitted
from tan_ntm_tf.embeddings.pieces import Meanings, wordllama
from tan_ntm_tf.errors import InputError
from tan_ntm_tf.text import languages
from tan_ntm_tf.text.patterns import NOT_WORDS, fold
from tan_ntm_tf.text.vocabulary import MAX_WORDS, WORD

WORDS = 30  # of a topic, that say what it means
NETWORK_WEIGHT = 0.3
RELATED = 0.2  # the score below which a match is doubtful


class Match(NamedTuple):
    """`score` is at most 1, and near 0 for an unrelated topic."""

    topic: int
    name: str
    score: float


def find_topics(model: Fitted, query: str) -> list[Match]:
    """By the meaning of their words and names, and by the network if it knows the query's words."""
    if not isinstance(query, str) or not any(map(str.isalnum, query)):
        raise InputError('Give some words to search for, such as "late delivery".')
    lexicon, pieces = model.lexicon, model.fit_scorer.pieces if model.fit_scorer else wordllama()
    heaviest = np.argsort(-model.edited_topics.words, axis=1)[:, :WORDS]
    weights = np.take_along_axis(model.edited_topics.words, heaviest, axis=1)
    words = [lexicon.words[word] for word in heaviest.ravel().tolist()]
    forms = lexicon.forms([query, *(topic.name for topic in model.topics), *words])
    asked, names, own = np.split(Meanings(pieces, forms).of(forms), [1, 1 + len(model.topics)])

    topics = np.einsum("tw,twe->te", weights, own.reshape(*weights.shape, -1))
    topics /= np.linalg.norm(topics, axis=1, keepdims=True) + 1e-12
    is_named = np.array([topic.is_named for topic in model.topics])
    has_words = np.array([bool(topic.words) for topic in model.topics])
    cosines = np.maximum(has_words * (topics @ asked[0]), is_named * (names @ asked[0]))
    row_topics = model.read([query])
    shares = row_topics.proportions[0] * (row_topics.tops[0] >= 0)
    scores = (1 - NETWORK_WEIGHT) * cosines + NETWORK_WEIGHT * shares
    pairs = zip(model.topics, scores.tolist(), strict=True)
    return sorted((Match(t.topic, t.name, score) for t, score in pairs), key=lambda m: -m.score)


def why(model: Fitted, word: str) -> str:
    """Where a word is in the topics, or why the model lacks it, and the remedy."""
    if not isinstance(word, str) or not word.strip():
        raise InputError("Give the word to ask about.")
    lexicon, keep = model.lexicon, "To have it, fit with --keep-words."
    forms, known = lexicon.forms([word]), lexicon.encode([word]).tokens
    parts = [forms.vocabulary[token] for token in forms.tokens]
    form, lemma = " ".join(parts), fold(languages.lemma(word.strip(), lexicon.language))
    if form in lexicon.table:
        return _place(model, word, lexicon.table[form] - 1)
    if {fold(word.strip()), lemma} & {*map(fold, model.summary.stop_words)}:
        return f"{word!r} is one of your stop words. Fit without it in --stop-words."
    if fold(word.strip()) in map(fold, model.summary.keep_words):
        return f"{word!r} is a word that you chose to keep, but no document had it."
    if not parts or regex.fullmatch(NOT_WORDS, word.strip()):
        return f"{word!r} is skipped, as links, addresses, handles and markup are."
    if len(parts) > 1:
        read = ", ".join(repr(lexicon.words[token - 1]) for token in known) or "nothing"
        if len(parts) > 2:
            return f"A phrase has two words at most, so {word!r} is read as {read}."
        return f"{word!r} was too rare to become a phrase, so it is read as {read}. {keep}"

    phrases = sorted(
        {lexicon.words[n - 1] for key, n in lexicon.table.items() if form in key.split()}
    )
    within = f" It counts within {', '.join(map(repr, phrases[:5]))}." if phrases else ""
    if form in languages.stop_words(lexicon.language):
        return f"{word!r} is a function word of the language {lexicon.language}.{within} {keep}"
    if not WORD.fullmatch(form):
        return f"{word!r} is a number, a single letter or a mark, and those are dropped. {keep}"
    if lemma in lexicon.table:
        return f"The model knows {lemma!r}, but fewer than two documents spelled it {word!r}."
    causes = ["was in too few documents by itself" if phrases else "was in too few documents"]
    if len(lexicon.words) >= MAX_WORDS:
        causes.append(f"is not among the {MAX_WORDS:,} commonest")
    if model.summary.shared_lines:
        causes.append("was only in lines that recur, such as signatures")
    reason = ", or ".join(causes)
    return f"{word!r} {reason}.{within} {keep}"


def _place(model: Fitted, word: str, column: int) -> str:
    words, shown = model.edited_topics.words, model.lexicon.words[column]
    ranks = 1 + np.sum(words > words[:, [column]], axis=1)
    topic = model.topics[ranks.argmin()]
    known = "is known" if shown == word else f"is known as {shown!r}"
    place = f"topic {topic.topic} ({topic.name}), at {ranks.min():,}"
    return f"{word!r} {known}. It ranks highest in {place}."
