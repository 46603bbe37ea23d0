"""OpenAPI as a validator reads it, metrics as Prometheus does, and completions as shells run them."""

import json
import subprocess
from urllib.error import HTTPError

import pytest
from openapi_spec_validator import OpenAPIV31SpecValidator
from prometheus_client.openmetrics.parser import text_string_to_metric_families

from harness import GNUMBER, ROOT


def test_the_openapi_document_is_valid(server):
    errors = OpenAPIV31SpecValidator(json.loads(server.fetch("/openapi.json"))).iter_errors()
    assert [f"{list(error.absolute_path)}: {error.message[:200]}" for error in errors] == []


def test_metrics_parse_count_what_happened_and_are_documented(lab, server):
    server.create("secret-class", rounds=25, start_when_players=1, bots=["random"])
    lab.start(GNUMBER, "bot", "last", "--server", server.tcp, "--league", "secret-class", "--name", "ada").ends()
    with pytest.raises(HTTPError):
        server.call("/absent")

    text = server.fetch("/metrics").decode()
    families = list(text_string_to_metric_families(text))
    values = {(s.name, *s.labels.values()): s.value for family in families for s in family.samples}
    assert values["gnumber_rounds_total",] == 25
    assert values["gnumber_submissions_total",] == 50
    assert values["gnumber_leagues", "finished"] == values["gnumber_leagues", "waiting"] == 1
    assert values["gnumber_refusals_total", "not_found"] == 1
    assert values["gnumber_commit_seconds_count",] >= 25
    assert values["gnumber_commit_failures_total",] == 0
    assert values["gnumber_connections",] >= 1
    assert "secret-class" not in text and "ada" not in text

    manual = (ROOT / "docs/hosting.md").read_text(encoding="utf-8")
    assert [family.name for family in families if family.name not in manual] == []


@pytest.mark.parametrize(
    ("shell", "script", "offered"),
    [
        (
            "bash",
            "source _gnumber; COMP_WORDS=(gnumber serve --pub) COMP_CWORD=2; _gnumber gnumber --pub serve;"
            " echo $COMPREPLY",
            "--public-url",
        ),
        ("fish", "source _gnumber; complete --do-complete 'gnumber serve --pub'", "--public-url"),
        # zsh completes only on a terminal, so this stops at loading the script.
        ("zsh", "autoload compinit; compinit -uD; source ./_gnumber; echo $_comps[gnumber]", "_gnumber"),
    ],
)
def test_a_shell_takes_its_completions(lab, shell, script, offered):
    (lab.folder / "_gnumber").write_bytes(subprocess.check_output([GNUMBER, "completions", shell]))
    ran = lab.start(shell, "-c", script, env={"HOME": str(lab.folder)}).ends()
    assert (ran.stdout.split()[:1], ran.stderr) == ([offered], "")
