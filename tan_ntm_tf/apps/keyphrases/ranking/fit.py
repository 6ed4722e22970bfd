"""From raw posts and their tags to a ranker.

The judge must see evidence as a new post would give it. So the posts are divided in folds, and each
fold's evidence comes from the other folds alone.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from tan_ntm_tf import __version__
from tan_ntm_tf.apps.keyphrases.ranking.evidence import Candidates, Memory, Occurrences
from tan_ntm_tf.apps.keyphrases.ranking.judge import Judge
from tan_ntm_tf.apps.keyphrases.ranking.posts import Posts
from tan_ntm_tf.apps.keyphrases.ranking.ranker import Ranker, as_texts, ranked
from tan_ntm_tf.apps.keyphrases.ranking.space import Space
from tan_ntm_tf.apps.keyphrases.settings import (
    BUILTIN,
    MIN_POSTS_TO_HOLD_OUT,
    SHOWN_SCORES,
    TaggerSettings,
    TaggerSummary,
    tagged_rows,
)
from tan_ntm_tf.apps.keyphrases.text import PATTERN, tag_phrase, tag_spellings
from tan_ntm_tf.embeddings.sentences import default_model
from tan_ntm_tf.errors import say
from tan_ntm_tf.metrics.keyphrases import Judged, scores
from tan_ntm_tf.text.privacy import without_contacts
from tan_ntm_tf.text.tokeniser_learning import learn_tokeniser
from tan_ntm_tf.text.tokens import Tokeniser

FOLDS = 10
JUDGED = 5_000  # posts at most, so that the time grows only as the posts do
FEWEST_RIGHT = 5  # candidates
UNSURE = "Few tags are on more than one post, so the probabilities run high. Tag more posts."


def fit(
    texts: Sequence[str],
    tags: Sequence[Sequence[str]],
    settings: TaggerSettings,
    verbose: bool = False,
) -> Ranker:
    rows, seed = tagged_rows(texts, tags), int(settings.seed)
    own = [without_contacts(texts[row]) for row in rows]
    tokeniser, language = learn_tokeniser(own, "auto", PATTERN, keeps_case=False)
    names, has = _tag_table([tags[row] for row in rows], tokeniser)
    model, note = (None, "") if settings.embeddings == BUILTIN else default_model(language == "en")

    say(f"Reading {len(rows):,} posts", verbose)
    posts = Posts.read(own, tokeniser, language, model, verbose)
    named = Posts.read(as_texts(names), tokeniser, language, model)
    space, found = Space.of(posts, named), Occurrences.find(posts, named)
    read, read_names, occurs = space.read(posts), space.read(named), found.counts.sign()

    def memory(seen: Any) -> Memory:
        return Memory.of(
            read.select(seen), has[seen], occurs[seen], read_names, named.forms.lengths
        )

    def candidates(seen: Any, new: Any) -> Candidates:
        own = memory(seen).candidates(read.select(new), found.select(new))
        return own._replace(rows=new[own.rows])

    say("Learning to rank the tags", verbose)
    folds, every = _folds(own, seed), np.arange(len(rows))
    parts = [candidates(np.setdiff1d(every, fold), fold) for fold in folds]
    if is_unsure := sum(_is_right(part, has).sum() for part in parts) < FEWEST_RIGHT:
        parts = [candidates(every, every[:JUDGED])]
    judged = Candidates(*map(np.concatenate, zip(*parts, strict=True)))
    judge = Judge.fit(judged.features, _is_right(judged, has), seed)

    summary = TaggerSummary(
        len(rows), 0, len(names), "none", 0, seed, __version__, preset="tan-plus"
    )
    notes = [*filter(None, [note, UNSURE if is_unsure else ""])]
    summary = replace(summary, embeddings=model.name if model else BUILTIN, notes=notes)
    if len(rows) >= MIN_POSTS_TO_HOLD_OUT and not is_unsure:
        held_out = np.concatenate(folds).tolist()
        own_scores = _scores(ranked(judged, judge, len(rows)), has, held_out)
        summary = replace(summary, held_out=len(held_out), scores=own_scores)
    return Ranker(
        names, tokeniser, language, space, memory(slice(None)), 1 + np.array(rows), judge, summary
    )


def _tag_table(tags: Sequence[Sequence[str]], tokeniser: Tokeniser) -> tuple[list[str], Any]:
    """The tags, each in its commonest spelling, and 1 where a post has one."""
    spellings = tag_spellings((tag for own in tags for tag in own), tokeniser)
    columns = {phrase: column for column, phrase in enumerate(sorted(spellings))}
    of_tag = {tag: columns[" ".join(tag_phrase(tag, tokeniser))] for tag in set().union(*tags)}
    places = sorted({(row, of_tag[tag]) for row, own in enumerate(tags) for tag in own})
    has = csr_array((np.ones(len(places), np.float32), np.array(places).T))
    return [spellings[phrase] for phrase in columns], has


def _folds(texts: Sequence[str], seed: int) -> list[Any]:
    """The rows of as many folds as make up `JUDGED`. Copies of a post stay together."""
    numbers = {text: number for number, text in enumerate(dict.fromkeys(texts))}
    if len(numbers) < 2:
        return []
    turns = np.random.default_rng(seed).permutation(len(numbers))[[numbers[t] for t in texts]]
    count = min(max(FOLDS, len(texts) // JUDGED), len(numbers))
    wanted = min(count, max(1, round(count * JUDGED / len(texts))))
    return [np.flatnonzero(turns % count == fold) for fold in range(wanted)]


def _is_right(found: Candidates, has: Any) -> Any:
    return has[found.rows, found.tags] > 0


def _scores(found: list[list[tuple[int, float]]], has: Any, rows: list[int]) -> dict[str, float]:
    judged = []
    for row in rows:
        right = {*has.indices[has.indptr[row] : has.indptr[row + 1]].tolist()}
        judged.append(Judged([tag in right for tag, _ in found[row][:10]], len(right)))
    return {name: value for name, value in scores(judged).items() if name in SHOWN_SCORES}
