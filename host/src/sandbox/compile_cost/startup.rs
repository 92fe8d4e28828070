//! The work of compiling the function that wasmtime makes of a module's segments and globals.

use super::{PER_DECLARED_BYTE, Refusal, refuse_if};
use crate::sandbox::limits::MAX_FUNCTION_WORK;
use wasmparser::{Data, DataKind, ElementItems, ElementKind, Operator, Payload, TypeRef};

const PER_ELEMENT: u64 = 40;
const PER_DATA_SEGMENT: u64 = 200;

/// Each instance keeps a copy of its passive elements in the host's memory, where no limit counts it.
const PER_KEPT_ELEMENT: u64 = 25;

/// Data at fixed addresses below this, in a module's own memory, become an image and need no code.
const MAX_IMAGE_BYTES: u64 = 16 << 20;

#[derive(Default)]
pub(super) struct Startup {
    pub(super) compiling: u64,
    /// For each instance of the module.
    pub(super) linking: u64,
    /// How much of the first memory an image may cover, once that memory is known.
    image_bytes: Option<u64>,
}

impl Startup {
    pub(super) fn count(&mut self, payload: &Payload<'_>, declared: u64) -> Result<(), Refusal> {
        match payload {
            Payload::ImportSection(section) => {
                for import in section.clone().into_imports() {
                    if matches!(import?.ty, TypeRef::Memory(_)) {
                        self.image_bytes = Some(0);
                    }
                }
            }
            Payload::MemorySection(section) => {
                let pages = section.clone().into_iter().next().transpose()?.map_or(0, |memory| memory.initial);
                self.image_bytes.get_or_insert(pages.saturating_mul(64 << 10).min(MAX_IMAGE_BYTES));
            }
            Payload::GlobalSection(_) | Payload::TableSection(_) => self.compiling += declared,
            Payload::ElementSection(section) => {
                self.compiling += declared;
                self.check()?;
                for segment in section.clone() {
                    let segment = segment?;
                    let count = u64::from(match segment.items {
                        ElementItems::Functions(items) => items.count(),
                        ElementItems::Expressions(_, items) => items.count(),
                    });
                    self.compiling += PER_ELEMENT * count;
                    self.linking += PER_KEPT_ELEMENT * count * u64::from(matches!(segment.kind, ElementKind::Passive));
                }
            }
            Payload::DataSection(section) => {
                let (mut work, mut is_image) = (0, true);
                for segment in section.clone() {
                    let segment = segment?;
                    work += PER_DATA_SEGMENT + PER_DECLARED_BYTE * (segment.range.len() - segment.data.len()) as u64;
                    is_image &= self.fits_an_image(&segment);
                }
                self.compiling += if is_image { PER_DECLARED_BYTE * u64::from(section.count()) } else { work };
            }
            _ => {}
        }
        self.check()
    }

    fn fits_an_image(&self, segment: &Data<'_>) -> bool {
        let DataKind::Active { memory_index, offset_expr } = &segment.kind else { return true };
        let mut offset = offset_expr.get_operators_reader();
        let (Ok(Operator::I32Const { value }), Ok(Operator::End)) = (offset.read(), offset.read()) else {
            return false;
        };
        let end = u64::from(value.cast_unsigned()) + segment.data.len() as u64;
        *memory_index == 0 && end < self.image_bytes.unwrap_or(0)
    }

    fn check(&self) -> Result<(), Refusal> {
        refuse_if(self.compiling > MAX_FUNCTION_WORK, "a module has too many data segments, table elements or globals")
    }
}
