"""How long each script's demo takes when nothing is reused. The other profiles have records."""

import json
import subprocess
import sys
import time
from tempfile import TemporaryDirectory

from reproduce.options import TABLE_SCRIPTS
from reproduce.provenance import provenance
from tan_ntm_tf.errors import TanNtmError


def main() -> int:
    seconds = {script: _demo_seconds(script) for script in TABLE_SCRIPTS}
    print(json.dumps({"seconds": seconds, **provenance()}, indent=2))
    return 0


def _demo_seconds(script: str) -> int:
    print(f"Timing {script}.sh", file=sys.stderr)
    with TemporaryDirectory() as out:
        command = [sys.executable, "-P", "-m", "reproduce", script, "--profile", "demo"]
        started = time.monotonic()
        if subprocess.run([*command, "--out", out], capture_output=True).returncode:
            raise TanNtmError(f"{script}.sh --profile demo failed. Run it alone to see why.")
        return round(time.monotonic() - started)
