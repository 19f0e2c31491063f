"""HTML from the templates beside this file. Whatever is put into one is escaped."""

import jinja2

from segtopo.figures import palette, words

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("segtopo.figures"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_TEMPLATES.globals.update(palette=palette, words=words)


def render(template: str, **values: object) -> str:
    return _TEMPLATES.get_template(f"{template}.html").render(values)
