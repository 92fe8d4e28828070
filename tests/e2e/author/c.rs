use crate::language::Language;

const C: Language = Language {
    name: "c",
    example: "c",
    source: "rule.c",
    checks: &[
        "sh -c 'for file in *.c kubehale-sdk/*.c; do zig cc --target=wasm32-wasi -Ikubehale-sdk -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror -c $file -o lint.o || exit; done'",
    ],
    install_command: "brew install zig",
    guest: include_str!("guests/guest.c"),
    prints_and_tells_time: true,
};

language_tests!(C);
language_tests!(C, builds_reproducibly);

#[test]
fn assertions_options_and_escapes_work() {
    let dir = C.built_guest();
    let case = |name: &str, spec: &str, rest: &str| {
        dir.write(name, format!(r#"{{"apiVersion": "acme.example/v1", "kind": "Guest", "spec": {spec}}}"#));
        format!("- {{name: {name}, object: {name}, {rest}}}\n")
    };
    let cases = [
        case("assert", r#"{"do": "assert"}"#, "expect: {error: rule-error, messageContains: 'Assertion failed: !kh_'}"),
        case("paused", r#"{"do": "echo", "paused": true}"#, "expect: {status: healthy}"),
        case("refused", "{}", "params: {refuse: 1}, expect: {error: params-refused}"),
        case(
            "escapes",
            r#"{"do": "loop", "d\u006f": "ech\u006F", "target": "\u00e9\u5927\ud83d\ude00\u0000\/\"]}"}"#,
            "expect: {status: healthy, message: 'é大😀\u{fffd}/\"]}'}",
        ),
    ];
    dir.write("cases.yaml", cases.concat()).kubehale("test").exits(0).says("4 passed");
}

#[test]
fn values_are_read_as_what_they_are_and_nothing_else() {
    // As an integer, a number and a time, with 7 for none; and whether it is empty.
    let readings = [
        ("-9223372036854775808", "-9223372036854775808 -9.22337e+18 7 0"),
        ("9223372036854775808", "7 9.22337e+18 7 0"),
        ("3.0", "3 3 7 0"),
        ("2.5e1", "7 25 7 0"),
        (r#""-1""#, "-1 7 7 0"),
        (r#""-""#, "7 7 7 0"),
        (r#""""#, "7 7 7 1"),
        ("null", "7 7 7 1"),
        ("{}", "7 7 7 1"),
        (r#"[["]"]]"#, "7 7 7 0"),
        (r#""2024-02-29T23:30:00.25-00:30""#, "7 7 1709251200 0"),
        (r#""2024-13-01T00:00:00Z""#, "7 7 7 0"),
        (r#""2023-02-29T00:00:00Z""#, "7 7 7 0"),
        (r#""2024-01-01T00:00:00+24:00""#, "7 7 7 0"),
        (r#""2024-02-29T23:30:00""#, "7 7 7 0"),
    ];
    let values: Vec<String> = readings.iter().enumerate().map(|(n, (json, _))| format!(r#""é{n}": {json}"#)).collect();
    let spec = format!(r#"{{"do": "echo", "values": {{{}}}}}"#, values.join(","));
    let object = format!(r#"{{"apiVersion": "acme.example/v1", "kind": "Guest", "spec": {spec}}}"#);
    let logs: Vec<String> = readings.iter().enumerate().map(|(n, (_, read))| format!("é{n}: {read}")).collect();
    assert_eq!(C.built_guest().eval("--rule rule.wasm --logs", object).results("logs"), [serde_json::json!(logs)]);
}
