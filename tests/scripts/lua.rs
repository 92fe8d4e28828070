//! The Lua interpreter, through the library.

use kubehale::{Binding, Checker, KindMatch, Outcome, RuleErrorKind, Status};
use serde_json::{Value, json};
use std::time::{Duration, SystemTime};

const NOW: u64 = 1_767_323_045;

fn checker_with(params: Value) -> kubehale::Result<Checker> {
    let binding = Binding::module("builtin:lua")?.params(&params)?.matching(KindMatch::new("*", "*"));
    let builder = Checker::builder().cache_dir(kubehale_tests::build_dir().join("test-cache")).keep_logs(true);
    builder.now(SystemTime::UNIX_EPOCH + Duration::from_secs(NOW)).bind(binding).build()
}

fn checker(script: &str) -> Checker {
    checker_with(json!({"script": script})).unwrap()
}

fn widget(status: Value) -> Value {
    json!({"apiVersion": "acme.example/v1", "kind": "Widget", "metadata": {"generation": 2}, "status": status})
}

fn run(script: &str) -> Outcome {
    checker(script).evaluate(&widget(json!({}))).unwrap()
}

#[track_caller]
fn error_of(script: &str) -> (RuleErrorKind, String) {
    let outcome = run(script);
    let error = outcome.error().unwrap_or_else(|| panic!("{script} gave {outcome:?}"));
    assert!(!outcome.passes());
    (error.kind(), error.message().to_owned())
}

/// A script whose message is all that `body` returns. It keeps `body` on line 1.
fn showing(body: &str) -> String {
    format!(
        "local function body() {body}
        end
        local function show(...)
          local texts = {{}}
          for at = 1, select('#', ...) do texts[at] = tostring((select(at, ...))) end
          return table.concat(texts, ' | ')
        end
        return {{status = 'Healthy', message = show(body())}}"
    )
}

#[test]
fn scripts_give_what_they_give_in_gopher_lua() {
    let object = r#"{"apiVersion": "acme.example/v1", "kind": "Widget", "status": {
        "big": 123456789012345680, "ratio": 0.25, "none": null, "holes": ["a", null, "b"], "empty": {},
        "text": "\"é\u0041", "yes": true, "no": false, "a key that is longer than forty bytes, and so not interned": 1}}"#;
    let lines: Vec<&str> = include_str!("dialect.txt").lines().collect();
    let cases: Vec<_> = lines.windows(2).filter_map(|pair| Some((pair[0], pair[1].strip_prefix("--> ")?))).collect();
    assert!(cases.len() > 60);
    let mut differences = Vec::new();
    for (script, expected) in cases {
        let outcome = checker(&showing(script)).evaluate(object).unwrap();
        if outcome.message() != expected {
            differences.push(format!("{script}\n  expected {expected}\n  got      {}", outcome.message()));
        }
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

#[test]
fn statuses_are_mapped_and_degraded_never_ends_a_wait() {
    for (word, status, reason) in [
        ("Healthy", Status::Healthy, "Healthy"),
        ("Progressing", Status::Progressing, "Progressing"),
        ("Suspended", Status::Suspended, "Suspended"),
        ("Degraded", Status::Degraded, "Degraded"),
        ("Missing", Status::Unknown, "Missing"),
        ("Unknown", Status::Unknown, "Unknown"),
        ("healthy", Status::Unknown, "InvalidStatus"),
        ("", Status::Unknown, "InvalidStatus"),
    ] {
        let outcome = run(&format!("return {{status = '{word}'}}"));
        assert_eq!((outcome.status(), outcome.reason(), outcome.passes()), (status, reason, word == "Healthy"));
    }
}

#[test]
fn the_last_result_counts_and_its_keys_match_in_any_case() {
    let outcome = run("return {status = 'Healthy'}, {Status = 'Degraded', MESSAGE = 'down'}");
    assert_eq!((outcome.status(), outcome.message()), (Status::Degraded, "down"));
}

#[test]
fn no_result_holds_up_nothing() {
    for script in ["", "return", "return nil", "return {}", "return {status = nil}"] {
        let outcome = run(script);
        assert_eq!((outcome.status(), outcome.reason(), outcome.passes()), (Status::Unknown, "NoVerdict", true));
    }
}

/// Argo CD takes each of these for no result.
#[test]
fn a_malformed_result_does_not_pass() {
    let outcome = run("return {status = 'Degraded', message = 3}");
    assert_eq!((outcome.status(), outcome.message()), (Status::Degraded, "3"));
    for script in ["return {'Healthy'}", "return {status = true}"] {
        assert_eq!((run(script).reason(), run(script).passes()), ("InvalidStatus", false));
    }
    assert!(error_of("return 'Healthy'").1.starts_with("script: the result is a string"));
}

#[test]
fn only_deletion_comes_before_the_script_unless_the_generation_is_asked_for() {
    let script = "return {status = 'Healthy'}";
    let mut object = widget(json!({"observedGeneration": 1}));
    object["spec"] = json!({"paused": true});
    assert_eq!(checker(script).evaluate(&object).unwrap().status(), Status::Healthy);
    let checking = checker_with(json!({"script": script, "checkGeneration": true})).unwrap();
    assert_eq!(checking.evaluate(&object).unwrap().reason(), "GenerationNotObserved");
    object["metadata"]["deletionTimestamp"] = "2026-01-01T00:00:00Z".into();
    assert_eq!(checker(script).evaluate(&object).unwrap().status(), Status::Terminating);
}

#[test]
fn a_syntax_error_has_its_line_and_column() {
    for (script, expected) in [
        ("local a = 1\nif a = 1 then end", "script:2:6: 'then' expected near '='"),
        ("local s = 'é\\.' +* 2", "script:1:18: unexpected symbol near '*'"),
        ("x = 1\r\ny = 'open\r\n", "script:2:5: unfinished string"),
        ("if true then\n", "script:2: 'end' expected (to close 'if' at line 1) near <eof>"),
        ("\u{1b}Lua", "script: attempt to load a binary chunk"),
        (&"(".repeat(100_000), "too many C levels"),
    ] {
        let refused = checker_with(json!({"script": script})).and_then(|checker| checker.evaluate(&widget(json!({}))));
        let error = refused.unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn a_runtime_error_has_its_line() {
    for (script, expected) in [
        ("\nreturn obj.spec.replicas", "script:2: attempt to index field 'spec' (a nil value)"),
        ("\n\nerror('no', 0)", "script:3: no"),
        ("\nerror({})", "script:2: table: 0x1"),
        ("\nipairs(obj.spec)", "script:2: bad argument #1 to 'ipairs' (table expected, got nil)"),
        ("local function f() return 1 + f() end\nf()", "script:1: stack overflow"),
    ] {
        assert_eq!(error_of(script), (RuleErrorKind::RuleError, expected.into()));
    }
}

#[test]
fn runaway_scripts_end_in_a_typed_error() {
    use RuleErrorKind::{FuelExhausted, MemoryLimit, RuleError};
    for (script, kind) in [
        ("while true do end", FuelExhausted),
        ("while true do pcall(function() while true do end end) end", FuelExhausted),
        ("return ('a'):rep(40):find(('a*'):rep(20) .. 'b')", FuelExhausted),
        ("local s = 'x' while true do s = s .. s end", MemoryLimit),
        ("pcall(string.rep, 'x', 1e9) return {status = 'Healthy'}", MemoryLimit),
        ("local function f() return string.gsub('x', '.', f) end f()", RuleError),
        ("local function f() coroutine.wrap(f)() end f()", RuleError),
    ] {
        assert_eq!(error_of(script).0, kind, "{script}");
    }
}

#[test]
fn there_are_no_files_or_processes() {
    let body = "return io, dofile, loadfile, debug, package, os.execute, os.getenv, os.remove, os.exit, string.dump,
        (pcall(require, 'io')), (loadstring('\\27Lua'))";
    assert_eq!(run(&showing(body)).message(), format!("{}false | nil", "nil | ".repeat(10)));
}

#[test]
fn nothing_passes_from_one_object_to_the_next() {
    let checker = checker(&showing(
        "local before = {tostring(seen), tostring(string.seen), ('a'):upper(), tostring({}), math.random(1e9)}
        seen, string.seen, string.upper = true, true, string.lower
        math.randomseed(obj.status.size)
        setmetatable(_G, {__index = function() return 'left over' end})
        local garbage = {} for i = 1, obj.status.size do garbage[i % 100] = {tostring(i)} end
        assert(not obj.status.breaks)
        return unpack(before)",
    ));
    let first = checker.evaluate(&widget(json!({"size": 1}))).unwrap();
    assert!(first.message().starts_with("nil | nil | A | table: 0x1 | "), "{first:?}");
    for status in [json!({"size": 15_000}), json!({"size": 5, "breaks": true})] {
        checker.evaluate(&widget(status)).unwrap();
        assert_eq!(checker.evaluate(&widget(json!({"size": 1}))).unwrap().message(), first.message());
    }
}

#[test]
fn a_script_is_parsed_once() {
    let fuel = |dead_lines: usize| {
        let script = format!("{}return {{status = 'Healthy'}}", "-- nothing to see here\n".repeat(dead_lines));
        run(&script).fuel()
    };
    assert!(fuel(5000) < fuel(0) + 1000, "{} against {}", fuel(5000), fuel(0));
}

#[test]
fn the_object_survives_the_collector_while_it_is_read() {
    let items: Vec<Value> = (0..6000).map(|at| json!({"name": format!("item-{at}"), "deep": {"list": [at]}})).collect();
    let checker = checker(&showing(
        "local sum, text = 0, ''
        for _, item in ipairs(obj.status.items) do text = (item.name):rep(40) sum = sum + item.deep.list[1] end
        collectgarbage()
        for at, item in ipairs(obj.status.items) do assert(item.name == 'item-' .. item.deep.list[1]) end
        return sum",
    ));
    assert_eq!(checker.evaluate(&widget(json!({"items": items}))).unwrap().message(), "17997000");
}

#[test]
fn the_clock_is_the_hosts_and_reading_it_asks_for_another_look() {
    let outcome = run(&showing("return os.time(), os.date('%F')"));
    assert_eq!(outcome.message(), format!("{NOW} | 2026-01-02"));
    assert!(outcome.recheck_after().is_some());
    assert_eq!(run(&showing("return os.date('%F', 0)")).recheck_after(), None);
}

#[test]
fn print_is_the_log_and_cannot_overfill_it() {
    let outcome = run("print('a', 1, nil) for i = 1, 2000 do print(('x'):rep(99)) end return {status = 'Healthy'}");
    assert_eq!((outcome.status(), outcome.logs()[0].as_str()), (Status::Healthy, "a\t1\tnil"));
}
