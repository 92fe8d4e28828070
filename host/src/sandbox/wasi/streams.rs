//! The standard streams: input is at its end, and output goes to the log.

use super::{Function, Handle};
use crate::sandbox::imports::{Context, charge};
use crate::sandbox::limits::MAX_LOG_BYTES;
use crate::sandbox::log::Stream;
use wasmtime::component::{ComponentType, Lower};

#[derive(ComponentType, Lower)]
#[component(variant)]
enum StreamError {
    #[component(name = "last-operation-failed")]
    #[expect(dead_code, reason = "it is part of the type")]
    LastOperationFailed(Handle),
    #[component(name = "closed")]
    Closed,
}

type Answer<T> = wasmtime::Result<(Result<T, StreamError>,)>;

pub(super) fn define(function: Function<'_, '_>) -> wasmtime::Result<()> {
    match function.name.rsplit('.').next().unwrap_or_default() {
        "get-stdin" => function.gives(|| Handle::new_own(0)),
        "get-stdout" => function.gives(|| Handle::new_own(Stream::Out as u32)),
        "get-stderr" => function.gives(|| Handle::new_own(Stream::Err as u32)),
        "subscribe" => function.runs(|_, (_,): (Handle,)| Ok((Handle::new_own(0),))),
        "read" | "blocking-read" => function.runs(|_, _: (Handle, u64)| closed::<Vec<u8>>()),
        "skip" | "blocking-skip" => function.runs(|_, _: (Handle, u64)| closed::<u64>()),
        "splice" | "blocking-splice" => function.runs(|_, _: (Handle, Handle, u64)| closed::<u64>()),
        "check-write" => function.runs(|_, (_,): (Handle,)| -> Answer<u64> { Ok((Ok(MAX_LOG_BYTES as u64),)) }),
        "flush" | "blocking-flush" => function.runs(|_, (_,): (Handle,)| -> Answer<()> { Ok((Ok(()),)) }),
        "write" | "blocking-write-and-flush" => {
            function.runs(|store, (stream, bytes): (Handle, Vec<u8>)| write(store, &stream, &bytes))
        }
        "write-zeroes" | "blocking-write-zeroes-and-flush" => {
            function.runs(|store, (stream, length): (Handle, u64)| {
                write(store, &stream, &vec![0; length.min(MAX_LOG_BYTES as u64 + 1) as usize])
            })
        }
        _ => function.refuses(),
    }
}

fn closed<T>() -> Answer<T> {
    Ok((Err(StreamError::Closed),))
}

fn write(store: &mut Context<'_>, stream: &Handle, bytes: &[u8]) -> Answer<()> {
    charge(store, bytes.len())?;
    let stream = if stream.rep() == Stream::Err as u32 { Stream::Err } else { Stream::Out };
    store.data_mut().call.log.write(stream, bytes)?;
    Ok((Ok(()),))
}
