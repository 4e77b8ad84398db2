"""How much one file may hold. Each limit is far above real use."""

from fieldfare.errors import InputError

MAX_ROWS = 50_000_000
MAX_COLUMNS = 20_000
MAX_SHEET_CELLS = 100_000_000
# Sheets may always span this many cells. Beyond it, they must not be nearly empty.
FREE_SHEET_CELLS = 20_000_000
MAX_CELLS_PER_VALUE = 20
MAX_UNPACKED_BYTES = 64 * 2**30
# An archive may always unpack to this size. Beyond it, the ratio applies too.
FREE_UNPACKED_BYTES = 2**29
MAX_UNPACKED_RATIO = 200


def check_rows(count: int) -> None:
    if count > MAX_ROWS:
        raise InputError(f"it has more than {MAX_ROWS:,} rows. Split it into smaller files.")


def check_unpacked_size(unpacked: int, packed: int) -> None:
    limit = min(MAX_UNPACKED_BYTES, max(FREE_UNPACKED_BYTES, packed * MAX_UNPACKED_RATIO))
    if unpacked > limit:
        raise InputError(
            f"it unpacks to more than {limit:,} bytes, the limit for an archive of its size. "
            "Unpack it yourself, or split it."
        )
