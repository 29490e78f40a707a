"""Runs the examples of the manual's pages. Each page and each command is a fork, so spaCy is imported only once.

A line of stdin is a folder and a page's blocks, as JSON. A line of stdout answers it with the exit status.
"""

import json
import multiprocessing
import os
import shlex
import subprocess
import sys
from tempfile import NamedTemporaryFile

# The shell does its own quoting, loops and redirections, and asks us to run the command.
FUNCTION = """spacy-prereq() {{
    {{ printf '%q ' "$PWD" "$@"; echo; }} >&{asking}
    read -r status
    cat {printed}
    return "$status"
}}
"""


def forked(function, *arguments):
    process = multiprocessing.get_context("fork").Process(target=function, args=arguments)
    process.start()
    process.join()
    return process.exitcode


def command(printed, folder, *words):
    from spacy_prereq.cli import main

    os.chdir(folder)
    os.dup2(os.open(printed, os.O_WRONLY | os.O_TRUNC), sys.stdout.fileno())
    sys.exit(main(words))


def shell(code):
    asked, asking = os.pipe()
    with NamedTemporaryFile() as printed:
        script = FUNCTION.format(asking=asking, printed=shlex.quote(printed.name)) + code
        bash = subprocess.Popen(["bash", "-ec", script], stdin=subprocess.PIPE, pass_fds=[asking], text=True)
        os.close(asking)
        for line in os.fdopen(asked):
            print(forked(command, printed.name, *shlex.split(line)), file=bash.stdin, flush=True)
        if bash.wait():
            sys.exit(f"exit status {bash.returncode} from:\n{code}")


def page(folder, blocks):
    os.chdir(folder)
    log = os.open("../examples.log", os.O_WRONLY | os.O_CREAT | os.O_APPEND)
    for stream in (sys.stdout, sys.stderr):
        os.dup2(log, stream.fileno())
    names = {"__name__": "__main__"}
    for language, code in blocks:
        if language == "python":
            exec(code, names)
        else:
            shell(code)


if __name__ == "__main__":
    import spacy_prereq

    spacy_prereq.analyze({"warm": "This imports what most of the examples need."})
    for request in sys.stdin:
        print(forked(page, *json.loads(request)), flush=True)
