"""The search over what the paper and the baselines' authors leave open.

A trial changes a method's starting settings. It runs on 20NG with a seed that no table reports,
and is judged by training NPMI alone.
"""

from typing import Any

from reproduce.catalogue import TABLE_4

Changes = dict[str, Any]

SEARCH_SEED = 100

# T-TAN's open points are first screened on a short run.
SCREENING = {"epochs": 30}
CUT = {"count_whole_document": False}
OPEN_POINTS: list[Changes] = [
    {},
    {"prior_alpha": 5.0},
    {"batch_norm": "inputs"},
    {"batch_norm": "both"},
    CUT,
    # The rest start from the best of those.
    {**CUT, "softmax_latent": False},
    {**CUT, "batch_norm": "inputs", "softmax_latent": False},  # the paper's words, taken literally
    {**CUT, "batch_norm_scale": True},
]

# The learning rate is down to 4% by then, and the smaller model's NPMI has long been level.
PAPER_SIZES = {**CUT, "hidden_width": 450, "attention_width": 350, "epochs": 80}

# The released script has one prior, and TAN-NTM's authors got theirs privately.
GAMMA_PRIORS: list[Changes] = [
    {},
    {"prior_shape": 0.5},
    {"prior_shape": 0.1},
    {"prior_rate": 0.1},
    {"prior_shape": 0.1, "prior_rate": 2.0},
]

TRIALS: dict[str, list[Changes]] = {
    "t-tan": [*({**point, **SCREENING} for point in OPEN_POINTS), PAPER_SIZES],
    "prodlda": [{}],
    "nb-ntm": [{**prior, "epochs": 60} for prior in GAMMA_PRIORS],
    "gnb-ntm": [
        *({**prior, "epochs": 60} for prior in GAMMA_PRIORS[:2]),
        {"prior_shape": 0.5, "epochs": 150},  # it is still rising at 60
    ],
}

# What the tables use in place of the starting settings.
# The ablations take T-TAN's choices, so that each differs from it in one thing.
CHOSEN: dict[str, Changes] = {
    **dict.fromkeys(TABLE_4, CUT),
    "nb-ntm": {"prior_shape": 0.5, "epochs": 60},
    "gnb-ntm": {"prior_shape": 0.5, "epochs": 150},
}


def describe(changes: Changes) -> str:
    return ", ".join(f"{name}={value}" for name, value in changes.items())
