from datetime import UTC, datetime

import pytest

import kubehale
from kubehale import Cause, Object, Verdict, degraded, failed, healthy, lookup, progressing, rule
from kubehale.testing import judge


def with_ready(**fields):
    return {"metadata": {"generation": 3}, "status": {"conditions": [{"type": "Ready", **fields}]}}


@pytest.mark.parametrize(
    ("value", "expected"),
    [(3, 3), ("-1", -1), (3.0, 3), (3.5, None), (True, None), ("7d9c", None), ("²", None), ("9" * 5000, None)],
)
def test_what_counts_as_an_integer(value, expected):
    assert Object(n=value).integer("n") == expected


def test_no_shape_makes_a_reader_fail():
    for junk in None, 7, "text", [None, 7], {"labels": [], "conditions": {"a": 1}}:
        judged = Object(metadata=junk, status=junk)
        assert (judged.name, judged.labels, judged.generation, judged.time("status")) == ("", {}, None, None)
        assert (judged.conditions(), judged.condition("Ready"), judged.objects("status")) == ([], None, [])


def test_a_time_needs_a_zone_and_loses_its_fraction():
    times = Object(zoned="2026-03-01t13:00:00.999999999+01:00", local="2026-03-01T12:00:00")
    assert (times.time("zoned"), times.time("local")) == (datetime(2026, 3, 1, 12, tzinfo=UTC), None)


def test_each_check_can_be_skipped():
    judged = {
        "metadata": {"deletionTimestamp": "2026-01-01T00:00:00Z", "generation": 2},
        "spec": {"suspend": True},
        "status": {"observedGeneration": -1},
    }
    checks = ["deletion", "paused", "generation"]
    statuses = [judge(rule(skip=checks[:count])(lambda _: healthy()), judged).status for count in range(4)]
    assert statuses == ["terminating", "suspended", "progressing", "healthy"]
    with pytest.raises(ValueError, match="any of"):
        rule(skip=["pause"])(lambda _: healthy())


def test_a_stale_condition_settles_nothing():
    ready = Object(with_ready(status="True", observedGeneration=2)).condition("Ready")
    assert (ready.is_true, ready.is_false, ready.of_any_generation().is_true) == (False, False, True)
    verdict = failed("Mine", because=ready, tolerable=True, finished=True, serving=True)
    assert verdict == progressing("GenerationNotObserved", verdict.message, serving=True)


def test_conditions_of_a_part_know_the_objects_generation():
    route = Object(metadata={"generation": 3}, parents=[with_ready(status="true", observedGeneration=2)["status"]])
    ready = route.condition("Ready", within=route.objects("parents")[0])
    assert (ready.status, ready.is_stale) == ("True", True)


def test_of_two_conditions_alike_the_worse_counts_in_any_order():
    entries = [{"type": "Ready", "status": "True"}, {"type": "Ready", "status": "False"}]
    for conditions in entries, entries[::-1]:
        assert Object(status={"conditions": conditions}).condition("Ready").is_false


def test_a_verdict_is_cut_to_what_the_host_takes():
    causes = [Cause("v1", "Pod", "a", "🚫" * 300)] * 40
    verdict = judge(rule(lambda _: degraded("\ud800", "x" * 4097, causes=causes, recheck_after=0.2)), {})
    assert (verdict.reason, verdict.message, verdict.recheck_after) == ("?", "x" * 4093 + "…", 1)
    assert [cause.message for cause in verdict.causes] == ["🚫" * 255 + "…"] * 32


@pytest.mark.parametrize("answer", [None, True, "healthy", healthy, healthy(message=7), Verdict("fine")])
def test_only_a_verdict_is_an_answer(answer):
    with pytest.raises((TypeError, ValueError)):
        judge(rule(lambda _: answer), {})


def test_the_case_answers_for_the_host_and_only_while_it_runs():
    tell = rule(lambda _: healthy(message=f"{kubehale.params()} {kubehale.now()} {kubehale.reports_status()}"))
    verdict = judge(tell, {}, params={"a": 1}, now=datetime(2026, 3, 1, tzinfo=UTC), reports_status=False)
    assert verdict.message == "{'a': 1} 2026-03-01 00:00:00+00:00 False"
    with pytest.raises(RuntimeError, match="no object is being judged"):
        kubehale.params()


def test_params_can_be_refused():
    with pytest.raises(KeyError, match="size"):
        judge(rule(check_params=lambda params: params["size"])(lambda _: healthy()), {})


@pytest.mark.parametrize(
    ("kind", "which", "names"),
    [
        ("Pod", {"named": "b"}, "b"),
        ("Pod", {"owned_by": "owner-a"}, "a"),
        ("Pod", {"labelled": ""}, "abc"),
        ("Pod", {"labelled": "tier"}, "ab"),
        ("Pod", {"labelled": "!tier"}, "c"),
        ("Pod", {"labelled": "tier!=web"}, "bc"),
        ("Pod", {"labelled": "tier in (web, db),tier notin (db)"}, "a"),
        ("Job", {"labelled": ""}, "unseen"),
    ],
)
def test_lookups(kind, which, names):
    def pod(name, namespace="shop", **labels):
        metadata = {"name": name, "namespace": namespace, "labels": labels}
        return {
            "apiVersion": "v1",
            "kind": "Pod",
            "metadata": metadata | {"ownerReferences": [{"uid": f"owner-{name}"}]},
        }

    @rule
    def find(_):
        found = lookup("v1", kind, **which)
        return healthy(message="unseen" if found is None else "".join(other.name for other in found))

    related = [pod("b", tier="db"), pod("a", tier="web"), pod("c"), pod("d", "elsewhere")]
    assert judge(find, {"metadata": {"namespace": "shop"}}, related=related).message == names
