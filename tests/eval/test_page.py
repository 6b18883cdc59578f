from html.parser import HTMLParser

from support.model_server import Answer
from support.repos import CHARTER

MARKUP = '"><script>alert(1)</script><img src=x> $chart'


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.tags, self.attributes, self.text = [], set(), ""
        self.feed(source)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes |= {name for name, _ in attributes}

    def handle_data(self, data):
        self.text += data


def test_the_report_stands_alone_and_shows_markup_as_text(study):
    study.repo.replace(CHARTER, "D-1 Rule number 1\n", f"D-1 Title `{MARKUP}`\n")
    finding = {"line": 1, "id": "D-1", "severity": "HIGH", "reason": f"Reason {MARKUP}"}
    study.replies |= {
        "rewrite": {"summary": f"Summary {MARKUP} \ud800"},
        "rank": {"ranking": ["D-1", f"Id {MARKUP}"]},
        "review": Answer(f"Error {MARKUP}", status=400),
        "critical": {"critical": [{"id": "D-1", "harm": f"Harm {MARKUP}"}]},
        "judge": study.verdict(distortions=[finding], comment=f"Comment {MARKUP}"),
    }
    study.run("--html", "out/report.html")
    page = Page(study.repo.read("out/report.html"))
    assert not {"script", "img", "link", "iframe"} & set(page.tags)
    assert not {"src", "href"} & page.attributes
    assert (page.tags.count("svg"), page.tags.count("article")) == (4, 4)
    for origin in ("Summary", "Id", "Error", "Harm", "Reason", "Comment"):
        assert f"{origin} {MARKUP}" in page.text


def test_a_report_replaces_an_earlier_one_and_has_every_run(study):
    study.run("--html", "report.html", only="offline", judged=False)
    assert study.run("--html", "report.html", "--runs", "2", only="offline", judged=False).code == 0
    page = Page(study.repo.read("report.html"))
    assert page.tags.count("article") == 2
    assert "Score" not in page.text
