"""The splits that a source comes with, and dividing one that has none."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace

from agent.corpora.importers.request import Request
from agent.corpora.manifest import Row, as_word
from agent.corpora.splits import is_held_out, is_split, is_test, is_training, overlaps, taught_rows
from stores.support.errors import InputError
from stores.support.seeds import child

_LISTS = {"testing_list.txt": "test", "validation_list.txt": "validation"}


def own_splits(request: Request, rows: list[Row], word_folders: bool) -> list[Row]:
    """Give rows the splits that the source's lists of files, or its folders' names, say.

    With `word_folders`, a file's own folder is its word, even if that is `train`.
    """
    listed = _listed(request)
    names = [as_word(_name(request, row)) for row in rows]
    if listed and rows and not listed.keys() & set(names):
        raise InputError(
            f"{request.source}: its lists of held-out files name none of its recordings. "
            "Write each as a path from that folder, such as ball/1.wav."
        )
    for name in sorted(listed.keys() - set(names)):
        request.notes["Held-out files that are listed but give no row"].append(name)
    folders = _split_folders(rows, names, word_folders)
    rest = "train" if listed else ""
    return [
        replace(row, split=listed.get(name) or row.split or folder or rest)
        for row, name, folder in zip(rows, names, folders, strict=True)
    ]


def _listed(request: Request) -> dict[str, str]:
    """The split of each file that a list names, by its path without the suffix."""
    listed = {}
    for path in request.files:
        if path.parent == request.folder and (split := _LISTS.get(path.name.lower())):
            if not (lines := request.lines(path)):
                request.notes["Lists of held-out files that are empty"].append(str(path))
            for _, line in lines:
                name = as_word(line.replace("\\", "/")).removeprefix("./")
                listed[name.rsplit(".", 1)[0]] = split
    return listed


def _split_folders(rows: Sequence[Row], names: Sequence[str], word_folders: bool) -> list[str]:
    """Each row's outermost folder that is named as a split. Those that hold all rows come last."""
    paths = [name.split("/")[: -2 if word_folders else -1] for name in names]
    shared = set(paths[0]).intersection(*paths) if paths else set()
    found = []
    for row, folders in zip(rows, paths, strict=True):
        splits = [name for name in folders if is_split(name) and name != as_word(row.speaker)]
        found.append(min(splits, key=shared.__contains__, default=""))
    both = any(map(is_training, found)) and any(map(is_held_out, found))
    return found if both or any(map(is_test, found)) else [""] * len(rows)  # Val may be a child


def _name(request: Request, row: Row) -> str:
    path = row.file
    return request.name(path) if path and path.is_relative_to(request.folder) else ""


def teach_splits(rows: Sequence[Row], names: Collection[str]) -> list[Row]:
    """Make these splits part of `train`."""
    splits = sorted({row.split for row in rows})
    for name in set(names) - set(splits):
        raise InputError(f"--teach: there is no split '{name}', only {', '.join(splits)}.")
    taught = set(taught_rows(rows))
    return [replace(r, split="train") if r.split in names or r in taught else r for r in rows]


def without_overlap(request: Request, rows: Sequence[Row]) -> list[Row]:
    """Where two speak at once, a training row could hold a test's sound. It is left out."""
    shared = {taught for _, taught in overlaps(rows, set(taught_rows(rows)))}
    for row in filter(shared.__contains__, rows):
        request.notes["Utterances that overlap a test row"].append(row.id)
    return [row for row in rows if row not in shared]


def split_rows(rows: Sequence[Row], share: float, seed: int = 0) -> list[Row]:
    """Hold out `share` of the rows, evenly over the words. Every word keeps a training row."""
    order = child(seed, "split").permutation(len(rows)).tolist()
    order.sort(key=lambda n: rows[n].keywords)
    left = Counter(word for row in rows for word in row.keywords)
    held: set[int] = set()
    for seen, n in enumerate(order, 1):
        if len(held) + 0.5 <= seen * share and all(left[word] > 1 for word in rows[n].keywords):
            held.add(n)
            left.subtract(rows[n].keywords)
    return [replace(row, split="test" if n in held else "train") for n, row in enumerate(rows)]


def draw_speakers(rows: Sequence[Row], share: float, seed: int = 0) -> list[str]:
    """`share` of the speakers: at least one, and never all."""
    speakers = _speakers(rows)
    count = min(max(round(share * len(speakers)), 1), len(speakers) - 1)
    return [speakers[n] for n in child(seed, "split").permutation(len(speakers))[:count]]


def split_speakers(rows: Sequence[Row], held: Collection[str]) -> list[Row]:
    """Hold out everything that these speakers say."""
    speakers, wanted = _speakers(rows), set(map(as_word, held))
    if not wanted < set(speakers):
        raise InputError(f"--test-speakers: name some, but not all, of {', '.join(speakers)}.")
    return [
        replace(row, split="test" if as_word(row.speaker) in wanted else "train") for row in rows
    ]


def _speakers(rows: Sequence[Row]) -> list[str]:
    speakers = sorted({as_word(row.speaker) for row in rows})
    if len(speakers) < 2 or "" in speakers:
        raise InputError(
            "A split by speaker needs two speakers or more, and a speaker for every row. "
            "Say where the speaker's name is, as in --pattern '{word}/{speaker}_*'."
        )
    return speakers
