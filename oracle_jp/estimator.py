"""A clusterer with scikit-learn's interface. It does not need scikit-learn."""

import copy
import functools
import inspect
import os
import secrets
import threading
import weakref
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, Self

lazy import numpy as np
lazy from numpy.typing import NDArray

from oracle_jp.database import Database, connect
from oracle_jp.errors import JpError
from oracle_jp.run import Run


class NotFittedError(JpError, ValueError, AttributeError):
    """Has the same bases as scikit-learn's."""


class _Scratch:
    """The database in memory that a process's estimators share, since installing takes longer than a small fit."""

    def __init__(self) -> None:
        self.lock = threading.RLock()
        self.database = connect(":memory:")
        # The collector may run in the middle of a call, so it only notes what to drop.
        self.unused: list[str] = []


@functools.cache
def _scratch(_process: int) -> _Scratch:
    return _Scratch()


class Clusterer:
    """Clusters with any method of the toolkit. Labels are cluster_id - 1, so noise is -1.

    The parameters are those of `Database.cluster`, and `options` holds any others, such as {"eps": 0.5}.
    `db` is what `connect` takes, or a Database; by default the work is done in memory and leaves nothing behind.
    In a database of yours the run stays, under `name` or else a new name for each estimator.
    """

    labels_: NDArray[np.int64]
    n_features_in_: int

    def __init__(
        self,
        method: str = "jp",
        *,
        k: int | None = None,
        min_shared: int | None = None,
        min_size: int | None = None,
        clusters: int | None = None,
        metric: str | None = None,
        scale: str | None = None,
        options: Mapping[str, Any] | None = None,
        db: Any = None,
        name: str | None = None,
    ) -> None:
        self.method = method
        self.k = k
        self.min_shared = min_shared
        self.min_size = min_size
        self.clusters = clusters
        self.metric = metric
        self.scale = scale
        self.options = options
        self.db = db
        self.name = name

    def fit(self, X: Any, y: Any = None) -> Self:
        """`X` is an array, a sparse matrix or a data frame, or the name of a table or file. `y` is ignored."""
        for attribute in ("labels_", "n_features_in_", "feature_names_in_", "_run"):
            vars(self).pop(attribute, None)
        rows = _dense(X)
        self._arguments = {
            **{name: value for name, value in self.get_params().items() if name not in ("options", "db", "name")},
            **(self.options or {}),
        }
        self._target = self.db
        # A copy of the estimator in another process has to make the run again.
        self._rows = copy.deepcopy(rows) if self.db is None else None
        self.labels_ = self._make_run(rows).cluster_ids() - 1
        self.n_features_in_ = _width(rows) or len(self._run.features())
        if hasattr(rows, "columns") and all(isinstance(column, str) for column in rows.columns):
            self.feature_names_in_ = np.array(rows.columns, dtype=object)
        return self

    def fit_predict(self, X: Any, y: Any = None) -> NDArray[np.int64]:
        return self.fit(X).labels_

    def predict(self, X: Any) -> NDArray[np.int64]:
        """The label of each new row, by the method's rule. An array's columns are in the order that `fit` saw."""
        run = self.run_
        rows = _dense(X)
        if not hasattr(rows, "columns") and (width := _width(rows)):
            if width != self.n_features_in_:
                raise ValueError(f"X has {width} features, but Clusterer is expecting {self.n_features_in_}")
            rows = dict(zip(self._array_columns(), rows.T, strict=True))
        with self._database() as database:
            if database.run(run.name).info["run_id"] != self._run_id:
                raise JpError(f"run {run.name!r} has been replaced since this estimator was fitted; fit it again")
            labels: NDArray[np.int64] = database.predict(run.name, rows)["cluster_id"].to_numpy().astype("int64") - 1
        return labels

    @property
    def run_(self) -> Run:
        """The stored result, with its clusters, neighbours and log."""
        if not self.__sklearn_is_fitted__():
            raise NotFittedError("this Clusterer is not fitted yet; call fit first")
        if self._target is None and ("_run" not in vars(self) or self._process != os.getpid()):
            return self._make_run(self._rows)
        if "_run" not in vars(self):
            with self._database() as database:
                self._run: Run = database.run(self._run_name)
        return self._run

    def _array_columns(self) -> list[str]:
        if hasattr(self, "feature_names_in_"):
            return list(self.feature_names_in_)
        used = self._run.features()["column_name"].to_pylist()
        return used if len(used) == self.n_features_in_ else [f"x{n}" for n in range(1, self.n_features_in_ + 1)]

    def _make_run(self, rows: Any) -> Run:
        name = self.name if self._target is not None else None
        name = name or vars(self).setdefault("_own_name", f"estimator_{secrets.token_hex(8)}")
        with self._database() as database:
            self._run = database.cluster(rows, name, **self._arguments)
        if self._target is None:
            weakref.finalize(self, _scratch(os.getpid()).unused.append, name)
        self._process: int = os.getpid()
        self._run_name: str = name
        self._run_id: int = self._run.info["run_id"]
        return self._run

    @contextmanager
    def _database(self) -> Iterator[Database]:
        if self._target is None:
            scratch = _scratch(os.getpid())
            with scratch.lock:
                while scratch.unused:
                    name = scratch.unused.pop()
                    if name not in scratch.unused:
                        scratch.database.drop(name)
                yield scratch.database
        elif isinstance(self._target, Database):
            yield self._target
        else:
            if vars(self).get("_connected_to") is not self._target:
                self._connected, self._connected_to = connect(self._target), self._target
            yield self._connected

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {name: getattr(self, name) for name in inspect.signature(type(self)).parameters}

    def set_params(self, **params: Any) -> Self:
        known = self.get_params()
        if unknown := set(params) - set(known):
            raise ValueError(f"Clusterer has no parameter {min(unknown)!r}; it has {', '.join(known)}")
        vars(self).update(params)
        return self

    def __sklearn_clone__(self) -> Self:
        """A connection cannot be copied, so a clone shares it."""
        return type(self)(**self.get_params()).set_params(options=copy.deepcopy(self.options))

    def __sklearn_is_fitted__(self) -> bool:
        return "labels_" in vars(self)

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import InputTags, Tags, TargetTags

        inputs = InputTags(sparse=True, categorical=True, string=True)
        return Tags(estimator_type="clusterer", target_tags=TargetTags(required=False), input_tags=inputs)

    def __getstate__(self) -> dict[str, Any]:
        left_out = ("_run", "_own_name", "_connected", "_connected_to")
        return {name: value for name, value in vars(self).items() if name not in left_out}

    def __repr__(self) -> str:
        """Leaves out `db`, which may hold a password."""
        given = {name: value for name, value in self.get_params().items() if value is not None and name != "db"}
        return f"{type(self).__name__}({', '.join(f'{name}={value!r}' for name, value in given.items())})"


def _dense(rows: Any) -> Any:
    """A source as it is, or anything like an array as a NumPy array of rows."""
    if isinstance(rows, str | os.PathLike | Mapping) or hasattr(rows, "columns"):
        return rows
    array = rows.toarray() if hasattr(rows, "toarray") else rows if np.ma.isMaskedArray(rows) else np.asarray(rows)
    if array.ndim != 2:
        raise ValueError(f"X has {array.ndim} dimensions, and rows by columns are needed; try X.reshape(-1, 1)")
    return array


def _width(rows: Any) -> int | None:
    return int(rows.shape[1]) if hasattr(rows, "shape") else None
