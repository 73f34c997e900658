"""Activations that nobody reads are not worked out, and that changes nothing else."""

import pytest

from agent.corpora.audio import read_audio
from agent.learner import Learner
from agent.recordings import present
from stores.contents import Slot
from stores.messages import Activated, Scene
from tests.support.brief import BRIEF
from tests.support.finnish import rows, same, simulation


@pytest.mark.parametrize(
    ("setting", "needed"),
    [
        ("model=default", False),
        ("model=concept-matrix", True),
        ("model=temm memory.working.loop_seconds=0.5", True),
        ("prediction.gain=0.1", True),
        ("memory.working.slots=1", True),
    ],
)
def test_a_run_is_the_same_when_only_its_answers_are_read(setting, needed):
    usual, quick = (simulation(*setting.split(), "trials=6", "probes.final=1") for _ in "ab")
    quick.learner.recogniser.answers_only = True
    quick.clock.observers.append((log := []).append)
    assert usual.run().trials == quick.run().trials
    assert same(usual.memory.semantic.save(), quick.memory.semantic.save())
    assert any(isinstance(posted.message, Activated) for posted in log) == needed


def test_eyes_that_begin_to_move_within_an_utterance_get_all_of_its_activations():
    learner = Learner(model=BRIEF).learn(rows("train")[:6])
    sound, heard = read_audio(rows("test")[0].path), []
    for answers_only in (False, True):
        probe = learner.for_probe()
        probe.recogniser.answers_only, surface = answers_only, probe.surface
        surface.run(surface.feed(sound[:12000]))
        assert probe.memory.working.listening
        assert bool(probe.memory.working.activated) != answers_only
        probe.clock.watched = True
        surface.show(Scene((Slot(learner.words[0]),), probe.memory.iconic.scene.speaker))
        surface.run(surface.feed(sound[12000:], last=True))
        heard.append(probe.memory.working.activations())
    assert same(heard[0][0], heard[1][0])
    assert heard[0][1] == pytest.approx(heard[1][1], abs=1e-4)


@pytest.mark.parametrize("model", [BRIEF, "concept-matrix", "minerva2"])
def test_a_probe_gives_the_same_answer_when_only_that_is_read(model):
    learner, answers = Learner(model=model).learn(rows("train")[:6]), []
    for answers_only in (False, True):
        probe = learner.for_probe()
        probe.recogniser.answers_only = answers_only
        answers.append(present(probe, rows("test")[0], ask=True))
    assert answers[0].word == answers[1].word
    assert answers[0].confidence == pytest.approx(answers[1].confidence, abs=1e-4)
