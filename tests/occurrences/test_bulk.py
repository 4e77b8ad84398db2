from datetime import date

from occurrences.bulk import copy_out
from occurrences.models import Observation


def test_a_filter_on_an_empty_list_gives_an_empty_frame_of_the_usual_types(db):
    columns = {"id": int, "source": str, "accuracy_m": float, "wild": bool, "last_day": date}

    empty = copy_out(Observation.objects.filter(pk__in=[]), columns)

    assert empty.empty and list(empty) == list(columns)
    assert empty.dtypes.equals(copy_out(Observation.objects.filter(pk=0), columns).dtypes)
