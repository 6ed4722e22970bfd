"""The committed records: the docs show them, and today's code would make them."""

import hashlib

import pytest

from reproduce import docs
from reproduce.catalogue import RESULTS, whole
from reproduce.data.inputs import Inputs
from reproduce.engine.cells import Job
from reproduce.paper import settings
from reproduce.paper.trials import SEARCH_SEED
from reproduce.records import read_record
from reproduce.studies.topics.cells import plan, setting_of
from tan_ntm_tf.config import TanNtmConfig, TrainingConfig
from tan_ntm_tf.metrics import Coherence, diversity

PATHS = sorted(RESULTS.glob("*/*/*-seed*.json"))
OUR_FILES = {"20ng": "a616a3b6d6f125a5", "agnews": "d697d12a86f87a4a", "yelp": "90b01677e99c81d1"}


def test_the_readme_and_the_docs_show_the_records():
    assert not list(docs.stale_pages()), "run `bash reproduce/docs.sh`"


def test_a_changed_result_makes_the_pages_stale(monkeypatch):
    altered = [{**record, "npmi": record["npmi"] + 0.01} for record in docs.our_records()]
    by_script = {"table2": altered, "labelled": docs.our_records(script="labelled")}
    monkeypatch.setattr(docs, "our_records", lambda _=None, script="table2": by_script[script])
    assert {"README.md", "results.md"} <= {page.name for page in docs.stale_pages()}


def test_records_name_a_clean_commit_and_the_search_has_its_own_seed():
    assert PATHS
    for record in map(read_record, PATHS):
        assert len(record["commit"]) == 12
        assert ("trial" in record) == (record["seed"] == SEARCH_SEED)


def test_records_have_todays_data_and_settings_and_the_scores_of_their_topics(real, tmp_path):
    """A record is passed over only if the folder has other raw files than those in OUR_FILES."""
    folder = real("glove").parent
    inputs = {name: Inputs(name, folder, tmp_path) for name in ("cpu", "paper")}
    at_hand = {name for name, files in OUR_FILES.items() if checksum_of(real(name)) == files}
    coherences = {}
    for path in PATHS:
        record = read_record(path)
        name, source = whole(record["data"]["name"]), inputs[record["profile"]]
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


def test_the_librarys_defaults_are_the_papers_settings():
    assert (TanNtmConfig(), TrainingConfig()) == (settings.MODEL, settings.TRAINING)
