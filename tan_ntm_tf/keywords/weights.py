"""The weights with which candidates are ranked when the user has no labels.

They are logistic regressions on the development splits of the German abstracts and of Inspec.
`python -m reproduce.keywords.weights` fits them again.
"""

from tan_ntm_tf.keywords.features import Features

# For German, whose nouns have capitals and whose terms are single words; and for other languages.
WEIGHTS = {
    "bias": (-0.14, -5.38),
    "uses": (0.03, 0.89),
    "position": (-0.34, -0.11),
    "in_title": (1.18, 0.22),
    "title_length": (-0.23, 0.07),
    "in_title_and_text": (-0.15, -0.28),
    "document_length": (-0.7, -0.31),
    "two_words": (-1.37, 0.43),
    "more_words": (-2.04, 0.28),
    "parts": (-1.02, 0.21),
    "letters": (0.95, 1.35),
    "capital_last": (0.61, 0.78),
    "small_last": (-0.59, 0.64),
    "small_first": (-0.3, 0.15),
    "acronym": (-0.25, 1.03),
    "starts_run": (0.45, 1.48),
    "ends_run": (0.62, 1.99),
    "inside_compound": (-0.63, -0.51),
    "within_words": (0.93, -0.05),
    "word_uses": (1.24, 0.07),
    "verb_ending": (-2.08, -2.92),
    "other_documents": (-0.08, -0.44),
    "recurs_elsewhere": (0.77, 0.14),
    "in_other_titles": (0.49, 0.3),
    "phrase_elsewhere": (2.81, 2.36),
}


def weights_for(language: str) -> tuple[float, list[float]]:
    """The bias, and the weights in the order of `Features`."""
    bias, *weights = (WEIGHTS[name][language != "de"] for name in ("bias", *Features._fields))
    return bias, weights
