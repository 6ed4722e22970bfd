"""What `tan-ntm fit` loses by learning from a sample of a large corpus."""

import json
from pathlib import Path

from sklearn.metrics import normalized_mutual_info_score

from reproduce.data.csv_benchmarks import AG_NEWS
from reproduce.data.downloads import default_data_folder
from reproduce.engine.provenance import provenance
from reproduce.records import Record
from reproduce.studies.speed.waits_tables import sample_table
from tan_ntm_tf.apps.topics.fitting.fit import fit
from tan_ntm_tf.apps.topics.model.settings import TopicSettings
from tan_ntm_tf.training.checkpoint import Checkpoints

SEEDS = (0, 1, 2)
SIZES = (2_500, 5_000, TopicSettings.sample)


def main(as_json: bool, data_dir: Path | None) -> int:
    labels, texts = zip(*AG_NEWS.training_rows(data_dir or default_data_folder()), strict=True)

    def nmi(size: int, seed: int) -> float:
        _, output = fit(
            texts, TopicSettings(AG_NEWS.classes, seed=seed, sample=size), Checkpoints()
        )
        return float(normalized_mutual_info_score(labels, output.proportions.argmax(axis=1)))

    record: Record = {"documents": len(texts), "topics": AG_NEWS.classes}
    record |= {"nmi": {size: [nmi(size, seed) for seed in SEEDS] for size in SIZES}, **provenance()}
    print(json.dumps(record, indent=2) if as_json else sample_table(record).text())
    return 0
