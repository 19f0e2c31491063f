"""One group in one city under one method, and what is worked out from it, each at most once."""

from typing import Any

import pandas as pd

from segtopo.data.dataset import Dataset
from segtopo.figures.city_plan import Plan, local_colourings
from segtopo.figures.scene import Scene, city_scene
from segtopo.memo import Memo
from segtopo.progress import Progress
from segtopo.settings import Settings
from segtopo.topology.chance import ShuffleTest, noise_test, shuffle_test
from segtopo.topology.diagram import diagrams
from segtopo.topology.features import features, headline

# Shared by all visitors. Keys hold the city itself, so one visitor cannot reach another's upload.
_STUDIES, _PLANS = Memo(24), Memo(12)


def plan_of(dataset: Dataset, city: str) -> Plan:
    return _PLANS.get(dataset[city], lambda: Plan(dataset[city]))


class Study:
    def __init__(self, dataset: Dataset, city: str, group: str, settings: Settings) -> None:
        method = settings.method
        self.city, self.plan = dataset[city], plan_of(dataset, city)
        self.diagram = diagrams(self.city, method.settings([group]))[group]
        self.features = features(self.diagram)
        self.headline = headline(self.features)
        self._derived = Memo(8)

    @classmethod
    def of(cls, dataset: Dataset, city: str, group: str, settings: Settings) -> "Study":
        key = (dataset[city], group, settings.method)
        return _STUDIES.get(key, lambda: cls(dataset, city, group, settings))

    def shuffles(self, progress: Progress | None = None) -> ShuffleTest:
        return self._derived.get("shuffles", lambda: shuffle_test(self.diagram, progress=progress))

    def noise(self, progress: Progress | None = None) -> pd.DataFrame:
        return self._derived.get("noise", lambda: noise_test(self.diagram, progress=progress))

    def scene(
        self, caption: str = "", noise: bool = False, progress: Progress | None = None
    ) -> Scene:
        def build() -> Scene:
            noisy = self.noise(progress)["could_be_noise"].tolist() if noise else None
            return city_scene(
                self.diagram,
                self.features,
                self.plan,
                caption,
                noisy,
                local_colourings(self.plan, self.diagram.group),
            )

        return self._derived.get(("scene", caption, noise), build)

    def table(self) -> pd.DataFrame:
        """The bars with their units, their people and the noise test."""
        extra: dict[str, Any] = {
            "core_people": [each.people for each in self.features],
            "core_members": [each.members for each in self.features],
        }
        return self.diagram.table(units=True).assign(**extra).join(self.noise())
