//! WASI 0.2 loads, and gives a rule nothing.

use crate::guest::{Guest, set_message};
use serde_json::json;

/// Traps unless the two `i64` are equal.
fn assert_same(a: &str, b: &str) -> String {
    format!("(if (i64.ne {a} {b}) (then unreachable))")
}

/// `$print` writes a range of memory to the stream, `stdout` or `stderr`.
fn printing(stream: &str, body: &str) -> Guest {
    let imports = format!(
        r#"(import "wasi:io/error@0.2.3" (instance $errors (export "error" (type (sub resource)))))
        (alias export $errors "error" (type $error))
        (import "wasi:io/streams@0.2.3" (instance $streams
          (export "output-stream" (type $out (sub resource)))
          (type $fault' (variant (case "last-operation-failed" (own $error)) (case "closed")))
          (export "stream-error" (type $fault (eq $fault')))
          (export "[method]output-stream.blocking-write-and-flush"
            (func (param "self" (borrow $out)) (param "contents" (list u8)) (result (result (error $fault)))))))
        (alias export $streams "output-stream" (type $output))
        (import "wasi:cli/{stream}@0.2.3" (instance $cli (export "get-{stream}" (func (result (own $output))))))"#
    );
    Guest::running(body)
        .declaring(&imports)
        .calling("open", &format!(r#"$cli "get-{stream}""#), "(result i32)")
        .calling("write", r#"$streams "[method]output-stream.blocking-write-and-flush""#, "(param i32 i32 i32 i32)")
        .with(r#"(func $print (param i32 i32) (call $write (call $open) (local.get 0) (local.get 1) (i32.const 128)))"#)
        .with(r#"(data (i32.const 64) "one\ntwo")"#)
}

#[test]
fn printing_goes_to_the_log() {
    let guest =
        printing("stdout", "(call $print (i32.const 64) (i32.const 5)) (call $print (i32.const 69) (i32.const 2))");
    assert_eq!(guest.result("--logs")["logs"], json!(["one", "two"]));
    printing("stdout", "(loop (call $print (i32.const 64) (i32.const 700)) (br 0))").breaks("output-limit", "64 KiB");
}

#[test]
fn an_abort_reports_what_went_to_standard_error() {
    printing("stderr", "(call $print (i32.const 68) (i32.const 3)) unreachable").breaks("rule-error", r#""two""#);
}

#[test]
fn the_wall_clock_is_now_in_any_version() {
    for version in ["0.2.0", "0.2.6", "0.2.99"] {
        let import = format!(
            r#"(import "wasi:clocks/wall-clock@{version}" (instance $clock
              (type $time' (record (field "seconds" u64) (field "nanoseconds" u32)))
              (export "datetime" (type $time (eq $time')))
              (export "now" (func (result $time)))))"#
        );
        let body = format!(
            "(call $now (i32.const 64)) {}",
            assert_same("(i64.load (i32.const 64))", "(i64.const 1000000000)")
        );
        let guest = Guest::running(&body).declaring(&import).calling("now", r#"$clock "now""#, "(param i32)");
        guest.eval("--now 2001-09-09T01:46:40Z").exits(0);
        guest.eval("--now 2001-09-09T01:46:41Z").exits(1);
    }
}

#[test]
fn a_sleep_is_over_at_once() {
    let imports = r#"(import "wasi:io/poll@0.2.0" (instance $poll
          (export "pollable" (type $p (sub resource)))
          (export "[method]pollable.block" (func (param "self" (borrow $p))))))
        (alias export $poll "pollable" (type $pollable))
        (import "wasi:clocks/monotonic-clock@0.2.0" (instance $clock
          (export "now" (func (result u64)))
          (export "subscribe-duration" (func (param "when" u64) (result (own $pollable))))))"#;
    let sleeping = |body: &str| {
        Guest::running(body)
            .declaring(imports)
            .calling("now", r#"$clock "now""#, "(result i64)")
            .calling("timer", r#"$clock "subscribe-duration""#, "(param i64) (result i32)")
            .calling("block", r#"$poll "[method]pollable.block""#, "(param i32)")
    };
    let (day, sleep) = ("(i64.const 86400000000000)", "(call $block (call $timer (i64.const 86400000000000)))");
    let body =
        assert_same(&format!("(i64.add (call $now) {day})"), &format!("(block (result i64) {sleep} (call $now))"));
    sleeping(&body).eval("").exits(0);
    sleeping("(local.set 0 (call $timer (i64.const 1))) (loop (call $block (local.get 0)) (br 0))")
        .breaks("fuel-exhausted", "units of fuel");
}

#[test]
fn random_numbers_are_the_same_in_every_run() {
    let as_text =
        |at: u32| format!("(i64.store (i32.const {at}) (i64.and (call $random) (i64.const 0x7f7f7f7f7f7f7f7f)))");
    let guest = Guest::running(&[as_text(64), as_text(72), set_message("(i32.const 64)", "(i32.const 16)")].concat())
        .declaring(r#"(import "wasi:random/random@0.2.1" (instance $r (export "get-random-u64" (func (result u64)))))"#)
        .calling("random", r#"$r "get-random-u64""#, "(result i64)");
    let result = guest.result("");
    let (first, second) = result["message"].as_str().unwrap().split_at(8);
    assert_ne!(first, second);
    assert_eq!(result, guest.result(""));
}

#[test]
fn there_are_no_variables_and_no_directories() {
    let imports = r#"(import "wasi:cli/environment@0.2.0" (instance $env
          (export "get-environment" (func (result (list (tuple string string)))))))
        (import "wasi:filesystem/types@0.2.0" (instance $fs (export "descriptor" (type (sub resource)))))
        (alias export $fs "descriptor" (type $descriptor))
        (import "wasi:filesystem/preopens@0.2.0" (instance $preopens
          (export "get-directories" (func (result (list (tuple (own $descriptor) string)))))))"#;
    for function in [r#"$env "get-environment""#, r#"$preopens "get-directories""#] {
        let is_empty = assert_same("(i64.load32_u (i32.const 68))", "(i64.const 0)");
        let guest =
            Guest::running(&format!("(i32.store (i32.const 68) (i32.const 1)) (call $list (i32.const 64)) {is_empty}"));
        guest.declaring(imports).calling("list", function, "(param i32)").eval("").exits(0);
    }
}

#[test]
fn a_socket_cannot_be_made() {
    let import = r#"(import "wasi:sockets/tcp-create-socket@0.2.0" (instance $tcp
          (export "tcp-socket" (type $socket (sub resource)))
          (type $code' (enum "unknown" "access-denied"))
          (export "error-code" (type $code (eq $code')))
          (export "create-tcp-socket" (func (result (result (own $socket) (error $code)))))))"#;
    let is_denied = assert_same("(i64.load (i32.const 64))", "(i64.const 0x100000001)");
    let guest = Guest::running(&format!("(call $create (i32.const 64)) {is_denied}")).declaring(import);
    guest.calling("create", r#"$tcp "create-tcp-socket""#, "(param i32)").eval("").exits(0);
}

#[test]
fn exiting_is_no_verdict() {
    Guest::running("(call $exit (i32.const 0))")
        .declaring(r#"(import "wasi:cli/exit@0.2.0" (instance $cli (export "exit" (func (param "status" (result))))))"#)
        .calling("exit", r#"$cli "exit""#, "(param i32)")
        .breaks("rule-error", "exits with status 0");
}
