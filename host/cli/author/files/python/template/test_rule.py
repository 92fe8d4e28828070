from kubehale.testing import judge

from rule import health


def test_ready_is_healthy():
    ready = {"status": {"conditions": [{"type": "Ready", "status": "True"}]}}
    assert judge(health, ready).status == "healthy"
