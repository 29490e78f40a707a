"""The shipped weights. README.md beside this file is their card."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).parent
NAME = "en_prereq_default"
UNNAMED_FILE = FOLDER / "columns-0.1.json"  # It describes released files, so it never changes.


def shipped(name: str) -> bytes | None:
    path = FOLDER / f"{name}.npz"
    return path.read_bytes() if path.is_file() else None


def column_names(arrays: Mapping[str, Any], key: str, kind: str) -> tuple[str, ...]:
    """The names that are saved under `key`. Version 0.1 saved none: UNNAMED_FILE has them, for each kind of model."""
    return tuple(arrays[key].tolist() if key in arrays else json.loads(UNNAMED_FILE.read_bytes())[kind])
