"""What a script says: its device, profile, downloads and time, and how each cell stands to ours."""

import textwrap
from collections.abc import Sequence
from statistics import fmean, mode

from reproduce.catalogue import ROOT, dataset_label, whole
from reproduce.data.downloads import Download
from reproduce.data.inputs import Inputs
from reproduce.engine.options import Study
from reproduce.engine.provenance import provenance
from reproduce.paper.settings import TRAINING, VARIANTS
from reproduce.records import Record, describe_hardware, required_score, vectors_name
from reproduce.render.means import NOISE
from reproduce.render.results import is_shrunk, our_records, runs_of
from tan_ntm_tf import devices
from tan_ntm_tf.errors import printable

PROFILES = {
    "demo": "tiny models on a small corpus, with no GloVe and no download",
    "cpu": "a smaller TAN-NTM and capped training; --profile paper has the paper's sizes",
    "paper": "the paper's sizes and epochs; --profile cpu is quicker",
}


def say(text: str) -> None:
    lines = textwrap.wrap(
        printable(text), 80, subsequent_indent="  ", break_long_words=False, break_on_hyphens=False
    )
    print(*lines, sep="\n", flush=True)


def say_device() -> None:
    say(f"Device: {describe_hardware(provenance()['hardware'])}")
    if devices.usable_gpu():
        return
    if gpu := devices.installed_gpu():
        say(
            f"nvidia-smi shows a GPU ({gpu}) that TensorFlow cannot use, so this runs on the CPU. "
            "Unless CUDA_VISIBLE_DEVICES hides it, or a warning above says why, it needs:"
        )
        print(f"  cd '{ROOT}' && .venv/bin/python -m pip install -r requirements-gpu.txt")
    else:
        say("No GPU was found, so this runs on the CPU. (Docker needs --gpus all to show one.)")


def say_plan(profile: str, cells: Sequence[tuple[str, str]], epochs: int | None) -> None:
    """`cells` are the data sets and methods to train, once for each seed."""
    say(f"Profile: {profile} ({PROFILES[profile]})")
    if profile == "demo" or not cells:
        return
    ours = [r for script in ("table2", "table5", "keywords") for r in our_records(profile, script)]
    ours = [record for record in ours if record["profile"] == profile or not is_shrunk(record)]
    # Our runs on a GPU shared it with many others, so their times would mislead.
    ours = [record for record in ours if not record["hardware"]["gpu"]]
    timed = [runs[0] for cell in cells if (runs := runs_of(ours, *cell))]
    if timed:
        seconds = [expected_seconds(record, epochs) for record in timed]
        machine = mode(describe_hardware(record["hardware"]) for record in timed)
        say(
            f"Expected time: {_duration(sum(seconds))} for {len(timed)} of the {len(cells)} runs, "
            f"and {_duration(seconds[0])} for the first. That is from our times, mostly on "
            f"{machine}."
        )
    if len(timed) < len(cells):
        guess = (
            "up to about half an hour" if profile == "cpu" else "hours, or days for Yelp on a CPU"
        )
        say(f"We have not timed {len(cells) - len(timed)} of the runs. Expect {guess}, for each.")
    say("Ctrl-C stops at any moment, and the same command resumes.")


def expected_seconds(record: Record, epochs: int | None) -> float:
    """Of the same cell for `epochs`, or else for the profile's, which our run may have cut."""
    seconds = float(record.get("seconds", 0))
    if epochs is None and record["profile"] == "paper" and record["method"] in VARIANTS:
        epochs = TRAINING.epochs
    if epochs is None or "npmi" not in record:  # only a topic model's length can be changed
        return seconds
    return seconds * epochs / int(record["config"]["training"]["epochs"])


def say_downloads(inputs: Inputs, downloads: Sequence[Download]) -> None:
    if downloads:
        total = sum(download.megabytes for download in downloads)
        say(f"To download when first needed, about {total:,.0f} MB, into {inputs.data_folder}:")
        for download in downloads:
            print(f"  {download.megabytes:6g} MB  {download.path}")


def say_no_data(inputs: Inputs, downloads: Sequence[Download], causes: Sequence[str]) -> None:
    for cause in causes:
        say(cause)
    say(f"No benchmark could be fetched. Put these files under {inputs.data_folder}:")
    for download in downloads:
        print(f"  {download.path}\n      from {download.url}")
    say_not_the_paper()


def say_not_the_paper() -> None:
    banner = "THIS IS NOT TABLE 2, nor any table of the paper. It is the demo."
    print("", "=" * 80, banner.center(80).rstrip(), "=" * 80, sep="\n", flush=True)


def say_outcome(title: str, record: Record, study: Study, ours: Sequence[Record]) -> None:
    score = f"{study.measure.split('.')[-1].upper()} {required_score(record, study.measure):.3f}"
    is_compared = not (study.is_timed or "trial" in record or record["profile"] == "demo")
    say(f"{title}: {score}" + (f", {compare(record, ours, study.measure)}" if is_compared else ""))


def _duration(seconds: float) -> str:
    return f"{seconds / 3600:.1f} hours" if seconds > 5400 else f"{max(1, round(seconds / 60))} min"


def compare(record: Record, ours: Sequence[Record], measure: str = "npmi") -> str:
    if record["profile"] == "demo":
        return "not comparable, because this is the demo"
    cell = whole(record["data"]["name"]), record["method"]
    alike = [run for run in ours if run["profile"] == record["profile"]]
    runs = runs_of(alike, *cell) or runs_of(ours, *cell)
    if not runs:
        return "not comparable, because we have no record of this run"
    runs = [run for run in runs if not _difference(record, run)] or runs  # their lengths may differ
    if reason := _difference(record, runs[0]):
        return f"not comparable, because {reason}"

    same_seed = [run for run in runs if run["seed"] == record["seed"]]
    expected = fmean(required_score(run, measure) for run in same_seed or runs)
    gap = required_score(record, measure) - expected
    if abs(gap) <= NOISE:
        verdict = f"matches our record within {NOISE} (ours: {expected:.3f})"
    else:
        verdict = f"differs from our record by {gap:+.3f} (ours: {expected:.3f})"
    if record["data"]["checksum"] != runs[0]["data"]["checksum"]:
        verdict += "; the two copies of the data are not identical"
    covered = [(run["config"]["vectors"] or {}).get("words_covered") for run in (record, runs[0])]
    if covered[0] != covered[1]:
        verdict += f"; your vectors cover {covered[0]:,} of its words, and ours {covered[1]:,}"
    return verdict


def _difference(yours: Record, ours: Record) -> str | None:
    name = yours["data"]["name"]
    if yours["profile"] != ours["profile"]:
        return f"our record is of the {ours['profile']} profile"
    if name != ours["data"]["name"]:
        return f"our record is of {dataset_label(ours['data']['name'])}"
    if name != whole(name) and yours["data"]["checksum"] != ours["data"]["checksum"]:
        return "our record is of another subset"
    if vectors_name(yours) != vectors_name(ours):
        return f"our record has {vectors_name(ours)}"
    if any(yours["config"][part] != ours["config"][part] for part in ("model", "training")):
        return "our record has other settings"
    return None
