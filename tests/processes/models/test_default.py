"""The default learner, live: what it claims, how sure it is, and what it learns at one hearing."""

from copy import deepcopy
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from agent import saving
from agent.corpora.audio import read_audio
from agent.corpora.manifest import Row, read_manifest
from agent.learner import Learner
from agent.recordings import accept, present
from agent.world.noise import Noise, NoiseSettings
from agent.world.room import Room, Trial
from processes.models.default.belief import FOLLOWED
from processes.models.default.percepts import in_steps
from stores.contents import Slot
from tests.support.brief import BRIEF
from tests.support.coded import said, sentences
from tests.support.feature_rows import feature_rows, frame_activations
from tests.support.finnish import same
from tests.support.recordings import corpus, record, spoken

SAVED = Path(__file__).parents[2] / "saved" / "e6bf029"
LATE = "no"


@pytest.fixture(scope="module")
def clips(tmp_path_factory):
    manifest = corpus(tmp_path_factory.mktemp("clips"), takes=4)
    return read_manifest(manifest, "train"), read_manifest(manifest, "test")


@pytest.fixture(scope="module")
def slept(clips):
    """It has slept on two of the three words. Tests that teach it more take a copy."""
    learner = Learner().learn([row for row in clips[0] if row.keywords != (LATE,)])
    assert not learner.model.semantic.newness.any()
    return learner


def copy_of(learner, **settings):
    config = learner.config.model_validate(learner.config.model_dump() | settings)
    return Learner.restored(config, deepcopy(learner.state()))


def claims(learner, rows):
    return [tuple(word.word for word in result.words) for result in learner.recognise(rows)]


def with_a_late_word(learner, clips):
    learner = copy_of(learner)
    present(learner, next(row for row in clips[0] if row.keywords == (LATE,)), [Slot(LATE)])
    return learner


def test_a_claim_has_its_place_and_the_confidence_of_its_score(slept, clips):
    for row, result in zip(clips[1][:2], slept.recognise(clips[1][:2]), strict=True):
        (claim,) = result.as_json()["words"]
        assert (claim["word"],) == row.keywords
        assert 0.1 < claim["start"] < 0.45 < claim["end"] < 0.85  # the word is from 0.2 to 0.7
        belief = 1 / (1 + np.exp(-result.scores[claim["word"]]))
        assert 0.9 < claim["confidence"] == pytest.approx(belief, abs=1e-4)


def test_an_unknown_word_is_not_claimed_and_is_answered_with_little_confidence(slept, clips):
    known, _, unknown = clips[1]
    assert claims(slept, [unknown]) == [()]
    assert present(slept.for_probe(), unknown, ask=True).confidence < 0.2
    assert present(slept.for_probe(), known, ask=True).confidence > 0.9


@pytest.mark.parametrize("gate", [{}, "none"])
def test_silence_and_noise_give_no_word(gate, slept, tmp_path):
    hiss = np.random.default_rng(0).normal(0, 0.1, 24000)
    rumble, knock = np.convolve(hiss, np.ones(40) / 10), hiss * np.exp(-np.arange(24000) / 800)
    sounds = [0 * hiss, hiss, hiss / 100, rumble, np.pad(knock, 4000)]
    rows = [Row("", path=record(tmp_path / f"{n}.wav", sound)) for n, sound in enumerate(sounds)]
    assert claims(copy_of(slept, gate=gate), rows) == [()] * len(rows)


def test_one_hearing_teaches_a_late_word_with_no_sleep(slept, clips):
    learner = with_a_late_word(slept, clips)
    assert learner.model.semantic.newness.tolist() == [0, 0, 1]
    assert claims(learner, clips[1]) == [row.keywords for row in clips[1]]
    (result,) = learner.recognise(clips[1][2:])
    assert result.recalled[0].episode == learner.memory.episodic.episodes[-1].number


def test_with_no_echo_a_late_word_s_episodes_do_not_compete_with_a_known_word(slept, clips):
    learner, heard = copy_of(slept, model={"name": "default", "echo": 0, "lexical": 0}), clips[1][0]
    (before,) = learner.recognise([heard])
    for _ in range(3):
        present(learner, heard, [Slot("namesake")])
    (after,), (word,) = learner.recognise([heard]), heard.keywords
    assert after.scores[word] == pytest.approx(before.scores[word], abs=0.5)


def test_the_two_memories_are_mixed_as_ratios_to_other_sound(slept, clips):
    listener = with_a_late_word(slept, clips).model.listener
    percepts = np.random.default_rng(0).standard_normal((30, 13), np.float32)
    q, r = (
        memory.likelihoods(in_steps(percepts)) for memory in (listener.echo(), listener.semantic)
    )
    mixed = listener._likelihoods(percepts, slice(None))
    for word, new in enumerate([0.17, 0.17, 1]):  # from 3 and 3 episodes, and one with no replay
        s = 1 + 5 * word
        expected = new * q[:, s] / q[:, 0] + (1 - new**2) * r[:, s] / r[:, 0]
        assert np.allclose(mixed[:, s] / mixed[:, 0], expected, rtol=1e-3)


def test_once_it_has_slept_on_a_word_it_needs_no_episodes(slept, clips):
    known = clips[1][:2]
    assert claims(copy_of(slept, lesions=["episodic"]), known) == [row.keywords for row in known]


def test_a_word_with_one_episode_keeps_half_of_its_echo_after_sleep(clips):
    learner = Learner().learn([*clips[0][:3], *(r for r in clips[0][3:] if r.keywords != (LATE,))])
    assert not learner.model.semantic.newness.any()
    assert learner.model.listener.echoed.tolist() == [0.17, 0.17, 0.5]  # from 3, 3 and 1


def test_with_no_trained_network_a_stranger_s_words_are_heard_as_well_the_tenth_time(clips):
    learner = Learner(lesions=["replay"]).learn(clips[0])
    row = replace(clips[1][0], speaker="stranger")
    first, *_, last = (result.scores for result in learner.recognise([row] * 10))
    lead = [scores[row.keywords[0]] - scores[LATE] for scores in (first, last)]
    assert lead[1] == pytest.approx(lead[0], abs=0.1)


def test_replay_in_pauses_waits_for_thirty_lessons():
    learner, updates = Learner(), []
    accept(learner, rows := sentences(31))
    for row in rows:
        present(learner, row, map(Slot, row.keywords))
        learner.surface.run(learner.surface.wait(200))
        updates.append(learner.model.semantic.network.updates)
    assert updates[28] == updates[0] < updates[30]


@pytest.mark.parametrize("lesion", ["semantic", "learning", "replay"])
def test_episodes_alone_teach_words(lesion, clips):
    learner = Learner(lesions=[lesion]).learn(clips[0][:3])
    assert claims(learner, clips[1]) == [row.keywords for row in clips[1]]


@pytest.mark.parametrize("size", [1, 7])
def test_activations_are_the_same_at_any_block_size(size, slept, clips, tmp_path):
    sound = np.concatenate([spoken(word)[2400:-2400] for word in ("äiti", LATE, "kenkä")])
    row, learner = Row("", path=record(tmp_path / "all.wav", sound)), with_a_late_word(slept, clips)
    whole = frame_activations(learner, row)
    assert whole.max() > 0.9
    in_blocks = frame_activations(copy_of(learner, clock={"block_frames": size}), row)
    assert np.allclose(in_blocks, whole, atol=1e-4)


def test_block_size_changes_no_background_that_it_keeps(clips):
    kept = []
    for size in (1, 2000):
        learner = Learner(lesions=["replay"], clock={"block_frames": size})
        room = Room(learner.surface, Noise(NoiseSettings(snr_db=30), 0, 0.05), learner.longest)
        for row in clips[0][:2]:
            learner.surface.run(room.present(Trial(row, (Slot(*row.keywords),), patience=1.5)))
            learner.surface.run(room.wait(270))  # no feedback comes, so the trial fades
        kept.append(learner.model.weights["backgrounds"])
    assert kept[0].shape == kept[1].shape and np.allclose(*kept, atol=1e-3)


def test_the_last_activations_agree_with_the_scores():
    learner = Learner(model={"name": "default", "night": 30}).learn(sentences(30, words="abcd"))
    rows = sentences(6, seed=1, words="abcd")
    assert [said(result) for result in learner.recognise(rows)] == [row.id for row in rows]
    for row in rows:
        scores = np.array([*next(learner.recognise([row])).scores.values()])
        activations = frame_activations(learner, row)
        assert np.allclose(activations[-1], 1 / (1 + np.exp(-scores)), atol=0.05)
        assert activations[:25].max() < 0.5  # nothing has been said yet


def test_it_doubts_more_after_a_run_of_unknown_words_but_a_probe_leaves_no_mark(slept, clips):
    before, unknown = deepcopy(slept.state()), clips[1][2]
    first, *_, last = (result.scores["kenkä"] for result in slept.recognise([unknown] * 6))
    assert last < first - 0.5
    assert same(before, slept.state())


def test_it_can_be_saved_in_the_middle_of_a_word(slept, clips, tmp_path):
    learner, sound = with_a_late_word(slept, clips), read_audio(clips[1][0].path)
    learner.surface.run(learner.surface.feed(sound[:11200]))
    assert learner.memory.working.listening
    saving.save(learner, tmp_path / "learner.npz")
    loaded = saving.load(tmp_path / "learner.npz")
    for one in (learner, loaded):
        one.surface.run(one.surface.feed(sound[11200:], last=True))
        one.surface.run(one.surface.wait(300))
    assert same(learner.state(), loaded.state())


def test_with_no_words_yet_it_finds_speech_familiar_and_claims_nothing(clips):
    learner = Learner().learn([replace(clips[0][0], keywords=())])
    heard, strange = learner.recognise([clips[1][0], clips[1][1]])
    assert (heard.scores, heard.words) == ({}, ())
    assert heard.familiarity > strange.familiarity


@pytest.mark.parametrize("frames", [1, 2, 4])
def test_one_word_of_hardly_any_frames_gives_finite_scores(frames, tmp_path):
    rows = feature_rows(tmp_path, [np.ones((frames, 3)), np.zeros((1, 3))], "aa")
    for result in Learner(model=BRIEF).learn(rows[:1]).recognise(rows):
        assert np.isfinite([result.scores["a"], result.familiarity]).all()


def test_it_knows_more_words_than_it_follows():
    def row(word):
        codes = np.repeat(5 * word + np.arange(5, dtype=np.int32), 6)
        return Row("", keywords=(f"w{word}",), codes=codes)

    rows = [row(word) for word in range(FOLLOWED + 10)]
    learner = Learner(lesions=["replay"]).learn(rows)
    assert claims(learner, rows[::6]) == [row.keywords for row in rows[::6]]


def test_it_goes_on_hearing_as_episodes_are_forgotten(clips):
    learner = Learner(lesions=["replay"], memory={"episodic": {"seconds": 2.5}})
    for row in clips[0]:
        present(learner, row, [Slot(*row.keywords)], ask=True)
    learner.surface.run(learner.surface.wait(300))
    numbers = [episode.number for episode in learner.memory.episodic.episodes]
    assert len(numbers) < 5
    assert claims(learner, clips[1]) == [row.keywords for row in clips[1]]
    assert all(result.recalled[0].episode in numbers for result in learner.recognise(clips[1]))


@pytest.mark.parametrize("hop", [5, 20])
def test_it_learns_at_other_frame_rates(hop, clips):
    learner = Learner(model={"name": "default", "night": 60}, hearing={"hop_ms": hop})
    assert claims(learner.learn(clips[0][:3]), clips[1]) == [row.keywords for row in clips[1]]


def test_the_first_release_s_default_opens_as_the_ensemble():
    learner = saving.load(SAVED / "learners" / "default.npz")
    assert learner.config.model.name == "ensemble"
    assert not any(owner.startswith("default") for owner in learner.memory.semantic.weights)
    assert Learner(model={"name": "default", "few": 3}).config.model.name == "ensemble"
    assert Learner(model={"name": "default", "word_parts": 3}).config.model.name == "default"
