"""`default` in the Finnish scenario: beside real time, its bare kernels, and a shorter life."""

import numpy as np

from agent.bundled import load_scenario
from agent.learner import Learner
from agent.simulation import Simulation
from benchmarks.timing import Stopwatch, beside, timed
from processes.audio.cepstra import mfcc
from processes.models.base import Bout
from stores.messages import Encoded, Lesson, Replayed, Sound

NO_PROBES = ("probes.sample=0", "probes.final=0")


def _run(*overrides, observer=None):
    """The finished simulation, its processor seconds, and its simulated seconds."""
    ideal = ("participant=ideal", "trials=500", "probes.every=100")
    simulation = Simulation(load_scenario("caregiver_finnish", [*ideal, *overrides]))
    if observer:
        simulation.clock.observers.append(observer)
    with Stopwatch() as watch:
        summary = simulation.run().summary
    return simulation, watch.seconds, summary["simulated_seconds"]


def _kernels(simulation, messages):
    """The same sound and lessons, a whole trial at a time, with no clock, gate or caregiver."""
    learner = Learner(simulation.scenario)
    model, memory, sounds = learner.model, learner.memory, []
    memory.semantic.input = "audio"
    for message in messages:
        if isinstance(message, Sound):
            sounds.append(message.samples)
            continue
        if isinstance(message, Replayed):
            index = {episode.number: i for i, episode in enumerate(memory.episodic.episodes)}
            chosen = [index[number] for number in message.episodes]
            model.replay(Bout(chosen, model.rng(), False, np.zeros(len(chosen))))
            continue
        mfcc(np.concatenate([np.zeros(0, np.float32), *sounds]))
        sounds.clear()
        memory.iconic.scene = message.scene
        memory.working.clear_passing()
        if model.ready:
            model.conclude(message.frames, model.hear(message.frames))
        memory.semantic.words = simulation.memory.semantic.words[: len(message.credit)]
        memory.semantic.lessons += 1
        if not message.overheard:
            model.learn(message)
        memory.episodic.receive(Encoded(model.to_encode(message)), 0)


def _megabytes(simulation):
    memory = simulation.memory
    weights = sum(a.nbytes for shelf in memory.semantic.weights.values() for a in shelf.values())
    return (weights + memory.episodic.traces.nbytes) / 1e6


def measure(data):
    _run("trials=140", "listening=8", "probes.sample=1", "probes.final=1")  # to compile
    _, ours, heard = _run()
    yield beside("Finnish scenario, with its probes", "real time", heard, ours)

    _, ours, heard = _run("clock.block_frames=1", "listening=8", "trials=20", *NO_PROBES)
    yield beside("20 trials, frame by frame", "real time", heard, ours)

    messages = []

    def note(posted):
        if isinstance(posted.message, Sound | Lesson | Replayed):
            messages.append(posted.message)

    short, ours, _ = _run("trials=150", *NO_PROBES, observer=note)
    yield beside("150 trials", "its kernels alone", timed(lambda: _kernels(short, messages)), ours)

    long, longer, _ = _run("trials=1500", *NO_PROBES)
    sizes = f"long-term memory: {_megabytes(short):.0f} MB, then {_megabytes(long):.0f} MB"
    yield beside("1,500 trials", "ten times 150 trials", 10 * ours, longer, sizes)
