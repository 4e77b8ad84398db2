from django import template
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString

register = template.Library()


@register.simple_tag(takes_context=True)
def link(
    context: template.Context, route: str, label: str, *arguments: object, within: bool = False
) -> SafeString:
    """Return a link that is marked as current on its page or, with `within`, on those below it."""
    url = reverse(route, args=arguments)
    path = getattr(context.get("request"), "path", "")
    if path == url or (within and path.startswith(url)):
        return format_html('<a href="{}" aria-current="page">{}</a>', url, label)
    return format_html('<a href="{}">{}</a>', url, label)
