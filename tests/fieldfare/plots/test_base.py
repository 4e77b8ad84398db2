from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

from fieldfare.plots.base import legend_below, render


def draw(axes):
    axes.plot([0, 1], [1, 0], label=r"a $\broken{ formula$ <b>")
    legend_below(axes)


def test_threads_draw_the_same_well_formed_picture_whatever_the_text():
    with ThreadPoolExecutor(3) as pool:
        (picture,) = set(pool.map(render, [draw] * 3))
    assert ElementTree.fromstring(picture).tag.endswith("svg")


def test_a_chart_can_be_a_png():
    assert render(draw, format="png").startswith(b"\x89PNG")
