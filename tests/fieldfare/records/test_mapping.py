import pytest


@pytest.mark.parametrize(
    "header",
    [
        "Scientific Name,Longitude (WGS84),Latitude (WGS84),Date observed,Date entered",
        "dwc:scientificName,dwc:decimalLongitude,dwc:decimalLatitude,dwc:eventDate,modified",
        "SPECIES,POINT_X,POINT_Y,SURVEY_DATE,EDIT_DATE",
        "Weed species,GPS Longitude,GPS Latitude,Date of visit,Date entered",
    ],
)
def test_headers_that_people_use(read, header):
    row = read(header, "Poa alpina,8.5,46.5,2018,2020").rows.iloc[0]
    assert (row.taxon, row.longitude, row.latitude) == ("Poa alpina", 8.5, 46.5)
    assert row.first_day.year == 2018


def test_the_day_of_entry_is_not_the_day_of_the_sighting(read_column):
    assert "date" not in read_column("Date entered", "2020-01-01").columns
