"""What a run offers for judging and explaining it. The database does the computing."""

from typing import Any

lazy import pyarrow as pa

from oracle_jp.arguments import check_count
from oracle_jp.errors import JpError
from oracle_jp.result import Record, Result
lazy from oracle_jp.sources import opened

Scores = dict[str, float | None]


class Judged(Result):
    """The part of Run that calls jp_judge and jp_explain. Each result is also stored, for the views."""

    def score(self, *, sample: int | None = None, seed: int | None = None) -> Scores:
        """The silhouette, and for numeric data davies_bouldin, calinski_harabasz, sse and ssb. Noise is left out."""
        self.call("jp_judge.score", sample=sample, seed=seed)
        return self._scores("data")

    def score_against(
        self, classes: Any, *, noise: str | None = None, source: Any = None, id: str | None = None
    ) -> Scores:
        """ari, nmi, purity and entropy against known classes.

        `classes` names a column of the run's source, or of another table, file or frame `source` whose key is `id`.
        Or it is a sequence with a class for each row, in the order of `labels`. `noise` is together, apart or skip.
        """
        if not isinstance(classes, str):
            source, id, classes = self._class_table(classes), "row_key", "classes"
        if source is None:
            self.call("jp_judge.against_classes", column=classes, noise=noise, id=id)
        else:
            wanted = {"id": id or self.info["key_column"], "columns": [classes]}
            with opened(self.session, source, wanted, lambda notice: None) as table:
                classes = classes if table.keys is None else table.options["columns"]
                self.call(
                    "jp_judge.against_classes", column=classes, noise=noise, source=table.table, id=table.options["id"]
                )
        return self._scores("classes", classes)

    def compare(self, other: Judged | str, *, noise: str | None = None) -> Scores:
        """ari, nmi, purity and entropy against another run, over the keys that both have."""
        name = other.name if isinstance(other, Result) else other
        self.call("jp_judge.against_run", other=name, noise=noise)
        return self._scores("run", name)

    def significance(self, *, trials: int | None = None, seed: int | None = None) -> Scores:
        """p_value and ch_p_value, from running the same method on sets of uniform random data."""
        self.call("jp_judge.significance", trials=trials, seed=seed)
        return self._scores("random")

    def stored_scores(self) -> list[Record]:
        """This run's rows of jp_scores: whatever has been scored so far."""
        return self.records(
            "select basis, against, score_name, score_value, note from jp_scores where run_name = :name order by"
            " case basis when 'data' then 1 when 'classes' then 2 when 'run' then 3 else 4 end, against, score_order"
        )

    def cluster_scores(self) -> pa.Table:
        """Each cluster's silhouette, SSE and mean distance to its centroid."""
        self.ensure_scored()
        return self.read("select * from jp_cluster_scores where run_name = :name order by cluster_id")

    def silhouettes(self) -> pa.Table:
        """The silhouette of each row that `score` scored: all but noise, or its sample."""
        self.ensure_scored()
        return self.read(
            "select row_key, cluster_id, silhouette from jp_silhouettes where run_name = :name order by row_order"
        )

    def ensure_scored(self) -> None:
        if not self._scores("data"):
            self.score()

    def explain(self, *, clusters: int | None = None, seed: int | None = None) -> list[Record]:
        """Describes the largest `clusters` clusters, and returns what `stored_profiles` does."""
        self.call("jp_explain.profile", clusters=clusters, seed=seed)
        return self.stored_profiles()

    def stored_profiles(self) -> list[Record]:
        """The rows of jp_profiles, largest first. Each also has its centroid, traits, typical and outermost rows."""
        profiles = {
            row["cluster_id"]: {**row, "centroid": [], "traits": [], "typical": [], "outermost": []}
            for row in self.records(
                "select cluster_id, row_count, rule_text, rule_precision, rule_coverage from jp_profiles"
                " where run_name = :name order by row_count desc, cluster_id"
            )
        }
        for part, view, order in (
            ("centroid", "jp_centroids", "feature_number, item_share desc, item"),
            ("traits", "jp_traits", "trait_rank"),
        ):
            for row in self.records(f"select * from {view} where run_name = :name order by {order}"):
                del row["run_name"]
                profiles[row.pop("cluster_id")][part].append(row)
        for row in self.records("select * from jp_examples where run_name = :name order by example_rank"):
            profiles[row["cluster_id"]][row["example_kind"]].append(row["row_key"])
        return list(profiles.values())

    def outlier_scores(self, *, k: int | None = None, top: int | None = None) -> pa.Table:
        """Each row's local outlier factor, in key order, or the `top` highest. About 1 is ordinary."""
        check_count("top", top)
        self.call("jp_explain.outliers", k=k)
        order = "row_order"
        if top is not None:
            order = f"outlier_score desc nulls last, row_order fetch first {int(top)} rows only"
        return self.read(
            f"select row_key, cluster_id, outlier_score from jp_outlier_scores where run_name = :name order by {order}"
        )

    def _scores(self, basis: str, against: str | None = None) -> Scores:
        rows = [row for row in self.stored_scores() if row["basis"] == basis]
        if against is not None:
            # A column is found by its exact name in quotes, or else in upper case, or else in any case.
            names = {row["against"] for row in rows}
            wanted = against if basis == "run" else against.strip().strip('"')
            spellings = [wanted] if basis == "run" or '"' in against else [wanted.upper()]
            spellings += [name for name in names if name.upper() == wanted.upper()]
            found = next((name for name in spellings if name in names), None)
            rows = [row for row in rows if row["against"] == found]
        return {row["score_name"]: None if row["score_value"] is None else float(row["score_value"]) for row in rows}

    def _class_table(self, classes: Any) -> pa.Table:
        keys = self.labels().column(0)
        try:
            values = pa.array(classes, from_pandas=True).cast(pa.string())
        except (TypeError, ValueError, OverflowError, pa.ArrowException) as error:
            raise JpError(f"classes must be a column's name, or a sequence of numbers or of text: {error}") from None
        if len(values) != len(keys):
            raise JpError(f"there are {len(values):,} classes for the run's {len(keys):,} rows")
        return pa.table({"row_key": keys.cast(pa.string()), "classes": values})
