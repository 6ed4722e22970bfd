"""Running the network on texts: a part at a time, and on every core if there are many."""

import signal
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import Any

import numpy as np

from tan_ntm_tf.apps.topics.model.fit_score import FitScorer
from tan_ntm_tf.apps.topics.model.mention_table import MentionTable
from tan_ntm_tf.apps.topics.model.network import AttentionNetwork, Network
from tan_ntm_tf.apps.topics.model.results import Chances, Floats, NetworkOutput
from tan_ntm_tf.corpus import Corpus
from tan_ntm_tf.devices import cores
from tan_ntm_tf.text.lexicon import Lexicon
from tan_ntm_tf.text.passages import Passages
from tan_ntm_tf.training.progress import counted

# Each different word of a chunk is looked up once, so a large chunk costs less for each text.
CHUNK_DOCUMENTS, CHUNK_CHARACTERS = 20_000, 6_000_000
MANY_CHUNKS = 3  # with fewer, starting processes costs what they save
MAX_WORKERS = 8
ONE_THREAD = dict.fromkeys(
    ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"], "1"
)

Found = tuple[Corpus, Floats, Floats, Chances | None]
_own: list["NetworkRunner"] = []  # in a worker


@dataclass(frozen=True, eq=False)
class NetworkRunner:
    lexicon: Lexicon
    network: Network
    fit_scorer: FitScorer | None
    mention_table: MentionTable | None

    def run(self, texts: Sequence[str], verbose: bool = False) -> NetworkOutput:
        passages = Passages.of(texts, self.lexicon.passage)
        chunks = _chunks(counted(passages.texts, len(passages.texts), verbose))
        count, topics = len(passages.texts), len(self.network.word_distributions())
        shares, scores, done = np.empty((count, topics)), np.empty(count), 0
        chances = np.empty((count, topics), np.float32) if self.mention_table else None
        corpora = [self.lexicon.encode([])]
        for _, (corpus, *found, own_chances) in self._each(
            Passages.of(chunk, "") for chunk in chunks
        ):
            rows = slice(done, done := done + len(corpus))
            shares[rows], scores[rows] = found
            if chances is not None:
                chances[rows] = own_chances
            # A worker's corpus brings a copy of every word.
            corpora.append(replace(corpus, vocabulary=corpora[0].vocabulary))
        return NetworkOutput(passages, Corpus.concatenated(corpora), shares, scores, chances)

    def run_in_chunks(self, texts: Iterable[str], total: int) -> Iterator[NetworkOutput]:
        """Holds only some of the texts at a time. `total` is for the progress bar."""
        chunks = (Passages.of(own, self.lexicon.passage) for own in _chunks(counted(texts, total)))
        return (NetworkOutput(passages, *found) for passages, found in self._each(chunks))

    def find(self, texts: Sequence[str]) -> Found:
        return self.find_in_forms(self.lexicon.forms(texts))

    def find_in_forms(self, forms: Corpus) -> Found:
        corpus = self.lexicon.encode_forms(forms)
        scores = (
            self.fit_scorer.scores(forms, corpus.lengths)
            if self.fit_scorer
            else np.full(len(corpus), np.nan)
        )
        proportions, table = self.network.proportions(corpus), self.mention_table
        chances = table.chances(corpus, proportions, scores) if table else None
        return corpus, proportions, scores, chances

    def _each(self, chunks: Iterator[Passages]) -> Iterator[tuple[Passages, Found]]:
        first, workers = [*islice(chunks, MANY_CHUNKS)], min(cores(), MAX_WORKERS)
        if (
            len(first) < MANY_CHUNKS
            or workers < 2
            or not isinstance(self.network, AttentionNetwork)
        ):
            yield from ((chunk, self.find(chunk.texts)) for chunk in chain(first, chunks))
            return
        # Unlike the standard library's, these processes do not run the caller's script again.
        from joblib.externals.loky import ProcessPoolExecutor

        pool = ProcessPoolExecutor(workers, initializer=_adopt, initargs=(self,), env=ONE_THREAD)
        waiting: deque[tuple[Passages, Any]] = deque()
        try:
            for chunk in chain(first, chunks):
                waiting.append((chunk, pool.submit(_find, chunk.texts)))
                if len(waiting) > workers + 1:
                    yield waiting[0][0], waiting.popleft()[1].result()
            yield from ((chunk, future.result()) for chunk, future in waiting)
        finally:
            pool.shutdown(kill_workers=True)


def _adopt(runner: NetworkRunner) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to report
    _own.append(runner)


def _find(texts: Sequence[str]) -> Found:
    return _own[0].find(texts)


def _chunks(texts: Iterable[str]) -> Iterator[list[str]]:
    chunk, characters = [], 0
    for text in texts:
        chunk.append(text)
        characters += len(text)
        if len(chunk) == CHUNK_DOCUMENTS or characters >= CHUNK_CHARACTERS:
            yield chunk
            chunk, characters = [], 0
    if chunk:
        yield chunk
