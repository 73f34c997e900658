import csv
import json
import os
import re
import subprocess
import sys
import time
from statistics import fmean
from threading import Thread

import numpy as np
import pytest

from agent.cli import main
from agent.io.yaml_text import parse_yaml
from agent.lab.experiments import figures, report
from agent.lab.experiments.design import Experiment
from agent.lab.experiments.job import Job
from agent.lab.experiments.runner import Runner
from agent.lab.experiments.runs import run_all
from agent.scenario import Scenario
from agent.simulation import Simulation
from stores.support.errors import InputError
from tests.support import coded_corpus, recordings, runner_jobs
from tests.support.pages import opened

HEAD = """question: Does </script> [/bold] help?
scenario: manifest.csv
seeds: 3
set: {model: concept-matrix, listening: 0, trials: 12, probes: {every: 6}}
criterion: {accuracy: 1, window: 4}
"""
FEEDBACK = """conditions:
  contingent:
  yoked: {yoked_to: contingent}
  =dead: {lesions: [learning, encoding]}
"""


@pytest.fixture
def design(tmp_path):
    coded_corpus.write(tmp_path)

    def write(text=FEEDBACK):
        (tmp_path / "question.yaml").write_text(HEAD + text, encoding="utf-8")
        return tmp_path / "question.yaml"

    return write


def command(*arguments):
    with pytest.raises(SystemExit) as stop:
        main(["experiment", "--jobs", "1", *map(str, arguments)])
    return stop.value.code


def table(path):
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def rows_of(file, kept, runner=None):
    runs = run_all(Experiment.load(file), kept, runner or Runner(1))
    assert not [run.outcome.error for run in runs if run.outcome.error]
    return runs


def test_from_a_question_to_tables_and_figures(design, tmp_path, capsys):
    out = tmp_path / "out"
    assert command(design(), "--out", out) == 0
    assert "Does </script> [/bold] help?" in capsys.readouterr().out
    trials, runs = table(out / "trials.csv"), table(out / "runs.csv")
    assert len(trials) == 3 * 3 * 12
    assert [run["reached_criterion"] for run in runs[:3]] == ["1"] * 3
    never = [run for run in runs if run["reached_criterion"] == "0"]
    assert {run["trials_to_criterion"] for run in never} == {"12"}

    def accuracy(condition):
        return fmean(int(t["correct"]) for t in trials if t["condition"] == condition)

    gaps = {(d["condition"], d["against"], d["measure"]): d for d in table(out / "differences.csv")}
    gap = gaps["'=dead", "contingent", "teaching_accuracy"]
    assert float(gap["mean"]) == pytest.approx(accuracy("'=dead") - accuracy("contingent"))
    assert gap["n"] == "3"
    page = (out / "report.html").read_text(encoding="utf-8")
    assert "</script>" not in page
    assert page.count('class="download"') == len(list(out.glob("*.svg"))) == 3
    again = Simulation(Scenario.load(out / "conditions" / "2.yaml")).run().trials
    first_yoked = [t for t in trials if t["condition"] == "yoked"][:12]
    assert [t["response"] for t in again] == [t["response"] for t in first_yoked]


def test_the_page_gives_the_design_as_it_was_run_and_all_of_it_fits_a_phone(
    design, tmp_path, browser
):
    changes = ["--set=trials=14", "--set=probes.every=7"]
    assert command(design(), "--out", tmp_path / "out", *changes) == 0
    with opened(browser, tmp_path / "out/report.html", width=360) as page:
        shown = parse_yaml(page.inner_text("pre"), "the page").data["set"]
        assert shown == {"model": "concept-matrix", "listening": 0, "trials": 14, "probes.every": 7}
        assert "yoked is a yoked control" in page.inner_text("header")
        edges = "cells => cells.map(cell => cell.getBoundingClientRect().right)"
        assert max(page.eval_on_selector_all("td", edges)) < 360
        scales = "images => images.map(image => image.width / image.naturalWidth)"
        assert min(page.eval_on_selector_all("img", scales)) > 0.85


def test_conditions_that_never_meet_the_criterion_are_said_not_to(design, tmp_path, capsys):
    text = "grid: {trials: [2, 3, 12]}\n"
    assert command(design(text), "--out", tmp_path / "out") == 0
    never, once = (line for line in capsys.readouterr().out.splitlines()[-4:-2])
    assert "no run met the criterion" in never and "3 of 6 runs never met it" in once
    gaps = table(tmp_path / "out/differences.csv")
    means = [gap["mean"] for gap in gaps if gap["measure"] == "trials_to_criterion"]
    assert [bool(mean) for mean in means] == [False, True]


def test_each_condition_is_drawn_with_its_own_chance(design, tmp_path):
    experiment = Experiment.load(design("grid: {scene.objects: [2, 3]}\n"))
    analysis = report.conduct(experiment, tmp_path / "out", Runner(1))
    outcome, teaching, probes = (one.figure.axes for one in figures.drawn(analysis))

    def dotted(axes):
        return [line.get_ydata()[-1:] for line in axes.lines if line.get_linestyle() == ":"]

    assert [*map(float, np.concatenate(dotted(teaching[0])))] == pytest.approx([1 / 2, 1 / 3])
    words = {probe["target"] for probe in analysis.runs[0].probes}
    assert dotted(outcome[0]) == dotted(probes[0]) == [[pytest.approx(1 / len(words))]]


def test_conditions_share_stimuli_and_a_yoked_run_gets_the_next_seed_s_feedback(design, tmp_path):
    runs = rows_of(design(), tmp_path / "kept")
    shown = [[(t["utterance"], t["in_view"]) for t in run.trials] for run in runs]
    said = [[t["feedback"] for t in run.trials] for run in runs]
    assert shown[:3] == shown[3:6] == shown[6:]
    assert shown[0] != shown[1] != shown[2]
    assert said[3:6] == [said[1], said[2], said[0]] != said[:3]


def test_only_what_has_changed_is_run_again(design, tmp_path):
    def reused(values):
        runs = rows_of(design(f"grid: {{scene.objects: {values}}}"), tmp_path / "kept")
        return [run.outcome.reused for run in runs]

    assert reused([1, 2]) == [False] * 6
    assert reused([3, 1]) == [False] * 3 + [True] * 3
    manifest = tmp_path / "manifest.csv"
    manifest.write_bytes(manifest.read_bytes().replace(b" 5 6", b" 5 7"))
    assert reused([1]) == [False] * 3


def test_a_changed_recording_is_noticed_behind_an_unchanged_manifest(tmp_path):

    recordings.corpus(tmp_path, takes=2)
    (file := tmp_path / "e.yaml").write_text(
        HEAD.replace("seeds: 3", "seeds: 1").replace("12", "1")
    )
    assert [rows_of(file, tmp_path / "kept")[0].outcome.reused for _ in range(2)] == [False, True]
    recordings.record(tmp_path / "no" / "0.wav", recordings.spoken("äiti"))
    assert not rows_of(file, tmp_path / "kept")[0].outcome.reused


def test_a_grid_crosses_conditions_and_pairs_differ_in_one_factor(design):
    text = "conditions: {a: , b: {caregiver: {repeats: 1}}}\n"
    text += "grid: {caregiver.delay_seconds: [1, 2, 3]}"
    experiment = Experiment.load(design(text), ["caregiver.feedback=praise"])
    pairs = [(one.name, other.name) for one, other in experiment.pairs()]
    assert len(pairs) == 3 + 2 * 2
    assert ("b, delay_seconds=3", "a, delay_seconds=3") in pairs
    assert ("b, delay_seconds=3", "b, delay_seconds=1") in pairs
    last = experiment.conditions[-1].scenario.caregiver
    assert (last.feedback, last.repeats, last.delay_seconds) == ("praise", 1, 3)
    with pytest.raises(InputError, match=r"would undo .*yaml:6"):
        Experiment.load(design(text), ["caregiver.repeats=2"])


def test_probes_split_by_voice(design, tmp_path):
    phases = "[{name: old, trials: 6, words: ['no', äiti], speakers: [mum]}]"
    file = design(f"by: [voice]\nconditions: {{one: {{phases: {phases}}}}}")
    analysis = report.conduct(Experiment.load(file), tmp_path / "out", Runner(1))
    assert analysis.measures[:2] == ["probe_accuracy:known", "probe_accuracy:new"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "conditions:\n  a: {}\n  b: {caregiver.feedbak: none}",
            r"yaml:8: .*Did you mean 'feedback'",
        ),
        ("grid: {scene.objects: [3, 0]}", r"yaml:6: scene.objects: .*\n.*objects=0"),
        ("conditions: {a: {caregiver.only_for: [cat]}}", "no word 'cat'"),
        ("conditions: {a: {yoked_to: a}, b: }", "not yoked: b"),
        ("grid: {seed: [1, 2]}", "share their seeds"),
        ("grid: {trials: [1, 1]}", "a value twice"),
        ("conditions: {a: {trials: 1}}\ngrid: {trials: [1, 2]}", "also set by the condition"),
        ("grid: {" + ", ".join(f"k{n}: [1, 2]" for n in range(40)) + "}", "past the limits"),
        ("conditions: {a: {caregiver_class: Mine}}", "--plugin"),
    ],
)
def test_every_condition_is_checked_before_any_runs(design, text, message):
    with pytest.raises(InputError, match=message):
        Experiment.load(design(text))


FRAGILE = """
from agent.world.caregiver import Caregiver

class Fragile(Caregiver):
    def judge(self, row, answer):
        return super().judge(row, answer) if self.seed != 1 else 1 / 0
"""


def test_one_failed_run_is_reported_and_the_rest_finish(design, tmp_path, capsys):
    (tmp_path / "mine.py").write_text(FRAGILE)
    file = design("conditions: {a: {caregiver_class: Fragile}, b: {yoked_to: a}, c: }")
    out = tmp_path / "out"
    assert command(file, "--out", out, "--plugin", tmp_path / "mine.py") == 1
    assert "a, seed 1: ZeroDivisionError" in capsys.readouterr().err
    assert [(f["condition"], f["seed"]) for f in table(out / "failures.csv")] == [
        ("a", "1"),
        ("b", "0"),
    ]
    assert len(table(out / "runs.csv")) == 7
    assert {d["n"] for d in table(out / "differences.csv") if d["condition"] == "c"} == {"2"}


def test_other_files_are_never_overwritten(design, tmp_path, capsys):
    (tmp_path / "trials.csv").write_text("mine")
    assert command(design(), "--out", tmp_path) == 1
    assert "holds other files" in capsys.readouterr().err
    assert (tmp_path / "trials.csv").read_text() == "mine"


def test_an_experiment_with_no_trials_and_one_seed_has_a_report(design, tmp_path):
    assert command(design(""), "--out", tmp_path / "out", "--seeds", 1, "--set", "trials=0") == 0
    assert not re.search(r"\bnan\b", (tmp_path / "out" / "means.csv").read_text())


@pytest.fixture
def cluster(tmp_path):
    """A real scheduler and two workers on loopback: its address, and the workers by process id."""
    pytest.importorskip("distributed")

    paths = os.pathsep.join(sys.path)
    environment = os.environ | {"PYTHONPATH": paths, "DASK_TEMPORARY_DIRECTORY": str(tmp_path)}
    address = tmp_path / "scheduler.json"

    def dask(*arguments):
        local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        line = [sys.executable, "-m", "dask", *arguments, *local, "--scheduler-file", address]
        return subprocess.Popen(line, env=environment, stderr=subprocess.DEVNULL)

    processes = [dask("scheduler", "--port", "0")]
    try:
        processes += [dask("worker", "--nthreads", "1", "--no-nanny") for _ in range(2)]
        wait_for(lambda: address.exists() and address.read_text().strip().endswith("}"))
        yield json.loads(address.read_text())["address"], {one.pid: one for one in processes[1:]}
    finally:
        for process in processes:
            process.kill()
            process.wait()


def wait_for(condition):
    for _ in range(2400):
        if found := condition():
            return found
        time.sleep(0.05)
    raise TimeoutError


def test_one_worker_two_and_a_cluster_that_loses_one_give_the_same_rows(design, tmp_path, cluster):
    address, workers = cluster
    marker = tmp_path / "hanging"

    class Interrupted(Runner):
        """Midway through the first batch comes a job on which a worker waits to be killed."""

        def run(self, jobs, kept, title):
            hang = Job(runner_jobs.hang_once, {"marker": str(marker)})
            outcomes = super().run([*jobs[:2], hang, *jobs[2:]], kept, title)
            hung = outcomes.pop(2)
            assert hung.rows == [{"survived": True}], hung.error
            return outcomes

    def kill():
        (held,) = wait_for(lambda: list(marker.glob("*")))
        workers[int(held.name)].kill()

    (killer := Thread(target=kill, daemon=True)).start()
    runners = {"dask": Interrupted(scheduler=address), "one": Runner(1), "two": Runner(2)}
    dask, one, two = (
        [run.outcome.rows for run in rows_of(design(), tmp_path / name, runner)]
        for name, runner in runners.items()
    )
    killer.join()
    assert dask == one == two
    assert sorted(worker.poll() is None for worker in workers.values()) == [False, True]
