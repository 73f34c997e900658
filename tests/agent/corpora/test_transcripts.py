import csv

import numpy as np
import pytest
from pympi import Eaf

from agent.corpora.check import check_manifest
from agent.corpora.importers.words import spoken_words
from agent.corpora.manifest import WordTime
from agent.corpora.textgrid import write_textgrid
from agent.scenario import Scenario
from agent.simulation import Simulation
from stores.support.errors import InputError
from tests.support.importing import corpus, imported, write
from tests.support.recordings import encode, record

CHAT = """@UTF8
@Begin
@Participants:\tANN Ann Target_Child, MOT Mother, FAT Father
@Media:\t{media}, audio
*MOT:\t<the the> [/] the ba:ll &=laughs . \x150_800\x15
%wor:\tthe \x15100_200\x15 ball \x15200_700\x15 .
%mor:\tn|ball .
*ANN:\tbaw [: ball] . \x15900_1500\x15
*FAT:\tice+cream \x152000_2400\x15
\t(be)cause xxx +... \x152400_3000\x15
*MOT:\t0 [=! nods] . \x153000_3100\x15
*MOT:\tno bullet here .
@End
"""
SPOKEN = [("MOT", 0, 0.8, ("the", "ball")), ("FAT", 2, 3, ("ice_cream", "because"))]


def sound(path, seconds=5):
    return record(path, np.random.default_rng(0).normal(0, 0.1, seconds * 8000), 8000)


def cuts(rows):
    return [(row.speaker, row.start, row.end, row.keywords) for row in rows]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("<look at the ball> [>] .", "look at the ball"),
        ("+, &=laughs xxx doggie@c (be)cause +...", "doggie because"),
        ("0 [=! cries] .", ""),
        ("0.", ""),
        ("sil the ball sp dog !SIL", "the ball dog"),
        ("&{l=laughs ball &}l=laughs dog .", "ball dog"),
        ("\x1b[32mthe\x1b[0m&nbsp;ball", "the ball"),
        ("0 1 0", "0 1 0"),
        ("<s> <unk> [noise] ++um++ {cough} Ball </s>", "ball"),
        ("&-um <unk> [noise] ball [x 2]", "ball"),
        ("“Look,” she said—it’s R&D's (big) ball...", "look she said it's r&d's big ball"),
        ("¿Dónde? كرة، गेंद। 球。犬", "dónde كرة गेंद 球 犬"),
    ],
)
def test_codes_marks_and_punctuation_are_not_words(text, words):
    assert spoken_words(text) == words.split()


def test_chat_is_cut_at_its_bullets_without_the_child(tmp_path):
    encode(tmp_path / "Day 1.m4a", np.zeros(40_000), 8000, "aac")
    write(tmp_path / "010203.cha", CHAT.format(media="day 1"))
    told = corpus("import", tmp_path)
    assert "child's own utterances (--speakers all keeps them): 1 (ANN)" in told
    assert "Utterances without times: 1" in told and "010203.cha:12" in told
    rows = imported(tmp_path)
    assert cuts(rows) == cuts(imported(tmp_path / "010203.cha")) == SPOKEN
    assert rows[0].words == (WordTime("the", 0.1, 0.2), WordTime("ball", 0.2, 0.7))
    assert len(imported(tmp_path, "--speakers", "all")) == 3
    assert cuts(imported(tmp_path, "--speakers", "ann")) == [("ANN", 0.9, 1.5, ("ball",))]
    with pytest.raises(InputError, match=r"nobody is called 'mum'.*ANN, FAT, MOT"):
        imported(tmp_path, "--speakers", "mum")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("2400_3000", "2400_9000", r"a\.cha:9: .*lasts 5\.00 s"),
        ("0_800", "800_0", r"a\.cha:5: .*no stretch"),
        ("0_800", "0.0_0.8", r"a\.cha:5: has a bullet"),
        ("*FAT:", "FAT:", r"a\.cha:9: is not a line of CHAT"),
        ("\x152000", '\x15%snd:"b"_2000', "several recordings, such as a and b"),
        ("@End", "@End\n@Begin\n@Media:\tb, audio", "several recordings"),
        ("\x15", "", "no times that link it"),
    ],
)
def test_a_mistake_in_chat_is_refused_with_its_line(tmp_path, old, new, message):
    sound(tmp_path / "a.wav")
    write(tmp_path / "a.cha", CHAT.format(media="a").replace(old, new))
    with pytest.raises(InputError, match=message):
        imported(tmp_path)


def test_recordings_in_a_parallel_folder_are_never_given_to_another_child(tmp_path):
    for child in ("Ann", "Bo"):
        write(tmp_path / "chat" / child / "a.cha", CHAT.format(media="a"))
    sound(tmp_path / "media" / "Bo" / "a.wav")
    with pytest.raises(InputError, match=r"Ann/a\.cha: its recording, a, is missing"):
        imported(tmp_path)
    sound(tmp_path / "media" / "Ann" / "a.wav")
    rows = imported(tmp_path, "--pattern", "{speaker}/*", "--speakers", "MOT")
    assert [(r.speaker, r.path.parent.name) for r in rows] == [("Ann-MOT", "Ann"), ("Bo-MOT", "Bo")]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.cha", CHAT.format(media="a")),
        ("a.txt", "MOT: The ball!\nCHI: ball\nFAT: ice_cream, because\n\nMOT: No bullet here."),
    ],
)
def test_a_transcript_with_no_recording_becomes_a_trial_list(tmp_path, name, text):
    write(tmp_path / name, text)
    corpus("import", tmp_path, "--keywords", "ball,ice_cream")
    trials = csv.DictReader((tmp_path / "trial-list.csv").read_text().splitlines())
    assert [(trial["say"], trial["in_view"], trial["speaker"]) for trial in trials] == [
        ("the ball", "ball", "MOT"),
        ("ice_cream because", "ice_cream", "FAT"),
        ("no bullet here", "", "MOT"),
    ]


def test_elan_follows_its_link_and_offset_and_reads_only_speech(tmp_path):
    sound(tmp_path / "media" / "cam 1.wav")
    document = Eaf()
    document.add_linked_file("file:///D:/cam%201.wav", "../media/cam%201.wav", time_origin=1000)
    for tier, speaker, start, text in [
        ("FA1", "FA1", 0, "the ball."),
        ("CHI", "CHI", 1000, "ball."),
        ("ref@Bo", "Bo", 2000, "001"),
        ("notes", None, 0, "too quiet"),
    ]:
        document.add_tier(tier, part=speaker)
        document.add_annotation(tier, start, start + 800, text)
    document.add_linguistic_type("part", "Symbolic_Subdivision", False)
    for tier, parent, time, texts in [
        ("xds@FA1", "FA1", 1, "C"),
        ("word@Bo", "ref@Bo", 2001, "a dog"),
    ]:
        document.add_tier(tier, "part", parent)
        for text in texts.split():
            document.add_ref_annotation(tier, parent, time, text)
    path = write(tmp_path / "eaf" / "session.eaf", "")
    document.to_file(str(path))
    expected = [("FA1", 1, 1.8, ("the", "ball")), ("Bo", 3, 3.8, ("a", "dog"))]
    assert cuts(imported(tmp_path, "--layout", "elan")) == cuts(imported(path)) == expected
    write(path, path.read_text()[:900])
    with pytest.raises(InputError, match="not a whole ELAN file"):
        imported(path)


def test_elan_participants_with_one_tier_each_are_read_whatever_its_name(tmp_path):
    sound(tmp_path / "a.wav")
    document = Eaf()
    for start, tier, speaker in [(0, "A", "Mother"), (1000, "B", "Child"), (2000, "C", "Bo")]:
        document.add_tier(tier, part=speaker)
        document.add_annotation(tier, start, start + 800, "ball")
    document.to_file(str(tmp_path / "a.eaf"))
    assert [row.speaker for row in imported(tmp_path)] == ["Mother", "Bo"]


@pytest.mark.parametrize("form", ["{} - words", "{}", "words@{}", "{}_utterances"])
def test_each_speaker_may_have_a_tier(tmp_path, form):
    sound(tmp_path / "a.wav")
    said = {
        "MOT": WordTime("ball", 0, 1),
        "CHI": WordTime("ba", 1.2, 2),
        "FAT": WordTime("dog", 3, 4),
    }
    tiers = {form.format(speaker): [label] for speaker, label in said.items()}
    write_textgrid(tmp_path / "a.TextGrid", 5, tiers | {"MOT - phones": [WordTime("b", 0, 1)]})
    assert cuts(imported(tmp_path)) == [("MOT", 0, 1.1, ("ball",)), ("FAT", 2.75, 4.25, ("dog",))]


def test_tiers_of_unknown_meaning_must_be_chosen(tmp_path):
    sound(tmp_path / "a.wav")
    tiers = {"Ann": [WordTime("ball", 0, 1)], "Bo": [WordTime("dog", 2, 3)]}
    write_textgrid(tmp_path / "a.TextGrid", 5, tiers)
    with pytest.raises(InputError, match="--tier A,B"):
        imported(tmp_path)
    assert [row.speaker for row in imported(tmp_path, "--tier", "ann,bo")] == ["Ann", "Bo"]


def test_one_label_of_two_words_does_not_part_an_utterance(tmp_path):
    sound(tmp_path / "a.wav")
    write(tmp_path / "a.txt", "0\t1\tsee\n1\t2\tteddy bear\n2.1\t2.1\tcough\n2\t3\there\n")
    assert [row.keywords for row in imported(tmp_path)] == [("see", "teddy", "bear", "here")]


def test_speech_that_overlaps_a_test_row_is_not_taught(tmp_path):
    sound(tmp_path / "a.wav", 25)
    lines = (f"*MOT:\tball . \x15{n}000_{n + 1}100\x15" for n in range(1, 21))
    write(tmp_path / "a.cha", "\n".join(lines))
    splits = [row.split for row in imported(tmp_path)]
    assert splits.count("test") == 4 and 8 <= splits.count("train") < 16
    assert not check_manifest(tmp_path / "out" / "m.csv").leaks


def test_plain_transcripts_give_words_and_their_folders_give_speakers_and_splits(tmp_path):
    for name, text in [
        ("train/mother/1.lab", "The ball."),
        ("train/father/1.txt", "1 2\n"),
        ("test/aunt/1.lab", "0 5000000 sil\n5000000 15000000 dog -88.1"),
    ]:
        sound(write(tmp_path / name, text).with_suffix(".wav"))
    assert [(row.speaker, row.split, row.keywords) for row in imported(tmp_path)] == [
        ("aunt", "test", ("dog",)),
        ("father", "train", ("1", "2")),
        ("mother", "train", ("the", "ball")),
    ]


@pytest.mark.parametrize(
    "text", ["00:01 ball\n00:02 dog", "MOT: ball\nCHI: ba", "0.5,1.5,ball", "0 46797 She had"]
)
def test_a_text_that_is_more_than_words_is_refused(tmp_path, text):
    sound(tmp_path / "a.wav")
    write(tmp_path / "a.txt", text)
    with pytest.raises(InputError, match=r"a\.txt"):
        imported(tmp_path)


def test_doubtful_words_are_pointed_out(tmp_path):
    for name, text in {"a": "你看那个球", "b": " ".join(f"w{n}" for n in range(500))}.items():
        sound(write(tmp_path / f"{name}.lab", text).with_suffix(".wav"), 1)
    told = corpus("import", tmp_path)
    assert "501 keywords" in told and "'你看那个球' is one word" in told


def test_the_trial_list_of_a_transcript_runs(tmp_path):
    write(tmp_path / "a.cha", CHAT.format(media="a"))
    corpus("import", tmp_path, "--keywords", "ball,ice_cream")
    text = "input: tokens\nspeech: {language: en-gb}\nphases: [{exactly: trial-list.csv}]"
    scenario = Scenario.load(write(tmp_path / "s.yaml", text), ["model=concept-matrix"])
    (simulation := Simulation(scenario)).run()
    assert [trial["in_view"] for trial in simulation.progress.trials] == ["ball", "ice_cream", ""]


def test_the_child_is_known_by_a_folder_a_pattern_a_tier_or_an_id(tmp_path):
    for speaker in ("MOT", "Child 2"):
        sound(write(tmp_path / "lab" / speaker / "1.lab", "ball").with_suffix(".wav"), 1)
    pattern = ("--pattern", "{speaker}/*")
    for options, kept in [
        ((), "MOT"),
        (pattern, "MOT"),
        ((*pattern, "--speakers=child 2"), "Child 2"),
    ]:
        assert [row.speaker for row in imported(tmp_path / "lab", *options)] == [kept]
    sound(tmp_path / "a.wav")
    document = Eaf()
    for tier, speaker in {"tx@MOT": "Jane", "tx@CHI": "Ann", "Bo's gaze": "Bo"}.items():
        document.add_tier(tier, part=speaker)
        document.add_annotation(tier, 0, 800, "ball")
    document.to_file(str(tmp_path / "a.eaf"))
    assert [row.speaker for row in imported(tmp_path / "a.eaf")] == ["Jane"]
    text = CHAT.format(media="a").replace(
        "@Participants:\tANN Ann Target_Child, MOT Mother, FAT Father",
        "@ID:\teng|x|ANN|1;02.||||Target_Child|||",
    )
    assert cuts(imported(write(tmp_path / "a.cha", text))) == SPOKEN


@pytest.mark.parametrize("tier", ["phones", "silences"])
def test_an_only_tier_that_is_not_of_words_must_be_asked_for(tmp_path, tier):
    sound(tmp_path / "a.wav")
    write_textgrid(tmp_path / "a.TextGrid", 5, {tier: [WordTime("b", 0, 1)]})
    with pytest.raises(InputError, match="--tier"):
        imported(tmp_path)
    assert imported(tmp_path, "--tier", tier)[0].keywords == ("b",)


def test_one_speaker_s_transcript_is_not_given_to_another_s_recording(tmp_path):
    for name in ("ann/1", "ann/2", "bo/1"):
        write(tmp_path / f"{name}.lab", "ball")
    for name in ("ann/1", "bo/1", "bo/2"):
        sound(tmp_path / f"{name}.wav", 1)
    with pytest.raises(InputError, match=r"bo/2\.wav: has no 2\.lab"):
        imported(tmp_path)


@pytest.mark.parametrize("part", ["Target_Child", "ANN", "@Participants", "*MOT"])
def test_a_terminal_s_colours_in_chat_change_nothing(tmp_path, part):
    sound(tmp_path / "a.wav")
    text = CHAT.format(media="a").replace(part, f"\x1b[01;31m\x1b[K{part}\x1b[m")
    assert cuts(imported(write(tmp_path / "a.cha", text))) == SPOKEN


@pytest.mark.parametrize("text", ["1 2 buckle my shoe", "1, 2, buckle my shoe"])
def test_numbers_that_may_be_words_or_times_must_be_explained(tmp_path, text):
    sound(write(tmp_path / "a.lab", text).with_suffix(".wav"))
    with pytest.raises(InputError, match=r"a\.lab:1: 1 and 2 may be words.*--layout text"):
        imported(tmp_path)
    said = ("buckle", "my", "shoe")
    assert cuts(imported(tmp_path, "--layout", "text")) == [("", None, None, ("1", "2", *said))]
    assert cuts(imported(tmp_path, "--layout", "audacity")) == [("", 0.75, 2.25, said)]


@pytest.mark.parametrize(
    ("text", "words"),
    [("3 2 1 go", "3 2 1 go"), ("1, 2, 3", "1 2 3"), ("1\t2\tgo", "go"), ("1 2 a\n2 2.5 b", "a b")],
)
def test_numbers_that_can_only_be_words_or_only_times_are_read_so(tmp_path, text, words):
    sound(write(tmp_path / "a.lab", text).with_suffix(".wav"))
    assert [row.keywords for row in imported(tmp_path)] == [tuple(words.split())]
