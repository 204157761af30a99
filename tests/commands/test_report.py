"""The report: its files, and the page that gathers them."""

import re
import shutil
import subprocess
from collections import Counter
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest
from program import rows, run


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report") / "new <folder>"
    return folder, rows("report --seed 7 --out", folder)


def test_the_report_holds_its_files_and_their_commands(report, tmp_path):
    folder, index = report
    figures = [row["file"] for row in index if row["file"].endswith(".svg")]
    assert len(figures) >= 7
    for name in figures:
        assert ElementTree.parse(folder / name).getroot().tag.endswith("svg")
    for row in index:
        assert row["file"] in (folder / "index.md").read_text()
        if row["file"] in ("mass.tex", "mass-by-l.svg", "torus.csv"):
            run(row["command"].removeprefix("topocert"), cwd=tmp_path)
            assert (tmp_path / row["file"]).read_bytes() == (folder / row["file"]).read_bytes()


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_latex_compiles(report, tmp_path):
    tables = [path.read_text() for path in report[0].glob("*.tex")]
    for words in [
        "psi --p 1e-18,1/3 --q 0.5 --b 3 --l 2 --exact --derivatives --across p",
        "solve b --q 0.1,0.5 --p 0.1 --l 2 --c 0.9",
        "solve p --q 0.5 --b 16 --l 2 --c 0.9",
    ]:
        tables.append(run(words, "--format", "latex").stdout)
    assert all("\\toprule" in table for table in tables)
    (tmp_path / "paper.tex").write_text(
        "\\documentclass{article}\\usepackage{booktabs}\\begin{document}\n"
        + "\\par\n".join(tables)
        + "\\end{document}\n"
    )
    latex = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "paper.tex"]
    result = subprocess.run(latex, cwd=tmp_path, capture_output=True, errors="replace")
    assert result.returncode == 0, result.stdout


class Tree(HTMLParser):
    """Builds elements from a page in which every tag is closed in order."""

    def __init__(self):
        super().__init__()
        self.builder, self.open = ElementTree.TreeBuilder(), []

    def handle_starttag(self, tag, attributes):
        self.builder.start(tag, {name: value or "" for name, value in attributes})
        self.open.append(tag)
        if tag == "meta":
            self.handle_endtag(tag)

    def handle_endtag(self, tag):
        assert self.open.pop() == tag
        self.builder.end(tag)

    def handle_data(self, data):
        self.builder.data(data)


@pytest.fixture(scope="module")
def page(report):
    parser = Tree()
    parser.feed((report[0] / "index.html").read_text(encoding="utf-8"))
    assert parser.open == []
    return parser.builder.close()


def text_of(element):
    return "".join(element.itertext())


def links(element):
    for inner in element.iter():
        for name, value in inner.attrib.items():
            yield from [value] if name.endswith(("href", "src")) else []
            yield from re.findall(r"url\((.*?)\)", value)


def ids(element):
    return [inner.get("id") for inner in element.iter() if inner.get("id")]


def test_the_page_needs_nothing_else_and_names_no_path(report, page):
    assert not {"script", "link", "img", "iframe", "object"} & {tag.tag for tag in page.iter()}
    assert not re.search(r"url\(|@import", text_of(page.find("head/style")))
    anchors = {f"#{name}" for name in ids(page)}
    assert all(link in anchors or link.startswith("data:image/png") for link in links(page))
    assert report[0].parent.name not in text_of(page)


def test_each_figure_is_whole_and_keeps_to_its_own_ids(report, page):
    assert max(Counter(ids(page)).values()) == 1
    figures = page.findall(".//figure[svg]")
    assert {figure.get("id") + ".svg" for figure in figures} == {
        path.name for path in report[0].glob("*.svg")
    }
    for figure in figures:
        svg = figure.find("svg")
        assert {link[1:] for link in links(svg) if link[0] == "#"} <= set(ids(svg))
        drawn = ElementTree.parse(report[0] / f"{figure.get('id')}.svg")
        assert list(map(text_of, svg.iter("text"))) == list(
            map(text_of, drawn.iterfind(".//{*}text"))
        )
        assert len(svg.findall(".//path")) == len(drawn.findall(".//{*}path"))


def test_tables_show_the_safe_side_as_text_does(report, page):
    figures = page.findall(".//table/../..")
    assert len(figures) == len(list(report[0].glob("*.tex"))) >= 7
    for figure in figures:
        lines = (report[0] / f"{figure.get('id')}.txt").read_text().splitlines()
        shown = [" ".join(row.itertext()).split() for row in figure.iter("tr")]
        assert shown == [line.split() for line in lines]


def test_the_commands_on_the_page_make_what_it_shows(report, page, tmp_path):
    commands = {
        figure.get("id"): text_of(figure.find(".//code[@class='command']"))
        for figure in page.iter("figure")
    }
    assert set(commands) == {row["file"].split(".")[0] for row in report[1]}
    run(commands["torus"].removeprefix("topocert"), cwd=tmp_path)
    printed = run(commands["subsample"].removeprefix("topocert"), cwd=tmp_path).stdout
    assert printed == (report[0] / "subsample.txt").read_text()


def test_every_claim_stands_under_its_verdict(page):
    shown = {}
    for group in page.iter("details"):
        count, verdict = group.find("summary/b").text.removesuffix(":").split()
        assert int(count) == len(group.findall("article"))
        for claim in group.iter("article"):
            shown[claim.find("code").text] = verdict, claim.find("p").text
            assert (verdict == "refuted") <= ("witness" in [name.text for name in claim.iter("dt")])
    assert shown == {
        row["id"]: (row["expected"], row["statement"]) for row in rows("verify --list")
    }


def test_the_page_gives_the_versions(page):
    said = text_of(page.findall(".//section")[-1])
    gnuplot = subprocess.run(["gnuplot", "--version"], capture_output=True, text=True).stdout
    ours = re.findall(r"\w+ \d[\d.]*", run("--version").stdout)
    assert len(ours) >= 4 and all(version in said for version in [*ours, gnuplot.strip()])
