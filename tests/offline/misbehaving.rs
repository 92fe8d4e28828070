//! A rule that breaks is `unknown` with a typed error, and stops nothing else.

use crate::guest::{Guest, INPUT, set_message};
use crate::probe::{self, asking};
use kubehale_tests::Workdir;
use serde_json::json;

const HOST: &str = r#"(import "kubehale:rule/host@0.1.0" (instance $host (export "now" (func (result s64)))))"#;

#[test]
fn an_endless_loop_runs_out_of_fuel() {
    Guest::running("(loop (br 0))").breaks("fuel-exhausted", "raise limits.fuel");
    Guest::running("(call $again)")
        .with("(func $again (return_call $again))")
        .breaks("fuel-exhausted", "units of fuel");
}

#[test]
fn so_does_one_while_starting() {
    Guest::running("").with("(func $start (loop (br 0))) (start $start)").breaks("fuel-exhausted", "units of fuel");
}

#[test]
fn calls_to_the_host_and_bulk_instructions_cost_fuel_by_their_work() {
    let fuel = |guest: Guest| guest.result("")["fuel"].as_u64().unwrap();
    assert!(fuel(Guest::running("")) < 100);
    assert!(
        fuel(Guest::running("(drop (call $now))").declaring(HOST).calling("now", r#"$host "now""#, "(result i64)"))
            > 200
    );
    assert!(fuel(Guest::running("(memory.fill (i32.const 64) (i32.const 1) (i32.const 200000))")) > 10_000);
    assert!(fuel(Guest::running(&"(drop (memory.grow (i32.const 0)))".repeat(10))) > 500);
    let caught = "(block $caught (try_table (catch_all $caught) (throw $oops)))";
    assert!(fuel(Guest::running(caught).with("(tag $oops)")) > 200);
}

#[test]
fn endless_recursion_is_a_trap() {
    Guest::running("(call $deeper)").with("(func $deeper (call $deeper))").breaks("trap", "call stack exhausted");
}

#[test]
fn a_crash_is_a_trap() {
    Guest::running("unreachable").breaks("trap", "unreachable");
    Guest::running("(drop (i32.load (i32.const -1)))").breaks("trap", "out of bounds");
    Guest::running("(throw $oops)").with("(tag $oops)").breaks("trap", "exception");
}

#[test]
fn a_caught_exception_is_no_fault() {
    let guest = Guest::running("(block $caught (try_table (catch $oops $caught) (throw $oops)) unreachable)");
    assert_eq!(guest.with("(tag $oops)").result("")["status"], "healthy");
}

#[test]
fn memory_and_tables_are_limited_however_they_are_asked_for() {
    Guest::running("(loop (drop (memory.grow (i32.const 16))) (br 0))").breaks("memory-limit", "64 MiB");
    Guest::running("").with("(memory 2000)").breaks("memory-limit", "64 MiB");
    Guest::running("").with("(memory 600) (memory 600)").breaks("memory-limit", "64 MiB");
    let grow = "(drop (table.grow (ref.null func) (i32.const 2000000)))";
    Guest::running(grow).with("(table 1 funcref)").breaks("memory-limit", "grows a table");
}

#[test]
fn growth_past_a_declared_maximum_fails_and_is_not_counted() {
    let grow = "(if (i32.ne (memory.grow $own (i32.const 500)) (i32.const -1)) (then unreachable))";
    Guest::running(&grow.repeat(4)).with("(memory $own 1 2)").eval("").exits(0);
}

#[test]
fn handles_are_limited() {
    Guest::running("(loop (drop (call $open)) (br 0))")
        .declaring(
            r#"(import "wasi:cli/stdin@0.2.0" (instance $cli
              (export "stream" (type $stream (sub resource))) (export "get-stdin" (func (result (own $stream))))))"#,
        )
        .calling("open", r#"$cli "get-stdin""#, "(result i32)")
        .breaks("trap", "handle limit");
}

/// wasmtime copies such text itself, and takes no fuel for it.
#[test]
fn text_cannot_be_passed_within_a_rule() {
    let takes_text = r#"(core module $m (memory (export "m") 4) (func (export "f") (param i32 i32))
          (func (export "r") (param i32 i32 i32 i32) (result i32) (i32.const 0)))
        (core instance $i (instantiate $m))
        (alias core export $i "m" (core memory $own))
        (alias core export $i "r" (core func $r))
        (alias core export $i "f" (core func $f))
        (func $take (param "text" string) (canon lift (core func $f) (memory $own) (realloc $r)))"#;
    let beside =
        |inner: &str| Guest::running("").declaring(&format!("(component $c {inner}) (instance (instantiate $c))"));
    beside(takes_text).is_refused("composed of others");
    beside(&takes_text.replace("(i32.const 0)", "unreachable")).eval("").exits(0);
    beside("(alias outer 1 0 (core module))").is_refused("composed of others");
    let twice = format!("(component (component $c {takes_text}) {})", "(instance (instantiate $c))".repeat(2));
    Guest::running("").declaring(&twice).is_refused("composed of others");
    Guest::running("(call $pass (i32.const 0) (i32.const 100000))")
        .declaring(takes_text)
        .calling("pass", "$take", "(param i32 i32)")
        .breaks("trap", "cannot enter component instance");
}

#[test]
fn only_stable_proposals_that_a_rule_needs_are_taken() {
    for items in ["(memory 1 1 shared)", "(memory i64 1)", "(memory 1 (pagesize 1))", "(type (struct))"] {
        Guest::running("").with(items).is_refused("component");
    }
}

#[test]
fn floating_point_is_the_same_on_every_processor() {
    let nan = "(i32.reinterpret_f32 (f32.sqrt (f32.convert_i32_s (i32.sub (i32.const 0) (local.get $length)))))";
    let relaxed = "(i32x4.extract_lane 0 (i32x4.relaxed_trunc_f32x4_s (f32x4.splat (f32.const 1e20))))";
    for (value, expected) in [(nan, "0x7fc00000"), (relaxed, "0x7fffffff")] {
        Guest::running(&format!("(if (i32.ne {value} (i32.const {expected})) (then unreachable))")).eval("").exits(0);
    }
}

#[test]
fn exceptions_count_as_memory() {
    let tag = format!("(tag $oops (param {}))", "i64 ".repeat(200));
    let throw = format!("(loop $again (try_table (catch_all $again) (throw $oops {})))", "(i64.const 1)".repeat(200));
    Guest::running(&throw).with(&tag).breaks("memory-limit", "64 MiB");
}

#[test]
fn a_verdict_that_is_not_one_is_a_trap() {
    Guest::running("(i32.store8 (i32.const 4) (i32.const 7))").breaks("trap", "discriminant");
    Guest::running(&set_message("(i32.const -16)", "(i32.const 8)")).breaks("trap", "out of bounds");
    let not_text =
        Guest::running(&set_message("(i32.const 64)", "(i32.const 1)")).with(r#"(data (i32.const 64) "\ff")"#);
    not_text.breaks("trap", "utf-8");
}

#[test]
fn a_huge_verdict_is_refused() {
    Guest::running(&set_message("(i32.const 0)", "(i32.const 65537)")).breaks("output-limit", "64 KiB");
    let huge =
        format!("(drop (memory.grow (i32.const 900))) {}", set_message("(i32.const 64)", "(i32.const 50000000)"));
    Guest::running(&huge).breaks("output-limit", "1 MiB");
    let causes = "(i32.store (i32.const 36) (i32.const 64)) (i32.store (i32.const 40) (i32.const 33))";
    Guest::running(causes).breaks("output-limit", "32 causes");
}

#[test]
fn a_rules_own_errors_reach_the_user() {
    let specs = [
        json!({"do": "panic", "text": "index 3 is out of range"}),
        json!({"do": "error", "text": "x".repeat(10_000)}),
        json!({"do": "log", "text": "chatter", "times": 10_000}),
        json!({"do": "say", "text": "x", "times": 65_000}),
    ];
    let ran = probe::eval("", &specs.map(asking)).exits(1).says("index 3 is out of range").says("src/lib.rs:");
    assert_eq!(json!(ran.results("error/kind")), json!(["rule-error", "rule-error", "output-limit", null]));
    assert_eq!(ran.results("message")[1], "x".repeat(4096) + "…");
}

#[test]
fn escapes_do_not_reach_the_terminal() {
    let text = "a\u{1b}[2J\u{9b}31m\u{7}\r\nhealthy\u{202e}\u{7f}z";
    let mut object = asking(json!({"do": "say", "text": text}));
    object["metadata"]["name"] = text.into();
    let dir = probe::bound_with("");
    let (table, json) = (dir.start("eval -", object.to_string()).finish(), dir.eval("", object.to_string()));
    assert_eq!(json.results("message"), [text]);
    assert_eq!(table.stdout.lines().count(), 3);
    let error = dir.eval("", json!([text]).to_string()).exits(2);
    for output in [table.stdout, json.stdout, error.stderr] {
        assert!(output.chars().all(|c| c == '\n' || matches!(c, ' '..='~')), "{output:?}");
    }
}

#[test]
fn another_import_is_refused_by_name() {
    for name in [
        "acme:net/dial@1.0.0",
        "wasi:keyvalue/store@0.2.0",
        "wasi:cli/stdout@0.3.0",
        "kubehale:rule/host@0.2.0",
        "dial",
    ] {
        Guest::running("")
            .declaring(&format!(r#"(import "{name}" (instance (export "open" (func))))"#))
            .is_refused(name);
    }
}

#[test]
fn what_is_not_a_rule_is_refused_before_anything_is_judged() {
    let whole = Guest::running("").bytes();
    let wrong_type = r#"(component (core module $m (func (export "f"))) (core instance $i (instantiate $m))
        (alias core export $i "f" (core func $f)) (func (export "evaluate") (canon lift (core func $f))))"#;
    for (bytes, message) in [
        (Vec::new(), "not a WebAssembly component"),
        (wat::parse_str("(module)").unwrap(), "a core WebAssembly module"),
        (wat::parse_str("(component)").unwrap(), "exports no `evaluate`"),
        (wat::parse_str(wrong_type).unwrap(), "`evaluate` has another type"),
        (whole[..whole.len() / 2].to_vec(), "the component is"),
        (Guest::running("i32.add").bytes(), "not valid WebAssembly"),
        ([whole, vec![0; 64 << 20]].concat(), "larger than 64 MiB"),
    ] {
        let dir = Workdir::new();
        dir.write("kubehale.yaml", "rules: [{module: r.wasm, match: {group: test.example, kind: Guest}}]");
        assert_eq!(dir.write("r.wasm", bytes).eval("", INPUT).exits(2).says("r.wasm").says(message).stdout, "");
    }
}
