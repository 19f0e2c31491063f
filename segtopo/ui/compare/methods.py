"""Two clusterings side by side, and the agreement of many."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from functools import partial
from typing import NamedTuple

import pandas as pd
import streamlit as st

from segtopo.atlas.build import atlas_for
from segtopo.base.errors import SegtopoError
from segtopo.base.progress import Progress, tracked
from segtopo.compare.clustering import Clustering, cluster
from segtopo.compare.methods import agreement_table, compare_clusterings, consensus, papers_settings
from segtopo.figures import cluster_cards, compare_charts, words
from segtopo.sources.catalogue import Source
from segtopo.topology.settings import DEFAULT_K, DEFAULTS, Settings
from segtopo.ui.shared import elements, pickers, shell, state

_MOST_COLLECTED = 16


class Recipe(NamedTuple):
    source: Source
    settings: Settings
    k: int

    def clustering(self, cities: Sequence[str], progress: Progress | None = None) -> Clustering:
        atlas = atlas_for(self.source.load(), self.settings, progress=progress)
        return cluster(atlas, self.settings, self.k, set(cities) & set(atlas.names), progress)

    @property
    def name(self) -> str:
        groups = self.settings.groups_among(self.source.load().groups)
        return words.short_name(replace(self.settings, groups=groups))

    def as_text(self) -> str:
        own = {
            name: value
            for name, value in asdict(self.settings).items()
            if value != getattr(DEFAULTS, name) or name == "measure"
        }
        return json.dumps({"year": self.source.year, "k": self.k, **own}, separators=(",", ":"))

    def choices(self, side: str) -> dict[str, object]:
        chosen = {
            "year": self.source.year,
            "k": self.k,
            **asdict(self.settings),
            "p": f"{self.settings.p:g}",
        }
        return {name + side: value for name, value in chosen.items()}


def _collected(family: Sequence[Source]) -> list[Recipe]:
    by_year, found = {each.year: each for each in family}, []
    for text in state.choices().get("set", [])[:_MOST_COLLECTED]:
        with suppress(ValueError, TypeError, LookupError, AttributeError):
            given = json.loads(text)
            source, k = by_year[given.pop("year")], min(int(given.pop("k")), pickers.LARGEST_K)
            settings = Settings(**given)
            settings.groups_among(source.load().groups)
            found.append(Recipe(source, settings, k))
    return found or [
        Recipe(family[0], each, DEFAULT_K) for each in papers_settings(family[0].load().groups)
    ]


def _keep(recipes: Sequence[Recipe]) -> None:
    state.choose(
        {"set": list(dict.fromkeys(each.as_text() for each in recipes))[-_MOST_COLLECTED:]}
    )


def side_by_side(family: Sequence[Source]) -> None:
    with st.sidebar:
        cities = pickers.cities(family[0].load())
    verdict, columns, recipes = st.container(), st.columns(2), []
    for column, letter, side, usual in zip(
        columns, "AB", ("", "2"), (DEFAULTS, Settings("level-set")), strict=True
    ):
        with column, st.container(horizontal=True, vertical_alignment="center"):
            with st.popover(f"Change {letter}", icon=":material/tune:", key=f"change {letter}"):
                source = pickers.year(family, side)
                recipes.append(recipe := Recipe(source, *pickers.clustering(source, side, usual)))
            st.markdown(
                shell.plain(f"{recipe.name}, K = {recipe.k}, {source.year or ''}".rstrip(", "))
            )
    with shell.progress_bar("Clustering") as progress:
        first, second = (recipe.clustering(cities, progress) for recipe in recipes)
    comparison = compare_clusterings(first, second)
    movers = comparison.table[comparison.table["moved"]]
    verdict.markdown(
        f"A and B agree at **{comparison.ari:.2f}** (adjusted Rand index: 1 is identical, 0 is chance). "
        f"**{len(movers)} of {len(comparison.table)}** {first.nouns[1]} change cluster. "
        "Colours are matched, so one that keeps its colour stays with most of its old cluster."
    )
    for column, clustering, colours in zip(
        columns, (first, second), (None, compare_charts.matched_colours(comparison)), strict=True
    ):
        with column:
            elements.city_map(clustering, "second" if colours else "first", colours)
            st.html(cluster_cards.legend(clustering, colours))
    left, right = st.columns([3, 2])
    with left:
        st.subheader("Who moved")
        elements.chart(
            compare_charts.sankey(comparison), "Flows of cities from A's clusters to B's", "sankey"
        )
    with right:
        listed = movers.reset_index().rename(
            columns={"city": "City", "first": "In A", "second": "In B"}
        )
        st.dataframe(
            listed.drop(columns="moved"), hide_index=True, alt="The cities that change cluster"
        )
    with st.container(horizontal=True):
        described = {
            f"{name}_{side}": value
            for side, each in (("a", first), ("b", second))
            for name, value in each.described().items()
        }
        elements.download_table(
            "Both clusterings as CSV", "two clusterings", comparison.table.reset_index, **described
        )
        st.button(
            "Add both to “Many settings”", on_click=_keep, args=([*_collected(family), *recipes],)
        )
    elements.credits(recipe.source for recipe in recipes)


def many_settings(family: Sequence[Source]) -> None:
    with st.sidebar:
        cities = pickers.cities(family[0].load())
    recipes, clusterings = _collected(family), {}
    varied = len({(each.k, each.source.year) for each in recipes}) > 1
    named = {each.name + f", K {each.k}, {each.source.year}" * varied: each for each in recipes}
    with shell.progress_bar("Clustering under each setting") as progress:
        for name, recipe in tracked(named.items(), progress):
            try:
                clusterings[name] = recipe.clustering(cities)
            except SegtopoError as error:
                st.caption(shell.plain(f"Left out {name}: {error}."))
    with st.sidebar:
        st.session_state["collected"] = list(named)
        st.multiselect(
            "Settings compared",
            list(named),
            key="collected",
            on_change=lambda: _keep([named[name] for name in st.session_state["collected"]]),
            help="Add more on the first tab. Remove them all to go back to the paper's six.",
        )
    if not clusterings:
        return
    st.markdown(
        "How far each two settings agree (adjusted Rand index: 1 is identical, 0 is chance). "
        "“Indices only” and “shares only” ignore shape, so a low figure beside them is what shape "
        "adds. **Click a cell** to see that pair."
    )
    table = agreement_table(clusterings)
    if cell := elements.clicked(
        compare_charts.agreement_heatmap(table), "Agreement between each two settings", "agreement"
    ):
        first, second = (named[table.index[place]] for place in cell)
        shell.go("Compare", first.choices("") | second.choices("2"))
    described = pd.DataFrame([each.described() for each in clusterings.values()], table.index)
    elements.download_table("Agreement as CSV", "agreement", table.join(described).reset_index)
    _together(clusterings)
    elements.credits(recipe.source for recipe in recipes)


def _together(clusterings: dict[str, Clustering]) -> None:
    together, sets = consensus(list(clusterings.values()))
    st.subheader("Which cities stay together")
    left, right = st.columns(2)
    with left:
        st.caption(
            "Each row and column is a city. A dark square is a set that most settings keep together."
        )
        elements.chart(
            compare_charts.consensus_heatmap(together),
            "How often each two cities share a cluster",
            "consensus",
        )
    with right:
        st.caption(
            "Every two cities of a set share a cluster in at least three quarters of the settings."
        )
        st.markdown(
            "\n".join(f"1. {shell.plain(' · '.join(each))}" for each in sets[:12])
            or "No two cities do."
        )
        used = " | ".join(
            f"{name} ({each.atlas.provenance.title}, K {each.k})"
            for name, each in clusterings.items()
        )
        elements.download_table(
            "Consensus as CSV",
            "consensus",
            partial(together.reset_index, allow_duplicates=True),
            settings=used,
        )
