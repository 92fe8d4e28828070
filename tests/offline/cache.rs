//! Whatever happens to the cache of compiled rules, the verdicts stay right.

use crate::guest::Guest;
use kubehale_tests::{Running, Workdir, binary};
use std::fs;
use std::path::PathBuf;

const OBJECT: &str = r#"{"apiVersion":"test.example/v1","kind":"Guest"}"#;

fn workdir() -> Workdir {
    let dir = Workdir::new().own_cache();
    dir.write("echo.wasm", Guest::echo().bytes());
    dir
}

#[track_caller]
fn judges_rightly(dir: &Workdir) {
    let ran = dir.eval("--rule echo.wasm", OBJECT).exits(0);
    assert_eq!((ran.results("message"), &*ran.stderr), (vec![OBJECT.into()], ""));
}

fn files(dir: &Workdir) -> Vec<PathBuf> {
    fs::read_dir(dir.path("cache/compiled")).unwrap().map(|entry| entry.unwrap().path()).collect()
}

#[test]
fn only_the_rules_that_the_input_needs_are_compiled_and_only_once() {
    let dir = workdir();
    judges_rightly(&dir);
    let [file] = &files(&dir)[..] else { panic!("{:?}", files(&dir)) };
    let written = || fs::metadata(file).unwrap().modified().unwrap();
    let first = written();
    judges_rightly(&dir);
    assert_eq!(written(), first);
}

#[test]
fn a_damaged_file_is_replaced() {
    let dir = workdir();
    judges_rightly(&dir);
    let file = files(&dir).remove(0);
    let whole = fs::read(&file).unwrap();
    let altered = |at: usize| [&whole[..at], &[!whole[at]], &whole[at + 1..]].concat();
    for damaged in [Vec::new(), whole[..whole.len() / 2].to_vec(), altered(0), altered(4100), altered(whole.len() - 1)]
    {
        fs::write(&file, damaged).unwrap();
        judges_rightly(&dir);
        assert!(fs::read(&file).unwrap() == whole);
    }
}

#[test]
fn another_rules_file_is_not_taken_for_this_ones() {
    let dir = workdir();
    judges_rightly(&dir);
    let echo = files(&dir).remove(0);
    dir.write("mute.wasm", Guest::running("").bytes()).eval("--rule mute.wasm", OBJECT).exits(0);
    fs::copy(files(&dir).iter().find(|file| **file != echo).unwrap(), &echo).unwrap();
    judges_rightly(&dir);
}

#[test]
fn a_cache_that_cannot_be_made_is_done_without() {
    judges_rightly(workdir().write("cache", "a file is in the way"));
}

#[cfg(unix)]
#[test]
fn a_cache_that_others_can_write_is_not_used() {
    use std::os::unix::fs::PermissionsExt;
    let dir = workdir();
    fs::create_dir_all(dir.path("cache/compiled")).unwrap();
    fs::set_permissions(dir.path("cache/compiled"), fs::Permissions::from_mode(0o777)).unwrap();
    judges_rightly(&dir);
    assert_eq!(files(&dir), Vec::<PathBuf>::new());
}

#[test]
fn no_home_directory_is_needed() {
    let dir = workdir();
    let mut command = dir.command(binary("kubehale"));
    command.env_clear().args(["eval", "-", "--rule", "echo.wasm"]);
    assert_eq!(Running::start(&mut command, OBJECT.as_bytes()).finish().exits(0).says(OBJECT).stderr, "");
    assert_eq!(fs::read_dir(dir.path("")).unwrap().count(), 1);
}

#[test]
fn several_processes_can_fill_it_at_once() {
    let dir = workdir();
    std::thread::scope(|threads| (0..6).for_each(|_| drop(threads.spawn(|| judges_rightly(&dir)))));
    assert_eq!(files(&dir).len(), 1);
    judges_rightly(&dir);
}
