"""Looks, from a trial list to the tables and figures."""

import csv
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from scipy import stats

from agent.bundled import FOLDER, load_scenario
from agent.cli import app
from agent.io.yaml_file import parse, read
from agent.lab.looks.curves import looking_times, time_course
from agent.lab.looks.figures import looking_figure, looking_time_figure
from agent.lab.looks.table import looks_frame
from agent.lab.report import Report
from agent.lab.tracing import Tracer
from agent.learner import Learner
from agent.recordings import present
from agent.scenario import Scenario
from agent.simulation import Simulation
from agent.world import looking
from agent.world.looking import Habituation, Looking, from_text
from stores.contents import Slot
from stores.messages import Gazed
from stores.support.errors import InputError
from tests.support.finnish import rows, same, simulation

WINDOW = 200, 2000
TAUGHT = [{"say": f"a {thing}", "in_view": thing} for thing in ("ball", "shoe")]
ASKED = {"say": "see the ball", "in_view": "ball shoe", "expected": "ball"}
CONTROLLED = {"seconds": 20, "look_away_seconds": 1}


def run(*phases, **settings):
    usual = {"input": "tokens", "model": "concept-matrix", "probes": {"every": None}}
    return Simulation(parse(usual | {"phases": phases} | settings, Scenario)).run()


def asking(*rows, **keys):
    return run({"exactly": TAUGHT, "times": 5}, {"kind": "testing", "exactly": rows} | keys)


@pytest.mark.parametrize(
    ("text", "share", "latency"),
    [
        (":-900:-800 b:-800:500 a:500:1100 :1100:1700 b:1700:2500", 0.5, 0.5),
        ("a:-800:300 b:300:1200 a:1200:2000", 0.5, None),
        ("a:-800:-100 :-100:400 a:400:2000", 1, 0.4),
        ("b:-800:2100 a:2100:3000", 0, None),
        ("a:-800:0 :0:2000", None, None),
    ],
)
def test_the_share_and_the_latency_of_worked_trials(text, share, latency):
    assert looking.share(from_text(text), {"a"}, WINDOW) == share
    assert looking.latency(from_text(text), {"a"}, (0, WINDOW[1])) == latency


def test_only_a_long_look_away_after_enough_looking_ends_a_trial():
    looks = from_text("a:0:500 :500:2000 a:2000:4000 :4000:4900 a:4900:5000 :5000:9000 a:9000:9900")
    kept = looking.until_bored(looks, Looking(**CONTROLLED))
    assert (kept[-1].end, looking.looking_time(kept)) == (6000, 2.6)
    assert looking.until_bored(looks[:5], Looking(**CONTROLLED)) is None


def test_habituation_compares_windows_that_do_not_overlap():
    rule = Habituation(share=0.5, window=2)
    assert [rule.met([20, 4, 1, 12, 0][:n]) for n in (3, 4, 5)] == [False, False, True]


def test_a_named_thing_and_a_cued_one_draw_the_looks():
    cued = {"say": "see", "in_view": "cup hat", "expected": "cup"}
    cues = "caregiver_looks_at", "caregiver_holds", "caregiver_points_at"
    rows = [ASKED | {"label": "named"}, cued, *(cued | {cue: "cup", "label": cue} for cue in cues)]
    window = looks_frame(asking(*rows, times=50)).query("time_ms >= 200 and not away")
    shares = window.groupby("label").on_expected.mean().to_dict()
    assert shares.pop("") == pytest.approx(0.5, abs=0.12)
    assert min(shares.values()) > 0.7


def test_the_table_gives_each_probe_s_share_again():
    results = asking(ASKED, ASKED | {"window_ms": [400, 1000]}, times=4)
    frame = looks_frame(results).query("not away")
    for number, probe in enumerate(results.probes, 1):
        start, end = WINDOW if number % 2 else (400, 1000)
        rows = frame.query(f"trial == 'probe-{number}' and {start} <= time_ms < {end}")
        assert rows.on_expected.mean() == pytest.approx(probe["looking"], abs=0.04)
    assert frame.time_ms.min() < -1000 and set(frame.role) == {"expected", "other"}


def test_roles_follow_their_things_wherever_they_are_put():
    results = asking(ASKED, times=8, looking={"roles": ["target", "rival"]})
    assert {probe["in_view"] for probe in results.probes} == {"ball shoe", "shoe ball"}
    frame = looks_frame(results).query("not away")
    assert set(zip(frame.thing, frame.role, strict=True)) == {("ball", "target"), ("shoe", "rival")}
    names = [text.get_text() for text in looking_figure(results).axes[0].get_legend().texts]
    assert names == ["rival (8 trials)", "target (8 trials)"]


def test_curves_leave_out_looks_away_and_take_runs_as_their_units():
    def of(*looks):
        about = {"phase": "p", "label": "", "in_view": "a b", "expected": "a"}
        return SimpleNamespace(trials=[], probes=[about | {"fixations": one} for one in looks])

    on, off, away = "a:-500:100", "b:-500:100", ":-500:100"
    curve = time_course([of(on, on, on, off, away), of(off), of(on, off)])[1]["p", ""]
    interval = stats.ttest_1samp([0.75, 0, 0.5], 0).confidence_interval()
    assert (curve.mean[0], curve.trials) == (pytest.approx(1.25 / 3), 8)
    assert (curve.low[0], curve.high[0]) == pytest.approx(interval)
    assert time_course([of(on, on, on, off, away)])[1]["p", ""].mean[0] == 0.75


def test_learners_habituate_and_then_look_longer_at_a_switch():
    settings = ["input=tokens", "model=concept-matrix"]
    runs = [
        Simulation(load_scenario("switch_task", [*settings, f"seed={seed}"])).run()
        for seed in range(8)
    ]
    for results in runs:
        times = [trial["looking_time"] for trial in results.trials]
        met = [Habituation(window=4).met(times[: n + 1]) for n in range(len(times))]
        assert not any(met[:-1]) and (met[-1] or len(times) == 24) and max(times) <= 20
    assert np.median([len(results.trials) for results in runs]) < 16
    times = looking_times(runs)
    assert times["test", "switch"].low > times["test", "same"].mean
    assert len(looking_time_figure(runs).axes) == 2


@pytest.mark.parametrize(("gain", "longer"), [(1.5, "novel"), (-1.5, "familiar")])
def test_listening_time_with_nothing_in_view(gain, longer):
    rows = [{"say": "a ball", "label": "familiar"}, {"say": "dax wug", "label": "novel"}]
    test = {"kind": "testing", "exactly": rows, "times": 20, "looking": CONTROLLED}
    results = run({"exactly": TAUGHT, "times": 5}, test, interest={"sounds": gain})
    times = {label: one.mean for (_, label), one in looking_times([results]).items()}
    assert times.pop(longer) > 1.2 * times.popitem()[1]
    assert set(looks_frame(results).thing) == {"sound", ""}


@pytest.mark.parametrize(
    ("phase", "complaint"),
    [
        ({"habituation": {}}, "needs the length of a trial"),
        ({"looking": {"look_away_seconds": 1}}, "needs `seconds`"),
        ({"looking": {"seconds": 1, "preview_seconds": 2}}, "includes the preview"),
        ({"looking": {"roles": ["target", "rival"]}}, "Trial 1 .* one thing for each of the roles"),
    ],
)
def test_a_phase_that_cannot_be_measured_is_refused(phase, complaint):
    with pytest.raises(InputError, match=complaint):
        run({"exactly": TAUGHT} | phase)


def test_a_recording_played_in_one_block_gives_the_looks_that_it_gives_frame_by_frame():
    learner, found = Learner(model="concept-matrix").learn(rows("train")[:12]), []
    for size in (1, 2000):
        probe, looks = learner.for_probe(), []
        probe.clock.block_frames, probe.clock.watched = size, True
        for row in rows("train")[:6]:
            present(probe, row, map(Slot, learner.words), ask=True)
            looks += probe.surface.run(probe.surface.looks())
        found.append(looks)
    assert found[0] == found[1] and len(looks) > 12


def test_block_size_and_tracing_change_no_look():
    rows = "[{target: auto, in_view: auto isi}, {target: isi, in_view: auto isi kenkä}]"
    phases = (
        f"phases=[{{trials: 6, words: [auto, isi]}}, {{kind: testing, exactly: {rows}}}, "
        f"{{kind: testing, exactly: {rows}, looking: {{seconds: 4, look_away_seconds: 0.2}}}}]"
    )
    outcomes, traced = [], []
    for size, tracing in ((2000, False), (2000, True), (1, True)):
        settings = phases, "model=concept-matrix", "listening=6"
        one = simulation(*settings, f"clock.block_frames={size}")
        if tracing:
            traced.append(looks := [])
            Report(tracer := Tracer(one))
            tracer.subscribe(lambda posted, looks=looks: looks.extend(posted.message.looks), Gazed)
        results = one.run()
        outcomes.append((results.trials, results.probes))
    assert outcomes[0] == outcomes[1] == outcomes[2]
    assert traced[0] == traced[1] and len(traced[0]) > 20
    assert sum(len(from_text(probe["fixations"])) for probe in results.probes) > 12


def test_gaze_changes_nothing_that_is_learned_when_the_sketchpad_holds_everything():
    runs = [simulation("model=concept-matrix", f"lesions={lost}") for lost in ("[]", "[gaze]")]
    Tracer(runs[0])
    assert runs[0].run().trials == runs[1].run().trials
    assert same(*(one.memory.semantic.save() for one in runs))


def test_a_run_and_an_experiment_write_their_looks_and_figures(tmp_path):
    quick = ["--set=input=tokens", "--set=model=concept-matrix"]
    for command, figure, columns in (
        (["run", "looking_while_listening", "--set=trials=12"], "looking.svg", {"label"}),
        (["experiment", "switch_effect", "--seeds=2", "--jobs=1"], "looking_time.svg", {"seed"}),
    ):
        out = tmp_path / command[0]
        assert not app([*command, *quick, f"--out={out}"], standalone_mode=False)
        with (out / "looks.csv").open(encoding="utf-8") as file:
            assert {"trial", "time_ms", "on_expected", *columns} <= next(
                csv.DictReader(file)
            ).keys()
        assert [path.name for path in out.glob("looking*.svg")] == [figure]
        assert "95% intervals over" in (out / "report.html").read_text("utf-8")


def test_the_guide_quotes_the_bundled_study():
    guide = (FOLDER.parent / "docs" / "looking.md").read_text("utf-8")
    quoted = guide.split("```yaml\n")[1].split("```")[0]
    assert quoted in (FOLDER / "looking_while_listening.yaml").read_text("utf-8")


def test_the_ideal_learner_looks_by_500_ms_and_at_the_cohort_first():
    """Restless eyes start to turn no sooner, but give more looks to count in each trial.

    The scenario's synthetic speech is kept in cohort/, as no two renderings are the same.
    """
    settings = read(FOLDER / "cohort_and_rhyme.yaml")
    settings |= {"speech": None, "corpus": Path(__file__).with_name("cohort") / "manifest.csv"}
    for row in settings["phases"][1]["exactly"]:
        del row["say"]
        row["target"] = row["expected"]
    brief = ["times=30", "window_ms=[200, 1100]", "looking.preview_seconds=0"]
    restless = "gaze={dwell_seconds: 0.02, settle_seconds: 0}"
    scenario = parse(settings, Scenario, [restless, *(f"phases.1.{one}" for one in brief)])
    times, curves = time_course([Simulation(scenario).run()])

    def during(role, start, end):
        return curves["four things", role].mean[(start <= times) & (times <= end)].mean()

    assert during("target", -200, 200) == pytest.approx(0.25, abs=0.08)
    assert during("target", 460, 500) + during("cohort", 460, 500) > 0.55  # they are still alike
    assert during("cohort", 460, 700) > during("rhyme", 460, 700) + 0.1
    assert during("target", 1000, 1080) > 0.7
