"""Whether a NetCDF-4 file holds all its own values. It is HDF5, which can take them from any file.

The HDF5 library that GDAL will use is asked, in a process of its own: it is not safe in threads,
and a damaged file can crash it. As a script, this takes a library that links HDF5, and the file.
"""

import ctypes
import subprocess
import sys
from pathlib import Path
from typing import Any

MOST_SECONDS = 60
HARD_LINK, DATASET, VIRTUAL_LAYOUT = 0, 5, 3
Handle = ctypes.c_int64
DEFAULT = Handle(0)


def stands_alone(path: Path) -> bool:
    """Return False too if the file is damaged."""
    from rasterio import _base

    command = [sys.executable, "-P", __file__, _base.__file__, str(path.absolute())]
    try:
        return not subprocess.run(command, capture_output=True, timeout=MOST_SECONDS).returncode
    except subprocess.TimeoutExpired:
        return False


def _inspect(library: str, path: str) -> bool:
    hdf5 = ctypes.CDLL(library)
    for function in (hdf5.H5Fopen, hdf5.H5Oopen, hdf5.H5Dget_create_plist):
        function.restype = Handle

    @ctypes.CFUNCTYPE(
        ctypes.c_int, Handle, ctypes.c_char_p, ctypes.POINTER(ctypes.c_int), ctypes.c_void_p
    )
    def leads_out(group: int, name: bytes, link_type: Any, unused: None) -> bool:
        if link_type[0] != HARD_LINK:
            return True
        item = Handle(hdf5.H5Oopen(Handle(group), name, DEFAULT))
        if hdf5.H5Iget_type(item) != DATASET:
            return item.value < 0
        storage = Handle(hdf5.H5Dget_create_plist(item))
        is_virtual = hdf5.H5Pget_layout(storage) == VIRTUAL_LAYOUT
        return is_virtual or hdf5.H5Pget_external_count(storage) != 0

    file = Handle(hdf5.H5Fopen(bytes(Path(path)), 0, DEFAULT))
    return hdf5.H5Lvisit2(file, 0, 0, leads_out, None) == 0


if __name__ == "__main__":
    sys.exit(not _inspect(*sys.argv[1:]))
