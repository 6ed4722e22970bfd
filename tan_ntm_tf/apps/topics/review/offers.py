"""Subjects that added files have brought: finding them, and making one a topic."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.sparse.csgraph import connected_components
from sklearn.preprocessing import normalize

from tan_ntm_tf.apps.checks import MAX_TOPICS
from tan_ntm_tf.apps.topics.fitting.codebook import Known
from tan_ntm_tf.apps.topics.fitting.groups import Grouping, Groups, k_means, members
from tan_ntm_tf.apps.topics.fitting.names import Namer
from tan_ntm_tf.apps.topics.fitting.stages import Prepared, prepare
from tan_ntm_tf.apps.topics.fitting.topic_words import describing_words, listed_words
from tan_ntm_tf.apps.topics.model.fitted import Fitted
from tan_ntm_tf.apps.topics.model.results import FITS, MENTIONED, Floats, NetworkOutput
from tan_ntm_tf.apps.topics.model.settings import BUILTIN, TopicSettings
from tan_ntm_tf.apps.topics.model.summary import Edit, Offer, Topic, default_name, with_names
from tan_ntm_tf.apps.topics.review.examples import Examples
from tan_ntm_tf.apps.topics.review.learning import Learner
from tan_ntm_tf.apps.topics.review.recording import with_blank_topics, with_lesson
from tan_ntm_tf.corpus.corpus import sample_rows
from tan_ntm_tf.embeddings.pieces import Meanings
from tan_ntm_tf.errors import InputError
from tan_ntm_tf.metrics.intervals import fisher
from tan_ntm_tf.sheets.table import key, listed

ADDED, FITTED = 3_000, 3_000  # rows that are grouped, at most
GROUP_SIZE, MOST_GROUPS, SMALLEST = 30, 120, 8
# A group is new if the added rows have it so many times as often, and fit the model so poorly.
COMMONER, POOR_FIT, RISK = 4, 0.8, 0.05
SAME_SUBJECT = 0.45  # the cosine of two groups
NEW_WORDS = 200  # that a topic may bring


def find_offers(model: Fitted, output: NetworkOutput) -> list[Offer]:
    """Among its own rows. A new subject often half fits an old topic, so all rows are grouped."""
    if not (model.mention_table and (found := _grouped(model, output))):
        return []
    prepared, rows = found
    is_added = rows >= model.summary.files[0][1]
    groups = _new_groups(prepared.grouping, is_added, output.document_scores()[rows])
    if not (count := int(groups.max())):
        return []
    sample, taken = prepared.sample, [topic.name for topic in model.topics]
    texts = sample.pool_texts, sample.pool_forms, rows
    namer = Namer(*texts, sample.lexicon, sample.pieces, finds_mixed=False)
    names = namer.names(groups, [*range(1, count + 1)], [*taken, *model.summary.stop_words])
    words = listed_words(_word_weights(prepared, groups)[1:], sample.lexicon.words)

    offers, first = (
        [],
        1 + max(model.summary.used_numbers - {o.topic for o in model.summary.offers}),
    )
    for group, (name, own) in enumerate(zip(names, words, strict=True)):
        own_rows = np.unique(rows[groups == group + 1]).tolist()
        offers.append(Offer(first + group, name or default_name(own), own, own_rows))
    return offers


def accepted(
    model: Fitted, output: NetworkOutput, choices: Sequence[int | str], is_typed: bool = False
) -> tuple[Fitted, NetworkOutput]:
    """The model with those offers as topics, and its output for its rows, which has more words."""
    offers = _chosen(model, choices)
    new = [
        Topic(own.topic, "", [], 0.0, None, suggested_name=own.name)  # which may be private
        for own in offers
    ]
    new, numbers = with_names([*model.topics, *new])[len(model.topics) :], [t.topic for t in new]
    grown = _knowing(model, output, offers)
    edit = Edit(
        model.topics,
        is_typed=is_typed,
        new=numbers,
        accepted=True,
        words=len(grown.lexicon.words) - len(model.lexicon.words),
        offers=[offer for offer in model.summary.offers if offer not in offers],
    )
    model, output = with_blank_topics(grown, edit, new), grown.run(output.documents)

    own = np.concatenate([offer.rows for offer in offers])
    rows = sample_rows(model.summary.documents, len(own) + ADDED + FITTED, own)
    targets = np.zeros((len(rows), len(model.topics)), bool)
    for offer in offers:
        targets[:, model.summary.column(offer.topic)] = np.isin(rows, offer.rows)
    is_new = np.isin(model.summary.numbers, numbers)
    lesson = Learner.of(model, output).learn(Examples(rows, targets, targets | is_new))
    lesson = replace(lesson, taught=is_new.astype(np.float32), least=MENTIONED, displaces=True)
    return with_lesson(model, output, lesson).recounted(output), output


def _grouped(model: Fitted, output: NetworkOutput) -> tuple[Prepared, Any] | None:
    """The latest added rows beside some fitted ones, and the row of each text that has a group."""
    summary, (_, fitted), (_, last) = model.summary, model.summary.files[0], model.summary.files[-1]
    start = max(fitted, summary.documents - max(last, ADDED))
    added = start + sample_rows(summary.documents - start, ADDED)
    rows = np.append(sample_rows(fitted, min(FITTED, 200 + 3 * len(added))), added)
    stop_words = tuple(summary.stop_words)
    settings = TopicSettings(None, summary.language, stop_words, embeddings=BUILTIN, clauses=False)
    try:
        prepared = prepare(
            [output.documents[row] for row in rows.tolist()], settings, False, Known()
        )
    except InputError:  # there is too little text
        return None
    return prepared, rows[prepared.sample.owners[prepared.sample.pool.ids]]


def _new_groups(grouping: Grouping, is_added: Any, fit_scores: Floats) -> Groups:
    """They are numbered from 1, the largest first. All other texts have 0."""
    count = int(np.clip(len(is_added) // GROUP_SIZE, 2, MOST_GROUPS))
    fine, new = k_means(grouping.vectors, count, 2, seed=0), []
    for group in range(count):
        added, fitted = (fine == group) & is_added, (fine == group) & ~is_added
        if added.sum() < SMALLEST or fitted.sum() > added.sum() * np.mean(~is_added) / (
            COMMONER * np.mean(is_added)
        ):
            continue
        p = fisher(added.sum(), is_added.sum(), fitted.sum(), np.sum(~is_added))
        if np.nanmean(fit_scores[added]) < (POOR_FIT if p * count < RISK else FITS):
            new.append(group)

    centres, groups = normalize(grouping.means(fine, count))[new], np.zeros(len(fine), np.int64)
    subjects = connected_components(centres @ centres.T > SAME_SUBJECT)[1] if new else ()
    found = [is_added & np.isin(fine, np.array(new)[subjects == own]) for own in {*subjects}]
    for number, is_in in enumerate(sorted(found, key=lambda is_in: -is_in.sum()), start=1):
        groups[is_in] = number
    return groups


def _word_weights(prepared: Prepared, groups: Groups) -> Floats:
    """For each group, by the words of the texts that were grouped."""
    own, has_word = members(groups, groups.max() + 1), prepared.sample.pool.sparse_counts().sign()
    weights = describing_words((own.T @ has_word).toarray(), own.sum(axis=0), has_word.sum(axis=0))
    return weights[:, 1:]


def _knowing(model: Fitted, output: NetworkOutput, offers: Sequence[Offer]) -> Fitted:
    """With the offers' words in its vocabulary, and their texts among those that fit it."""
    found, scorer = _grouped(model, output), model.fit_scorer
    assert found
    assert scorer
    (prepared, rows), lexicon, centres = found, model.lexicon, list(scorer.centres)
    theirs = prepared.sample.lexicon
    for offer in offers:
        weights = _word_weights(prepared, np.isin(rows, offer.rows).astype(np.int64))[-1]
        best = np.argsort(-weights, kind="stable")[: min(NEW_WORDS, np.count_nonzero(weights))]
        lexicon = lexicon.with_words_of(theirs, (theirs.words[word] for word in best))
        forms = lexicon.forms(output.documents[row] for row in offer.rows)
        centres.append(normalize([Meanings(scorer.pieces, forms).of(forms).sum(axis=0)])[0])
    scorer = replace(scorer, centres=np.array(centres, scorer.centres.dtype))
    return replace(model, lexicon=lexicon, fit_scorer=scorer)


def _chosen(model: Fitted, choices: Sequence[int | str]) -> list[Offer]:
    offers = model.summary.offers
    if not offers:
        raise InputError("No new topic is on offer. They come when a file is added.")
    named = {name: offer for offer in offers for name in (key(offer.name), str(offer.topic))}
    for choice in choices:
        if key(str(choice)) not in named:
            known = listed([f"{offer.topic}: {offer.name}" for offer in offers])
            raise InputError(f"{str(choice)[:60]!r} is not on offer. Choose from {known}.")
    chosen = [offer for offer in offers if any(named[key(str(c))] is offer for c in choices)]
    if not 0 < len(chosen) <= MAX_TOPICS - len(model.topics):
        raise InputError(f"Accept at least one topic, and keep to {MAX_TOPICS} in all.")
    return chosen
