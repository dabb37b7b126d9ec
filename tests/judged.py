"""What the tests of scores, explanations and reports share."""

import numpy as np


def blobs(sizes, columns, seed=0, spread=1.0):
    """Points and their blob, from 1."""
    random = np.random.default_rng(seed)
    classes = np.repeat(np.arange(1, len(sizes) + 1), sizes)
    centres = random.uniform(-10, 10, (len(sizes), columns))
    return centres[classes - 1] + random.normal(0, spread, (len(classes), columns)), classes


def labelled(database, name, source, labels, **options):
    """A run with any labels that a test likes. `labels` are in key order, and equal for identical rows."""
    run = database.cluster(source, name, **{"k": 1, "min_shared": 0} | options)
    session, ids = database.session, {"run_id": run.info["run_id"]}
    points = session.rows("select point_id from jp_row_data where dataset_id = :run_id order by row_order", ids)
    by_point = {point: int(label) for (point,), label in zip(points, labels, strict=True)}
    pairs = {"point_id": list(by_point), "cluster_id": list(by_point.values())}
    database.load(pairs, "wanted_labels", id="point_id", replace=True)
    session.execute("delete from jp_label_data where run_id = :run_id", ids)
    session.execute("delete from jp_cluster_data where run_id = :run_id", ids)
    session.execute("insert into jp_label_data select :run_id, point_id, cluster_id from wanted_labels", ids)
    session.execute(
        """insert into jp_cluster_data (run_id, cluster_id, row_count, point_count)
        select l.run_id, l.cluster_id, sum(p.weight), count(*)
        from jp_label_data l join jp_point_data p on p.dataset_id = l.run_id and p.point_id = l.point_id
        where l.run_id = :run_id and l.cluster_id > 0 group by l.run_id, l.cluster_id""",
        ids,
    )
    counts = {"found": len(set(labels) - {0}), "noise": int(np.sum(np.asarray(labels) == 0))}
    session.execute(
        "update jp_run_data set cluster_count = :found, noise_count = :noise where run_id = :run_id", ids | counts
    )
    session.commit()
    return database.run(name)
