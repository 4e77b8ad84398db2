from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from occurrences.forms.fields import crs_field
from occurrences.imports import labels
from occurrences.models import ImportDraft

COLUMN = "column_"
ENCODINGS = {
    "": _("Tell from the file"),
    "utf-8": "UTF-8",
    "cp1252": _("Western European"),
    "cp1250": _("Central European"),
    "cp1257": _("Baltic"),
    "cp1254": _("Turkish"),
    "cp1251": _("Cyrillic"),
    "cp1253": _("Greek"),
    "cp1255": _("Hebrew"),
    "cp1256": _("Arabic"),
    "cp874": _("Thai"),
    "cp1258": _("Vietnamese"),
    "cp932": _("Japanese"),
    "cp949": _("Korean"),
    "gbk": _("Simplified Chinese"),
    "cp950": _("Traditional Chinese"),
    "mac-roman": _("Western European, from an older Mac"),
}


class OptionsForm(forms.Form):
    vouched = forms.BooleanField(
        label=_("Take rows that carry no status as verified"), required=False
    )
    date_order = forms.ChoiceField(
        label=_("A date such as 03/04/05 is in"),
        required=False,
        choices={
            "": _("Tell from the file"),
            "dmy": _("Day, month, year order"),
            "mdy": _("Month, day, year order"),
            "ymd": _("Year, month, day order"),
        },
    )
    crs = crs_field()
    encoding = forms.ChoiceField(label=_("Text encoding"), required=False, choices=ENCODINGS)
    dataset = forms.CharField(
        label=_("Dataset name"),
        required=False,
        max_length=100,
        help_text=_(
            "For a table with its own record numbers. Import it under the same name each time, "
            "and a corrected row updates its report. Use it only if rows never change number."
        ),
    )

    def options(self) -> dict[str, Any]:
        return {name: self.cleaned_data[name] for name in OptionsForm.base_fields}


class UploadForm(OptionsForm):
    file = forms.FileField(
        label=_("File of records"),
        help_text=_(
            "CSV, Excel, GeoJSON, GeoPackage, or a zipped shapefile or archive. Up to 2 GB."
        ),
    )


class DraftForm(OptionsForm):
    """The options, and a choice of column for each field."""

    def __init__(self, data: Any, draft: ImportDraft) -> None:
        super().__init__(data, initial=draft.options)
        self.preview = draft.preview
        self.mapped = self.preview.get("columns", {})
        self.asked = [name for name in OptionsForm.base_fields if self._is_asked(name, draft)]
        headers = {header: header for header in self.preview.get("headers", ()) if header}
        for field in {**labels.FIELDS, **self.mapped} if headers else ():
            self.fields[COLUMN + field] = forms.ChoiceField(
                label=labels.field_label(field),
                required=False,
                choices={"": _("None"), **headers},
                initial=self.mapped.get(field, ""),
            )
            if field in self.mapped or field in labels.ESSENTIAL_FIELDS:
                self.asked.append(COLUMN + field)

    def _is_asked(self, name: str, draft: ImportDraft) -> bool:
        """Whether the option matters for this file. The reader's messages name what they lack."""
        cue = {"vouched": "without_status", "dataset": "own_id", "encoding": "guessed_encoding"}
        is_named = f"--{name.replace('_', '-')}" in self.preview.get("error", "")
        return bool(is_named or draft.options.get(name) or self.preview.get(cue.get(name)))

    def groups(self) -> dict[str, list[forms.BoundField]]:
        groups: dict[str, list[forms.BoundField]] = {}
        for field in self:
            kind = "columns" if field.name.startswith(COLUMN) else "options"
            is_shown = field.name in self.asked or field.errors
            groups.setdefault(kind if is_shown else f"other_{kind}", []).append(field)
        return groups

    def options(self) -> dict[str, Any]:
        columns = {
            name.removeprefix(COLUMN): self.cleaned_data[name]
            for name in self.changed_data
            if name.startswith(COLUMN) and name in self.data
        }
        return super().options() | {"columns": columns}
