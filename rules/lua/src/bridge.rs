//! What C and Rust call of each other. `c/bridge.h` is the other side.
//!
//! Nothing here calls back into Lua, so no Lua error ever unwinds through Rust. Each function
//! that takes a [`Text`] relies on C to pass one that is valid during the call.

use crate::clock::{self, Civil};
use crate::format::{self, Argument};
use crate::{number, source};
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

/// Past this, what a script prints is dropped: the host would end the run at twice as much.
const MAX_PRINTED_BYTES: usize = 32 << 10;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct Text {
    bytes: *const u8,
    length: usize,
}

impl Text {
    pub const EMPTY: Self = Self::of(b"");
    pub const NONE: Self = Self { bytes: std::ptr::null(), length: 0 };

    pub const fn of(bytes: &[u8]) -> Self {
        Self { bytes: bytes.as_ptr(), length: bytes.len() }
    }

    /// # Safety
    /// The bytes must still be there.
    unsafe fn as_bytes(&self) -> &[u8] {
        // SAFETY: as the caller says.
        unsafe { std::slice::from_raw_parts(self.bytes, self.length) }
    }

    /// # Safety
    /// The bytes must still be there.
    pub unsafe fn to_string(self) -> String {
        // SAFETY: as the caller says.
        String::from_utf8_lossy(unsafe { self.as_bytes() }).into_owned()
    }
}

#[repr(C)]
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DatumKind {
    Nil,
    False,
    True,
    Number,
    String,
    Json,
}

#[repr(C)]
pub struct Datum {
    pub kind: DatumKind,
    pub json: u32,
    pub number: f64,
    pub text: Text,
}

#[repr(C)]
pub struct Member {
    pub key: Text,
    pub value: Datum,
}

#[repr(C)]
#[expect(dead_code, reason = "C makes these")]
pub enum EndingKind {
    Nothing,
    Health,
    Error,
}

#[repr(C)]
pub struct Ending {
    pub kind: EndingKind,
    pub status: Text,
    pub message: Text,
}

unsafe extern "C" {
    pub fn kh_load(script: Text, error: &mut Text, bytes_read: &mut usize) -> bool;
    pub fn kh_run(ending: &mut Ending);
}

thread_local! {
    static ANSWER: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
    static IDENTITIES: RefCell<BTreeMap<usize, u32>> = const { RefCell::new(BTreeMap::new()) };
    static PRINTED_BYTES: Cell<usize> = const { Cell::new(0) };
}

pub fn forget_last_run() {
    ANSWER.take();
    IDENTITIES.take();
    PRINTED_BYTES.take();
}

/// Keeps text for C until the next answer.
fn answer(text: impl Into<Vec<u8>>) -> Text {
    ANSWER.set(text.into());
    ANSWER.with_borrow(|bytes| Text::of(bytes))
}

fn found(number: Option<f64>, place: &mut f64) -> bool {
    number.map(|number| *place = number).is_some()
}

#[unsafe(no_mangle)]
extern "C" fn kh_number_text(number: f64) -> Text {
    answer(number::text(number))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn kh_coerce(text: Text, number: &mut f64) -> bool {
    // SAFETY: see the module's comment.
    found(number::coerce(unsafe { text.as_bytes() }), number)
}

/// A `base` of 0 says that none was given.
#[unsafe(no_mangle)]
unsafe extern "C" fn kh_tonumber(text: Text, base: i32, number: &mut f64) -> bool {
    // SAFETY: see the module's comment.
    found(number::convert(unsafe { text.as_bytes() }, (base != 0).then_some(base as u32)), number)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn kh_format(format: Text, arguments: *const Datum, count: usize) -> Text {
    // SAFETY: see the module's comment; C passes `count` values.
    unsafe {
        let arguments = std::slice::from_raw_parts(arguments, count).iter().map(|value| match value.kind {
            DatumKind::Number => Argument::Number(value.number),
            _ => Argument::Text(value.text.as_bytes()),
        });
        answer(format::format(format.as_bytes(), arguments))
    }
}

/// Go changes the case of every letter that has one counterpart, not of ASCII alone.
#[unsafe(no_mangle)]
unsafe extern "C" fn kh_change_case(text: Text, upper: bool) -> Text {
    let change = |letter: char| match upper {
        true if letter.to_uppercase().len() > 1 => letter,
        true => letter.to_uppercase().next().unwrap_or(letter),
        false => letter.to_lowercase().next().unwrap_or(letter),
    };
    // SAFETY: see the module's comment.
    match unsafe { text.as_bytes() } {
        ascii if ascii.is_ascii() && upper => answer(ascii.to_ascii_uppercase()),
        ascii if ascii.is_ascii() => answer(ascii.to_ascii_lowercase()),
        other => answer(String::from_utf8_lossy(other).chars().map(change).collect::<String>()),
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn kh_plain_escapes(source: Text) -> Text {
    // SAFETY: see the module's comment.
    answer(source::with_plain_escapes(unsafe { source.as_bytes() }))
}

/// A number for a table or function that is the same in every run, as its address is not.
#[unsafe(no_mangle)]
extern "C" fn kh_identity(address: usize) -> u32 {
    IDENTITIES.with_borrow_mut(|known| {
        let next = known.len() as u32 + 1;
        *known.entry(address).or_insert(next)
    })
}

#[unsafe(no_mangle)]
extern "C" fn kh_now() -> f64 {
    clock::now() as f64
}

#[unsafe(no_mangle)]
extern "C" fn kh_civil(time: f64, civil: &mut std::mem::MaybeUninit<Civil>) -> bool {
    Civil::at(time as i64).map(|found| civil.write(found)).is_some()
}

#[unsafe(no_mangle)]
extern "C" fn kh_time(civil: &Civil, time: &mut f64) -> bool {
    found(civil.time().map(|seconds| seconds as f64), time)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn kh_date(format: Text, civil: &Civil) -> Text {
    // SAFETY: see the module's comment.
    answer(civil.format(&unsafe { format.to_string() }))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn kh_print(line: Text) {
    // SAFETY: see the module's comment.
    let line = unsafe { line.to_string() };
    PRINTED_BYTES.set(PRINTED_BYTES.get().saturating_add(line.len() + 1));
    if PRINTED_BYTES.get() <= MAX_PRINTED_BYTES {
        kubehale_sdk::log(line);
    }
}
