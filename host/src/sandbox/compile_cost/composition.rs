//! Finds inner components that could pass each other text, which wasmtime copies for no fuel.
//!
//! Text moves only when a function on each side returns: the callee, or its allocator. So one instance may have code
//! that returns a value. Beside it, toolchains emit components that only rename exports, and stubs that trap.

use super::{Refusal, refuse_if};
use wasmparser::{
    CanonicalFunction, ComponentAlias, ComponentExternalKind as Kind, ComponentInstance, ComponentOuterAliasKind,
    ComponentTypeRef, FuncToValidate, FunctionBody, Operator, Payload, ValidatorResources, WasmModuleResources,
};

/// What such a component instantiates could not be told from its own text. No toolchain emits one.
const PASSES_COMPONENTS: &str = "it passes a component to another";

#[derive(Default)]
pub(super) struct Composition {
    component: Component,
    outer: Vec<Component>,
    is_in_module: bool,
}

#[derive(Default)]
struct Component {
    /// Whether it has, or may be handed, a core function that returns a value.
    is_live: bool,
    live_inner_instances: u32,
    /// For each component that it defines, the live instances that one instance of that makes.
    defined: Vec<u32>,
}

impl Component {
    fn live_instances(&self) -> u32 {
        self.live_inner_instances + u32::from(self.is_live)
    }
}

impl Composition {
    /// Also refuses every way of getting a component but defining it, so that an index names a definition.
    pub(super) fn follow(&mut self, payload: &Payload<'_>) -> Result<(), Refusal> {
        let component = &mut self.component;
        match payload {
            Payload::ModuleSection { .. } => self.is_in_module = true,
            Payload::ComponentSection { .. } => self.outer.push(std::mem::take(component)),
            Payload::End(_) if self.is_in_module => self.is_in_module = false,
            Payload::End(_) => {
                if let Some(outer) = self.outer.pop() {
                    let ended = std::mem::replace(component, outer);
                    component.defined.push(ended.live_instances());
                }
            }
            Payload::ComponentInstanceSection(section) => {
                for instance in section.clone() {
                    if let ComponentInstance::Instantiate { component_index, .. } = instance? {
                        component.live_inner_instances += component.defined.get(component_index as usize).unwrap_or(&0);
                    }
                }
            }
            Payload::ComponentCanonicalSection(section) => {
                for function in section.clone() {
                    component.is_live |= !matches!(function?, CanonicalFunction::Lift { .. });
                }
            }
            Payload::ComponentImportSection(section) => {
                for import in section.clone() {
                    let ty = import?.ty;
                    refuse_if(matches!(ty, ComponentTypeRef::Component(_)), PASSES_COMPONENTS)?;
                    component.is_live |= matches!(ty, ComponentTypeRef::Module(_));
                }
            }
            Payload::ComponentAliasSection(section) => {
                for alias in section.clone() {
                    match alias? {
                        ComponentAlias::InstanceExport { kind: Kind::Component, .. }
                        | ComponentAlias::Outer { kind: ComponentOuterAliasKind::Component, .. } => {
                            refuse_if(true, PASSES_COMPONENTS)?;
                        }
                        ComponentAlias::InstanceExport { kind: Kind::Module, .. }
                        | ComponentAlias::Outer { kind: ComponentOuterAliasKind::CoreModule, .. } => {
                            component.is_live = true;
                        }
                        _ => {}
                    }
                }
            }
            Payload::ComponentExportSection(section) => {
                for export in section.clone() {
                    refuse_if(export?.kind == Kind::Component, PASSES_COMPONENTS)?;
                }
            }
            _ => {}
        }
        if self.component.live_instances() > 1 { Err(Refusal::Composed) } else { Ok(()) }
    }

    pub(super) fn note(&mut self, function: &FuncToValidate<ValidatorResources>, body: &FunctionBody<'_>) {
        let has_result =
            function.resources.sub_type_at(function.ty).is_none_or(|ty| !ty.unwrap_func().results().is_empty());
        let traps =
            || matches!(body.get_operators_reader().and_then(|mut code| code.read()), Ok(Operator::Unreachable));
        self.component.is_live |= has_result && !traps();
    }
}
