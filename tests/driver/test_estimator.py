"""The estimator inside scikit-learn."""

import gc
import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_matrix
from sklearn.base import clone, is_clusterer
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from oracle_jp import Clusterer, Database, JpError
from tests.helpers import make_table

X, Y = make_blobs(150, centers=[(0, 0), (30, 0), (0, 30)], random_state=0)
OPTIONS = {"k": 20, "min_shared": 1, "min_size": 5}


def test_in_a_pipeline_with_noise_as_minus_one_and_through_pickle():
    rows = np.vstack([X, (90, 90)])
    pipeline = make_pipeline(StandardScaler(), Clusterer(**OPTIONS))
    labels = pipeline.fit_predict(rows)
    assert set(labels) == {-1, 0, 1, 2} and labels[-1] == -1 and adjusted_rand_score(Y, labels[:-1]) == 1
    new_rows, expected = [(30.1, 0.1), (15, 15)], [labels[:-1][Y == 1][0], -1]
    assert pipeline.predict(new_rows).tolist() == expected
    assert pickle.loads(pickle.dumps(pipeline)).predict(new_rows).tolist() == expected
    assert is_clusterer(pipeline[-1]) and "Clusterer(method='jp', k=20" in repr(pipeline)


def test_a_grid_search_clones_it_and_leaves_no_runs_behind():
    folds = [(np.arange(120), np.arange(120, 150))]
    search = GridSearchCV(Clusterer(**OPTIONS), {"min_shared": [19, 1]}, scoring="adjusted_rand_score", cv=folds)
    assert search.fit(X, Y).best_params_ == {"min_shared": 1}
    gc.collect()
    search.predict(X[:1])
    assert search.best_estimator_.run_.session.value("select count(*) from jp_runs") == 1


def test_frames_go_by_name_and_arrays_by_position():
    frame = pd.DataFrame(X, columns=["north", "east"])
    model = Clusterer(**OPTIONS).fit(frame)
    assert (model.n_features_in_, list(model.feature_names_in_)) == (2, ["north", "east"])
    for rows in (frame[["east", "north"]], csr_matrix(X)):
        assert model.predict(rows).tolist() == model.labels_.tolist()
    with pytest.raises(ValueError, match="X has 1 features"):
        model.predict(X[:, :1])
    with pytest.raises(ValueError, match="reshape"):
        model.predict(X[0])


def test_on_a_table_in_the_callers_database(db, db_target):
    make_table(db, "t", X)
    model = Clusterer(db=Database(db), name="r", options={"metric": "manhattan"}, **OPTIONS).fit("t")
    assert model.run_.info["metric"] == "manhattan"
    assert model.predict(X[:9]).tolist() == model.labels_[:9].tolist()
    rival = clone(model).set_params(db=db_target).fit(X)
    assert pickle.loads(pickle.dumps(rival)).predict(X[:9]).tolist() == rival.labels_[:9].tolist()
    with pytest.raises(JpError, match="has been replaced"):
        model.predict(X)


def test_parameters_and_no_password_in_repr():
    model = Clusterer(k=7, db="scott/tiger@host/service")
    assert clone(model).get_params() == model.get_params() and "tiger" not in repr(model)
    with pytest.raises(ValueError, match="no parameter 'kk'"):
        model.set_params(kk=1)
    with pytest.raises(ValueError, match="not fitted"):
        model.predict(X)


def test_it_does_not_import_scikit_learn():
    code = "import sys, oracle_jp; oracle_jp.Clusterer().get_params(); sys.exit('sklearn' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
