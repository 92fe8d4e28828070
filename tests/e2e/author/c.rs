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
