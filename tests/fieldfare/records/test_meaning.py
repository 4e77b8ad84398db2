import pytest

from fieldfare.records.vocabulary import licence_code


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ("verified", {"yes": "verified", "0": "unverified", "": "unverified", "?": "unverified"}),
        ("Status", {"Verified": "verified", "pending": "unverified", "rejected": "rejected"}),
        ("Status", {"invasive": "", "present": ""}),
        (
            "basisOfRecord|identificationVerificationStatus",
            {
                "PreservedSpecimen|": "verified",
                "PreservedSpecimen|rejected": "rejected",
                "HumanObservation|verified": "verified",
                "HumanObservation|not verified": "unverified",
                "HumanObservation|": "",
            },
        ),
        (
            "SciName|ObsDate|Verified|IDCred",
            {
                "Poa||Verified|Credible": "verified",
                "Poa||Verified|Possible": "unverified",
                "Poa||Verified|Unable to Confirm": "unverified",
                "Poa||Not Verified|": "unverified",
            },
        ),
    ],
)
def test_verification(read_column, header, expected):
    assert read_column(header, *expected).rows.verification.tolist() == list(expected.values())


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        (
            "occurrenceStatus|individualCount",
            {"ABSENT|3": "not_found", "PRESENT|0": "found", "|0": "not_found", "|": "found"},
        ),
        (
            "finding|occurrenceStatus",
            {"eradicated|absent": "eradicated", "treated|": "treated", "not_found|": "not_found"},
        ),
        ("presence", {"1": "found", "0.0": "not_found", "12": "found"}),
        ("status", {"absent": "not_found", "Treated": "treated", "native": "found"}),
        (
            "SciName|ObsDate|OccStatus|Status",
            {"Poa||Detected|Treated": "treated", "Poa|||Negative": "not_found"},
        ),
        ("RecordKey|Output map ref|Zero abundance", {"||true": "not_found", "||false": "found"}),
    ],
)
def test_findings(read_column, header, expected):
    assert read_column(header, *expected).rows.finding.tolist() == list(expected.values())


def test_an_unknown_finding_never_becomes_a_presence(read_column):
    records = read_column("occurrenceStatus", "doubtful", "-1")
    assert records.skipped.reason.tolist() == ["unreadable_finding"] * 2


def test_kept_organisms_are_not_wild(read_column):
    cells = ["LIVING_SPECIMEN||", "FossilSpecimen||", "|cultivated|", "||true", "|invasive|false"]
    records = read_column("basisOfRecord|degreeOfEstablishment|captive", *cells)
    assert records.rows.wild.tolist() == [False, False, False, False, True]


def test_harm_voucher_group_and_area(read_column):
    rows = read_column(
        "harm|voucher|group|infested acres", "yes|K000123|plants|2", "false|no||0"
    ).rows
    assert rows.harm.tolist() == rows.voucher.tolist() == [True, False]
    assert rows.taxon_group.tolist() == ["plants", ""]
    assert rows.infested_area_m2.fillna(-1).tolist() == pytest.approx([8093.71, -1], abs=0.01)


def test_a_genus_completes_a_bare_epithet(read):
    records = read("Genus,Species,x,y", "Poa,alpina,8,46", "Poa,Poa annua,8,46", "Poa,,8,46")
    assert records.rows.taxon.tolist() == ["Poa alpina", "Poa annua", "Poa"]


@pytest.mark.parametrize("header", ["Common name", "name"])
def test_a_lesser_name_serves_when_there_is_no_other(read, header):
    assert read(f"{header},x,y", "Canada Goose,8,46").rows.taxon.tolist() == ["Canada Goose"]


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("CC0_1_0", "CC0"),
        ("http://creativecommons.org/publicdomain/zero/1.0/legalcode", "CC0"),
        ("CC_BY_4_0", "CC-BY"),
        ("CC BY-NC", "CC-BY-NC"),
        ("https://creativecommons.org/licenses/by-nc-sa/4.0/", "CC-BY-NC-SA"),
        ("Creative Commons Attribution-NoDerivatives", "CC-BY-ND"),
        ("All rights reserved", ""),
    ],
)
def test_licence_code(text, code):
    assert licence_code(text) == code
