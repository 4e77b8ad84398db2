"""Templates hold no text that a translator would miss."""

import re
from html.parser import HTMLParser

from django.conf import settings

TEMPLATE_SYNTAX = re.compile(
    r"{%\s*(blocktranslate|comment|block(?= width))\b.*?{%\s*end\1\s*%}"
    r"|{%.*?%}|{{.*?}}(/[\w/-]+)?|{#.*?#}",
    re.DOTALL,
)
SPOKEN_ATTRIBUTES = {"alt", "aria-label", "data-label", "placeholder", "title"}
LITERAL_ELEMENTS = {"code", "kbd", "pre", "script", "style"}
SAME_IN_EVERY_LANGUAGE = {"km", "km²", "m²", "ha", "χ²"}


class Words(HTMLParser):
    def __init__(self, template):
        super().__init__()
        self.found, self.literal = [], None
        self.feed(TEMPLATE_SYNTAX.sub(" ", template))
        self.close()

    def handle_starttag(self, tag, attributes):
        for name, value in attributes:
            if name in SPOKEN_ATTRIBUTES:
                self.handle_data(value or "")
        if tag in LITERAL_ELEMENTS:
            self.literal = self.literal or tag

    def handle_endtag(self, tag):
        if tag == self.literal:
            self.literal = None

    def handle_data(self, text):
        if not self.literal:
            words = re.findall(r"[^\W\d_]{2,}", text)
            self.found += [word for word in words if word not in SAME_IN_EVERY_LANGUAGE]


def test_the_check_finds_unmarked_text():
    template = '<p title="Tip">{% translate "Yes" %} Hello {{ name }} <code>train</code> 5 km</p>'
    assert Words(template).found == ["Tip", "Hello"]


def test_every_word_in_a_template_is_marked_for_translation():
    folder = settings.BASE_DIR / "templates"
    paths = [path for path in folder.rglob("*") if path.suffix in (".html", ".txt")]
    unmarked = {str(path.relative_to(folder)): Words(path.read_text()).found for path in paths}
    assert {name: words for name, words in unmarked.items() if words} == {}
