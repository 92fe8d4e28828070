//! Components that would take minutes or gigabytes to compile are refused.

use crate::guest::Guest;
use kubehale::{Checker, Rule};
use std::sync::{Arc, Mutex};

const ONE_FUNCTION: &str = "too large or has too many branches";
const THE_WHOLE: &str = "too much code";

#[test]
fn many_locals_across_many_branches() {
    let function =
        format!("(func (local {}) {})", "i32 ".repeat(40_000), "(block (br_if 0 (local.get 0)))".repeat(10_000));
    Guest::running("").with(&function).is_refused(ONE_FUNCTION);
}

#[test]
fn many_values_that_meet_from_many_branches() {
    let exits: String = (0..2000).map(|n| format!("(br_if 0 (local.tee {n} (memory.size)))")).collect();
    Guest::running("")
        .with(&format!("(func (local {}) (block {exits}))", "i32 ".repeat(2000)))
        .is_refused(ONE_FUNCTION);
}

#[test]
fn deeply_nested_loops() {
    Guest::running(&["loop ".repeat(2000), "end ".repeat(2000)].concat()).is_refused(ONE_FUNCTION);
}

#[test]
fn many_calls_under_many_handlers() {
    let body = format!("(block (try_table {} {}))", "(catch_all 0)".repeat(1000), "(call $f)".repeat(1000));
    Guest::running(&body).with("(func $f)").is_refused(ONE_FUNCTION);
}

#[test]
fn many_functions_that_each_fit() {
    let function = format!("(func {}{})", "loop ".repeat(400), "end ".repeat(400));
    Guest::running("").with(&function).eval("").exits(0);
    Guest::running("").with(&function.repeat(300)).is_refused(THE_WHOLE);
}

#[test]
fn components_that_each_instantiate_the_next_twice() {
    let doubling =
        |inner: String, _| format!("(component {inner} (instance (instantiate 0)) (instance (instantiate 0)))");
    let nested = |depth: u32| Guest::running("").declaring(&(0..depth).fold("(component)".into(), doubling));
    nested(2).eval("").exits(0);
    nested(60).is_refused(THE_WHOLE);
    Guest::running("")
        .declaring("(component $a) (component (instance (instantiate $a)))")
        .is_refused("passes a component");
}

#[test]
fn many_memories_or_tables() {
    Guest::running("").with(&"(memory 1)".repeat(7)).with(&"(table 1 funcref)".repeat(16)).eval("").exits(0);
    Guest::running("").with(&"(memory 1)".repeat(8)).is_refused("more than 8 memories");
    Guest::running("").with(&"(table 1 funcref)".repeat(17)).is_refused("more than 16 tables");
}

#[test]
fn an_observer_hears_of_the_first_compile_alone() {
    let (cache, heard) = (tempfile::tempdir().unwrap(), Arc::new(Mutex::new(Vec::new())));
    for _ in 0..2 {
        let heard = Arc::clone(&heard);
        let builder = Checker::builder().cache_dir(cache.path());
        let checker =
            builder.on_compile(move |rule| heard.lock().unwrap().push(rule.name().to_owned())).build().unwrap();
        checker.compile(&Rule::from_bytes("guest.wasm", Guest::echo().bytes()).unwrap()).unwrap();
    }
    assert_eq!(*heard.lock().unwrap(), ["guest"]);
}

#[test]
fn many_segments_that_become_code() {
    let too_many = "too many data segments, table elements or globals";
    let data = |memory: &str, address: u32| {
        let segments = format!(r#"(data (i32.const {address}) "a")"#).repeat(50_000);
        Guest::running("").declaring(&format!("(core module {memory} {segments})"))
    };
    data("(memory 1)", 64).eval("").exits(0);
    data(r#"(import "" "" (memory 1))"#, 64).is_refused(too_many);
    data("(memory 900)", 50 << 20).is_refused(too_many);
    Guest::running("").with(&format!("(func $f) (elem func {})", "$f ".repeat(250_000))).is_refused(too_many);
    Guest::running("").with(&"(global funcref (ref.func 0))".repeat(250_000)).is_refused(too_many);
}

#[test]
fn many_instances_that_each_keep_their_elements() {
    let module = format!("(core module $m (func) (elem func {}))", "0 ".repeat(100_000));
    Guest::running("").declaring(&(module + &"(core instance (instantiate $m))".repeat(200))).is_refused(THE_WHOLE);
}

#[test]
fn many_handlers_for_a_throw_to_try() {
    let nested = |catch: &str, depth: usize| {
        let body = format!("block $out {} {} end", format!("try_table {catch}").repeat(depth), "end ".repeat(depth));
        Guest::running(&body).with("(tag $t)")
    };
    nested("(catch $t $out)", 32).eval("").exits(0);
    nested("(catch $t $out)", 33).is_refused("more than 32 exception handlers");
    nested("(catch $t $out) (catch_all $out)", 50).eval("").exits(0);
}
