"""Every setting of the paper's experiments, to be read beside its section 5.2 and appendix A.

docs/fidelity.md lists every departure from the paper, and every choice that it leaves open. The
baselines have their own authors' settings, each in its file under `baselines/`.
"""

from dataclasses import dataclass
from typing import Any

from tan_ntm_tf.config import Attention, TanNtmConfig, TrainingConfig

Changes = dict[str, Any]

# What the paper states, but for the last four fields.
MODEL = TanNtmConfig(
    topics=50,  # K
    embedding_width=200,  # E, and the width of GloVe
    hidden_width=450,  # H
    attention_width=350,  # P
    dropout=0.6,
    # It leaves these open, and we follow ProdLDA. Batch norm has ε = 0.001 and momentum 0.999.
    prior_alpha=1.0,
    softmax_latent=True,
    batch_norm_scale=False,
    # Appendix A.3 says "inputs", which scored lower. Section 3 takes ProdLDA's decoder, as we do.
    batch_norm="outputs",
)
TRAINING = TrainingConfig(  # Adam, with β₂ = 0.999 and ε = 10⁻⁸
    learning_rate=0.002,
    beta_1=0.99,
    batch_size=100,
    epochs=200,
)
DECAY = 0.96  # of the learning rate, after each epoch. The paper gives it to T-TAN alone.
MAX_LENGTH = {"20ng": 200, "agnews": 50, "yelp": 200}  # the tokens that the LSTM reads

# The paper cuts a long document, and does not say whether its bag of words is cut too. Cutting it
# scored higher in a short trial, so the tables do, and give one ProdLDA the same.
CUT_BAG = {"count_whole_document": False}

# Table 6. 20NG comes prepared, from ProdLDA's authors.
PREPROCESSING: dict[str, Changes] = {
    "agnews": {"training_documents": 96_000, "min_count": 3, "max_count_per_document": 0.7},
    "yelp": {
        "training_documents": 448_000,
        "min_count": 20,
        "max_count_per_document": 0.7,
        "max_words": 20_000,
        "escaped_controls": True,
    },
}


@dataclass(frozen=True)
class Variant:
    label: str
    attention: Attention
    decay: float = 1.0
    has_vectors: bool = True
    model: str = "tan_ntm_tf.models:TanNtm"


# Other ways to read the paper, each with its label and its one change to T-TAN on 20NG.
# A `reading` is a class in baselines/readings.py.
OTHER_READINGS: dict[str, tuple[str, Changes]] = {
    "t-tan-whole-bag": ("Whole bag of words", {"count_whole_document": True}),
    "t-tan-dropout-first": ("Dropout before the softmax", {"reading": "dropout-first"}),
    "t-tan-normalised-context": ("Batch norm before μ and σ", {"reading": "normalised-context"}),
    "t-tan-normalised-topics": ("T_w after batch norm", {"reading": "normalised-topics"}),
    "t-tan-softmax-over-topics": ("T_w sums to 1 over topics", {"reading": "softmax-over-topics"}),
    "t-tan-slow-decay": ("Decay every fifth epoch", {"decay_steps": 5 * 113}),
}

VARIANTS = {
    # Table 4
    "t-tan": Variant("T-TAN", "top", DECAY),
    "w-tan": Variant("W-TAN", "weighted"),
    "only-lstm": Variant("Only LSTM", "none"),
    "vanilla-attention": Variant("Vanilla attention", "vanilla"),
    "t-tan-no-glove": Variant("T-TAN w/o GloVe", "top", DECAY, has_vectors=False),
    # Our controls. Each differs from one of those in one thing.
    "vanilla-attention-decay": Variant("Vanilla attention, decay", "vanilla", DECAY),
    "constant-query": Variant(
        "Constant query", "top", DECAY, model="baselines.controls:ConstantQuery"
    ),
    "shuffled-topics": Variant(
        "Shuffled topics", "top", DECAY, model="baselines.controls:ShuffledTopics"
    ),
    "t-tan-no-decay": Variant("T-TAN, no decay", "top"),
    "w-tan-decay": Variant("W-TAN, decay", "weighted", DECAY),
    **{name: Variant(label, "top", DECAY) for name, (label, _) in OTHER_READINGS.items()},
}

# T-TAN, and the controls that test its topic attention on every corpus. All have its decay.
SAME_SCHEDULE = ("t-tan", "w-tan-decay", "vanilla-attention-decay", "constant-query")

# What the tables take from the search in trials.py. Every variant has T-TAN's choice.
CHOSEN: dict[str, Changes] = {
    **dict.fromkeys(VARIANTS, CUT_BAG),
    **{name: {**CUT_BAG, **change} for name, (_, change) in OTHER_READINGS.items()},
    # T-TAN's schedule: the best trial on the held-back fifth, and near the best in training NPMI.
    "prodlda-cut": {"batch_size": 100, "decay": DECAY, "epochs": 100},
    "nb-ntm": {"prior_shape": 0.5},
    "gnb-ntm": {"prior_shape": 0.5},
}

# The rest is ours: how the `cpu` and `demo` profiles shrink all this. `paper` leaves it alone.
SIZES: dict[str, dict[str, int]] = {
    "paper": {},
    "cpu": {"embedding_width": 50, "hidden_width": 128, "attention_width": 64},
    "demo": {"embedding_width": 32, "hidden_width": 32, "attention_width": 16},
}
# The `cpu` profile trains for as many whole epochs as fit within these.
LSTM_STEPS = 12_000
BAG_OF_WORDS_STEPS_TIMES_VOCABULARY = 240_000_000  # the cost of their step grows with V
GIBBS_DRAWS = 4_000_000_000  # sweeps times tokens
# These are still rising at those limits, so they have as many epochs as they need to level off.
LONGER_EPOCHS = {
    ("only-lstm", "20ng"): 200,
    ("t-tan-slow-decay", "20ng"): 200,
    ("w-lda", "yelp-subset"): 1000,
    **{(name, "agnews-subset"): 60 for name in SAME_SCHEDULE},
}
# Where the search stopped them on 20NG. Elsewhere their topics need these steps to form.
GAMMA_EPOCHS, GAMMA_STEPS = {"nb-ntm": 60, "gnb-ntm": 150}, 23_000
DEMO_LENGTH = 50
DEMO_STEPS = 900
DEMO_ADAM = {"learning_rate": 0.01, "beta_1": 0.9}  # for so few steps
