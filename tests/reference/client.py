import json
import os
import subprocess
from pathlib import Path

VARIABLE = "SEGTOPO_REFERENCE_PYTHON"


def ask(task, **request):
    """Run a task of paper_stack.py in the reference environment."""
    done = subprocess.run(
        [os.environ[VARIABLE], str(Path(__file__).with_name("paper_stack.py"))],
        input=json.dumps({"task": task, **request}),
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)
