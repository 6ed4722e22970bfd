"""Starting Keras without its log noise, and saying what it computes on."""

import gc
import os
import platform
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from tan_ntm_tf import gpu_trial
from tan_ntm_tf.errors import warn


@cache
def start_keras() -> None:
    """For commands, not for library code: this changes settings of the whole process."""
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    # Either would take most of a GPU's memory at once, and leave none for a second process.
    os.environ.setdefault("TF_FORCE_GPU_ALLOW_GROWTH", "true")
    os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    if (sys.platform, platform.machine()) == ("linux", "x86_64"):
        os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "1")  # quicker, and not on by default on AMD
    # Importing Keras and tracing a graph make very many objects, and hardly any garbage.
    gc.set_threshold(50_000)
    gpu_trial.use_pinned_compiler()
    has_gpu = False
    with _native_logs_hidden():
        import keras

        if keras.backend.backend() == "tensorflow":
            import tensorflow as tf

            tf.get_logger().setLevel("ERROR")
            has_gpu = bool(tf.config.list_physical_devices("GPU"))
    if has_gpu:
        _keep_gpu_if_it_trains()
    gc.freeze()


def spare_memory() -> None:
    """Before `start_keras`. oneDNN keeps a kernel for each batch shape, up to 0.5 GB a thread."""
    os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "0")


def import_keras() -> None:
    """For library code: without TensorFlow's start-up notices, and with no lasting setting."""
    if "keras" in sys.modules:
        return
    level = "TF_CPP_MIN_LOG_LEVEL"  # TensorFlow reads it once
    is_set = level in os.environ
    os.environ.setdefault(level, "3")
    try:
        with _native_logs_hidden():
            import keras

            keras.ops.zeros(1)  # looks for GPUs
    finally:
        if not is_set:
            del os.environ[level]


def _keep_gpu_if_it_trains() -> None:
    if trouble := gpu_trial.trouble():
        import tensorflow as tf

        warn(f"The GPU failed a trial, so this runs on the CPU. {trouble}")
        tf.config.set_visible_devices([], "GPU")
        os.environ["CUDA_VISIBLE_DEVICES"] = "-1"  # for this process's workers


def usable_gpu() -> str | None:
    """The name of the GPU that Keras will use, if any."""
    start_keras()
    import keras

    if keras.backend.backend() != "tensorflow":
        has_gpu = any("gpu" in name or "cuda" in name for name in keras.distribution.list_devices())
        return (installed_gpu() or "GPU") if has_gpu else None
    import tensorflow as tf

    gpus = tf.config.get_visible_devices("GPU")
    details = [tf.config.experimental.get_device_details(device) for device in gpus]
    return str(details[0].get("device_name", "GPU")) if gpus else None


def count_gpus() -> int:
    start_keras()
    import keras

    return len(keras.distribution.list_devices("gpu")) if usable_gpu() else 0


def installed_gpu() -> str | None:
    """The first GPU that NVIDIA's driver shows, whether or not Keras can use it."""
    return _first_line("nvidia-smi", "--query-gpu=name", "--format=csv,noheader")


def processor() -> str:
    if sys.platform == "linux":
        for line in Path("/proc/cpuinfo").read_text().splitlines():
            if line.startswith("model name"):
                return line.partition(":")[2].strip()
    return _first_line("sysctl", "-n", "machdep.cpu.brand_string") or platform.machine()


def cores() -> int:
    """Those that this process may use."""
    allowed = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    threads = os.environ.get("TF_NUM_INTRAOP_THREADS", "")
    return min(allowed, int(threads) or allowed) if threads.isdecimal() else allowed


def _first_line(*command: str) -> str | None:
    try:
        output = subprocess.run(command, capture_output=True, text=True, check=True, timeout=30)
    except (OSError, subprocess.SubprocessError):
        return None
    return output.stdout.strip().partition("\n")[0] or None


@contextmanager
def _native_logs_hidden() -> Iterator[None]:
    """TensorFlow's C++ writes its first lines to the descriptor before it reads any log level."""
    sys.stderr.flush()
    saved = os.dup(2)
    try:
        with Path(os.devnull).open("w") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)
