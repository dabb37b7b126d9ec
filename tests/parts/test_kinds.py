"""Each kind of source against distances from outside: SciPy, scikit-learn and worked examples."""

import numpy as np
import pyarrow as pa
import pytest
from scipy.spatial.distance import cdist
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics.pairwise import cosine_distances, haversine_distances

import oracle_jp
from oracle_jp import registry
from oracle_jp.errors import JpError
from tests.helpers import refusal

K = 6
ROWS = 150


@pytest.fixture(scope="module")
def database(module_db):
    """With limits so low that these few rows go through every radius, index and batch."""
    module_db.execute("begin jp_probe.g_small_work := 0; jp_probe.g_batch_work := 8000; end;")
    return oracle_jp.Database(module_db)


def build(database, rows, k=K, metric=None, **options):
    """The neighbours alone, of a table whose ids count from 0."""
    database.load(rows, "rows_in", id=rows.column_names[0], replace=True)
    arguments = {"columns": options.pop("columns", None), "options": registry.options_text(options)}
    database.call("jp.build_neighbours", name="kind", source="rows_in", k=k, metric=metric, **arguments)
    return database.run("kind")


def with_ids(**columns):
    return pa.table({"id": np.arange(len(next(iter(columns.values())))), **columns})


def distances(run):
    return {(row["row_key"], row["neighbour_key"]): row["distance"] for row in run.neighbours().to_pylist()}


def with_gaps(random, values, share=0.15):
    return pa.array(values, mask=random.random(len(values)) < share)


def gower(columns, weights):
    total = counted = 0
    for column, weight in zip(columns, weights, strict=True):
        present = column.is_valid().to_numpy(zero_copy_only=False)
        both = np.outer(present, present)
        if pa.types.is_string(column.type):
            values = np.array(column.to_pylist())
            gaps = values[:, None] != values
        else:
            values = column.cast(pa.int64() if pa.types.is_timestamp(column.type) else column.type)
            values = values.to_numpy(zero_copy_only=False)
            gaps = np.abs(values[:, None] - values) / (np.nanmax(values) - np.nanmin(values))
        total, counted = total + weight * np.where(both, gaps, 0), counted + weight * both
    return np.where(counted > 0, total / np.maximum(counted, 1e-9), 1)


def lcs_distance(one, other):
    row = [0] * (len(other) + 1)
    for character in one:
        before, row = row, [0]
        for place, second in enumerate(other):
            row.append(before[place] + 1 if character == second else max(row[-1], before[place + 1]))
    return len(one) + len(other) - 2 * row[-1]


# Each case gives the rows, the options, all the distances, and the distance that means nothing in common.
def mixed_case(random):
    columns = {
        "age": with_gaps(random, random.integers(18, 80, ROWS)),
        "income": pa.array(random.lognormal(size=ROWS)),
        "joined": with_gaps(random, random.integers(0, 10**9, ROWS).astype("datetime64[s]")),
        "city": with_gaps(random, random.choice(["Oslo", "Łódź", "東京"], ROWS)),
        "plan": pa.array(random.choice(["basic", "plus"], ROWS)),
    }
    return with_ids(**columns), {"weights": "age:2, CITY=0.5"}, gower(columns.values(), [2, 1, 1, 0.5, 1]), 1


def _categories(random):
    cells = random.integers(0, 5, (4, 14))[random.integers(0, 4, ROWS)]
    return np.where(random.random(cells.shape) < 0.15, random.integers(0, 5, cells.shape), cells)


def _named(cells):
    return with_ids(**{f"c{place}": column for place, column in enumerate(cells.T)})


def hamming_case(random):
    cells = _categories(random)
    return _named(np.array(list("abcde"))[cells]), {}, cdist(cells, cells, "hamming"), 1


def hamming_with_gaps_case(random):
    cells = np.array(list("abcde"))[_categories(random)]
    cells[:, :3][random.random((ROWS, 3)) < 0.3] = "?"
    columns = [pa.array(column, mask=column == "?") for column in cells.T]
    return _named(cells), {"missing": "?"}, gower(columns, [1] * 14), 1


def category_jaccard_case(random):
    cells = _categories(random)
    cells[:, :2][random.random((ROWS, 2)) < 0.3] = 5
    items = (cells[:, :, None] == np.arange(5)).reshape(ROWS, -1)
    options = {"metric": "jaccard", "missing": "?"}
    return _named(np.array(list("abcde?"))[cells]), options, cdist(items, items, "jaccard"), 1


def flags_case(random):
    flags = _categories(random) < 2
    return _named(flags.astype(int)), {"metric": "jaccard"}, cdist(flags, flags, "jaccard"), 1


def _sets_case(metric, vocabulary, draws):
    def case(random):
        popularity = 1 / np.arange(3, vocabulary + 3)
        drawn = random.choice(vocabulary, (8, draws), p=popularity / popularity.sum())[random.integers(0, 8, ROWS)]
        drawn = np.where(random.random(drawn.shape) < 0.3, random.integers(0, vocabulary, drawn.shape), drawn)
        basket, place = np.nonzero((random.random(drawn.shape) < 0.8) | (np.arange(draws) == 0))
        matrix = np.zeros((ROWS, vocabulary), dtype=bool)
        matrix[basket, drawn[basket, place]] = True
        rows = pa.table({"id": basket, "item": drawn[basket, place]})
        return rows, {"item": "item", "metric": metric}, cdist(matrix, matrix, metric), 1

    return case


def _text_case(longest):
    def case(random):
        vocabulary = np.array([f"{stem}{number}" for number in range(60) for stem in ("word", "Слово", "λέξη_")])
        popularity = 1 / np.arange(1, 181)
        lengths = random.integers(1, longest, ROWS)
        words = (random.choice(vocabulary, length, p=popularity / popularity.sum()) for length in lengths)
        texts = [random.choice([" ", ", ", " - a. "]).join(each) for each in words]
        return with_ids(note=texts), {"text": "note"}, cosine_distances(TfidfVectorizer().fit_transform(texts)), 1

    return case


def _sequences_case(longest, count):
    def case(random):
        spelt = ["".join(random.choice(list("ACGTé"), random.integers(1, longest))) for _ in range(count)]
        matrix = np.array([[lcs_distance(one, other) for other in spelt] for one in spelt])
        return with_ids(dna=spelt), {"metric": "lcs"}, matrix, np.add.outer(*[[len(each) for each in spelt]] * 2)

    return case


def places_case(random):
    spots = np.array([[0, 180], [89.5, 0], [-89.5, 90], [50, 10]])[random.integers(0, 4, ROWS)]
    spots = spots + random.uniform(-1, 1, (ROWS, 2)) * np.where(np.abs(spots[:, :1]) > 80, [0.5, 180], [1, 1])
    spots[:, 1] = (spots[:, 1] + 180) % 360 - 180
    rows = with_ids(lon=spots[:, 1], height=random.random(ROWS), lat=spots[:, 0])
    return rows, {"metric": "haversine"}, haversine_distances(np.radians(spots)) * 6371.0088, np.inf


def pairs_case(random):
    one, other = np.nonzero(np.triu(random.random((ROWS, ROWS)) < 0.15, 1))
    matrix = np.full((ROWS, ROWS), np.inf)
    matrix[one, other] = matrix[other, one] = random.random(len(one))
    np.fill_diagonal(matrix, 0)
    return pa.table({"a": one, "b": other, "km": matrix[one, other]}), {"metric": "distance"}, matrix, np.inf


CASES = {
    "mixed": mixed_case,
    "hamming": hamming_case,
    "hamming with gaps": hamming_with_gaps_case,
    "categories by jaccard": category_jaccard_case,
    "flags": flags_case,
    "few items": _sets_case("jaccard", 150, 6),
    "many items": _sets_case("dice", 3000, 6),
    "large sets": _sets_case("cosine", 900, 220),
    "text": _text_case(30),
    "long text": _text_case(300),
    "short sequences": _sequences_case(14, 70),
    "long sequences": _sequences_case(135, 20),
    "places": places_case,
    "pairs": pairs_case,
}


class Built:
    """A case's run, and its distances between points counted from 0."""

    def __init__(self, database, name):
        self.rows, self.options, matrix, unrelated = CASES[name](np.random.default_rng(3))
        self.run = build(database, self.rows, **self.options)
        self.session = database.session
        self.dataset = self.run.info["run_id"]
        query = f"select row_key from jp_point_data where dataset_id = {self.dataset} order by point_id"
        self.first_rows = np.array([int(key) for (key,) in self.session.rows(query)])
        self.all = matrix[np.ix_(self.first_rows, self.first_rows)]
        is_related = (matrix < unrelated - 1e-9)[np.ix_(self.first_rows, self.first_rows)]
        self.related = np.where(is_related, self.all, np.inf)

    def call(self, statements, result):
        self.session.execute(
            f"declare d jp_dataset_data%rowtype := jp_source.stored({self.dataset}); t varchar2(128);"
            f" begin {statements} end;"
        )
        return self.session.rows(result)


@pytest.fixture(scope="module", params=CASES)
def built(request, database):
    return Built(database, request.param)


def test_lists_hold_the_nearest_rows(built):
    found = distances(built.run)
    for point, row in enumerate(built.first_rows):
        expected = np.sort(np.delete(built.related[point], point))[:K]
        listed = {other: found[row, key] for other, key in enumerate(built.first_rows) if (row, key) in found}
        assert sorted(listed.values()) == pytest.approx(expected[np.isfinite(expected)], abs=1e-7)
        assert list(listed.values()) == pytest.approx(built.all[point, list(listed)], abs=1e-7)


def test_validate_agrees(database, built):
    report = database.validate("kind")
    assert report.passed, str(report)


def test_within_radius_finds_every_pair_once(built):
    radius = np.quantile(built.related[np.isfinite(built.related)], 0.08, method="lower")
    expected = np.argwhere(np.triu(built.related <= radius + 1e-7, 1)) + 1
    found = built.call(
        f"jp_search.within_radius(d, {float(radius) + 1e-7!r}d);",
        "select point_id, neighbour_id from jp_work_pairs order by 1, 2",
    )
    assert len(found) > 3 and np.array_equal(found, expected)


def test_within_radius_keeps_to_the_callers_limit(built):
    call = "jp_search.within_radius(d, 1e9d, p_most_pairs => 3);"
    assert "within the radius" in refusal(20010, built.call, call, "select 1 from dual")


def test_distances_of_chosen_pairs(built):
    found = built.call(
        """jp_work.clear('jp_work_edges');
        insert into jp_work_edges select a.n, b.n
        from (select level as n from dual connect by level <= 15) a
        cross join (select level as n from dual connect by level <= 15) b;
        jp_distance.of_pairs(d, 'jp_work_edges');""",
        "select distance from jp_work_pairs order by point_id, neighbour_id",
    )
    expected = np.minimum(built.all[:15, :15], built.all[np.isfinite(built.all)].max())
    assert np.ravel(found) == pytest.approx(expected.ravel(), abs=1e-7)


def test_rows_read_again_find_themselves(built):
    built.session.execute(
        f"create or replace view some_rows as select * from rows_in where {built.rows.column_names[0]} < 60"
    )
    search = "t := jp_reader.read_points(d, 'some_rows'); jp_search.nearest(d, 3, t, p_skip_self => false);"
    if built.run.info["kind"] == "pairs":
        with pytest.raises(JpError, match="given pairs"):
            built.call(search, "")
        return
    found = built.call(
        search,
        "select r.row_key, n.distance from jp_work_rows r join jp_work_neighbours n on n.point_id = r.point_id"
        " order by n.neighbour_rank",
    )
    for point in np.flatnonzero(built.first_rows < 60):
        expected = np.sort(built.related[point])[:3]
        listed = [distance for key, distance in found if int(key) == built.first_rows[point]]
        assert listed == pytest.approx(expected[np.isfinite(expected)], abs=1e-7)


@pytest.mark.parametrize("name", ["hamming", "few items", "text"])
def test_ties_depend_neither_on_keys_nor_on_row_order(database, name):
    random = np.random.default_rng(8)
    rows, options, *_ = CASES[name](random)
    new_key = random.permutation(ROWS)
    shuffled = rows.set_column(0, "id", pa.array(new_key[rows["id"]])).take(random.permutation(len(rows)))
    query = (
        "select w.row_key, n.neighbour_id from jp_row_data w join jp_neighbour_data n"
        " on n.graph_id = w.dataset_id and n.point_id = w.point_id where w.dataset_id = :id"
    )
    first = database.session.rows(query, {"id": build(database, rows, **options).info["run_id"]})
    second = database.session.rows(query, {"id": build(database, shuffled, **options).info["run_id"]})
    assert {(new_key[int(key)], other) for key, other in first} == {(int(key), other) for key, other in second}


def test_more_categories_than_one_grouping_takes(database):
    cells = np.random.default_rng(0).integers(0, 3, (4, 60))
    found = distances(build(database, _named(cells), k=3, metric="hamming"))
    assert found == pytest.approx({(a, b): (cells[a] != cells[b]).mean() for a in range(4) for b in range(4) if a != b})


def test_the_worked_sequence_distance(database):
    run = build(database, with_ids(s=["abcde", "bcdxye", "zzz"]), k=2, metric="lcs")
    assert distances(run) == {(0, 1): 3, (1, 0): 3}


def test_max_distance_cuts_lists_short(database):
    run = build(database, with_ids(x=[0, 1, 3, 10]), k=3, max_distance=2)
    assert distances(run) == {(0, 1): 1, (1, 0): 1, (1, 2): 2, (2, 1): 2}
    baskets = pa.table({"id": [0] * 5 + [1] * 4 + [2] * 2, "item": list("abcde" + "abcd" + "ab")})
    run = build(database, baskets, k=2, item="item", max_distance=0.2)
    assert distances(run) == {(0, 1): 0.2, (1, 0): 0.2}
    assert database.validate("kind").passed


def test_one_place_has_one_point(database):
    rows = with_ids(a=[90, 90, 10, 10, 0, 0, 1], b=[0, 77, 180, -180, 350, -10, -10])
    run = build(database, rows, k=1, metric="haversine")
    assert run.info["point_count"] == 4
    assert distances(run)[4, 6] == pytest.approx(111.195, abs=0.001)
    assert database.validate("kind").passed


def test_words_in_every_script(database):
    long_word = "x" * 70
    texts = [
        "Café CAFÉ cafe\u0301, don't!",
        "नमस्ते दुनिया।",
        "東京都に行く😀ok",
        f"{'ab ' * 2000}{long_word} end",
        "? !",
        None,
    ]
    run = build(database, with_ids(note=texts), k=1, text="note")
    query = "select term from jp_term_data where dataset_id = :id"
    words = {word for (word,) in database.session.rows(query, {"id": run.info["run_id"]})}
    assert words == {
        "café",
        "don",
        "नमस्ते",
        "दुनिया",
        "東京",
        "京都",
        "都に",
        "に行",
        "行く",
        "ok",
        "ab",
        "x" * 40,
        "end",
    }
    assert "no words were skipped, and are labelled as noise: 2" in run.summary()
    assert database.validate("kind").passed


def test_too_large_a_set_or_text_is_refused(database):
    with pytest.raises(JpError, match="too many items in one set: 40000"):
        build(database, pa.table({"id": np.arange(40_001) // 40_000, "i": np.arange(40_001)}), k=1, item="i")
    with pytest.raises(JpError, match="too many characters in one text: 200001"):
        build(database, with_ids(note=["short", "x" * 200_001]), k=1, text="note")


def test_similarities_become_distances(database):
    rows = pa.table({"a": ["x", "y", "x", "z", "w"], "b": ["y", "x", "z", "y", "w"], "score": [8, 9, 0, 4, 10]})
    run = build(database, rows, k=2, metric="similarity")
    assert run.info["row_count"] == 4
    assert distances(run) == {("x", "y"): 1, ("y", "x"): 1, ("y", "z"): 6, ("z", "y"): 6}
    assert database.validate("kind").passed


@pytest.mark.parametrize(
    ("rows", "options", "new", "expected"),
    [
        (with_ids(c=["a", "b"], x=[0, 10]), {}, with_ids(c=["new"], x=[2]), 0.6),
        (with_ids(x=[0, 10], y=[0, 5]), {"gaps": "skip"}, with_ids(x=[3, None], y=[4, 1]), 5),
        (
            pa.table({"id": [0, 0, 1], "i": list("abc")}),
            {"item": "i"},
            pa.table({"id": [5, 5], "i": list("az")}),
            2 / 3,
        ),
        (with_ids(s=["abc", "xyz"]), {"metric": "lcs"}, with_ids(s=["aqc"]), 2),
        (
            with_ids(t=["red", "blue"]),
            {"text": "t"},
            with_ids(t=["red new"]),
            1 - 1.405465 / np.hypot(1.405465, 2.098612),
        ),
    ],
)
def test_new_values_are_shared_with_no_stored_row(database, rows, options, new, expected):
    run = build(database, rows, k=1, **options)
    database.load(new, "new_rows", id="id", replace=True)
    database.session.execute(
        f"declare d jp_dataset_data%rowtype := jp_source.stored({run.info['run_id']});"
        " begin jp_search.nearest(d, 1, jp_reader.read_points(d, 'new_rows'), p_skip_self => false); end;"
    )
    assert database.session.rows("select distance from jp_work_neighbours") == [(pytest.approx(expected, abs=1e-6),)]


@pytest.mark.parametrize(
    ("name", "limit", "message"),
    [("short sequences", "jp_lcs.g_most_steps", "steps for lcs"), ("mixed", "jp_probe.g_most_work", "pairs of rows")],
)
def test_too_much_work_is_refused(db, name, limit, message):
    db.execute(f"begin jp_probe.g_batch_work := 100; {limit} := 100; end;")
    rows, options, *_ = CASES[name](np.random.default_rng(0))
    with pytest.raises(JpError, match=f"too many {message}"):
        build(oracle_jp.Database(db), rows, **options)


@pytest.mark.parametrize(
    ("file", "options", "points"),
    [
        ("groceries.csv", {"item": "item"}, 7011),
        ("votes.csv", {"exclude": "label", "metric": "jaccard", "missing": "?"}, 341),
        ("clinc_queries.csv", {"text": "text"}, None),
    ],
)
def test_public_data(db, shared_data, file, options, points):
    database = oracle_jp.Database(db)
    run = database.cluster(shared_data / file, "public", k=10, min_shared=4, **options)
    assert points in (None, run.info["point_count"])
    assert database.validate("public", sample=300).passed
