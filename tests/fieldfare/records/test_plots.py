def test_each_filled_cell_of_a_species_is_a_row(read):
    records = read(
        "name,lon,lat,Soil_depth,slp,Poa_alpina,Carex nigra,glm_Poa_alpina,Field notes",
        "North,8,46,1,0,0,+,0.2,wet",
        "South,9,47,0,1,25,,0.7,dry",
    )
    assert records.rows[["row", "taxon", "finding", "abundance"]].to_numpy().tolist() == [
        [2, "Poa alpina", "not_found", ""],
        [2, "Carex nigra", "found", "+"],
        [3, "Poa alpina", "found", "25"],
    ]
    assert records.rows.source_id.is_unique


def test_a_code_is_a_species_only_if_it_holds_presences(read):
    records = read("x,y,sp01,bio1,pc2", "8,46,1,1,3", "9,47,0,0,4")
    assert records.rows.taxon.tolist() == ["sp01", "sp01"]
