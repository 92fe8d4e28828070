from kubehale import Cause
from kubehale.testing import judge

from rule import health


def test_a_widget_past_its_grace_names_its_failed_pods():
    ready = {"type": "Ready", "status": "False", "lastTransitionTime": "2025-12-31T23:59:00Z"}
    widget = {"metadata": {"uid": "blue"}, "status": {"conditions": [ready]}}
    pod = {
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": {"name": "blue-0", "ownerReferences": [{"uid": "blue"}]},
        "status": {"phase": "Failed", "message": "evicted"},
    }
    verdict = judge(health, widget, params={"graceSeconds": 60}, related=[pod])
    assert (verdict.status, verdict.causes) == ("degraded", (Cause("v1", "Pod", "blue-0", "evicted"),))
