"""What a user waits for on each path through the product, with a small and a large input.

    python -m benchmarks.paths [PATH]...

It makes its own inputs, from synthetic speech, and needs eSpeak NG and the `live` extra. Commands
are timed whole, in processor seconds, after one run that compiles what they need.
"""

import argparse
import json
import os
import time
from contextlib import suppress
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory, mkdtemp

import numpy as np
import soundfile
import soxr
from websockets.sync.client import connect

from agent import Learner, read_manifest, save
from agent.bundled import FOLDER
from agent.corpora.audio import read_audio
from agent.io.tables import write_csv
from agent.lab.live.server import claim_port, serving
from agent.lab.live.session import Session
from agent.lab.live.starting import Setup
from benchmarks.run import print_table
from benchmarks.timing import command_time
from stores.support.constants import RATE

FINNISH = read_manifest(FOLDER / "finnish/manifest.csv", "train")
WORDS = [f"{one}a{other}i" for one in "bdfgklmnps" for other in "bdfgklmnps"]
MICROPHONE_RATE, BLOCK_SECONDS, QUESTIONS = 48_000, 0.05, 5


def written(path, settings):
    path.write_text(json.dumps(settings), "utf-8")
    return path


def listed(folder, trials, kind="sound"):
    """Each trial names one of three things. There is a word for every ten trials, up to 100."""
    words, rng = WORDS[: max(trials // 10, 3)], np.random.default_rng(0)
    scenes = (rng.choice(words, 3, replace=False) for _ in range(trials))
    rows = [{"say": f"See the {s[0]}.", "in_view": " ".join(s), "expected": s[0]} for s in scenes]
    write_csv(folder / "list.csv", rows, list(rows[0]))
    phases = [{"exactly": "list.csv"}, {"kind": "testing", "exactly": rows[:10]}]
    scenario = {"input": kind, "speech": {"language": "en-gb"}, "phases": phases}
    return "run", written(folder / "scenario.yaml", scenario)


def tokens(folder, trials):
    return listed(folder, trials, "tokens")


def gaze(folder, trials):
    """Of the scenario's twelve test trials, after as many teaching trials."""
    sizes = f"phases.0.trials={trials}", f"phases.2.times={trials // 12}"
    return "run", "looking_while_listening", *(f"--set={size}" for size in sizes)


def fit(folder, conditions):
    """One setting, with four seeds and the usual folds."""
    taught = [{"say": "bosa", "in_view": f"whisk {other}"} for other in ("cup", "clamp")]
    asked = [{"say": "bosa", "in_view": "cup whisk clamp", "expected": "whisk"}]
    phases = [{"exactly": taught}, {"kind": "testing", "exactly": asked}]
    scenario = {"participant": "adult", "input": "tokens", "caregiver": {"feedback": "none"}}
    written(folder / "scenario.yaml", scenario | {"phases": phases})
    times = range(1, conditions + 1)
    design = {"seeds": 4, "conditions": {f"x{n}": {"phases.0.times": n} for n in times}}
    written(folder / "experiment.yaml", design | {"scenario": "scenario.yaml"})
    people = [{"condition": f"x{n}", "measure": "p_expected", "value": 0.7} for n in times]
    write_csv(folder / "people.csv", people, list(people[0]))
    plan = {"experiment": "experiment.yaml", "people": "people.csv"}
    plan["settings"] = {"choice.lapses": {"low": 0, "high": 0.8, "start": 0.2}}
    return "fit", written(folder / "fit.yaml", plan), "--jobs=1"


def sentence(row):
    """In three seconds of a quiet room."""
    speech = 0.3 * read_audio(row.path, end=2)
    sound = np.random.default_rng(0).normal(0, 0.001, 3 * RATE).astype(np.float32)
    sound[: len(speech)] += speech
    return sound


def overhear(folder, minutes):
    """One unbroken recording, and then two sentences to learn from."""
    sound = np.concatenate([sentence(row) for row in FINNISH[: 20 * minutes]])
    soundfile.write(folder / "day.flac", sound, RATE)
    write_csv(folder / "day.csv", [{"path": "day.flac"}], ["path"])
    rows = [{"path": row.path, "keywords": row.keywords[0]} for row in FINNISH[:2]]
    write_csv(folder / "taught.csv", rows, ["path", "keywords"])
    return "learn", folder / "taught.csv", "--overhear", folder / "day.csv"


def import_folders(folder, clips):
    for number, word in enumerate(islice(cycle(WORDS[:10]), clips)):
        (folder / word).mkdir(exist_ok=True)
        soundfile.write(folder / word / f"{number}.wav", np.zeros(RATE // 10), RATE)
    return "corpus", "import", folder


def import_chat(folder, utterances):
    """Half a second of one recording for each."""
    with soundfile.SoundFile(folder / "day.flac", "w", RATE, 1) as file:
        for _ in range(utterances):
            file.write(np.zeros(RATE // 2))
    lines = [
        f"*MOT:\tsee the {word} . \x15{500 * n}_{500 * n + 400}\x15"
        for n, word in enumerate(islice(cycle(WORDS), utterances))
    ]
    (folder / "day.cha").write_text("\n".join(["@Begin", *lines, "@End"]), "utf-8")
    return "corpus", "import", folder


def live(folder, taught):
    """A saved learner is asked questions through the server, at the pace of a microphone.

    The wait is on the wall's clock, from the end of the last word, so it includes the pause that
    shows that the sentence is over.
    """
    learner = Learner().learn(FINNISH[:taught])
    save(learner, folder / "learner.npz")
    session = Session(Setup(learner=folder / "learner.npz", out=folder))
    table = {"things": learner.words[:4], "pointed": None, "asking": True, "speaker": "mother"}
    questions = [row for row in FINNISH[::-1] if row.seconds < 2][: QUESTIONS + 1]
    with claim_port(0) as listener, serving(session, listener) as addresses:
        origin = addresses.page.rsplit("/", 2)[0]
        with connect(f"ws{addresses.page.removeprefix('http')}socket", origin=origin) as line:
            line.send(json.dumps({"do": "listen", "rate": MICROPHONE_RATE}))
            line.send(json.dumps({"do": "arrange", **table}))
            ask(line, questions[0])  # while the ear settles
            began, before = time.monotonic(), time.process_time() - time.thread_time()
            waits = [ask(line, row) for row in questions[1:]]
            seconds = time.process_time() - time.thread_time() - before
            share = seconds / (time.monotonic() - began)
    return seconds, f"answers in {1000 * median(waits):.0f} ms, on {share:.0%} of a core"


def ask(line, row):
    """The seconds from the end of the sentence's last word to the message with the answer."""
    sound = soxr.resample(sentence(row), RATE, MICROPHONE_RATE)
    began, answered = time.monotonic(), np.inf
    for number, block in enumerate(sound.reshape(-1, round(BLOCK_SECONDS * MICROPHONE_RATE)), 1):
        with suppress(TimeoutError):
            while True:
                reply = json.loads(line.recv(began + number * BLOCK_SECONDS - time.monotonic()))
                since = time.monotonic() - began - row.words[-1].end
                if since > 0 and reply.get("log") and reply["log"][0]["answer"] is not None:
                    answered = min(answered, since)
        line.send(block.tobytes())
    return answered


def command(arguments, out="out"):
    """Times the command that `arguments` prepares. No speech has been rendered for it yet."""

    def measure(folder, size):
        os.environ["ACORNS_CACHE"] = str(folder / ".cache")
        return command_time(*arguments(folder, size), "--out", folder / out), ""

    return measure


PATHS = {
    "trial-list": (command(listed), "trials", 20, 200),
    "tokens": (command(tokens), "trials", 20, 500),
    "gaze": (command(gaze), "test trials", 12, 120),
    "fit": (command(fit), "conditions", 2, 8),
    "overhear": (command(overhear, "out.npz"), "min", 1, 15),
    "import-folders": (command(import_folders, "out.csv"), "clips", 50, 10_000),
    "import-chat": (command(import_chat, "out.csv"), "utterances", 50, 10_000),
    "live": (live, "sentences taught", 10, 300),
}


def rows(names, scratch):
    for name in names:
        measure, unit, small, large = PATHS[name]
        if measure is not live:  # which compiles before it serves
            measure(Path(mkdtemp(dir=scratch)), small)
        for size in (small, large):
            seconds, note = measure(Path(mkdtemp(dir=scratch)), size)
            yield {"path": name, "input": f"{size:,} {unit}", "seconds": seconds, "note": note}


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("paths", nargs="*", metavar="PATH", help=", ".join(PATHS))
    names = parser.parse_args().paths or PATHS
    for name in set(names) - set(PATHS):
        parser.error(f"there is no path '{name}'. Choose from {', '.join(PATHS)}.")
    with TemporaryDirectory() as scratch:
        print_table(rows(names, scratch))


if __name__ == "__main__":
    main()
