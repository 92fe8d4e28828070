//! Clocks that stand still, and waiting that is over at once.

use super::{Function, Handle};
use crate::sandbox::imports::charge;
use wasmtime::component::{ComponentType, Lower};

/// Go takes a monotonic clock that reads zero for a broken one.
const MONOTONIC_START_NANOS: u64 = 1_000_000_000;

#[derive(ComponentType, Lower)]
#[component(record)]
struct Datetime {
    seconds: u64,
    nanoseconds: u32,
}

/// The monotonic clock moves only by jumping to the end of a sleep. If it did not, a runtime that
/// checks it after waking would sleep again until its fuel was gone.
pub(super) fn define(function: Function<'_, '_>) -> wasmtime::Result<()> {
    match (function.interface, function.name) {
        ("clocks/wall-clock", "now") => function.runs(|store, (): ()| {
            Ok((Datetime { seconds: store.data().call.surroundings.now.max(0) as u64, nanoseconds: 0 },))
        }),
        ("clocks/wall-clock", "resolution") => function.gives(|| Datetime { seconds: 1, nanoseconds: 0 }),
        (_, "now") => {
            function.runs(|store, (): ()| Ok((MONOTONIC_START_NANOS.saturating_add(store.data().call.slept_nanos),)))
        }
        (_, "resolution") => function.gives(|| 1_u64),
        (_, "subscribe-duration") => function.runs(|store, (nanos,): (u64,)| {
            let slept = &mut store.data_mut().call.slept_nanos;
            *slept = slept.saturating_add(nanos);
            Ok((Handle::new_own(0),))
        }),
        (_, "subscribe-instant") => function.runs(|store, (instant,): (u64,)| {
            let slept = &mut store.data_mut().call.slept_nanos;
            *slept = instant.saturating_sub(MONOTONIC_START_NANOS).max(*slept);
            Ok((Handle::new_own(0),))
        }),
        (_, "[method]pollable.ready") => function.runs(|_, (_,): (Handle,)| Ok((true,))),
        (_, "[method]pollable.block") => function.runs(|_, (_,): (Handle,)| Ok(())),
        (_, "poll") => function.runs(|store, (pollables,): (Vec<Handle>,)| {
            charge(store, 64 * pollables.len())?;
            Ok(((0..pollables.len() as u32).collect::<Vec<_>>(),))
        }),
        _ => function.refuses(),
    }
}
