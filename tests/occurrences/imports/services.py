"""A local server that pages, filters and refuses as iNaturalist's and GBIF's documents say."""

import json
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qs, urlsplit

LONG_AGO = datetime(2021, 1, 1, tzinfo=UTC)
KEYS = {"Aus bus": 11, "Aus cus": 12}


class Services(HTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.address = f"http://127.0.0.1:{self.server_port}"
        self.records = {}
        self.requests = []
        # A request's number -> the status and headers that it gets instead of an answer.
        self.faults = {}
        self.deepest_offset = 10_000
        self.now = 0.0

    def add(self, number, x=8.5, y=46.5, *, name="Aus bus", changed=LONG_AGO, **more):
        self.records[number] = {"x": x, "y": y, "name": name, "changed": changed, **more}

    def taxa(self, query):
        found = [{"id": key, "name": name} for name, key in KEYS.items() if query["q"][:3] in name]
        return {"results": found}

    def observations(self, query):
        assert (query["order_by"], query["order"]) == ("id", "asc")
        since = datetime.fromisoformat(query.get("updated_since", LONG_AGO.isoformat()))
        if "id" in query:
            found = sorted(set(map(int, query["id"].split(","))) & set(self.records))
        else:
            box = (query[corner] for corner in ("swlng", "nelng", "swlat", "nelat"))
            found = self._matching(query["taxon_id"], *box)
        found = [n for n in found if n > int(query.get("id_above", 0))]
        found = [n for n in found if self.records[n]["changed"] >= since]
        page = found[: min(int(query["per_page"]), 200)]
        return {"total_results": len(found), "results": list(map(self._observation, page))}

    def match(self, query):
        if query["name"] in KEYS:
            return {"usageKey": KEYS[query["name"]], "matchType": "EXACT"}
        return {"usageKey": 11, "matchType": "HIGHERRANK"}

    def search(self, query):
        offset, limit = int(query["offset"]), min(int(query["limit"]), 300)
        assert offset + limit <= self.deepest_offset
        assert query["checklistKey"] == "d7dddbf4-2cf0-4f39-9b2a-bb099caae36c"
        box = f"{query['decimalLongitude']},{query['decimalLatitude']}".split(",")
        first, last = query.get("lastInterpreted", "2000,3000").split(",")
        found = self._matching(query["taxonKey"], *box)
        found = [n for n in found if first <= str(self.records[n]["changed"].date()) <= last]
        return {
            "count": len(found),
            "endOfRecords": offset + limit >= len(found),
            "results": list(map(self._occurrence, found[offset : offset + limit])),
        }

    def _matching(self, key, *box):
        west, east, south, north = map(float, box)
        return [
            number
            for number, r in sorted(self.records.items())
            if KEYS[r["name"]] == int(key) and r["x"] is not None
            if west <= r["x"] <= east and south <= r["y"] <= north
        ]

    def _observation(self, number):
        record = self.records[number]
        return {
            "id": number,
            "observed_on": "2020-05-26",
            "quality_grade": record.get("grade", "research"),
            "captive": False,
            "obscured": record["x"] is None,
            "license_code": "cc-by-nc",
            "positional_accuracy": 8,
            "description": "By the gate",
            "taxon": {"id": KEYS[record["name"]], "name": record["name"]},
            "user": {"login": "walker"},
            "geojson": record["x"] and {"type": "Point", "coordinates": [record["x"], record["y"]]},
        }

    def _occurrence(self, number):
        record = self.records[number]
        return {
            "key": 9000 + number,
            "datasetKey": record.get("dataset", "50c9509d-22c7-4a22-a47d-8c48425ef4a7"),
            "catalogNumber": str(number),
            "scientificName": f"{record['name']} L.",
            "decimalLongitude": record["x"],
            "decimalLatitude": record["y"],
            "eventDate": "2020-05-26T10:00",
            "occurrenceStatus": record.get("status", "PRESENT"),
            "license": "http://creativecommons.org/licenses/by-nc/4.0/legalcode",
        }


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server, url = self.server, urlsplit(self.path)
        assert self.headers["User-Agent"].startswith("Fieldfare")
        query = {name: values[0] for name, values in parse_qs(url.query).items()}
        answer = {
            "/v1/taxa": server.taxa,
            "/v1/observations": server.observations,
            "/v1/species/match": server.match,
            "/v1/occurrence/search": server.search,
        }[url.path]
        fault = server.faults.get(len(server.requests))
        server.requests.append({"at": server.now, **query})
        status, headers = fault or (200, {})
        self.send_response(status)
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(b"<html>" if fault else json.dumps(answer(query)).encode())

    def log_message(self, *message):
        pass
