"""benchmarks/speed.py times functions by name, so it breaks when one is moved."""

from conftest import ROOT


def test_the_whole_job_is_divided_into_stages_that_do_not_overlap(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    from timing.processes import probe

    run = probe("whole_job", ROOT / "assets/example-course")
    assert {"reading", "tokenising", "teaching model", "corpus: ordering", "corpus: concept map"} < set(run["stages"])
    assert run["stages"]["the rest"] >= 0
