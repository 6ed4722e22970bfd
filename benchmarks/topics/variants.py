"""The default model without each of its parts: a label, and the constants that change."""

FITTING, ATTENTION = "tan_ntm_tf.apps.topics.fitting", "tan_ntm_tf.attention.fitting"
WHOLE, BUILTIN, ALONE = "the whole model", "without the sentence model", "the sentence model alone"

VARIANTS: dict[str, dict[str, float]] = {
    WHOLE: {},
    BUILTIN: {},
    ALONE: {},
    "without whitening": {f"{FITTING}.neighbours.WHITENING": 0},
    "without the penalty on hubs": {f"{FITTING}.neighbours.HUB_PENALTY": 0},
    "without smoothing": {f"{FITTING}.groups.SMOOTHING_STEPS": 0},
    "without trading groups": {f"{FITTING}.groups.CLOSE": float("inf")},
    "with even attention": {f"{ATTENTION}.SHARPNESS": 0},
    "without word vectors": {f"{ATTENTION}.START_LENGTH": 0, f"{ATTENTION}.QUERY_PENALTY": 1e9},
}
