"""The Clusters page: from the command to its first map, and a warm change.

python -m benchmarks.app
"""

import time
from statistics import median

from playwright.sync_api import sync_playwright

from benchmarks.pages import bare, click_to_paint
from tests.browser.driver import Visit, launch, serving

# Notes the first frame after WebGL has drawn the dots, which are instanced.
FIRST_MAP = """
for (const name of ["drawArraysInstanced", "drawElementsInstanced"]) {
  const draw = WebGL2RenderingContext.prototype[name]
  WebGL2RenderingContext.prototype[name] = function (...given) {
    if (given.at(-1) === 112) requestAnimationFrame(() => setTimeout(() => (window.painted = true)))
    return draw.apply(this, given)
  }
}"""


def first_paint(playwright, server, ready):
    browser = launch(playwright)
    page = browser.new_page()
    page.set_viewport_size({"width": 1440, "height": 900})
    page.add_init_script(FIRST_MAP)
    started = time.perf_counter()
    with server as address:
        page.goto(address, wait_until="commit")
        page.wait_for_function(ready)
        taken = time.perf_counter() - started
    browser.close()
    return taken


def slower(name, ours, theirs):
    print(f"{name}: {ours:.2f} s against {theirs:.2f} s, {ours / theirs:.1f}× as long (at most 2×)")


def changes(browser):
    with bare("bare_points.py") as address:
        visitor = Visit(browser, address)
        visitor.page.wait_for_timeout(3000)
        theirs = median(
            click_to_paint(visitor, visitor.page.get_by_text("Recolour")) for _ in range(9)
        )
        visitor.page.close()
    with serving() as address:
        visitor = Visit(browser, address)
        visitor.page.wait_for_timeout(3000)

        def k(turn):
            box = visitor.widget("k").bounding_box()
            return visitor.widget("k"), {
                "x": box["width"] * (0.55, 0.33)[turn],
                "y": box["height"] * 0.66,
            }

        def groups(turn):
            return visitor.widget("shortcut").get_by_text(("WB", "WBAH")[turn], exact=True), None

        def filtration(turn):
            visitor.widget("filtration").locator("input").click()
            return visitor.page.get_by_role(
                "option", name=("Peaks only", "Peaks and dips")[turn]
            ), None

        for change in (k, groups, filtration):
            times = []
            for turn in range(10):
                target, position = change(turn % 2)
                times.append(click_to_paint(visitor, target, position=position))
            slower(f"A warm change of {change.__name__}", median(times[2:]), theirs)
            print(f"  The first such change: {times[0]:.2f} s")


if __name__ == "__main__":
    with sync_playwright() as playwright:
        hello, points, ours = (
            median(first_paint(playwright, server(), ready) for _ in range(3))
            for server, ready in (
                (lambda: bare("bare_hello.py"), "document.querySelector('h1')"),
                (lambda: bare("bare_points.py"), "window.painted"),
                (serving, "window.painted"),
            )
        )
        slower("From the command to the first map, hello world", ours, hello)
        print(
            f"  A bare page with a 112-point map: {points:.2f} s, {points / hello:.1f}× hello world"
        )
        changes(launch(playwright))
