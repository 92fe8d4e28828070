//! The `host` interface: all that a rule can ask.

use super::abi::Selection;
use super::limits::{self, Limits, MemoryMeter};
use super::log::Log;
use crate::lookup::{LabelSelector, Query, Related, Which};
use crate::object::split_api_version;
use crate::rule::Projection;
use crate::text::clip;
use crate::{KindMatch, ObjectRef, RuleError, RuleErrorKind};
use std::sync::Arc;
use wasmtime::component::Linker;
use wasmtime::{Engine, StoreContextMut, Trap};

/// What a binding allows its rule.
pub(crate) struct Grants {
    /// A JSON object.
    pub(crate) params: Arc<str>,
    pub(crate) limits: Limits,
    pub(crate) secrets: bool,
    pub(crate) lookups: Vec<(KindMatch, Projection)>,
}

/// What a rule can learn during one evaluation.
#[derive(Clone, Default)]
pub(crate) struct Surroundings {
    pub(crate) now: i64,
    pub(crate) reports_status: Option<bool>,
    /// The object being judged, and where its lookups are answered.
    pub(crate) related: Option<(ObjectRef, Arc<dyn Related>)>,
}

pub(super) struct State {
    pub(super) grants: Arc<Grants>,
    pub(super) memory: MemoryMeter,
    pub(super) call: Call,
}

/// What belongs to one call of an export.
#[derive(Default)]
pub(super) struct Call {
    pub(super) surroundings: Surroundings,
    pub(super) fuel_granted: u64,
    pub(super) log: Log,
    /// All that WASI's clock and random numbers depend on.
    pub(super) slept_nanos: u64,
    pub(super) random_state: u64,
    lookups: usize,
    lookup_bytes: usize,
}

impl Call {
    pub(super) fn new(surroundings: Surroundings, fuel_granted: u64) -> Self {
        Self { surroundings, fuel_granted, ..Self::default() }
    }
}

pub(super) type Context<'a> = StoreContextMut<'a, State>;

pub(super) fn is_provided(import: &str) -> bool {
    ["kubehale:rule/host@0.1.", "kubehale:rule/types@0.1."].iter().any(|prefix| import.starts_with(prefix))
        || wasi_interface(import).is_some()
        // The world's `use` of a type is an import too. One that is no type fails to link.
        || !import.contains(':')
}

/// `io/streams` for `wasi:io/streams@0.2.3`; `None` for what is not WASI 0.2.
pub(super) fn wasi_interface(import: &str) -> Option<&str> {
    const PACKAGES: [&str; 7] = ["cli", "clocks", "filesystem", "http", "io", "random", "sockets"];
    let (interface, patch) = import.strip_prefix("wasi:")?.split_once("@0.2.")?;
    (PACKAGES.contains(&interface.split_once('/')?.0) && patch.parse::<u32>().is_ok()).then_some(interface)
}

pub(super) fn linker(engine: &Engine) -> wasmtime::Result<Linker<State>> {
    let mut linker = Linker::new(engine);
    let mut host = linker.instance("kubehale:rule/host@0.1.0")?;
    host.func_wrap("params", |mut store: Context<'_>, (): ()| {
        let params = Arc::clone(&store.data().grants.params);
        charge(&mut store, params.len())?;
        Ok((params,))
    })?;
    host.func_wrap("now", |mut store: Context<'_>, (): ()| {
        charge(&mut store, 0)?;
        Ok((store.data().call.surroundings.now,))
    })?;
    host.func_wrap("reports-status", |mut store: Context<'_>, (): ()| {
        charge(&mut store, 0)?;
        Ok((store.data().call.surroundings.reports_status,))
    })?;
    host.func_wrap("lookup", |mut store: Context<'_>, (api_version, kind, which): (String, String, Selection)| {
        charge(&mut store, api_version.len() + kind.len() + which.text().len())?;
        let found = lookup(store.data_mut(), api_version, kind, which)?;
        let bytes = found.iter().flatten().map(String::len).sum();
        let earned = store.data().grants.limits.fuel_earned_by(bytes);
        store.data_mut().call.fuel_granted += earned;
        store.set_fuel(store.get_fuel()? + earned)?;
        charge(&mut store, bytes)?;
        Ok((found,))
    })?;
    host.func_wrap("log", |mut store: Context<'_>, (line,): (String,)| {
        charge(&mut store, line.len())?;
        Ok(store.data_mut().call.log.line(line)?)
    })?;
    host.func_wrap("fail", |_: Context<'_>, (message,): (String,)| -> wasmtime::Result<()> {
        Err(RuleError::reported(&message).into())
    })?;
    Ok(linker)
}

pub(super) fn charge(store: &mut Context<'_>, bytes: usize) -> wasmtime::Result<()> {
    let left = store.get_fuel()?.checked_sub(limits::HOST_CALL_FUEL + bytes as u64);
    store.set_fuel(left.unwrap_or(0))?;
    left.map(drop).ok_or_else(|| Trap::OutOfFuel.into())
}

fn lookup(
    state: &mut State,
    api_version: String,
    kind: String,
    which: Selection,
) -> Result<Option<Vec<String>>, RuleError> {
    let State { grants, call, .. } = state;
    let (group, version) = split_api_version(&api_version);
    let declared = grants.lookups.iter().filter_map(|(pattern, projection)| {
        let fit = pattern.fit(group, Some(version), &kind).filter(|fit| !fit.names_another_version())?;
        Some((fit, projection))
    });
    let Some((_, projection)) = declared.max_by_key(|(fit, _)| *fit) else {
        let (api_version, kind) = (clip(&api_version, 300), clip(&kind, 100));
        let message =
            format!("the rule looks up {api_version} {kind}, which its manifest does not list under `lookups`");
        return Err(RuleError::new(RuleErrorKind::LookupDenied, message));
    };
    call.lookups += 1;
    if call.lookups > limits::MAX_LOOKUPS {
        let message =
            format!("the rule makes more than {} lookups for one object, which is the limit", limits::MAX_LOOKUPS);
        return Err(RuleError::new(RuleErrorKind::LookupLimit, message));
    }
    let which = match which {
        Selection::Named(name) => Which::Named(name),
        Selection::OwnedBy(uid) => Which::OwnedBy(uid),
        Selection::Labelled(text) => {
            Which::Labelled(LabelSelector::parse(&text).map_err(|problem| RuleError::reported(&problem))?)
        }
    };
    let Some((judged, related)) = &call.surroundings.related else { return Ok(None) };
    let query = Query { api_version: &api_version, kind: &kind, namespace: judged.namespace(), which: &which };
    let Some(found) = related.lookup(&query) else { return Ok(None) };
    let texts = found.iter().map(|object| {
        let text = projection.apply(object, grants.secrets);
        call.lookup_bytes += text.len();
        if call.lookup_bytes > limits::MAX_LOOKUP_BYTES {
            let limit = limits::MAX_LOOKUP_BYTES >> 20;
            let message = format!(
                "the rule's lookups return more than {limit} MiB, which is the limit; narrow them, or their `reads`"
            );
            return Err(RuleError::new(RuleErrorKind::LookupLimit, message));
        }
        Ok(text)
    });
    texts.collect::<Result<_, _>>().map(Some)
}
