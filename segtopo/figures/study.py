"""One group in one city under one method, and what is worked out from it, each at most once."""

import pandas as pd

from segtopo.base.memo import Memo
from segtopo.base.progress import Progress
from segtopo.data.dataset import Dataset
from segtopo.figures.city_plan import Plan, local_colourings
from segtopo.figures.scene import Scene, city_scene
from segtopo.places.enclaves import headline
from segtopo.topology.chance import ShuffleTest, noise_test, shuffle_test
from segtopo.topology.diagram import diagrams
from segtopo.topology.settings import Settings
from segtopo.topology.traits import TRAITS, city_traits


def plan_of(dataset: Dataset, city: str) -> Plan:
    return dataset.derived.get(("plan", city), lambda: Plan(dataset[city]))


class Study:
    def __init__(self, dataset: Dataset, city: str, group: str, settings: Settings) -> None:
        self.city, self.plan = dataset[city], plan_of(dataset, city)
        self.diagram = diagrams(self.city, Settings.of(settings.method, [group]))[group]
        self.bars = list(self.diagram)
        self.headline = headline(self.bars)
        self._derived = Memo()

    @classmethod
    def of(cls, dataset: Dataset, city: str, group: str, settings: Settings) -> "Study":
        """Kept with the dataset: shared by those who can open it, and gone when it is."""
        key = ("study", city, group, settings.method)
        return dataset.derived.get(key, lambda: cls(dataset, city, group, settings))

    def traits(self) -> pd.Series:
        return pd.Series(
            city_traits(self.diagram.prepared)[self.city.groups.index(self.diagram.group)], TRAITS
        )

    def shuffles(self, progress: Progress | None = None) -> ShuffleTest:
        return self._derived.get("shuffles", lambda: shuffle_test(self.diagram, progress=progress))

    def noise(self, progress: Progress | None = None) -> pd.DataFrame:
        return self._derived.get("noise", lambda: noise_test(self.diagram, progress=progress))

    def scene(
        self, caption: str = "", noise: bool = False, progress: Progress | None = None
    ) -> Scene:
        def build() -> Scene:
            noisy = self.noise(progress)["could_be_noise"].tolist() if noise else None
            colourings = local_colourings(self.plan, self.diagram.group)
            return city_scene(self.diagram, self.bars, self.plan, caption, noisy, colourings)

        return self._derived.get(("scene", caption, noise), build)

    def table(self) -> pd.DataFrame:
        """The bars with their units, their people and the noise test."""
        table = self.diagram.table(units=True).assign(
            core_people=[bar.people for bar in self.bars],
            core_members=[bar.members for bar in self.bars],
        )
        return table.join(self.noise())
