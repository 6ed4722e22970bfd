"""The weights with which candidates are ranked when the user has no labels.

They are logistic regressions on the development splits of the German abstracts and of Inspec.
`python -m reproduce.keywords.weights` fits them again.
"""

from tan_ntm_tf.keywords.features import Features

# For German, whose nouns have capitals and whose terms are single words; and for other languages.
WEIGHTS = {
    "bias": (-0.1, -5.31),
    "uses": (0.08, 0.87),
    "position": (-0.34, -0.11),
    "in_title": (1.16, 0.2),
    "title_length": (-0.23, 0.07),
    "in_title_and_text": (-0.16, -0.27),
    "document_length": (-0.7, -0.31),
    "two_words": (-1.36, 0.45),
    "more_words": (-2.04, 0.29),
    "parts": (-1.03, 0.2),
    "letters": (0.94, 1.33),
    "capital_last": (0.63, 0.75),
    "small_last": (-0.59, 0.64),
    "small_first": (-0.3, 0.13),
    "acronym": (-0.27, 1.03),
    "starts_run": (0.45, 1.48),
    "ends_run": (0.62, 1.99),
    "inside_compound": (0.0, 0.0),
    "within_words": (0.92, -0.05),
    "word_uses": (1.21, 0.08),
    "verb_ending": (-2.09, -2.92),
    "other_documents": (-0.08, -0.44),
    "recurs_elsewhere": (0.76, 0.14),
    "in_other_titles": (0.49, 0.3),
    "phrase_elsewhere": (2.78, 2.36),
}


def weights_for(language: str) -> tuple[float, list[float]]:
    """The bias, and the weights in the order of `Features`."""
    bias, *weights = (WEIGHTS[name][language != "de"] for name in ("bias", *Features._fields))
    return bias, weights
