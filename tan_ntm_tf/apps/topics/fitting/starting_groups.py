"""Where a fit's topics start: from the documents alone, or from what the user already knows."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from sklearn.preprocessing import normalize

from tan_ntm_tf.apps.topics.fitting.anchors import (
    GONE,
    Anchors,
    Mask,
    coded_evidence,
    coded_odds,
    from_chances,
    from_earlier,
    from_labels,
    from_seeds,
)
from tan_ntm_tf.apps.topics.fitting.codebook import Known
from tan_ntm_tf.apps.topics.fitting.groups import Grouping, Groups
from tan_ntm_tf.apps.topics.fitting.sample import Sample
from tan_ntm_tf.apps.topics.model.fitted import Fitted
from tan_ntm_tf.apps.topics.model.results import MENTIONED
from tan_ntm_tf.corpus.corpus import sample_rows
from tan_ntm_tf.embeddings.pieces import Meanings, Vectors
from tan_ntm_tf.errors import InputError

UNMENTIONED = 0.3  # a document whose every chance is lower is left for new topics
WELL_CODED = 8  # rows for each name
UNSEEN = -10.0  # the log odds of a code that no row has alone


@dataclass(frozen=True, eq=False)
class Start:
    """The first groups have the numbers and names of `given`. Any later one is to be discovered."""

    groups: Groups
    count: int
    given: Mapping[int, str] = field(default_factory=dict)
    retired: Sequence[int] = ()
    notes: Sequence[str] = ()

    @property
    def numbers(self) -> list[int]:
        first = 1 + max([-1, *self.given, *self.retired])
        return [*self.given, *range(first, first + self.count - len(self.given))]


@dataclass(frozen=True, eq=False)
class Starter:
    """The grouping is of the sample's pool. None `wanted` leaves the number of topics open."""

    grouping: Grouping
    sample: Sample
    wanted: int | None

    def start(self, known: Known, chances: Vectors | None = None) -> Start:
        """`chances` are those that the pool mentions each name, where those are the best guide."""
        if known.earlier:
            return self._after(known.earlier)
        if known.names:
            return self._named(known, chances)
        count = int(self.wanted or self.grouping.best_count(self.sample.most_topics))
        return Start(self.grouping.groups(count), count)

    def _named(self, known: Known, chances: Vectors | None) -> Start:
        names = known.names
        if chances is not None:
            anchors = self._by_chances(known, chances)
        elif known.seeds and not self._are_well_coded(len(names)):
            evidence, mentions = self._evidence({name: known.seeds.get(name, "") for name in names})
            evidence += coded_evidence(self.grouping, self.sample.labels, len(names)) / 2
            anchors = from_seeds(self.grouping, evidence, mentions).holding(self.sample.labels)
        else:
            anchors = from_labels(self.grouping, self.sample.labels, len(names))
        free = self._free(anchors, len(names))
        if not free and not anchors.is_present.any():
            raise InputError(
                "The documents are about none of the seeds. Give more words for them, or ask for "
                "more topics."
            )
        groups, notes = anchors.groups(self.grouping, free), []
        for number, name in enumerate(names):
            if number not in groups:
                notes.append(f"No documents are about {name!r}. If some are, give it more words.")
            elif number == anchors.vague:
                notes.append(
                    f"{name!r} says little, so it got what no other seed describes. Give it words "
                    "to be exact."
                )
        return Start(groups, len(names) + free, dict(enumerate(names)), notes=notes)

    def _are_well_coded(self, count: int) -> bool:
        """Then the rows say more than the seeds' words can."""
        labels = self.sample.labels[self.sample.labels >= 0]
        return len(np.unique(labels)) == count and len(labels) >= WELL_CODED * count

    def _by_chances(self, known: Known, chances: Vectors) -> Anchors:
        """Coded rows cannot show that a subject has no code, so with them no text is left over."""
        labels = self.sample.labels
        is_left = (chances.max(axis=1) < UNMENTIONED) & (not known.codes)
        is_present = (chances.max(axis=0) >= MENTIONED) | np.isin(range(len(known.names)), labels)
        odds = np.zeros_like(chances)
        if known.codes and not known.often_has_several:  # then the rows with one code say most
            odds = np.maximum(coded_odds(self.grouping, labels, len(known.names)), UNSEEN)
        return from_chances(chances, odds, is_left, is_present).holding(labels)

    def _after(self, earlier: Fitted) -> Start:
        row_topics = earlier.edited_topics.read(earlier.run(self.sample.pool_texts))
        scores = row_topics.fit_scores
        if not earlier.fit_scorer:  # then a text fits as far as its words are known
            own = self.sample.pool.lengths
            scores = np.minimum(row_topics.corpus.lengths / own, 1)
        shares = np.array([topic.share for topic in earlier.topics])
        is_mentioned = self._still_mentioned(earlier)
        anchors = from_earlier(
            self.grouping, row_topics.tops, np.nan_to_num(scores), shares, is_mentioned
        )
        kept = [t for t, is_in in zip(earlier.topics, anchors.is_present, strict=True) if is_in]
        if not kept or len(kept) > (self.wanted or self.sample.most_topics):
            raise InputError(
                f"{len(kept)} of the earlier model's topics are in these documents. "
                + ("Ask for that many or more." if kept else "Fit without it.")
            )
        anchors = Anchors(anchors.pulls[:, anchors.is_present], anchors.fit, anchors.is_left)
        free, given = self._free(anchors, len(kept)), {topic.topic: topic.name for topic in kept}
        retired = sorted(earlier.summary.used_numbers - given.keys())
        notes = [f"Gone: {t.topic} ({t.name})" for t in earlier.topics if t.topic not in given]
        return Start(anchors.groups(self.grouping, free), len(kept) + free, given, retired, notes)

    def _still_mentioned(self, earlier: Fitted) -> Mask:
        if not earlier.has_several_subjects:
            return np.zeros(len(earlier.topics), bool)
        texts = [self.sample.texts[row] for row in sample_rows(len(self.sample.texts), 3_000)]
        shares = np.array([topic.mention_share or 0 for topic in earlier.topics])
        return np.asarray(earlier.read(texts).mentions.mean(axis=0) >= GONE * shares)

    def _free(self, anchors: Anchors, anchored: int) -> int:
        """How many topics to discover: as many as the rows that are left would have had."""
        if self.wanted:
            return int(self.wanted) - anchored
        present, left = int(anchors.is_present.sum()), anchors.is_left.mean()
        if present == 1 and not left:  # one label alone cannot show what lies outside it
            free = self.grouping.best_count(self.sample.most_topics) - 1
        elif left:
            free = round(self.grouping.best_count(self.sample.most_topics) * left + 0.3)
        else:
            free = 0
        least = 2 - present
        return int(max(0, least, min(free, self.sample.most_topics - anchored)))

    def _evidence(self, seeds: Mapping[str, str]) -> tuple[Vectors, Vectors]:
        """Each document's cosine with each seed, and whether it has its name or a term of it."""
        sample = self.sample
        documents = Meanings(sample.pieces, sample.pool_forms).of(sample.pool_forms)
        has_word = sample.pool.sparse_counts().sign()
        vectors, mentions = [], []
        for name, words in seeds.items():
            longer = self._spelled_out(name)
            forms = sample.lexicon.forms([" ".join([name, *longer]), words])
            named, described = Meanings(sample.pieces, forms).of(forms)
            vectors.append(named / 2 + described)
            listed = re.split(r"[,;|/\n]| & | and ", f"{name},{words}")
            terms = sample.lexicon.encode([*listed, *longer]).without_empty()
            needed = terms.sparse_counts().sign()
            mentions.append(((has_word @ needed.T).toarray() == needed.sum(axis=1)).any(axis=1))
        cosines = normalize(documents - documents.mean(axis=0)) @ normalize(vectors).T
        return cosines.astype(np.float32), np.array(mentions, np.float32).T

    def _spelled_out(self, name: str) -> list[str]:
        """The pieces of "tech" mean little, so it gains the commonest word that it begins."""

        def is_piece(word: str) -> bool:
            return len([*self.sample.pieces.split(word)]) == 1

        short = [word for word in re.findall(r"\w{3,}", name.lower()) if not is_piece(word)]
        longer = (
            [own for own in self.sample.lexicon.words if own.startswith(word)] for word in short
        )
        return [word for words in longer for word in [*filter(is_piece, words)][:1]]
