"""Writes `0.1.0.tar.xz`: what a user of version 0.1.0 might have stored, and what that version read back from it.

Run it from an empty folder, with PYTHONPATH set to a checkout of be806a8. A later release gets an archive of its own.
"""

import json
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

from spacy.tokens import DocBin

import spacy_prereq

LABELS = """document,concept,role
acceleration.md,acceleration,outcome
acceleration.md,velocity,prerequisite
speed-and-velocity.html,velocity,outcome
speed-and-velocity.html,displacement,prerequisite
where-things-are.html,displacement,outcome
falling-and-throwing.html,projectile,outcome
falling-and-throwing.html,acceleration,prerequisite
"""
CORRECTIONS = """version: 1
# Every kind of statement
drop: deceleration
add: starting velocity
merge: acceleration, uniform acceleration
acceleration.md teaches: average velocity
falling-and-throwing.html assumes: displacement, vector
speed-and-velocity.html mentions: scalar
where-things-are.html before: speed-and-velocity.html
falling-and-throwing.html after: acceleration.md
"""
CONCEPTS = ["acceleration", "displacement", "distance", "projectile", "speed", "vector", "velocity"]
WRONG_ORDER = "acceleration.md\nwhere-things-are.html\nspeed-and-velocity.html\nfalling-and-throwing.html\n"


def command(line):
    subprocess.run([sys.executable, "-m", "spacy_prereq", *line.split()], check=True)


def annotations(doc):
    return {
        "id": doc._.prereq_id,
        "outcomes": doc._.outcomes,
        "prerequisites": doc._.prerequisites,
        "spans": [[span.start_char, span.end_char, span.label_] for span in doc.spans["concepts"]],
        "bold": [token.idx for token in doc if "bold" in token._.prereq_format],
    }


def main():
    example = Path(spacy_prereq.__file__).parents[1] / "assets/example-course"
    shutil.copytree(example / "motion", "pages")
    shutil.copy(example / "lesson.css", ".")
    texts = {"labels.csv": LABELS, "corrections.txt": CORRECTIONS, "order.txt": WRONG_ORDER}
    for name, text in (texts | {"concepts.txt": "\n".join(CONCEPTS)}).items():
        Path(name).write_text(text, "utf-8")
    command("analyze pages --corrections corrections.txt -o course.json")
    command("analyze pages --order order.txt -o misordered.json")
    command("audit misordered.json --baseline audit-baseline.json --update-baseline")
    command("train pages --labels labels.csv --classifier svm --save-corpus corpus.spacy -o svm")
    command("train pages --labels labels.csv --set afresh=true -o default")
    nlp = spacy_prereq.load()
    docs = list(nlp.pipe(spacy_prereq.read(nlp, "pages")))
    DocBin(docs=docs, store_user_data=True).to_disk("annotated.spacy")
    read_back = {"docs": list(map(annotations, docs))}
    for model in ("default", "svm"):
        course = spacy_prereq.analyze("pages", model=model, concepts=CONCEPTS)
        read_back[model] = {page.id: {each.name: each.score for each in page.concepts} for page in course.in_order()}
    Path("read-back.json").write_text(json.dumps(read_back), "utf-8")
    with tarfile.open(Path(__file__).with_name(f"{spacy_prereq.__version__}.tar.xz"), "w:xz") as archive:
        for path in sorted(Path().iterdir()):
            archive.add(path)


if __name__ == "__main__":
    main()
