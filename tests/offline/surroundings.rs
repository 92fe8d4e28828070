//! Locked-down containers, little address space, and full disks.

use crate::guest::{Guest, INPUT};
use kubehale_tests::{Ran, Running, Workdir, binary};
use serde_json::Value;
use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;

/// Runs a shell script in which `$KUBEHALE` judges its input.
fn shell(dir: &Workdir, script: &str, input: &str) -> Ran {
    let mut command = dir.command("sh");
    command.args(["-c", script]).env("KUBEHALE", binary("kubehale"));
    Running::start(&mut command, input.as_bytes()).finish()
}

#[test]
fn capped_address_space_changes_neither_verdicts_nor_fuel() {
    let dir = Workdir::new();
    dir.write("echo.wasm", Guest::echo().bytes());
    let (eval, input) = ("$KUBEHALE eval - -o json --rule echo.wasm", INPUT.repeat(200));
    let of_the_guest =
        |ran: Ran| ran.exits(0).json()["results"].as_array().unwrap().iter().step_by(2).cloned().collect();
    let free: Vec<Value> = of_the_guest(shell(&dir, eval, &input));
    for kib in [600 << 10, 1 << 20, 1200 << 10, 16 << 20] {
        assert!(of_the_guest(shell(&dir, &format!("ulimit -v {kib}; {eval}"), &input)) == free);
    }
}

#[test]
fn built_in_rules_are_compiled_only_under_capped_address_space_and_only_as_needed() {
    let compiled = |cap: &str, rules: &str| {
        let dir = Workdir::new().own_cache();
        dir.write("kubehale.yaml", format!("rules: [{rules}]"));
        shell(&dir, &format!("{cap} $KUBEHALE eval -"), "{apiVersion: v1, kind: ConfigMap}").exits(0);
        fs::read_dir(dir.path("cache/compiled")).unwrap().count()
    };
    let (cap, script) = ("ulimit -v 4194304;", "{match: {group: acme.example, kind: Widget}, lua: return}");
    assert_eq!([compiled("", script), compiled(cap, ""), compiled(cap, script)], [0, 1, 2]);
}

#[test]
fn memory_that_the_machine_refuses_ends_the_evaluation() {
    let dir = Workdir::new();
    dir.write("guest.wasm", Guest::running("(drop (memory.grow (i32.const 40000)))").bytes());
    dir.write("kubehale.yaml", "rules: [{module: guest.wasm, limits: {memory: 3Gi}}]");
    let ran = shell(&dir, "ulimit -v 1048576; $KUBEHALE eval - -o json", INPUT).exits(1).says("no memory left");
    assert_eq!(ran.results("error/kind")[0], "memory-limit");
}

#[test]
fn a_rule_is_still_confined_under_capped_address_space() {
    for (body, kind) in [
        ("(loop (drop (memory.grow (i32.const 16))) (br 0))", "memory-limit"),
        ("(drop (i32.load (i32.const 0x8000000)))", "trap"),
    ] {
        let dir = Workdir::new();
        dir.write("guest.wasm", Guest::running(body).bytes());
        let ran = shell(&dir, "ulimit -v 1048576; $KUBEHALE eval - -o json --rule guest.wasm", INPUT).exits(1);
        assert_eq!(ran.results("error/kind")[0], kind);
    }
}

#[test]
fn memory_that_the_machine_refuses_ends_the_rule_so_that_it_cannot_judge_otherwise() {
    let dir = Workdir::new();
    dir.write("guest.wasm", Guest::running("(drop (memory.grow (i32.const 32768)))").bytes());
    dir.write("kubehale.yaml", "rules: [{module: guest.wasm, limits: {memory: 3Gi}}]");
    dir.eval("", INPUT).exits(0);
    let ran = shell(&dir, "ulimit -v 1048576; $KUBEHALE eval - -o json", INPUT).exits(1).says("`ulimit -v`");
    assert_eq!(ran.results("error/kind")[0], "memory-limit");
}

#[test]
fn a_user_who_can_write_nowhere_gets_verdicts() {
    const NOBODY: u32 = 65534;
    let dir = Workdir::new().own_cache();
    dir.write("echo.wasm", Guest::echo().bytes());
    // The build directory may be closed to another user.
    dir.run(&format!("cp '{}' kubehale", binary("kubehale").display()), "");
    let set_mode = |mode: u32| fs::set_permissions(dir.path(""), fs::Permissions::from_mode(mode)).unwrap();
    set_mode(0o555);
    let mut command = dir.command(dir.path("kubehale"));
    command.args(["eval", "-", "--rule", "echo.wasm"]).env("HOME", "/").env("TMPDIR", dir.path(""));
    if fs::metadata(dir.path("")).unwrap().uid() == 0 {
        command.uid(NOBODY).gid(NOBODY);
    }
    let ran = Running::start(&mut command, INPUT.as_bytes()).finish();
    set_mode(0o700);
    assert_eq!(ran.exits(0).says("2 healthy").stderr, "");
    assert!(!dir.path("cache").exists());
}

#[test]
fn a_cache_file_that_does_not_fit_on_the_disk_leaves_nothing_behind() {
    let dir = Workdir::new().own_cache();
    dir.write("echo.wasm", Guest::echo().bytes());
    let object = INPUT.split(' ').next().unwrap();
    shell(&dir, "trap '' XFSZ; ulimit -f 1; $KUBEHALE eval - --rule echo.wasm", object).exits(0).says("1 healthy");
    assert_eq!(fs::read_dir(dir.path("cache/compiled")).unwrap().count(), 0);
}

#[test]
fn a_report_that_cannot_be_written_is_an_error() {
    for format in ["table", "json"] {
        let script = format!("$KUBEHALE eval - -o {format} >/dev/full");
        shell(&Workdir::new(), &script, INPUT).exits(2).says("cannot write to standard output");
    }
}

#[test]
fn a_closed_pipe_keeps_the_exit_status() {
    for format in ["table", "json"] {
        let script = format!("($KUBEHALE eval - -o {format}; echo status $? >&2) | head -c 1");
        assert_eq!(shell(&Workdir::new(), &script, &INPUT.repeat(2000)).stderr, "status 1\n");
    }
}
