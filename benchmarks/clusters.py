"""What the clusters of the 112 cities are made of (comparable, 2020, WBAH, K = 4), and planted shapes.

python -m benchmarks.clusters
"""

from benchmarks.timing import real_data

# isort: split
import pandas as pd

import segtopo
from segtopo.compare.makeup import makeup
from tests import planted
from tests.test_clustering import COMPARABLE

if __name__ == "__main__":
    atlas, before, rows = segtopo.starter_atlas(), segtopo.starter_atlas(2010), {}
    for name, settings in COMPARABLE.items():
        found = segtopo.cluster(atlas, settings)
        made_of = makeup(found, before)
        rows[name] = {
            "sizes": found.labels.value_counts().tolist(),
            "silhouette": found.silhouettes.mean(),
            "shares": made_of.shares.ari,
            "2010": made_of.earlier.ari,
            "1,000 refits": found.stability(1000).mean_ari,
            "log population": found.profile.explained_log_population,
            "Black share": found.profile.explained["share", "black", ""],
        }
    print(pd.DataFrame(rows).T.infer_objects().round(3).to_string())
    print(segtopo.cluster(atlas).traits.corrwith(segtopo.cluster(before).traits).round(3))
    tracts = segtopo.read_dataset(real_data())
    print(pd.DataFrame([planted.recovery(tracts, seed) for seed in range(5)]).describe().round(3))
