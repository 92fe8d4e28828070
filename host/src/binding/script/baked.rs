//! A script as a rule of its own: a copy of its interpreter, whose manifest holds it as params.

use super::{CHECK_GENERATION, INTERPRETERS};
use crate::rule::builtin;
use crate::{Binding, Manifest, Result, Rule};
use std::path::Path;
use wasmparser::BinaryReader;

const HEADER_BYTES: usize = 8;
const CUSTOM_SECTION: u8 = 0;

impl Manifest {
    /// Adds a script, as [`Binding::script_file`] reads it, to the params. A copy of the script's
    /// interpreter with this manifest is a rule. Like an SDK's rule it makes the generation check,
    /// unless the params hold `checkGeneration: false`.
    pub fn with_script_file(mut self, path: impl AsRef<Path>) -> Result<Self> {
        self.params.extend(Binding::script_file(path)?.params_map());
        self.params.entry(CHECK_GENERATION).or_insert(true.into());
        Ok(self)
    }
}

/// The built-in interpreter that a rule is a copy of. That one can run in its place, and is known
/// to keep nothing between objects, so the script need not be parsed for each.
pub(crate) fn interpreter_in(rule: &Rule) -> Option<Rule> {
    rule.manifest().filter(|manifest| !manifest.params.is_empty())?;
    let code = without_manifest(rule.bytes())?;
    let is_copy = |name: &&str| builtin::component(name).ok().and_then(without_manifest) == Some(code);
    builtin::load(INTERPRETERS.into_iter().find(is_copy)?).ok()
}

/// All that comes before the manifest, if that is the last section.
fn without_manifest(component: &[u8]) -> Option<&[u8]> {
    let mut reader = BinaryReader::new(component.get(HEADER_BYTES..)?, HEADER_BYTES);
    loop {
        let (start, id) = (reader.original_position(), reader.read_u8().ok()?);
        let mut section = reader.read_reader().ok()?;
        if reader.eof() {
            let is_manifest = id == CUSTOM_SECTION && section.read_string().ok()? == Manifest::SECTION;
            return is_manifest.then(|| &component[..start]);
        }
    }
}
