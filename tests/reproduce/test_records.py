"""The committed records: the docs show them, and today's code would make them."""

import hashlib

import pytest

from docs import build
from reproduce.catalogue import RESULTS, ROOT, TABLE_4, whole
from reproduce.data.glove import find_glove
from reproduce.data.inputs import Inputs
from reproduce.engine.cells import Job
from reproduce.paper import settings
from reproduce.paper.trials import SEARCH_SEED
from reproduce.records import read_record
from reproduce.studies.topics.cells import plan, setting_of
from tan_ntm_tf.config import TanNtmConfig, TrainingConfig
from tan_ntm_tf.layers import BagOfWordsDecoder
from tan_ntm_tf.metrics import Coherence, diversity
from tan_ntm_tf.training.optimizer import make_optimizer

PATHS = sorted(RESULTS.glob("*/*/*-seed*.json"))
OUR_FILES = {"20ng": "a616a3b6d6f125a5", "agnews": "d697d12a86f87a4a", "yelp": "90b01677e99c81d1"}


def test_the_readme_and_the_docs_show_the_records():
    assert not list(build.stale_pages()), "run `python -m docs.build`"


def test_a_changed_result_makes_the_pages_stale(monkeypatch):
    altered = [{**record, "npmi": record["npmi"] + 0.01} for record in build.our_records()]
    by_script = {"table2": altered, "selection": altered}
    monkeypatch.setattr(build, "our_records", lambda _=None, script="table2": by_script[script])
    assert {"README.md", "paper.md", "verdict.md"} <= {page.name for page in build.stale_pages()}


def test_records_name_a_clean_commit_and_the_search_has_its_own_seed():
    assert PATHS
    for record in map(read_record, PATHS):
        assert len(record["commit"]) == 12
        assert ("trial" in record) == (record["seed"] == SEARCH_SEED)


def test_records_have_todays_data_and_settings_and_the_scores_of_their_topics(real, tmp_path):
    """A record is passed over only if the folder has other raw files than those in OUR_FILES."""
    folder = real("glove").parent
    inputs = {name: Inputs(name, folder, tmp_path) for name in ("cpu", "paper")}
    # Our part of GloVe 200d lacks too many of the subsets' words, so those runs had GloVe 50d.
    on_subsets = {**inputs, "paper": Inputs("paper", folder, tmp_path, find_glove(folder, 50))}
    at_hand = {name for name, files in OUR_FILES.items() if checksum_of(real(name)) == files}
    coherences = {}
    for path in PATHS:
        record = read_record(path)
        name = whole(record["data"]["name"])
        source = (inputs if name == "20ng" else on_subsets)[record["profile"]]
        if name not in at_hand:
            continue
        changes = record.get("trial"), record.get("epochs")
        job = Job("", name, record["method"], record["seed"], *changes)
        cell = plan(job, source)
        assert cell.identity["data"] == record["data"], path
        assert cell.path.relative_to(tmp_path) == path.relative_to(RESULTS)
        for part in ("model", "training"):
            assert cell.identity["config"][part] == record["config"][part], path
        if (corpus := record["data"]["checksum"]) not in coherences:
            coherences[corpus] = Coherence(setting_of(job, source)[0].train)
        assert coherences[corpus].mean(record["topics"]) == pytest.approx(record["npmi"], abs=1e-12)
        assert diversity(record["topics"]) == record["diversity"]
    if not coherences:
        pytest.skip("TAN_NTM_DATA holds none of the data that the records were made from")


def checksum_of(folder):
    files = sorted(path for path in folder.iterdir() if path.name.endswith((".csv.gz", ".txt.gz")))
    return hashlib.sha256(b"".join(path.read_bytes() for path in files)).hexdigest()[:16]


@pytest.mark.parametrize(
    ("model", "training"), [(TanNtmConfig(), TrainingConfig()), (settings.MODEL, settings.TRAINING)]
)
def test_the_defaults_have_the_values_that_section_5_2_and_appendix_a_state(model, training):
    sizes = model.topics, model.embedding_width, model.hidden_width, model.attention_width
    assert (sizes, model.dropout) == ((50, 200, 450, 350), 0.6)
    assert (training.epochs, training.batch_size, training.max_length) == (200, 100, 200)
    adam = make_optimizer(training, steps_per_epoch=1)
    assert (adam.name[:4], adam.beta_1, adam.beta_2, adam.epsilon) == ("adam", 0.99, 0.999, 1e-8)
    assert (training.learning_rate, training.decay) == (0.002, 1)
    norm = BagOfWordsDecoder.from_settings(model, vocabulary_size=3).output_norm
    assert (norm.epsilon, norm.momentum) == (0.001, 0.999)


def test_the_papers_decay_is_for_t_tan_alone_and_its_lengths_are_those_that_it_states():
    decays = {name: settings.VARIANTS[name].decay for name in TABLE_4}
    assert decays == dict.fromkeys(TABLE_4, 1) | {"t-tan": 0.96, "t-tan-no-glove": 0.96}
    assert settings.MAX_LENGTH == {"20ng": 200, "agnews": 50, "yelp": 200}


def test_the_list_of_departures_has_the_datas_own_figures(real, tmp_path):
    lengths = Inputs("cpu", real("20ng").parent, tmp_path).dataset("20ng").train.lengths
    record = read_record(RESULTS / "paper/20ng/t-tan-seed0.json")
    words = record["data"]["vocabulary"] - 1  # without the padding id
    unknown = words - record["config"]["vectors"]["words_covered"]
    page = (ROOT / "docs/fidelity.md").read_text()
    assert f"drops {1 - lengths.clip(max=200).sum() / lengths.sum():.0%} of 20NG's" in page
    assert f"no vector for {unknown} of 20NG's {words:,} words" in page
