"""The methods, and the options of sources. One line here adds one to the CLI and the Python API."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

from oracle_jp.errors import JpError


@dataclass(frozen=True)
class Option:
    """`foo_bar` is --foo-bar in the CLI, foo_bar in Python and p_foo_bar in PL/SQL, where its value is checked.

    `column` and `columns` name columns of the source, which for a file are headers.
    `reads_text` marks a source option under which a file's digits are text, so that 007 and 7 differ.
    """

    name: str
    help: str
    kind: Literal["number", "text", "column", "columns"] = "number"
    reads_text: bool = False


@dataclass(frozen=True)
class Method:
    """The procedure, by default jp_<name>.run, takes p_name, the source's arguments and `options`."""

    name: str
    summary: str
    options: tuple[Option, ...]
    procedure: str | None = None


K = Option("k", "Neighbours of each row. Left out, it is chosen from the data.")
MIN_SHARED = Option("min_shared", "Neighbours that two linked rows must share, 0 to k-1. Left out, it is chosen.")
MIN_SIZE = Option("min_size", "Smaller clusters become cluster 0, noise.")
CLUSTERS = Option("clusters", "The number of clusters wanted.")
SEED = Option("seed", "Fixes every random choice.")
MODE = Option("mode", "Which pairs may join: mutual (the default), one-way, shared-only or weighted.", "text")
LINKAGE = Option("linkage", "How clusters merge: single, average, complete; hierarchical adds centroid, ward.", "text")
MIN_POINTS = Option("min_points", "The rows around a core row, itself included.")
SNN_OPTIONS = (K, MIN_SHARED, MIN_POINTS, MIN_SIZE)
SCAN_OPTIONS = (Option("ks", "Values of k.", "text"), Option("min_shareds", "Thresholds.", "text"), MIN_SIZE)
JP_OPTIONS = (K, MIN_SHARED, MIN_SIZE, CLUSTERS, MODE, LINKAGE)
ALPHA = Option("alpha", "How much more closeness counts than interconnectivity; by default 4.")
PART_SIZE = Option("part_size", "Rows at which bisection stops; keep it below the smallest cluster.")
MIN_SCORE = Option("min_score", "Without --clusters, merging stops below this score; by default 0.1.")
THETA = Option("theta", "Rows at least this similar are neighbours; above 0 and below 1.")
SAMPLE = Option("sample", "Distinct rows to cluster; the rest are assigned to those clusters.")
RADIUS = Option("radius", "Rows farther apart than this are not similar. By default it is estimated.")
AFFINITY = Option("affinity", "The least mean similarity of a row to its cluster; by default 0.5.")
LEVELS = Option("levels", "How often to drop long edges. By default, as long as that splits a cluster.")
HEIGHT = Option("height", "Instead of --clusters: the greatest height at which to merge.")
CUT_OPTIONS = (CLUSTERS, HEIGHT, MIN_SIZE)
REPRESENTATIVES = Option("representatives", "Points that stand for a cluster; by default 10, or 50 for c2p.")
SHRINK = Option("shrink", "How far, from 0 to 1, a representative moves toward the centre; by default 0.3.")
EPS = Option("eps", "The radius round a row, after scaling. Left out, it is chosen.")
THRESHOLD = Option("threshold", "A row joins no neighbour farther than this. Left out, it is chosen.")
FACTOR = Option("factor", "Drop edges over this many times the mean of those near them; by default 3.")
DEPTH = Option("depth", "Edges within this many steps are near; by default 12.")
SUBCLUSTERS = Option("subclusters", "How many centres the rows are first reduced to; by default 100.")
MAX_CLUSTERS = Option("max_clusters", "Without --clusters, 2 to this many are tried; by default 10.")
STARTS = Option("starts", "Starts of k-means++, of which the best is kept; by default 10.")
FUZZINESS = Option("fuzziness", "The exponent of fuzzy c-means, 1.05 to 10; by default 2, or less if need be.")
KMEANS_OPTIONS = (
    CLUSTERS,
    MAX_CLUSTERS,
    Option("outliers", "Label outliers as noise, found by two-phase, filtering or small-clusters.", "text"),
    Option("algorithm", "lloyd, or filtering by a kd-tree, which gives the same result.", "text"),
    Option("centres", "A table of centres to start from, with the source's key and feature columns.", "text"),
    STARTS,
    SEED,
    MIN_SIZE,
)
STABILITY_OPTIONS = (
    Option("id", "The key column.", "column"),
    Option("lower", "Columns of lower bounds. By default each NAME_min, with its NAME_max.", "columns"),
    Option("upper", "Their upper bounds, in the same order.", "columns"),
    Option("exclude", "Columns that the default passes over.", "columns"),
    Option("metric", "euclidean (the default), sqeuclidean or manhattan.", "text"),
    Option("scale", "max (the default), range or none.", "text"),
    MIN_SIZE,
)

METHODS = (
    Method("jp", "Jarvis-Patrick", JP_OPTIONS, "jp.run"),
    Method("snn", "Shared nearest neighbours", SNN_OPTIONS),
    Method("rock", "ROCK", (THETA, CLUSTERS, SAMPLE, SEED, MIN_SIZE)),
    Method("chameleon", "CHAMELEON", (CLUSTERS, K, ALPHA, PART_SIZE, MIN_SCORE, MIN_SIZE)),
    Method("dbscan", "DBSCAN", (EPS, MIN_POINTS, MIN_SIZE)),
    Method("nearest", "each row with its nearest", (THRESHOLD, K, MIN_SIZE)),
    Method("mst", "Zahn's spanning tree", (CLUSTERS, FACTOR, DEPTH, MIN_SIZE)),
    Method("c2p", "closest pairs", (CLUSTERS, SUBCLUSTERS, REPRESENTATIVES, MIN_SIZE)),
    Method("hcs", "highly connected subgraphs", (RADIUS, SEED, MIN_SIZE)),
    Method("click", "CLICK", (SEED, MIN_SIZE)),
    Method("cast", "CAST", (AFFINITY, RADIUS, SEED, MIN_SIZE)),
    Method("amoeba", "AMOEBA", (LEVELS, MIN_SIZE)),
    Method("kmeans", "k-means", KMEANS_OPTIONS),
    Method("fcm", "fuzzy c-means", (CLUSTERS, MAX_CLUSTERS, FUZZINESS, STARTS, SEED, MIN_SIZE)),
    Method("afc", "allotment among fuzzy clusters", (CLUSTERS, SEED, MIN_SIZE)),
    Method("hierarchical", "agglomerative hierarchy", (LINKAGE, *CUT_OPTIONS)),
    Method("cure", "CURE", (CLUSTERS, REPRESENTATIVES, SHRINK, SAMPLE, SEED, MIN_SIZE)),
)

# Parameters of every method's procedure, after p_source.
SOURCE_ARGUMENTS = (
    Option("id", "The key column. By default the primary key or an obvious key; else a file's row numbers.", "column"),
    Option("columns", "Features, separated by commas. By default all but keys, codes and empty columns.", "columns"),
    Option("exclude", "Columns to leave out, separated by commas.", "columns"),
    Option(
        "metric",
        "Numbers: euclidean, sqeuclidean, manhattan, chebyshev, minkowski, cosine. Mixed columns: gower."
        " Categories: hamming, jaccard. Sets: jaccard, dice, cosine. Latitude and longitude: haversine."
        " Sequences: lcs. Rows of (a, b, value): distance, similarity. By default the first that suits the columns.",
        "text",
    ),
    Option("scale", "auto (the default), none, standard, range or max.", "text"),
)

# Sent together as p_options.
SOURCE_OPTIONS = (
    Option("item", "Cluster sets: each row has one item, in this column, of the set that --id names.", "column", True),
    Option("text", "Cluster by the words in this column.", "column", True),
    Option("missing", "What marks a gap, such as '?'. Separate several by commas.", "text"),
    Option("gaps", "skip: rows with a gap take no part, and are labelled as noise.", "text"),
    Option("categories", "Columns to read as categories even if they hold numbers.", "columns"),
    Option("weights", "Weights of columns under gower, such as age:2,city:0.5. The others weigh 1.", "text"),
    Option("max_distance", "Rows farther apart than this are never neighbours."),
    Option("grain", "Round scaled numbers to multiples of this. With no parameters it is chosen; 0 is never."),
    Option("power", "The power of the minkowski metric, 1 to 20."),
    Option("search", "exact (the default), or approximate: faster in many columns, and reports its recall.", "text"),
    Option("recall", "The share of true neighbours that an approximate search aims to find; by default 0.95."),
)  # fmt: skip

# As Option.reads_text.
TEXT_METRICS = ("hamming", "jaccard", "tanimoto", "lcs")


def method_named(name: str) -> Method:
    for method in METHODS:
        if method.name == name:
            return method
    raise JpError(f"method is {name!r}; it must be one of {', '.join(method.name for method in METHODS)}")


def check_known(called: str, values: Mapping[str, Any], own: Collection[str], shared: Collection[str] = ()) -> None:
    """Refuses a value for any other option. The message lists `own`."""
    for name, value in values.items():
        if value is not None and name not in own and name not in shared:
            listed = f"{'its own options are' if shared else 'it takes'} {', '.join(own)}"
            raise JpError(f"{called} takes no option {name}; {listed}")


def arguments(options: tuple[Option, ...], values: Mapping[str, Any]) -> dict[str, Any]:
    """Those of `values` that are among `options` and were given, as PL/SQL takes them."""
    given = [option for option in options if values.get(option.name) is not None]
    return {option.name: _argument(option, values[option.name]) for option in given}


def options_text(values: Mapping[str, Any]) -> str | None:
    """p_options for the source options among `values`."""
    pairs = arguments(SOURCE_OPTIONS, values).items()
    return ", ".join(f"{name}={quoted(value) if isinstance(value, str) else value}" for name, value in pairs) or None


def quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def _argument(option: Option, value: Any) -> Any:
    if option.kind == "columns" and isinstance(value, Iterable) and not isinstance(value, str):
        return ", ".join(quoted(name) if "," in name and '"' not in name else name for name in map(str, value))
    if option.kind != "number":
        return str(value)
    try:
        number = float(value)
    except TypeError, ValueError, OverflowError:
        number = float("nan")
    if not abs(number) < 1e100:
        raise JpError(f"{option.name} is {value!r}; it must be a number")
    return int(number) if number.is_integer() and abs(number) < 2**53 else number
