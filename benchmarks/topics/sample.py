"""What `tan-ntm fit` loses by learning from a sample of a large corpus."""

from pathlib import Path

from sklearn.metrics import normalized_mutual_info_score

from reproduce.data.csv_benchmarks import AG_NEWS
from reproduce.data.downloads import default_data_folder
from reproduce.engine.provenance import provenance
from reproduce.records import Record
from tan_ntm_tf.apps.topics.fitting.fit import fit
from tan_ntm_tf.apps.topics.model.settings import TopicSettings
from tan_ntm_tf.training.checkpoint import Checkpoints

SEEDS = (0, 1, 2)
SIZES = (2_500, 5_000, TopicSettings.sample)


def measure(data_dir: Path | None) -> Record:
    labels, texts = zip(*AG_NEWS.training_rows(data_dir or default_data_folder()), strict=True)

    def nmi(size: int, seed: int) -> float:
        _, output = fit(
            texts, TopicSettings(AG_NEWS.classes, seed=seed, sample=size), Checkpoints()
        )
        return float(normalized_mutual_info_score(labels, output.proportions.argmax(axis=1)))

    scores = {size: [nmi(size, seed) for seed in SEEDS] for size in SIZES}
    return {"documents": len(texts), "topics": AG_NEWS.classes, "nmi": scores, **provenance()}
