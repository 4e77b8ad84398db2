"""What the demo's volunteer, expert and manager have done so far."""

from dataclasses import replace

from accounts.models import Role, User
from accounts.services import user_add
from accounts.terms import terms_agree
from config.demo.drawings import drawing_of
from fieldfare.simulation.scenario import Scenario
from occurrences.models import Decision
from occurrences.reporting import Sighting, observation_submit
from occurrences.reviewing import observation_review
from occurrences.taxa import taxon_named
from occurrences.taxa.editing import taxon_save
from occurrences.taxa.photos import taxon_photo_add

REVIEWS = [
    (Decision.VERIFIED, "A clear photo, thank you."),
    *[(Decision.VERIFIED, "")] * 3,
    (Decision.ASKED, "Could you add a photo of the leaves?"),
]


def demo_person(role: Role) -> User:
    return user_add(email=f"{role}@example.org", role=role, name=f"Demo {role}")


def report_and_review(scenario: Scenario) -> None:
    volunteer, expert, manager = map(demo_person, Role)
    for person in (volunteer, expert, manager):
        terms_agree(person)
    taxon_save(taxon_named(scenario.rare), sensitive=True)
    taxon_save(taxon_named(scenario.failing), invasive=True)
    for species in scenario.species:
        taxon = taxon_named(species.name)
        taxon_photo_add(taxon=taxon, file=drawing_of(taxon), credit="A simulated drawing")

    sightings = [
        Sighting(
            taxon_named(seen.taxon), seen.longitude, seen.latitude, seen.date, notes=seen.notes
        )
        for seen in scenario.pending
    ]
    # The automatic checks flag this one, so it heads the queue.
    last = sightings.pop()
    sightings.append(replace(last, day=last.day.replace(month=1), accuracy_m=2000))
    reports = [
        observation_submit(observer=volunteer, sighting=seen, photos=[drawing_of(seen.taxon, seed)])
        for seed, seen in enumerate(sightings, 1)
        if seen.taxon
    ]
    for report, (decision, comment) in zip(reversed(reports[:-1]), REVIEWS, strict=False):
        observation_review(
            observation_id=report.pk, reviewer=expert, decision=decision, comment=comment
        )
