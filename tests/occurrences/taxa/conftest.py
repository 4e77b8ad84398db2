import pytest

from occurrences.imports.services import records_import
from tests.support.site import command

# id, name, authors, status, id of the accepted name
WCVP = """\
1|Reynoutria japonica|Houtt.|Accepted|1
2|Fallopia japonica|(Houtt.) Ronse Decr.|Synonym|1
3|Polygonum cuspidatum|Siebold & Zucc.|Synonym|1
4|Reynoutria × bohemica|Chrtek & Chrtková|Accepted|4
5|Linaria dalmatica|(L.) Mill.|Accepted|5
6|Linaria dalmatica subsp. macedonica|(Griseb.) D.A.Sutton|Accepted|6
7|Linaria macedonica|Griseb.|Synonym|6
8|Linaria|Mill.|Accepted|8
9|Linaria dubia|L.|Synonym|5
10|Linaria dubia|Mill.|Illegitimate|11
11|Linaria vulgaris|Mill.|Accepted|11
12|Linaria vulgaris|Hill|Illegitimate|5
13|Linaria incerta|L.|Unplaced|
14|Linaria vaga|L.|Synonym|8
15|Linaria falsa|auct.|Misapplied|11
"""


@pytest.fixture
def write(tmp_path):
    def write(text, name="names.csv"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write


@pytest.fixture
def load_wcvp(db, write):
    header = "plant_name_id|taxon_name|taxon_authors|taxon_status|accepted_plant_name_id\n"
    return lambda *options: command("load_checklist", write(header + WCVP, "wcvp.csv"), *options)


@pytest.fixture
def import_names(db, write):
    def run(*names):
        rows = "".join(f"{name},-111.{n}1,40.71,2020-05-17\n" for n, name in enumerate(names))
        path = write("taxon,longitude,latitude,date\n" + rows, "records.csv")
        return records_import(path=path, vouched=True)

    return run
