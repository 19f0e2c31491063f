"""How balanced and how steady the default clusters are: comparable, 2020, WBAH, K = 4.

python -m benchmarks.clusters
"""

import segtopo

if __name__ == "__main__":
    for filtration in ("cubical", "level-set", "graph"):
        found = segtopo.cluster(segtopo.starter_atlas(), segtopo.Settings(filtration))
        print(
            f"{filtration}: sizes {found.labels.value_counts().tolist()}, "
            f"{found.profile.explained_log_population:.0%} of log population explained, "
            f"silhouette {found.silhouettes.mean():.2f}, mean ARI of 2,000 refits {found.stability(2000).mean_ari:.3f}"
        )
