"""The City page: a click, play, and the shuffle test.

python -m benchmarks.city
"""

from benchmarks.timing import best_of, cold_cache, real_data, report

# isort: split
from statistics import median

import gudhi
import numpy as np
from playwright.sync_api import sync_playwright

import segtopo
from benchmarks.pages import bare, click_to_paint
from tests.browser.driver import Visit, launch, serving

FRAMES = """() => new Promise(resolve => {
  let frames = 0
  const began = performance.now()
  const count = () => performance.now() - began < 5000 ? (frames++, requestAnimationFrame(count)) : resolve(frames / 5)
  count()
})"""


def simplex_tree_loop(values, edges, batched):
    random = np.random.default_rng(0)
    for _ in range(999):
        shuffled, tree = random.permutation(values), gudhi.SimplexTree()
        if batched:
            tree.insert_batch(np.arange(len(values))[None], shuffled)
            tree.insert_batch(edges.T, shuffled[edges].max(axis=1))
        else:
            entry = shuffled.tolist()
            for unit, value in enumerate(entry):
                tree.insert([unit], value)
            for first, second in edges.tolist():
                tree.insert([first, second], max(entry[first], entry[second]))
        tree.compute_persistence()
        np.diff(tree.persistence_intervals_in_dimension(0).clip(max=1)).sum()


def shuffles():
    city = segtopo.read_dataset(real_data())["Chicago, IL"]
    diagram = segtopo.diagrams(city, segtopo.Settings("graph"))["black"]
    values, edges = (1 - city.share("black"))[diagram.prepared.kept], diagram.prepared.space.edges
    ours = best_of(5, lambda: segtopo.shuffle_test(diagram))
    for batched, name in ((False, "insert"), (True, "insert_batch")):
        theirs = best_of(2, lambda batched=batched: simplex_tree_loop(values, edges, batched))
        report(f"999 shuffles of Chicago, SimplexTree.{name}", ours, theirs, "20×")


def clicks(playwright):
    with bare("bare_polygons.py") as address:
        visitor = Visit(launch(playwright), address)
        visitor.page.wait_for_timeout(5000)
        theirs = median(
            click_to_paint(visitor, visitor.page.get_by_text("Recolour")) for _ in range(9)
        )
        visitor.page.close()
    with serving() as address:
        visitor = Visit(launch(playwright), f"{address}/City")
        bars = visitor.page.locator(".bar").all()[8::-1]
        ours = median(click_to_paint(visitor, bar, "#core") for bar in bars)
        report("A click on New York, pydeck", ours, theirs, "5×")
        sent = len(visitor.sent)
        visitor.page.locator(".play").click()
        print(
            f"  Play: {visitor.page.evaluate(FRAMES):.0f} frames a second, {len(visitor.sent) - sent} messages"
        )
        visitor.page.close()


if __name__ == "__main__":
    with cold_cache(), sync_playwright() as playwright:
        shuffles()
        clicks(playwright)
