from django.core.exceptions import BadRequest
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render

from accounts.access import SignedInRequest, for_managers
from fieldfare.cleaning.levels import FILTERS, STEPS, Flag
from occurrences.cleaning.forms import FAULTS, FlaggedForm, ReferencesForm
from occurrences.cleaning.jobs import cleaning_start
from occurrences.cleaning.results import latest_checks
from occurrences.cleaning.wording import LABELS
from occurrences.models import Institution, NativeRange

PAGE_SIZE = 25


@for_managers
def cleaning(request: SignedInRequest) -> HttpResponse:
    form = ReferencesForm(request.POST or None, request.FILES or None)
    if form.is_valid():
        return redirect(cleaning_start(user=request.user, **form.cleaned_data))
    tally = latest_checks().tally

    def listed(counts: dict[str, int], flags: Flag) -> list[tuple[str, object, int]]:
        return [(f.key, LABELS[f], counts[f.key]) for f in flags if counts.get(f.key)]

    taxa = [
        row | {"flags": found} for row in tally["taxa"] if (found := listed(row["flags"], FAULTS))
    ]
    context = {
        "form": form,
        "tally": tally,
        "flags": listed(tally["flags"], FAULTS) + listed(tally["flags"], ~FAULTS),
        "levels": {n: [tally["left_out"][n + step] for step in STEPS] for n in FILTERS},
        "page": Paginator(taxa, PAGE_SIZE).get_page(request.GET.get("page")),
        "institutions": Institution.objects.count(),
        "ranges": NativeRange.objects.count(),
    }
    return render(request, "occurrences/cleaning.html", context)


@for_managers
def flagged(request: SignedInRequest) -> HttpResponse:
    if not (form := FlaggedForm(request.GET)).is_valid():
        raise BadRequest
    flag, taxon, before = (form.cleaned_data[name] for name in ("flag", "taxon", "before"))
    checks = latest_checks()
    rows = checks.flagged(flag, taxon).select_related("observation__taxon")
    found = list((rows.filter(pk__lt=before) if before else rows)[: PAGE_SIZE + 1])
    context = {
        "label": LABELS.get(flag),
        "waiting": checks.waiting,
        "rows": [
            (row.observation, [LABELS[each] for each in Flag(row.flags) & (FAULTS | flag)])
            for row in found[:PAGE_SIZE]
        ],
        "older": found[PAGE_SIZE - 1].pk if len(found) > PAGE_SIZE else None,
    }
    return render(request, "occurrences/cleaning_flagged.html", context)
