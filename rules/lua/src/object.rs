//! Shows the object to Lua, one table at a time, as the script comes to it.

use crate::bridge::{Datum, DatumKind, Member, Text};
use kubehale_sdk::Json;
use std::cell::RefCell;

struct Lent {
    /// The objects and arrays that Lua has a table for, by their number. The first is `obj`.
    containers: Vec<Json<'static>>,
    members: Vec<Member>,
}

thread_local! {
    static LENT: RefCell<Lent> = const { RefCell::new(Lent { containers: Vec::new(), members: Vec::new() }) };
}

/// Lets Lua read the object while `run` runs.
pub fn lend<T>(object: Json<'_>, run: impl FnOnce() -> T) -> T {
    // SAFETY: only the lifetime changes, and all that comes of it is dropped before this returns.
    let object = unsafe { std::mem::transmute::<Json<'_>, Json<'static>>(object) };
    LENT.with_borrow_mut(|lent| lent.containers.push(object));
    let result = run();
    LENT.with_borrow_mut(|lent| lent.containers.clear());
    result
}

/// The members of a container. An array's nulls are left out and the rest close up, as in Argo CD.
#[unsafe(no_mangle)]
extern "C" fn kh_members(container: u32, count: &mut usize) -> *const Member {
    LENT.with_borrow_mut(|Lent { containers, members }| {
        let container = containers[container as usize];
        members.clear();
        for (key, json) in container.entries() {
            members.push(Member { key: Text::of(key.as_bytes()), value: value(json, containers) });
        }
        for json in container.items().filter(|json| json.exists()) {
            members.push(Member { key: Text::NONE, value: value(json, containers) });
        }
        *count = members.len();
        members.as_ptr()
    })
}

fn value(json: Json<'static>, containers: &mut Vec<Json<'static>>) -> Datum {
    let of_kind = |kind| Datum { kind, json: 0, number: 0.0, text: Text::EMPTY };
    let raw = json.raw();
    match raw.as_bytes().first() {
        Some(b'"') => Datum { text: Text::of(json.text().as_bytes()), ..of_kind(DatumKind::String) },
        Some(b'{' | b'[') => {
            containers.push(json);
            Datum { json: containers.len() as u32 - 1, ..of_kind(DatumKind::Json) }
        }
        Some(b't') => of_kind(DatumKind::True),
        Some(b'f') => of_kind(DatumKind::False),
        _ => raw.parse().map_or(of_kind(DatumKind::Nil), |number| Datum { number, ..of_kind(DatumKind::Number) }),
    }
}
