//! Hands one target to libFuzzer.

use crate::targets::{ALL, Target};
use std::ffi::{CString, c_char, c_int};
use std::sync::OnceLock;

type Callback = unsafe extern "C" fn(*const u8, usize) -> c_int;

unsafe extern "C" {
    fn LLVMFuzzerRunDriver(count: *mut c_int, arguments: *mut *const *const c_char, callback: Callback) -> c_int;
}

static CHOSEN: OnceLock<&Target> = OnceLock::new();

pub fn run() {
    let mut arguments: Vec<String> = std::env::args().collect();
    if arguments.len() < 2 {
        return ALL.iter().for_each(|target| println!("{}", target.name));
    }
    let name = arguments.remove(1);
    let target = CHOSEN.get_or_init(|| ALL.iter().find(|target| target.name == name).expect("a target's name"));
    std::fs::create_dir_all("corpus").expect("the directory is writable");
    for (number, seed) in (target.seeds)().into_iter().enumerate() {
        std::fs::write(format!("corpus/seed-{number}"), seed).expect("the corpus is writable");
    }
    // libFuzzer keeps the input on an abort.
    std::panic::set_hook(Box::new(|panic| {
        eprintln!("{panic}");
        std::process::abort();
    }));
    let arguments: Vec<CString> = arguments.into_iter().flat_map(CString::new).collect();
    let pointers: Vec<_> = arguments.iter().map(|argument| argument.as_ptr()).chain([std::ptr::null()]).collect();
    // SAFETY: these have the form of `argc` and `argv`, and outlive the call.
    std::process::exit(unsafe { LLVMFuzzerRunDriver(&mut (arguments.len() as c_int), &mut pointers.as_ptr(), check) });
}

unsafe extern "C" fn check(bytes: *const u8, length: usize) -> c_int {
    // SAFETY: libFuzzer passes an allocation of that length, also for an empty input.
    (CHOSEN.wait().check)(unsafe { std::slice::from_raw_parts(bytes, length) });
    0
}
