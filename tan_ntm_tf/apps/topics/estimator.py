"""`TopicModel`: topics from raw strings, as a scikit-learn estimator."""

import os
import warnings
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import TransformerMixin

from tan_ntm_tf import metrics
from tan_ntm_tf.apps.base import RandomState
from tan_ntm_tf.apps.checks import PathLike, Texts, aligned, as_texts, is_missing, require_whole
from tan_ntm_tf.apps.saved import Saved
from tan_ntm_tf.apps.topics.editing.edits import Choice, as_choices, edited, redescribed, undone
from tan_ntm_tf.apps.topics.editing.language_model import LanguageModel
from tan_ntm_tf.apps.topics.editing.tree import merges_to
from tan_ntm_tf.apps.topics.fitting.codebook import Known, as_seeds
from tan_ntm_tf.apps.topics.fitting.codes import Codes, as_codes
from tan_ntm_tf.apps.topics.model.explanation import Explanation
from tan_ntm_tf.apps.topics.model.fitted import Fitted
from tan_ntm_tf.apps.topics.model.results import NetworkOutput, RowTopics, unknown_warning
from tan_ntm_tf.apps.topics.model.settings import BUILTIN, Preset, TopicSettings
from tan_ntm_tf.apps.topics.model.summary import Edit, Topic, TopicSummary
from tan_ntm_tf.apps.topics.reviewing import Reviewing
from tan_ntm_tf.apps.topics.storage.editing_in_place import Revision
from tan_ntm_tf.apps.topics.storage.folder import TOPIC_FOLDER
from tan_ntm_tf.corpus import Corpus
from tan_ntm_tf.errors import InputError, TanNtmError
from tan_ntm_tf.training.checkpoint import checkpointing


class Example(NamedTuple):
    """A document's position among those given, its text or passage, and a topic's proportion."""

    row: int
    text: str
    proportion: float


class TopicModel(TransformerMixin, Reviewing):
    """Finds topics in a list of documents, and shows which words gave each document its topic.

    Args:
        n_topics: None finds as many as the documents have clear groups.
        language: a code such as "de", for stop words and lemmas; "auto"; or "none".
        stop_words: more words and phrases to ignore.
        keep_words: words and phrases to keep, however rare or common they are.
        synonyms: groups of words that count as their first, or a dict from a word to its others.
        seeds: the first topics: a list of names, a dict of names and words, or a codebook.
        use_labels: whether `fit(X, y)` takes `y` for coded rows. None does so only if half of it
            is missing, which no supervised pipeline's is.
        earlier: a saved model's folder, whose topics keep their numbers and names if they persist.
        clauses: whether to find the topics in clauses, which suits reviews. None lets them decide.
        tone: whether mentions get one, which needs a download. None follows `embeddings`.
        vectors: a GloVe or word2vec file with the words' vectors. None uses WordLlama's.
        embeddings: what tells `fit` which documents are alike. None downloads a sentence model
            for their language, once, and "builtin" downloads nothing. It may also be another
            model's name or folder, or a row for each document, as an array or a .npy file.
        epochs: None trains until the loss settles.
        preset: "tan-plus", our recipe; or "paper", the paper's T-TAN, which is far slower.
        random_state: the same seed gives the same topics on the same CPU.
        checkpoint_dir: a folder in which an interrupted fit of the paper's model finds its place.
        verbose: whether to show progress on standard error.

    Attributes:
        topics_: each topic's number, name, words, share and NPMI, in the order of the columns.
        components_: a distribution over words for each topic, (topics, words).
        vocabulary_: each word's or phrase's column in `components_`.
    """

    _format = TOPIC_FOLDER
    _seen_edits: Sequence[Edit] = ()  # as it last loaded or saved them, which it may undo

    def __init__(
        self,
        n_topics: int | None = None,
        *,
        language: str = "auto",
        stop_words: Iterable[str] | None = None,
        keep_words: Iterable[str] | None = None,
        synonyms: Mapping[str, Iterable[str]] | Iterable[Sequence[str]] | None = None,
        seeds: Any = None,
        use_labels: bool | None = None,
        earlier: PathLike | None = None,
        clauses: bool | None = None,
        tone: bool | None = None,
        vectors: PathLike | None = None,
        embeddings: Any = None,
        epochs: int | None = None,
        preset: Preset = "tan-plus",
        random_state: RandomState = 0,
        checkpoint_dir: PathLike | None = None,
        verbose: bool = False,
    ) -> None:
        self.n_topics = n_topics
        self.language = language
        self.stop_words = stop_words
        self.keep_words = keep_words
        self.synonyms = synonyms
        self.seeds = seeds
        self.use_labels = use_labels
        self.earlier = earlier
        self.clauses = clauses
        self.tone = tone
        self.vectors = vectors
        self.embeddings = embeddings
        self.epochs = epochs
        self.preset = preset
        self.random_state = random_state
        self.checkpoint_dir = checkpoint_dir
        self.verbose = verbose

    def fit(self, X: Texts, y: Any = None) -> Self:
        _warn_of_unknown(self._fit(X, y), stacklevel=3)
        return self

    def fit_transform(self, X: Texts, y: Any = None) -> NDArray[np.float64]:
        return _warn_of_unknown(self._fit(X, y)).proportions

    def transform(self, X: Texts) -> NDArray[np.float64]:
        """Proportions, (documents, topics). They are equal in a document with no known word."""
        output = self._model.run(as_texts(X))
        return _warn_of_unknown(self._model.edited_topics.read(output)).proportions

    def predict(self, X: Texts) -> NDArray[np.int64]:
        """Each document's top topic's number, or -1 where none fits."""
        return self._model.top_numbers(self._model.read(as_texts(X)))

    def fit_scores(self, X: Texts) -> NDArray[np.float64]:
        """From 0 to 1, where below 0.5 no topic fits. NaN for a blank text, or a 0.1.0 model."""
        return self._model.read(as_texts(X)).fit_scores

    def score(self, X: Texts, y: Any = None) -> float:
        """NPMI on these documents times diversity, since NPMI alone rewards repeating a topic."""
        return self.coherence(X) * self.diversity()

    @property
    def topics_(self) -> list[Topic]:
        return list(self._model.topics)

    def top_words(self, n: int = 10) -> list[list[str]]:
        """The `n` largest entries of each row of `components_`."""
        words = self._model.lexicon.words
        require_whole("n", n, 1, 10**9)
        by_id = np.pad(self.components_, [(0, 0), (1, 0)])
        return metrics.top_words(by_id, ["", *words], n)

    def coherence(self, X: Texts | None = None) -> float:
        """Mean NPMI of each topic's top ten words in `X`, or else in the training documents."""
        if X is None:
            return self._model.summary.npmi
        return metrics.Coherence(self._encode(X).without_empty()).mean(self.top_words())

    def diversity(self) -> float:
        """The share of all topics' top ten words that are distinct."""
        return metrics.diversity(self.top_words())

    def representative_documents(self, X: Texts, n: int = 3) -> list[list[Example]]:
        """For each topic, up to `n` of `X`."""
        require_whole("n", n, 1, 10**9)
        return self._examples(self._model.run(as_texts(X)), n)

    def explain(self, text: str, topic: Choice | None = None) -> Explanation:
        """A topic's attention on the words of `text`. By default, that of the text's top topic."""
        if not isinstance(text, str):
            raise InputError(f"Pass one string to explain, not a {type(text).__name__}.")
        column = None if topic is None else self._model.summary.column(topic)
        return self._model.explain(as_texts([text])[0], column)

    def rename(self, names: Mapping[Any, str]) -> Self:
        """For example `rename({3: "Delivery"})`. Saving keeps this and every other edit.

        Every edit takes a topic by its number or by its name.
        """
        if not hasattr(names, "items"):
            raise InputError('Give the new names in a dict, as in rename({3: "Delivery"}).')
        return self._adopt(edited(self._model, None, names=dict(names.items())))

    def merge(
        self, topics: Choice | Iterable[Choice], *more: Choice, X: Texts | None = None
    ) -> Self:
        """As the lowest of their numbers. In an edit, `X` stands in for the fit's documents."""
        return self._merged([as_choices(topics, *more)], X)

    def drop(
        self, topics: Choice | Iterable[Choice], *more: Choice, X: Texts | None = None
    ) -> Self:
        """Their documents go to their next topic if they have enough of it, and else to none."""
        return self._adopt(edited(self._model, self._output(X), drop=as_choices(topics, *more)))

    def split(self, topic: Choice, X: Texts | None = None) -> Self:
        """In two. The smaller half gets a new number."""
        return self._adopt(edited(self._model, self._output(X), split=[topic]))

    def reduce(self, n_topics: int, X: Texts | None = None) -> Self:
        """Merges along the `hierarchy` until that many are left."""
        return self._merged(merges_to(self._model, n_topics), X, names_all=True)

    def undo(self) -> Self:
        before, after = self._model, undone(self._model)
        last = before.summary.edits[-1]
        if (last.file or last.accepted) and (output := self._documents_at_hand(None)):
            self._documents = after.run(output.documents[: after.summary.documents])
        return self._adopt(after)

    def name_topics(
        self,
        function: Callable[[list[str], list[str]], str | None],
        X: Texts | None = None,
        n: int = 5,
    ) -> Self:
        """`function(words, texts)` gets a topic's `n` typical texts, and gives a name or None."""
        require_whole("n", n, 1, 10**9)
        output = self._required_output(X)
        names: dict[int, str] = {}
        for topic, examples in zip(self.topics_, self._examples(output, n), strict=True):
            answer = function(topic.words, [each.text for each in examples]) if examples else None
            if lines := str(answer or "").strip().splitlines():
                names[topic.topic] = lines[0][:190].strip()
        # A long or repeated answer must not waste the calls that were paid for.
        taken = {topic.name for topic in self.topics_ if topic.topic not in names}
        for number, name in names.items():
            names[number] = f"{name} ({number})" if name in taken else name
            taken.add(names[number])
        return self.rename(names)

    def name_with(self, url: str, model: str | None = None, X: Texts | None = None) -> Self:
        """Sends each topic's words and six texts to your language model, to name and define.

        `url` is that of a server with OpenAI's API, such as "http://localhost:11434" for Ollama.
        """
        topics, notes = LanguageModel.at(url, model).described(
            self._model, self._required_output(X)
        )
        for note in notes:
            warnings.warn(note, stacklevel=2)
        return self._adopt(redescribed(self._model, topics))

    def save(self, path: PathLike, *, overwrite: bool = False) -> None:
        """Writes a folder, which `tan-ntm` reads too. This model's own table follows its edits."""
        model, folder, saved = self._model, Path(path).expanduser(), None
        with suppress(TanNtmError):
            saved = TOPIC_FOLDER.open(folder)
        if not saved or not _is_same_fit(saved, model):
            super().save(folder, overwrite=overwrite)
        else:
            if not overwrite and saved.summary.edits != self._seen_edits:
                TOPIC_FOLDER.require_work_safe(folder, model.summary)
            if model.summary != saved.summary:
                revision = Revision(saved, Fitted.load(saved))
                revision.save(model := revision.corrected(model), overwrite)
                self._adopt(model)
        self._seen_edits = model.summary.edits

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        return np.array([topic.name for topic in self.topics_], dtype=object)

    def tokenize(self, X: Texts) -> list[list[str]]:
        """The words of `vocabulary_` that the model finds in each document."""
        corpus = self._encode(X)
        words = [corpus.vocabulary[token] for token in corpus.tokens.tolist()]
        return [words[a:b] for a, b in zip(corpus.offsets[:-1], corpus.offsets[1:], strict=True)]

    def to_gensim(self, X: Texts) -> dict[str, Any]:
        """Arguments for `gensim.models.CoherenceModel`. `X` must have the top words in it."""
        from gensim.corpora import Dictionary

        texts = self.tokenize(X)
        return {
            "topics": self.top_words(),
            "texts": texts,
            "dictionary": Dictionary(texts),
            "topn": 10,
        }

    def to_pyldavis(self, X: Texts) -> dict[str, Any]:
        """Arguments for `pyLDAvis.prepare`, whose page counts from 1: our topic 0 is its 1."""
        row_topics = self._model.read(as_texts(X))
        corpus = row_topics.corpus
        return {
            "topic_term_dists": self.components_,
            "doc_topic_dists": row_topics.proportions,
            "doc_lengths": corpus.lengths,
            "vocab": list(self.vocabulary_),
            "term_frequency": np.bincount(corpus.tokens, minlength=len(corpus.vocabulary))[1:],
            "sort_topics": False,  # no `start_index`: with 0, its page shifts each word's topics
        }

    def __getstate__(self) -> dict[str, Any]:
        """A pickle is shared, and must not hold the documents."""
        return {**super().__getstate__(), "_documents": None}

    @classmethod
    def _from_saved(cls, saved: Saved[TopicSummary]) -> Self:
        summary = saved.summary
        loaded = cls(
            len(summary.first_topics),
            language=summary.language,
            stop_words=summary.stop_words or None,
            keep_words=summary.keep_words or None,
            synonyms=summary.synonyms or None,
            epochs=None if summary.converged else summary.epochs,
            preset=summary.preset,
            embeddings=BUILTIN if summary.embeddings == BUILTIN else None,
            clauses=summary.in_clauses or None,
            random_state=summary.seed,
        )
        loaded._documents, loaded._seen_edits = saved.folder.resolve(), summary.edits
        return loaded._adopt(Fitted.load(saved))

    def _merged(
        self, groups: Sequence[Sequence[Choice]], documents: Texts | None, names_all: bool = False
    ) -> Self:
        from tan_ntm_tf.apps.topics.review.checking import with_merges_checked

        model, output = self._model, self._output(documents)
        after = edited(model, output, merge=groups, names_all=names_all)
        return self._adopt(after if after is model else with_merges_checked(after, output))

    def _encode(self, documents: Texts) -> Corpus:
        return self._model.lexicon.encode(as_texts(documents))

    def _output(self, documents: Texts | None) -> NetworkOutput | None:
        if documents is not None:
            return self._model.run(as_texts(documents))
        if isinstance(folder := self._documents, Path):
            saved, output = None, None
            with suppress(TanNtmError):  # the folder may be gone
                saved = TOPIC_FOLDER.open(folder)
            if saved and _is_same_fit(saved, self._model):
                output = Revision(saved, Fitted.load(saved)).output
            if output and saved and saved.summary.accepted != self._model.summary.accepted:
                output = self._model.run(output.documents)
            self._documents = output
        return self._documents  # type: ignore[return-value]

    def _documents_at_hand(self, documents: Texts | None) -> NetworkOutput | None:
        """Unlike an edit, a table can do without a folder's changed rows."""
        if documents is None:
            with suppress(TanNtmError):
                return self._output(None)
            return None
        return self._output(documents)

    def _required_output(self, documents: Texts | None) -> NetworkOutput:
        if (output := self._output(documents)) is None:
            raise InputError("This model no longer has its documents. Pass them as X.")
        return output

    def _examples(self, output: NetworkOutput, count: int) -> list[list[Example]]:
        row_topics = self._model.topics_of(output, by_passage=True)
        owners, texts = output.passages.owners.tolist(), output.passages.texts
        return [
            [
                Example(owners[row], texts[row], float(row_topics.proportions[row, k]))
                for row in rows
            ]
            for k, rows in enumerate(self._model.best_rows(row_topics, count))
        ]

    def _fit(self, documents: Texts, y: Any) -> RowTopics:
        groups = self.synonyms or ()
        if isinstance(groups, Mapping):
            groups = [
                [word, *([own] if isinstance(own, str) else own)] for word, own in groups.items()
            ]
        settings = TopicSettings(
            self.n_topics,
            str(self.language),
            tuple(sorted(_words("stop_words", self.stop_words))),
            self.vectors,
            self.epochs,
            self._seed(),
            self.preset,
            self.embeddings,
            _words("keep_words", self.keep_words),
            tuple(_words("Each group of synonyms", group) for group in groups),
            self.clauses,
            self.tone,
        )
        texts, earlier = as_texts(documents), None
        if self.earlier is not None:
            if not isinstance(self.earlier, str | os.PathLike):
                raise InputError("earlier must be a model's folder. Save the model first.")
            earlier = TopicModel.load(self.earlier)._model
        seeds = as_seeds(self.seeds)
        known = Known(seeds, self._codes(aligned(y, documents), seeds), earlier)
        known.require_usable(settings, len(texts))

        from tan_ntm_tf.apps.topics.review.refitting import fit

        with checkpointing(self.checkpoint_dir) as checkpoints:
            model, output = fit(texts, settings, checkpoints, self.verbose, known)
        self._adopt(model)._documents = output
        for note in model.summary.notes:
            warnings.warn(note, stacklevel=3)
        return model.edited_topics.read(output)

    def _codes(self, y: Any, seeds: Collection[str]) -> list[Codes]:
        if self.use_labels and y is None:
            raise InputError("use_labels needs the labels: fit(X, y).")
        if self.use_labels is False or not isinstance(y, Iterable) or hasattr(y, "toarray"):
            return []
        given = np.asarray(y if hasattr(y, "shape") else np.fromiter(y, object), object).ravel()
        if self.use_labels or 2 * sum(map(is_missing, given)) >= len(given):
            return as_codes(given, seeds)
        return []

    def _adopt(self, model: Fitted) -> Self:
        self.components_ = model.edited_topics.words.copy()
        self.vocabulary_ = {word: column for column, word in enumerate(model.lexicon.words)}
        return super()._adopt(model)


def _words(name: str, given: Any) -> tuple[str, ...]:
    if isinstance(given, str) or not isinstance(given, Iterable | None):
        raise InputError(f"{name} must be a list of words.")
    return () if given is None else tuple(map(str, given))


def _is_same_fit(saved: Saved[TopicSummary], model: Fitted) -> bool:
    theirs, ours = (
        [t.without_names() for t in s.first_topics] for s in (saved.summary, model.summary)
    )
    return theirs == ours and all(
        part in saved.files and saved.path(part).read_bytes() == content
        for part, content in model.network.parts().items()
    )


def _warn_of_unknown(row_topics: RowTopics, stacklevel: int = 4) -> RowTopics:
    """The default level passes over the wrapper that scikit-learn puts around a transform."""
    if warning := unknown_warning(row_topics.tally):
        warnings.warn(f"{warning}. Such a document gets equal proportions.", stacklevel=stacklevel)
    return row_topics
