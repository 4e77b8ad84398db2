import os
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from jobs.storage.copies import SECONDS_KEPT_UNUSED, Copies, copies_release


@pytest.fixture
def copies(tmp_path):
    yield Copies(tmp_path / "copies", most_bytes=25)
    copies_release()


def use(copies, name):
    path = copies.get(name, lambda file: file.write(b"ten bytes!"))
    copies_release()
    return path


def test_the_least_recently_used_copy_makes_room(copies):
    first, second = use(copies, "a/1"), use(copies, "b/2")
    os.utime(second, (time.time() - 60,) * 2)
    third = use(copies, "c/3")
    assert [path.exists() for path in (first, second, third)] == [True, False, True]


def test_a_copy_stays_while_other_work_uses_it(copies):
    with ThreadPoolExecutor(1) as job:
        held = job.submit(copies.get, "held", lambda file: file.write(b"x" * 100)).result()
        use(copies, "a")
        assert held.exists()
        job.submit(copies_release).result()
    use(copies, "b")
    assert not held.exists()


def test_a_copy_long_unused_goes_though_there_is_room(copies):
    old = use(copies, "old")
    os.utime(old, (time.time() - SECONDS_KEPT_UNUSED - 1,) * 2)
    use(copies, "new")
    assert not old.exists()


def test_many_readers_cause_one_download(copies):
    downloads = []

    def download(file):
        downloads.append(file.write(b"half"))
        time.sleep(0.1)
        file.write(b" and half")

    def read(_):
        content = copies.get("map", download).read_bytes()
        copies_release()
        return content

    with ThreadPoolExecutor(4) as readers:
        assert set(readers.map(read, range(4))) == {b"half and half"}
    assert len(downloads) == 1


def test_a_download_that_fails_leaves_nothing(copies):
    def break_off(file):
        file.write(b"half")
        raise ConnectionError

    with pytest.raises(ConnectionError):
        copies.get("map", break_off)
    assert not copies.place("map").exists() and not any((copies.root / "drafts").iterdir())
