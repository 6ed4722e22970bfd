import gc
import os
import sys
import threading
import warnings
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from hypothesis import settings

from tan_ntm_tf import TopicModel, cli
from tan_ntm_tf.devices import start_keras
from tests.reviews import VERDICTS, reviews

SLOW = (
    "parallel docs scripts tagger replicas estimator training keyphrases report steering baselines "
    "presets sentence_models saving released"
)

# No test reaches Hugging Face unless it asks for the fixture `hub`. The others use the built-in
# vectors, as a user without a network would.
os.environ.setdefault("TAN_NTM_HUB_CACHE", os.environ.get("HF_HUB_CACHE", ""))
os.environ.update(HF_HUB_OFFLINE="1", HF_HUB_CACHE=os.devnull)

settings.register_profile("quick", max_examples=40, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")


def pytest_collectstart():
    """Not on import: the process that hands out the files needs no TensorFlow."""
    start_keras()


def pytest_collection_modifyitems(items):
    """Slow files go first, so that both processes end together."""
    items.sort(key=lambda item: item.path.stem.removeprefix("test_") not in SLOW.split())


def pytest_collection_finish():
    """As `start_keras` does, for what the tests have imported since."""
    gc.freeze()


@pytest.fixture(scope="session", autouse=True)
def plain_graphs():
    """Optimising a tiny model's graphs takes longer than running them."""
    optimise_graphs(False)


@pytest.fixture
def optimised_graphs():
    """As users have them, for the tests of the kernels and of what other processes compute."""
    optimise_graphs(True)
    yield
    optimise_graphs(False)


def optimise_graphs(is_on):
    import tensorflow as tf

    tf.config.optimizer.set_experimental_options({"disable_meta_optimizer": not is_on})


@pytest.fixture
def eagerly():
    """For a few steps of a tiny model, which take far less time than tracing its graphs."""
    import tensorflow as tf

    warnings.filterwarnings("ignore", "Even though .* does not apply to tf.data")
    tf.config.run_functions_eagerly(True)
    yield
    tf.config.run_functions_eagerly(False)


@pytest.fixture(scope="session")
def data_folder():
    if not os.environ.get("TAN_NTM_DATA"):
        pytest.skip("needs real data: set TAN_NTM_DATA (see docs/data.md)")
    return Path(os.environ["TAN_NTM_DATA"])


@pytest.fixture(scope="session")
def real(data_folder):
    """A file by its path from the data folder. The test skips without it."""

    def find(name):
        if not (data_folder / name).exists():
            pytest.skip(f"needs {name}, from TAN_NTM_DATA")
        return data_folder / name

    return find


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    class Quiet(SimpleHTTPRequestHandler):
        def log_message(self, *arguments):
            pass

    root = tmp_path_factory.mktemp("server")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=root)) as http:
        threading.Thread(target=http.serve_forever, daemon=True).start()
        yield root, f"http://127.0.0.1:{http.server_port}"
        http.shutdown()


@pytest.fixture(autouse=True)
def mirror(server, tmp_path, monkeypatch):
    """An empty folder that stands in for every download address, so no test leaves the machine."""
    root, address = server
    folder = root / f"{tmp_path.name}-mirror"
    folder.mkdir()
    monkeypatch.setenv("TAN_NTM_MIRROR", f"{address}/{folder.name}")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    return folder


@pytest.fixture(autouse=True)
def state_folder(tmp_path_factory, monkeypatch):
    """Where commands note their outputs. macOS has it under the home folder."""
    variable = "XDG_STATE_HOME" if sys.platform == "linux" else "HOME"
    monkeypatch.setenv(variable, str(tmp_path_factory.getbasetemp() / "state"))


@pytest.fixture
def hub(monkeypatch):
    if not os.environ.get("TAN_NTM_DOWNLOADS"):
        pytest.skip("needs a sentence model from Hugging Face: set TAN_NTM_DOWNLOADS=1")
    from huggingface_hub import constants

    cache = os.environ["TAN_NTM_HUB_CACHE"] or constants.default_cache_path
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", cache)


@pytest.fixture
def plain_tones(monkeypatch):
    """In place of the sentence model for tone, a judge that knows the words of `opinions`."""

    class Judge:
        def tones(self, quotes):
            last_words = (quote.clause.split()[-1] for quote in quotes)
            known = {word: tone for tone, words in VERDICTS.items() for word in words.split()}
            return [known.get(word, "neither") for word in last_words]

    monkeypatch.setattr("tan_ntm_tf.apps.topics.model.tone._judge", lambda model: Judge())


@pytest.fixture(scope="session")
def fitted():
    """Shared: a test that changes it works on a copy."""
    return TopicModel(3, embeddings="builtin").fit(reviews()[0])


@pytest.fixture(scope="session")
def saved(fitted, tmp_path_factory):
    folder = tmp_path_factory.mktemp("saved") / "model"
    fitted.save(folder)
    return folder


@pytest.fixture
def tan_ntm(monkeypatch, capsys):
    """Runs the command in this process, and gives its status, output and errors."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["tan-ntm", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            cli.main()
        return stop.value.code, *capsys.readouterr()

    return run
