"""The shipped weights. README.md beside this file is their card."""

from pathlib import Path

FOLDER = Path(__file__).parent
NAME = "en_prereq_default"


def shipped(name: str) -> bytes | None:
    path = FOLDER / f"{name}.npz"
    return path.read_bytes() if path.is_file() else None
