import pytest
from django.contrib.auth.models import AnonymousUser

from occurrences.imports.services import records_import
from occurrences.models import Observation
from occurrences.ranges.updating import ranges_catch_up
from occurrences.taxa.editing import taxon_save
from occurrences.taxa.merging import taxa_merge
from tests.support.site import decide, submit
from threats.following import threats_catch_up
from threats.models import Prediction, PredictionChange
from threats.richness import richness_for
from threats.table import priorities, threat_table

FAR_APART = [(x, y) for x in (-50, -46, -42, -38, -34) for y in (20, 24, 28, 32)]


def call(model, taxon):
    threats_catch_up()
    return threat_table(model).get(pk=taxon.pk).threatened


def notices(manager):
    return [n.text for n in manager.notices.order_by("pk") if "extinction risk" in n.text]


def test_a_verified_report_turns_a_prediction_and_its_reversal_turns_it_back(
    model, thistle, volunteer, expert, manager
):
    assert call(model, thistle) is None
    for place in FAR_APART:
        report = submit(volunteer, thistle, place)
        decide(expert, report)
        if not call(model, thistle):
            break
    assert report.point.coords != FAR_APART[0]
    decide(expert, report, "rejected")
    assert call(model, thistle) is True
    assert notices(manager) == [
        f"Preliminary extinction risk: {thistle} went from likely {a} to likely {b} "
        f"because of report {report.pk}."
        for a, b in [("threatened", "not threatened"), ("not threatened", "threatened")]
    ]
    assert not notices(expert)


def test_an_import_makes_one_summary(model, manager, tmp_path):
    names = [taxon.name for taxon in threat_table(model)[:6]]
    rows = [f"{name},{x},{y},verified" for name in names for x, y in FAR_APART]
    (path := tmp_path / "wide.csv").write_text("\n".join(["species,lon,lat,status", *rows]))
    records_import(path=path)
    ranges_catch_up()
    threats_catch_up()
    assert PredictionChange.objects.filter(before=True, after=False, report_id=None).count() == 6
    (notice,) = notices(manager)
    assert notice.endswith("Other taxa that changed: 3.")


def test_a_merged_taxon_gives_its_records_to_the_other(model, client):
    source, target = threat_table(model)[:2]
    records = Observation.objects.filter(taxon__in=[source, target]).count()
    taxa_merge(sources=[source], into=target.name)
    threats_catch_up()
    (left,) = Prediction.objects.filter(taxon__in=[source, target])
    assert (left.taxon, left.predictors["records"]) == (target, records)
    assert client.get(f"/explore/threats/{source.pk}/").url == f"/explore/threats/{target.pk}/"


def test_a_new_name_or_group_reaches_the_prediction(model):
    renamed, regrouped = threat_table(model)[:2]
    taxon_save(renamed, name="Novus albus")
    taxon_save(regrouped, group="Ferns")
    ranges_catch_up()
    threats_catch_up()
    assert Prediction.objects.get(taxon=renamed).predictors["genus"] == "Novus"
    assert Prediction.objects.get(taxon=regrouped).predictors["group"] == "ferns"


def test_a_taxon_that_takes_in_a_training_taxon_says_that_the_model_learned_from_it(model, client):
    covered = threat_table(model).exclude(probability=None)
    source = covered.filter(pk__in=model.trained_on).first()
    target = covered.exclude(pk__in=model.trained_on).first()
    page, warning = f"/explore/threats/{target.pk}/", "The model learned from"
    assert warning not in client.get(page).text
    taxa_merge(sources=[source], into=target.name)
    threats_catch_up()
    assert warning in client.get(page).text


def test_an_explanation_adds_up_and_is_in_plain_words(model, client):
    taxon = priorities(model).first()
    found = client.get(f"/api/threats/{taxon.pk}/").json()
    why = found["explanation"]
    total = why["base"] + sum(item["contribution"] for item in why["contributions"])
    assert total == pytest.approx(found["probability"], abs=0.0051)
    page = client.get(f"/explore/threats/{taxon.pk}/").text
    assert "raises the probability" in why["reasons"][0]
    assert why["reasons"][0] in page
    assert "never a Red List assessment" in page


@pytest.mark.parametrize("hidden_by", ["sensitive", "private"])
def test_reasons_and_small_squares_never_rest_on_a_hidden_place(
    model, thistle, volunteer, manager, client, hidden_by
):
    place = (10.013, 50.013)
    decide(manager, submit(volunteer, thistle, place, private=hidden_by == "private"))
    threats_catch_up()
    url = f"/api/threats/{thistle.pk}/"
    if hidden_by == "sensitive":
        assert client.get(url).json()["explanation"]  # which is now kept
        taxon_save(thistle, sensitive=True)

    assert (
        client.get(url).json() | {"threatened": True, "explanation": None} == client.get(url).json()
    )
    assert client.get(f"/explore/threats/{thistle.pk}/why.svg").status_code == 404
    assert "raises the" not in client.get(f"/explore/threats/{thistle.pk}/").text

    def corners(viewer, size):
        squares = richness_for(viewer, model, size)["features"]
        return [
            s["geometry"]["coordinates"][0][2]
            for s in squares
            if s["geometry"]["coordinates"][0][0][0] > 0
        ]

    assert corners(AnonymousUser(), 0.05) == []
    assert corners(AnonymousUser(), 0.2) == [[10.2, 50.2]]
    assert corners(manager, 0.05) == [[10.05, 50.05]]
    client.force_login(manager)
    assert client.get(url).json()["explanation"]


def test_richness_counts_each_threatened_taxon_once_in_a_square(model, client):
    likely = threat_table(model).filter(threatened=True)
    invader = likely.first()
    taxon_save(invader, invasive=True)
    reports = Observation.objects.filter(taxon__in=likely.values("pk")).exclude(taxon=invader)
    pairs = {(r.taxon_id, r.point.x // 5, r.point.y // 5) for r in reports}
    squares = client.get("/api/threats/richness/", {"size": 5}).json()["features"]
    assert sum(square["properties"]["threatened"] for square in squares) == len(pairs)
    assert client.get("/api/threats/richness/", {"size": 0.001}).status_code == 400


def test_kept_squares_follow_a_report_that_is_hidden_later(model):
    def squares():
        return richness_for(AnonymousUser(), model, 0.05)["features"]

    first = squares()
    assert first and squares() == first
    Observation.objects.update(private=True)
    assert squares() == []
    ranges_catch_up()
    assert squares() == []


def test_lists_take_a_fixed_number_of_queries(model, client, django_assert_max_num_queries):
    for url in ("/explore/threats/", "/explore/threats/priorities/", "/api/threats/"):
        with django_assert_max_num_queries(10):
            assert client.get(url).status_code == 200
    ranked = client.get("/api/threats/priorities/").json()["results"]
    assert {row["category"] for row in ranked} == {None, "DD"}
    chances = [row["probability"] for row in ranked]
    assert chances == sorted(chances, reverse=True)


def test_with_no_model_the_pages_say_what_to_do(thistle, client):
    for page in ("", "priorities/", "map/", f"{thistle.pk}/"):
        assert "no predictions yet" in client.get(f"/explore/threats/{page}").text
    assert client.get("/api/threats/richness/").json()["features"] == []
    assert f"{thistle.name},,,," in client.get("/api/threats/table.csv").text
