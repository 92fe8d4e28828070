//! The language and its library, one expression a line.

use crate::current;
use kubehale_sdk::Status;

const TRUE: &str = r#"
    1 + 2 * 3 - 8 / 2 % 3 == 6 && -7 / 2 == -3 && -7 % 2 == -1 && --1 == 1 && !!true
    -9223372036854775808 < 0 && 0xffu == 255u && .5e1 == 5.0 && 1.0 / 0.0 > 1e308
    (false ? 1 : true ? 2 : 3) == 2 // and a comment
    type(spec.replicas) == int && type(spec.whole) == double && type(spec) == map && type(spec.none) == null_type
    spec.replicas == spec.whole && spec.replicas > spec.ratio && 2u >= spec.replicas && -1 < 0u && 1 != '1'
    (nope || true) && !(nope && false) && [0, 1].exists(n, 1 / n == 1) && ![0, 2].all(n, 1 / n == 1)
    'a' in spec.zones && 'phase' in status && !(1 in status) && 2.0 in [1, 2] && {1: 'a'}[1u] == 'a'
    spec.zones + ['c'] == ['a', 'b', 'c'] && spec.zones[1] == 'b' && metadata.annotations == {'acme.example/tier': 'gold'}
    has(spec.none) && !has(spec.other) && has(metadata.annotations.`acme.example/tier`)
    [1, 2, 3].map(n, n > 1, n * n) == [4, 9] && [1, 2].exists_one(n, n > 1) && ![2, 2].exists_one(n, n > 1)
    [[1]].all(kind, kind.all(kind, kind == 1)) && kind == 'Widget' && status.exists(key, key == 'phase')
    '\x41\101\u00e9\n' == "AAé" + '''\n''' && r'\n'.size() == 2 && size(b'é\xff') == 3 && 'é' > 'z'
    status.?conditions.orValue([]).size() == 3 && status.?other.deeper.orValue(1) == 1 && spec.zones.orValue([]) != []
    !spec.zones[?2].hasValue() && spec.?none.hasValue() && !has(status.?a.b) && !spec.?other[nope].hasValue()
    spec.?replicas.optMap(n, n + 1).value() == 3 && spec.?a.or(spec.?b).optFlatMap(n, nope) == optional.none()
    [?spec.?a, ?optional.of(1)] == [1] && {?'a': optional.ofNonZeroValue('')} == {}
    spec.zones.last().value() == 'b' && !spec.empty.first().hasValue() && [spec.?a, spec.?ratio].unwrapOpt() == [0.5]
    'née'.charAt(1) == 'é' && 'néné'.indexOf('n', 1) == 2 && 'néné'.lastIndexOf('é', 2) == 1 && 'n'.lastIndexOf('n', 1) == -1
    ' Éa '.trim().upperAscii().reverse() == 'AÉ' && 'ÉA'.lowerAscii() == 'Éa' && 'néné'.substring(1, 3) == 'én'
    'a-b-c'.replace('-', '', 1) == 'ab-c' && 'a-b-c'.split('-', 2) == ['a', 'b-c'] && 'né'.split('').join('/') == 'n/é'
    status.phase.matches('^St.+g$') && matches('b', spec.zones[1]) && 'abc'.contains('b') && 'abc'.startsWith('a')
    '%s %d%% %.1f %e %X %b'.format([{'k': [null]}, 5, 0.25, 1500, 'z', -5]) == '{k: [null]} 5% 0.2 1.500000e+03 7A -101'
    strings.quote('a"\n') == r'"a\"\n"'
    sets.contains(spec.zones, ['b']) && sets.equivalent([1, 1], [1.0]) && !sets.intersects(spec.zones, ['c'])
    base64.encode(b'up') == 'dXA=' && string(base64.decode('dXA')) == 'up'
    int('-4') == -4 && int(2.9) == 2 && uint(1) == 1u && double('1.5') == 1.5 && bool('True') && string(2e6) == '2e+06'
    timestamp('2024-02-28T23:00:00-01:00') + duration('1.5h') == timestamp('2024-02-29T01:30:00Z')
    [timestamp(0)].all(t, t.getDayOfWeek() == 4 && t.getMonth() == 0 && t.getDate() == 1 && t.getHours('-02:00') == 22)
    string(timestamp(90) - timestamp(0)) == '90s' && duration('-1h1m').getMinutes() == -61
    type(duration('0')) == google.protobuf.Duration && string(timestamp(1)) == '1970-01-01T00:00:01Z'
"#;

const ERRORS: &str = r#"
    9223372036854775807 + 1
    -9223372036854775808 % -1
    0u - 1u
    1 + 1.0
    'a' < 1
    0.0 / 0.0 < 1.0
    int(1e19)
    uint(-1)
    string(b'\xff')
    {'a': 1, 'a': 2}
    {1.5: 1}
    [1][0.5]
    [?1]
    'a'.substring(2)
    'ab'.substring(1, 0)
    '%d'.format(['a'])
    '%s'.format([])
    '%.9999999f'.format([1.0])
    [1].join()
    base64.decode('*')
    timestamp('2023-02-29T00:00:00Z')
    timestamp(253402300800)
    timestamp(0).getHours('Europe/Paris')
    duration('1d')
    duration('99999999999999999999999999999999999999h')
"#;

fn lines(table: &str) -> impl Iterator<Item = &str> {
    table.trim().lines().map(str::trim)
}

#[test]
fn these_are_true_and_their_negations_are_not() {
    for line in lines(TRUE) {
        let reason = |expression: &str| current(expression).map(|verdict| verdict.reason);
        assert_eq!(reason(line).as_deref(), Ok("Current"), "{line}");
        assert_eq!(reason(&format!("!({line}\n)")).as_deref(), Ok("NotCurrent"), "{line}");
    }
}

#[test]
fn these_are_errors_at_run_time() {
    for line in lines(ERRORS) {
        assert!(current(&format!("size([{line}]) == 1")).is_err(), "{line}");
        assert_eq!(current(&format!("size([{line}]) == 1 || true")).unwrap().status, Status::Healthy, "{line}");
    }
}

#[test]
fn depth_is_limited_and_length_is_not() {
    let nested = |depth| format!("{}true{}", "(".repeat(depth), ")".repeat(depth));
    assert_eq!(current(&nested(99)).unwrap().status, Status::Healthy);
    assert_eq!(current(&nested(100_000)).unwrap_err(), "current:1:101: this is nested more than 100 deep");
    assert!(current(&"1 + ".repeat(100_000)).unwrap_err().contains("more than 250 operations"));
    assert_eq!(current(&("false || ".repeat(10_000) + "true")).unwrap().status, Status::Healthy);
}
