"""How much memory this process has needed. Needs the standard library alone."""

import resource
import sys
from pathlib import Path


def peak_gigabytes() -> float:
    if sys.platform == "linux":  # where `getrusage` would count the parent's peak too
        kibibytes = Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]
        return int(kibibytes) * 1024 / 1e9
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e9
