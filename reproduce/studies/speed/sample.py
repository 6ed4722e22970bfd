"""What `tan-ntm fit` loses by learning from a sample of a large corpus."""

import json
from pathlib import Path
from unittest.mock import patch

from sklearn.metrics import normalized_mutual_info_score

from reproduce.data.csv_benchmarks import AG_NEWS
from reproduce.data.downloads import default_data_folder
from reproduce.engine.provenance import provenance
from reproduce.records import Record
from reproduce.studies.speed.waits_tables import sample_table
from tan_ntm_tf import TopicModel
from tan_ntm_tf.apps.topics import learning

SEEDS = (0, 1, 2)
SHARES = (1 / 9, 1 / 3, 1)  # a ninth is what the sample is of a corpus of Yelp's size


def main(as_json: bool, data_dir: Path | None) -> int:
    labels, texts = zip(*AG_NEWS.training_rows(data_dir or default_data_folder()), strict=True)

    def nmi(size: int, seed: int) -> float:
        with patch.object(learning, "SAMPLE", size):
            proportions = TopicModel(AG_NEWS.classes, random_state=seed).fit_transform(texts)
        return float(normalized_mutual_info_score(labels, proportions.argmax(axis=1)))

    sizes = [round(share * len(texts)) for share in SHARES]
    record: Record = {"documents": len(texts), "topics": AG_NEWS.classes}
    record |= {"nmi": {size: [nmi(size, seed) for seed in SEEDS] for size in sizes}, **provenance()}
    print(json.dumps(record, indent=2) if as_json else sample_table(record).text())
    return 0
