//! WASI 0.2 with no capability, so that what stock toolchains emit loads as it is.
//!
//! There are no files, sockets, variables or arguments. Nothing waits, and every answer follows
//! from the evaluation alone. A function that is not written here is refused when it is called.

mod clocks;
mod streams;

use super::imports::{Context, State, charge, wasi_interface};
use super::limits::MAX_TRANSFER_BYTES;
use crate::{RuleError, RuleErrorKind};
use wasmtime::component::types::{ComponentFunc, ComponentItem};
use wasmtime::component::{
    Component, ComponentNamedList, Lift, Linker, LinkerInstance, Lower, Resource, ResourceType, Type, Val,
};

/// The host's type for every resource. None has any state, but for which stream it is.
struct Nothing;

type Handle = Resource<Nothing>;

/// Defines exactly what the component imports, under the versions that it names.
pub(super) fn link(linker: &mut Linker<State>, component: &Component) -> wasmtime::Result<()> {
    let engine = component.engine();
    for (import, item) in component.component_type().imports(engine) {
        let (Some(interface), ComponentItem::ComponentInstance(items)) = (wasi_interface(import), item.ty) else {
            continue;
        };
        let mut instance = linker.instance(import)?;
        for (name, item) in items.exports(engine) {
            match item.ty {
                ComponentItem::Resource(_) => {
                    instance.resource(name, ResourceType::host::<Nothing>(), |mut store, _| charge(&mut store, 0))?
                }
                ComponentItem::ComponentFunc(_) => Function { instance: &mut instance, interface, name }.define()?,
                _ => {}
            }
        }
    }
    Ok(())
}

/// One imported function, about to be defined.
struct Function<'a, 'linker> {
    instance: &'a mut LinkerInstance<'linker, State>,
    interface: &'a str,
    name: &'a str,
}

impl Function<'_, '_> {
    fn define(self) -> wasmtime::Result<()> {
        match (self.interface, self.name) {
            ("cli/environment", "get-environment") => self.gives(Vec::<(String, String)>::new),
            ("cli/environment", "get-arguments") => self.gives(Vec::<String>::new),
            ("cli/environment", "initial-cwd") => self.gives(|| None::<String>),
            ("cli/exit", "exit") => self.runs(|store, (ok,): (Result<(), ()>,)| exit(store, ok.is_err().into())),
            ("cli/exit", "exit-with-code") => self.runs(|store, (code,): (u8,)| exit(store, code)),
            ("cli/terminal-stdin" | "cli/terminal-stdout" | "cli/terminal-stderr", _) => self.gives(|| None::<Handle>),
            ("cli/stdin" | "cli/stdout" | "cli/stderr" | "io/streams", _) => streams::define(self),
            ("clocks/monotonic-clock" | "clocks/wall-clock" | "io/poll", _) => clocks::define(self),
            ("filesystem/preopens", "get-directories") => self.gives(Vec::<(Handle, String)>::new),
            ("random/random", "get-random-bytes") | ("random/insecure", "get-insecure-random-bytes") => {
                self.runs(|store, (length,): (u64,)| Ok((random_bytes(store, length)?,)))
            }
            ("random/random", "get-random-u64") | ("random/insecure", "get-insecure-random-u64") => {
                self.runs(|store, (): ()| Ok((random(&mut store.data_mut().call.random_state),)))
            }
            ("random/insecure-seed", "insecure-seed") => self.gives(|| (0_u64, 0_u64)),
            ("sockets/instance-network", "instance-network") => self.gives(|| Handle::new_own(0)),
            _ => self.refuses(),
        }
    }

    fn runs<Params, Results>(
        self,
        body: fn(&mut Context<'_>, Params) -> wasmtime::Result<Results>,
    ) -> wasmtime::Result<()>
    where
        Params: ComponentNamedList + Lift + 'static,
        Results: ComponentNamedList + Lower + 'static,
    {
        self.instance.func_wrap(self.name, move |mut store: Context<'_>, params| {
            charge(&mut store, 0)?;
            body(&mut store, params)
        })
    }

    fn gives<T: Lower + 'static>(self, value: fn() -> T) -> wasmtime::Result<()> {
        self.instance.func_wrap(self.name, move |mut store: Context<'_>, (): ()| {
            charge(&mut store, 0)?;
            Ok((value(),))
        })
    }

    /// Answers that access is denied where the function can say so, and else ends the evaluation.
    fn refuses(self) -> wasmtime::Result<()> {
        let name = crate::text::clip(&format!("wasi:{}#{}", self.interface, self.name), 200).into_owned();
        self.instance.func_new(self.name, move |mut store, function, _, results| {
            // As if it had been handed all that it can be, since its arguments are not measured.
            charge(&mut store, MAX_TRANSFER_BYTES)?;
            let refusal = || {
                let message = format!("the rule calls {name}, but a rule has no files and no network");
                RuleError::new(RuleErrorKind::Trap, message)
            };
            results.fill(access_denied(&function).ok_or_else(refusal)?);
            Ok(())
        })
    }
}

fn access_denied(function: &ComponentFunc) -> Option<Val> {
    const DENIED: &str = "access-denied";
    let Type::Result(result) = function.results().next()? else { return None };
    let Type::Enum(codes) = result.err()? else { return None };
    codes.names().any(|code| code == DENIED).then(|| Val::Result(Err(Some(Box::new(Val::Enum(DENIED.into()))))))
}

fn exit(store: &mut Context<'_>, code: u8) -> wasmtime::Result<()> {
    Err(match store.data().call.log.last_words() {
        Some(words) => RuleError::reported(&words),
        None => RuleError::reported(&format!("the rule exits with status {code} and gives no verdict")),
    }
    .into())
}

fn random_bytes(store: &mut Context<'_>, length: u64) -> wasmtime::Result<Vec<u8>> {
    if length > MAX_TRANSFER_BYTES as u64 {
        wasmtime::bail!("it asks for more than {} MiB of random bytes at once", MAX_TRANSFER_BYTES >> 20);
    }
    charge(store, length as usize)?;
    let state = &mut store.data_mut().call.random_state;
    Ok(std::iter::repeat_with(|| random(state).to_le_bytes()).flatten().take(length as usize).collect())
}

/// SplitMix64. Runtimes draw until they get a new number, so a constant would make them loop.
fn random(state: &mut u64) -> u64 {
    *state = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let mix = |value: u64, shift: u32, factor: u64| (value ^ (value >> shift)).wrapping_mul(factor);
    mix(mix(mix(*state, 30, 0xbf58_476d_1ce4_e5b9), 27, 0x94d0_49bb_1331_11eb), 31, 1)
}
