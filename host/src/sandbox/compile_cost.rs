//! Refuses a component whose cost fuel does not bound, above all one that would take minutes or
//! gigabytes to compile.
//!
//! The work is estimated by counting, so every machine refuses the same components. The weights
//! were fitted to the shapes that cost the compiler most, and one unit is about a microsecond.

mod composition;
mod function;
mod startup;

use super::limits::{MAX_COMPILE_WORK, MAX_MEMORIES, MAX_TABLES};
use composition::Composition;
use startup::Startup;
use wasmparser::{Parser, Payload, ValidPayload, Validator, WasmFeatures};

/// For each function, and each signature, since it gets a trampoline.
const PER_FUNCTION: u64 = 150;

/// For each byte that is neither code nor data.
const PER_DECLARED_BYTE: u64 = 10;

pub(super) enum Refusal {
    Invalid(wasmparser::BinaryReaderError),
    TooCostly(String),
    Composed,
}

impl From<wasmparser::BinaryReaderError> for Refusal {
    fn from(error: wasmparser::BinaryReaderError) -> Self {
        Self::Invalid(error)
    }
}

impl std::fmt::Display for Refusal {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Invalid(error) => write!(f, "the component is not valid WebAssembly: {error}"),
            Self::TooCostly(why) => write!(f, "the component would take too long or too much memory to compile: {why}"),
            Self::Composed => f.write_str(
                "the component is composed of others that run, and fuel does not count the text that they pass; build it as one",
            ),
        }
    }
}

/// A component or module that is being read.
#[derive(Default)]
struct Scope {
    /// Work that is done again each time that it is instantiated.
    linking: u64,
    /// The most of that among those defined inside it so far.
    dearest_child: u64,
    startup: Startup,
}

#[derive(Default)]
struct Tally {
    compiling: u64,
    memories: u32,
    tables: u32,
    scope: Scope,
    outer: Vec<Scope>,
}

pub(super) fn check(component: &[u8]) -> Result<(), Refusal> {
    let (mut validator, mut tally) = (Validator::new_with_features(WasmFeatures::default()), Tally::default());
    let mut composition = Composition::default();
    for payload in Parser::new(0).parse_all(component) {
        let payload = payload?;
        // Before validating, which a huge section would make slow too.
        tally.count(&payload)?;
        tally.check()?;
        composition.follow(&payload)?;
        if let ValidPayload::Func(function, body) = validator.payload(&payload)? {
            composition.note(&function, &body);
            tally.compiling += function::work(function.into_validator(Default::default()), &body)?;
        }
    }
    Ok(())
}

impl Tally {
    fn count(&mut self, payload: &Payload<'_>) -> Result<(), Refusal> {
        let declared = PER_DECLARED_BYTE * payload.as_section().map_or(0, |(_, range)| range.len() as u64);
        self.scope.startup.count(payload, declared)?;
        match payload {
            Payload::ModuleSection { .. } | Payload::ComponentSection { .. } => {
                self.outer.push(std::mem::take(&mut self.scope));
            }
            Payload::End(_) => {
                if let Some(outer) = self.outer.pop() {
                    let ended = std::mem::replace(&mut self.scope, outer);
                    self.compiling += ended.linking + ended.startup.compiling;
                    self.scope.dearest_child = self.scope.dearest_child.max(ended.linking + ended.startup.linking);
                }
            }
            Payload::InstanceSection(section) => self.instantiate(section.count(), declared),
            Payload::ComponentInstanceSection(section) => self.instantiate(section.count(), declared),
            Payload::ComponentCanonicalSection(section) => {
                self.scope.linking += declared + PER_FUNCTION * u64::from(section.count());
            }
            Payload::ComponentImportSection(_)
            | Payload::ComponentAliasSection(_)
            | Payload::ComponentExportSection(_) => self.scope.linking += declared / PER_DECLARED_BYTE,
            Payload::ImportSection(section) => {
                self.compiling += declared;
                self.scope.linking += u64::from(section.count());
            }
            Payload::TypeSection(section) => self.compiling += declared + PER_FUNCTION * u64::from(section.count()),
            Payload::MemorySection(section) => self.memories = self.memories.saturating_add(section.count()),
            Payload::TableSection(section) => self.tables = self.tables.saturating_add(section.count()),
            Payload::DataSection(_) | Payload::ElementSection(_) | Payload::GlobalSection(_) => {}
            Payload::CodeSectionStart { .. } | Payload::CustomSection(_) => {}
            _ => self.compiling += declared,
        }
        Ok(())
    }

    /// Nested components that each instantiate the next twice would be unfolded without end.
    fn instantiate(&mut self, times: u32, declared: u64) {
        self.scope.linking += declared / PER_DECLARED_BYTE + self.scope.dearest_child * u64::from(times);
    }

    fn check(&self) -> Result<(), Refusal> {
        refuse_if(self.memories > MAX_MEMORIES, format_args!("it has more than {MAX_MEMORIES} memories"))?;
        refuse_if(self.tables > MAX_TABLES, format_args!("it has more than {MAX_TABLES} tables"))?;
        refuse_if(
            self.compiling + self.scope.linking > MAX_COMPILE_WORK,
            "it holds too much code; build it with optimisation, and with fewer libraries",
        )
    }
}

fn refuse_if(condition: bool, why: impl ToString) -> Result<(), Refusal> {
    if condition { Err(Refusal::TooCostly(why.to_string())) } else { Ok(()) }
}
