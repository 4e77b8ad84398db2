import psycopg
import pytest
from django.db import OperationalError

from jobs.files import new_folder, storage, storing


@pytest.mark.parametrize(
    ("cause", "is_kept"),
    [
        (psycopg.OperationalError("the connection is lost"), True),
        (psycopg.errors.DiskFull(), False),
    ],
)
def test_files_stay_only_if_their_row_may_have_been_committed(tmp_path, cause, is_kept):
    (path := tmp_path / "map.tif").write_bytes(b"cells")
    with pytest.raises(OperationalError), storing([path], new_folder("versions")) as (name,):
        raise OperationalError from cause
    assert storage.exists(name) == is_kept
