import os
from dataclasses import dataclass

from facewright.core.cache import Cache, UserCache, key_of
from facewright.models import archive

KEYS = [key_of(number) for number in range(4)]


@dataclass(frozen=True)
class Note:
    text: str


def test_a_result_is_computed_once_and_replaces_older_keys_of_its_name(tmp_path):
    cache = Cache(tmp_path / "new", archive)
    cache.put("other", KEYS[0], Note("other"))
    assert cache.get_or_compute("note", KEYS[0], Note, lambda: Note("first")) == Note("first")
    assert cache.get_or_compute("note", KEYS[0], Note, lambda: Note("again")) == Note("first")
    cache.put("note", KEYS[1], Note("second"))
    assert [entry[:2] for entry in cache.entries("*")] == [("note", KEYS[1]), ("other", KEYS[0])]


def test_files_that_the_cache_did_not_write_stay(tmp_path):
    theirs = [tmp_path / name for name in ("note.npz", f"note.{KEYS[0]}.npz", f"note.{KEYS[1]}.npz")]
    for path in theirs:
        path.write_text("mine")
    cache = Cache(tmp_path, archive)
    cache.put("note", KEYS[0], Note("beside"))
    assert cache.get("note", KEYS[0], Note) == Note("beside")
    cache.put("note", KEYS[2], Note("newer"))
    assert cache.get("note", KEYS[0], Note) is None
    assert [path.read_text() for path in theirs] == ["mine"] * 3


def test_the_users_cache_retains_the_newest_versions(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    cache = UserCache(archive, versions=2)
    for second, key in enumerate(KEYS):
        cache.put("note", key, Note(key))
        os.utime(tmp_path / "facewright" / f"note.{key}.npz", (second, second))
    assert {entry.key for entry in cache.entries("note")} == set(KEYS[2:])


def test_work_goes_on_without_the_users_cache(tmp_path, monkeypatch, caplog):
    (tmp_path / "file").touch()
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "file"))
    assert UserCache(archive).get_or_compute("note", KEYS[0], Note, lambda: Note("made")) == Note("made")
    assert "set XDG_CACHE_HOME" in caplog.text


def test_a_reserved_path_drops_only_reserved_paths_of_other_keys(tmp_path):
    cache, theirs = Cache(tmp_path, archive), tmp_path / f"pool.{KEYS[1]}.npy"
    theirs.write_text("mine")
    first, labels = cache.reserve("pool", KEYS[0], ".npy"), cache.reserve("pool", KEYS[0], ".json")
    first.write_text("images"), labels.write_text("labels")
    assert cache.reserve("pool", KEYS[0], ".npy").read_text() == "images"
    Cache(tmp_path, archive, versions=None).reserve("pool", KEYS[2], ".npy")
    assert first.exists()
    assert cache.reserve("pool", KEYS[1], ".npy").name == f"pool.{KEYS[1]}-2.npy"
    assert (first.exists(), labels.exists(), theirs.read_text()) == (False, True, "mine")
