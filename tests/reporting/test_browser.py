"""The pages, used by keyboard in a real browser."""

import os
import shutil
import zipfile
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pandas as pd
import pytest

from tests.reporting.chromium import PROGRAM, Chromium
from tests.reporting.invented_site import build_site

pytestmark = pytest.mark.skipif(not PROGRAM, reason="Chromium is not installed")
PAGES = ["all/report.html", "paper/report.html", "broken/report.html"]
CELLS = "[...e.cells].map(cell => cell.textContent)"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return build_site(tmp_path_factory.mktemp("site") / "results")


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    browser = Chromium(tmp_path_factory.mktemp("profile"))
    yield browser
    browser.close()


def column(browser, table, heading):
    """A column's cells, and the selector of the button that sorts by it."""
    place = browser.each(f"{table} th").index(heading) + 1
    return browser.each(f"{table} td:nth-child({place})"), f"{table} th:nth-child({place}) button"


@pytest.mark.parametrize("page", PAGES)
def test_a_page_fits_a_phone_needs_no_network_and_has_no_dead_link(browser, site, page):
    browser.open(site / page, width=375)
    browser.each("details", "e.open = true")
    assert browser.value("document.body.parentNode.scrollWidth <= innerWidth")
    asked = [event["request"]["url"] for event in browser.seen("Network.requestWillBeSent")]
    assert {urlsplit(address).scheme for address in asked} <= {"file", "data"}
    images = browser.each("img", "[e.naturalWidth > 0, e.currentSrc.slice(0, 15), e.alt]")
    assert len(images) == (page != "broken/report.html")
    for is_drawn, kind, alt in images:
        assert (is_drawn, kind) == (True, "data:image/webp")
        assert "greedy goes from" in alt
    links = browser.each("a:not([download])", "e.href")
    assert len(links) > 4
    for link in map(urlsplit, links):
        target = (site / unquote(link.path)).read_text("utf-8", "replace")
        assert not link.fragment or target.count(f' id="{unquote(link.fragment)}"') == 1


@pytest.mark.parametrize("script", [True, False])
def test_the_filter_shows_the_claims_of_one_verdict(browser, site, script):
    browser.open(site / "all/report.html", script=script)
    assert len(browser.each(".claims tbody tr")) == 5
    browser.press(".filter :checked", "ArrowRight")
    claims = browser.each(".claims td:nth-child(2)")
    assert claims == ["Tuning helps.", "Errors are <b>small</b>."]
    browser.press(".filter :checked", "ArrowRight")
    assert browser.each(".claims td:nth-child(2)") == ["Tuning hurts."]
    assert browser.each("section h3") == ["Claims as the papers state them"]


@pytest.mark.parametrize(
    ("claim", "evidence"),
    [
        ("#claims-paper [data-verdict=holds]", "figure-main"),
        ("#claims-paper [data-verdict=fails]", "table-paired"),
        ("#claims-ours [data-verdict=holds]", "table-summary"),
    ],
)
def test_a_claim_leads_to_its_evidence_unfolded(browser, site, claim, evidence):
    browser.open(site / "all/report.html", script=False)
    browser.events.clear()
    browser.press(f"{claim} a")
    browser.wait_for("Page.loadEventFired")
    assert browser.each(":target", "e.id") == [evidence]
    assert browser.each(":target :is(img, table)", "e.getBoundingClientRect().y < 800") == [True]


@pytest.mark.parametrize("script", [True, False])
def test_the_worst_run_comes_first_with_its_id_target_and_hypothesis(browser, site, script):
    browser.open(site / "paper/report.html", script=script)
    headings = browser.each("#table-runs th")
    assert headings[:5] == ["run id", "test error", "learner", "target", "hypothesis"]
    worst = browser.each("#table-runs tbody tr:first-child", CELLS)[0]
    assert worst[:5] == ["run000001199", "0.9", "greedy-cv", "hag", "</script><i>"]
    assert "shufflelab export results/paper run000001199" in browser.each("pre")


def test_sorting_is_by_value_and_reaches_every_row(browser, site):
    runs = pd.read_csv(site / "paper/runs.csv")
    browser.open(site / "paper/report.html")
    _, button = column(browser, "#table-runs", "seconds to fit")
    for is_descending in False, True:
        browser.press(button)
        expected = sorted(runs["fit_seconds"], reverse=is_descending)[:200]
        shown, _ = column(browser, "#table-runs", "seconds to fit")
        assert list(map(float, shown)) == pytest.approx(expected, rel=0.006)
    assert browser.each("#table-runs [aria-sort=descending]") == ["seconds to fit"]
    for _ in range(2):
        browser.press("#table-runs .more")
    assert sorted(column(browser, "#table-runs", "run id")[0]) == runs["run_id"].tolist()
    assert not browser.each("#table-runs .more")

    for expected in ["16", "24"], ["24", "16"]:
        browser.press(column(browser, "#table-error", "n")[1])
        assert column(browser, "#table-error", "n")[0] == expected
    cells = ["10", "", "all", "9 ± 1", "-2", "1,000", "1e-05"]
    rows = f"{cells}.map(text => ({{cells: [text]}}))"
    ordered = browser.value(f"sortedRows({rows}, 0, -1).map(row => row.cells[0])")
    assert ordered == ["1,000", "10", "9 ± 1", "1e-05", "-2", "all", ""]


def test_runs_can_be_searched_and_narrowed_to_a_learner(browser, site):
    runs = pd.read_csv(site / "paper/runs.csv").sort_values("test_error")
    browser.open(site / "paper/report.html")
    browser.type("#table-runs input", runs["run_id"].iloc[0].upper())
    assert column(browser, "#table-runs", "run id")[0] == [runs["run_id"].iloc[0]]
    browser.open(site / "paper/report.html")
    browser.press("#table-runs select[data-column='2']", "ArrowRight")
    assert set(column(browser, "#table-runs", "learner")[0]) == {"greedy"}
    assert browser.each("#table-runs [role=status]")[0].startswith("600 of 1,200 rows match.")


def test_a_download_holds_the_runs_that_the_filters_show(browser, site, tmp_path):
    browser.send("Page.setDownloadBehavior", behavior="allow", downloadPath=str(tmp_path))
    browser.open(site / "paper/report.html")
    for heading in "learner", "n":
        place = browser.each("#table-runs th").index(heading)
        browser.press(f"#table-runs select[data-column='{place}']", "ArrowRight")
    for name in "runs.csv", "runs.tex":
        browser.events.clear()
        browser.press(f"#table-runs [download^='{name}']")
        browser.wait_for("Page.downloadProgress", state="completed")
    wanted = pd.read_csv(site / "paper/runs.csv").query("learner == 'greedy' and n == 16")
    wanted = wanted.sort_values("test_error", ascending=False, ignore_index=True)
    pd.testing.assert_frame_equal(pd.read_csv(tmp_path / "runs.csv"), wanted)
    head, _, rest = (tmp_path / "runs.tex").read_text().partition("\\midrule\n")
    *rows, rule, end = rest.splitlines()
    assert [row.split()[0] for row in rows] == wanted["run_id"].tolist()
    assert ("toprule" in head, rule, end) == (True, r"\bottomrule", r"\end{tabular}")
    text = 'a,b\n1,"x\n""y"\n2,z\n'
    assert browser.value(f"csvRows({text!r}, [1, 0])") == 'a,b\n2,z\n1,"x\n""y"\n'


def test_a_download_follows_a_sort_without_a_filter(browser, site, tmp_path):
    browser.send("Page.setDownloadBehavior", behavior="allow", downloadPath=str(tmp_path))
    browser.open(site / "paper/report.html")
    browser.press(column(browser, "#table-runs", "run id")[1])
    browser.press(column(browser, "#table-runs", "run id")[1])
    browser.press("#table-runs [download^='runs.csv']")
    browser.wait_for("Page.downloadProgress", state="completed")
    ids = pd.read_csv(tmp_path / "runs.csv")["run_id"].tolist()
    assert ids == sorted(pd.read_csv(site / "paper/runs.csv")["run_id"], reverse=True)


def test_after_going_back_the_rows_are_those_that_the_menus_choose(browser, site):
    browser.open(site / "paper/report.html")
    browser.press("#table-runs select[data-column='2']", "ArrowRight")
    browser.open(site / "all/report.html")
    browser.events.clear()
    browser.value("history.back()")
    browser.wait_for("Page.loadEventFired")
    later = "new Promise(resolve => setTimeout(resolve, 300))"
    browser.send("Runtime.evaluate", expression=later, awaitPromise=True)
    assert browser.each("#table-runs select[data-column='2']", "e.value") == ["greedy"]
    assert set(column(browser, "#table-runs", "learner")[0]) == {"greedy"}


def test_a_runs_id_opens_its_model(browser, site):
    browser.open(site / "paper/report.html")
    assert "repeat 0" in browser.each("#models h3")[0]
    browser.press("#table-runs tbody button")
    browser.send("Runtime.evaluate", expression="keptModels", awaitPromise=True)
    assert browser.each("#models h3") == ["Run run000001199: n = 24, greedy-cv, repeat 299"]
    assert "</script><i>" in browser.each(".whole-model")[0]
    assert not browser.each(".whole-model i")
    browser.send("Runtime.evaluate", expression="showModel('later')", awaitPromise=True)
    assert "model_of('later')" in browser.each(".whole-model pre")[0]


def test_a_row_of_means_stays_last(browser, site):
    browser.open(site / "paper/report.html")
    for expected in ["b", "a", "mean"], ["a", "b", "mean"]:
        browser.press(column(browser, "#table-tasks", "accuracy")[1])
        assert column(browser, "#table-tasks", "task")[0] == expected


def test_the_archive_holds_every_page_and_the_index_alone_has_no_dead_link(browser, site, tmp_path):
    zipfile.ZipFile(site / "all/reports.zip").extractall(tmp_path)
    browser.open(tmp_path / "reports/all/report.html")
    links = {urlsplit(link).path for link in browser.each("a:not([download])", "e.href")}
    assert links == {str(tmp_path / "reports" / page) for page in PAGES}
    assert all(map(os.path.isfile, links))
    assert not browser.each("#alone")
    browser.open(tmp_path / "reports/paper/report.html")
    assert browser.each("#back a")
    browser.open(Path(shutil.copy(site / "all/report.html", tmp_path)))
    assert "reports.zip" in browser.each("#alone")[0]
    assert set(browser.each("a:not([download])", "e.getAttribute('href')[0]")) == {"#"}


def test_the_first_column_stays_in_view(browser, site):
    browser.open(site / "paper/report.html", width=375)
    assert browser.each("#table-runs .scroll", "(e.scrollTo(999, 0), e.scrollLeft > 300)") == [True]
    assert 0 < min(browser.each("#table-runs td:first-child", "e.getBoundingClientRect().x")) < 30


def test_a_page_sent_on_its_own_offers_its_files(browser, site, tmp_path):
    shutil.copy(site / "paper/report.html", tmp_path)
    saved = tmp_path / "saved"
    browser.send("Page.setDownloadBehavior", behavior="allow", downloadPath=str(saved))
    browser.open(tmp_path / "report.html")
    assert min(browser.each("figure, .table", "e.querySelectorAll('[download]').length")) == 2
    # runs.csv is large enough to be embedded compressed.
    assert "runs.csv.gz" in browser.each("[download]", "e.download")
    for file in "figures/main.pdf", "figures/main.csv", "tables/error.tex", "runs.csv":
        name = file.rpartition("/")[2]
        browser.events.clear()
        browser.press(f"[download^='{name}']")
        browser.wait_for("Page.downloadProgress", state="completed")
        assert (saved / name).read_bytes() == (site / "paper" / file).read_bytes()


def test_the_link_back_is_there_only_beside_the_index(browser, site, tmp_path):
    shutil.copytree(site / "broken", tmp_path / "broken")
    shutil.copy(site / "broken/report.html", tmp_path)
    for folder, count in (site / "broken", 1), (tmp_path / "broken", 0), (tmp_path, 0):
        browser.open(folder / "report.html")
        assert browser.each("#back a", "e.href") == [(site / "all/report.html").as_uri()] * count


def test_a_report_of_failed_runs_says_so_and_why(browser, site):
    for page in "all", "broken":
        browser.open(site / page / "report.html")
        assert "4 of 4 runs are missing (4 error)." in browser.each(".warning")[0]
    assert column(browser, "#table-failed", "message")[0] == ["ValueError: <b>no</b>"] * 4
    assert not browser.each("#log pre")
    browser.press("#log summary")
    assert browser.each("#log pre") == ["Traceback (most recent call last): <module>"]


def test_printing_loses_no_column_and_no_folded_section(browser, site):
    browser.open(site / "paper/report.html", width=690, script=False)  # A4, less its margins
    assert not browser.each("#settings pre")
    browser.send("Emulation.setEmulatedMedia", media="print")
    assert "seed: 2014" in browser.each("#settings pre")[0]
    room = browser.each("table", "(e.closest('.wide') ? 945 : 690) - e.offsetWidth")
    assert len(room) == browser.value("document.querySelectorAll('table').length")
    assert min(room) >= 0
