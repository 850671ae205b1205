"""Run the `keypeg` command as a user would."""

import json
import subprocess
import sys

from keypeg.notation import board_json

KEYPEG = [sys.executable, "-m", "keypeg"]


def keypeg(*arguments, text="", status=0, **options):
    run = subprocess.run(
        [*KEYPEG, *map(str, arguments)], input=text, capture_output=True, text=True, **options
    )
    assert "Traceback" not in run.stderr
    assert run.returncode == status, run.stderr
    return run


def answer(*arguments, **options):
    return json.loads(keypeg(*arguments, "--json", **options).stdout)


def saved(board, folder):
    path = folder / "board.json"
    path.write_text(json.dumps(board_json(board)))
    return str(path)
