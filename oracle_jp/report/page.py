"""Puts the sections together. The page has no script, and may load nothing from outside."""

from importlib.resources import files

from markupsafe import Markup

from oracle_jp import wording
from oracle_jp.judging import Judged
from oracle_jp.report.parts import joined, tag
from oracle_jp.report.pictures import MAKER
from oracle_jp.report.sections import (
    classes,
    dendrogram,
    outliers,
    plot,
    profiles,
    scan,
    scores,
    settings,
    sizes,
    timings,
)

# In the order of the page. Each has build(run), which gives a Section, or None if it has nothing to show.
SECTIONS = (plot, sizes, dendrogram, scores, classes, profiles, outliers, scan, settings, timings)

_PAGE = Markup("""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="generator" content="{maker}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>{name}: clustering report</title>
<style>{style}</style>
</head>
<body>
<header><p class="kicker">Clustering report</p><h1>{name}</h1><p>{origin}</p>{tiles}<nav>{links}</nav></header>
<main>{sections}</main>
<footer>{maker}.</footer>
</body>
</html>
""")


def html(run: Judged) -> str:
    sections = [section for module in SECTIONS if (section := module.build(run))]
    return _PAGE.format(
        maker=MAKER,
        name=run.name,
        style=Markup(files(__package__).joinpath("report.css").read_text(encoding="utf-8")),
        origin=_origin(run),
        tiles=_tiles(run),
        links=joined(Markup('<a href="#s{}">{}</a>').format(at, each.title) for at, each in enumerate(sections)),
        sections=joined(
            Markup('\n<section id="s{}"><h2>{}</h2>{}{}</section>').format(
                at, each.title, each.guide and tag("p", each.guide, kind="guide"), each.body
            )
            for at, each in enumerate(sections)
        ),
    )


def _origin(run: Judged) -> str:
    info = run.info
    source = "imported data" if run.is_of_a_copy else f"{info['source_owner']}.{info['source_name']}"
    method = "Jarvis-Patrick" if info["method"] == "jp" else f"Method {info['method']}"
    return f"{method} on {source}, {info['metric']} distance, {info['finished_at']:%Y-%m-%d %H:%M}"


def _tiles(run: Judged) -> Markup:
    info = run.info
    tiles = [
        (f"{info['row_count']:,}", "rows"),
        (f"{info['cluster_count']:,}", "cluster" if info["cluster_count"] == 1 else "clusters"),
        (wording.percent(info["noise_count"] / info["row_count"]), "noise"),
    ]
    tiles += [
        (f"{score['score_value']:.3f}", f"ARI against {score['against']}" if score["against"] else "silhouette")
        for score in run.stored_scores()
        if score["score_name"] in ("silhouette", "ari") and score["score_value"] is not None
    ]
    return tag("div", *(tag("div", tag("b", figure), title) for figure, title in tiles), kind="tiles")
