from django.utils.translation import gettext_lazy as _

from fieldfare.cleaning.levels import Flag

LABELS = {
    Flag.UNVOUCHERED: _("No specimen"),
    Flag.DUPLICATE: _("Same place as an older report"),
    Flag.DUPLICATE_VOUCHER: _("Same place as an older specimen"),
    Flag.INVALID: _("Impossible coordinates"),
    Flag.ZERO: _("A coordinate of zero"),
    Flag.EQUAL: _("Longitude equals latitude"),
    Flag.SEA: _("In the sea"),
    Flag.CENTROID: _("At a country's centre"),
    Flag.CAPITAL: _("In a capital city"),
    Flag.INSTITUTION: _("At an institution"),
    Flag.OUTSIDE_RANGE: _("Outside the native range"),
    Flag.OUTLIER: _("Far from the other reports"),
    Flag.SWAPPED: _("Coordinates look swapped"),
    Flag.SIGN_FLIPPED: _("A sign looks wrong"),
    Flag.ZERO_COUNT: _("Present, with a count of zero"),
    Flag.REISSUED: _("Same place and date as another report"),
}
