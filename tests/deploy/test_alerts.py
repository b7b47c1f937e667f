"""deploy/alerts.yaml, under promtool and against a running server's metrics."""

import re
import subprocess
from pathlib import Path

from prometheus_client.parser import text_string_to_metric_families

from tests.support.servers import ROOT
from tests.support.tools import need

ALERTS = ROOT / "deploy/alerts.yaml"


def promtool(*arguments, given=None):
    command = [need("promtool"), *arguments]
    done = subprocess.run(command, input=given, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def metrics_after_a_move(served):
    match = served.create()
    match.step()
    match.stream().close()
    served.get("/v1/me/stream")
    return served.metrics()


def test_each_alert_fires_on_its_fault_and_not_otherwise():
    promtool("check", "rules", ALERTS)
    promtool("test", "rules", Path(__file__).with_name("alerts_test.yaml"))


def test_the_metrics_pass_promtool(served):
    promtool("check", "metrics", given=metrics_after_a_move(served))


def test_every_series_that_an_alert_selects_is_served(served):
    families = text_string_to_metric_families(metrics_after_a_move(served))
    samples = [sample for family in families for sample in family.samples]
    selectors = re.findall(r'(deathdeck_\w+)(?:\{(\w+)=(~?)"(.*?)")?', ALERTS.read_text())
    assert selectors
    for name, label, is_pattern, value in selectors:
        served = [sample.labels for sample in samples if sample.name == name]
        assert served, name
        if label:
            values = {labels[label] for labels in served}
            wanted = set(value.split("|")) if is_pattern else {value}
            assert label == "status" or wanted <= values, (name, value)


def test_the_manual_lists_every_metric(served):
    served = set(re.findall(r"^# TYPE (\w+)", metrics_after_a_move(served), re.MULTILINE))
    manual = (ROOT / "docs/operations.md").read_text()
    assert set(re.findall(r"^\| `(deathdeck_\w+)`", manual, re.MULTILINE)) == served
