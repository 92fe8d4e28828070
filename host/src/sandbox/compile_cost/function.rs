//! The work of compiling one function, which can grow with the square of its size.

use super::{PER_FUNCTION, Refusal, refuse_if};
use crate::sandbox::limits::{MAX_FUNCTION_WORK, MAX_HANDLERS};
use wasmparser::{Catch, FuncValidator, FunctionBody, Operator, OperatorsReader, ValType, ValidatorResources};

/// Calls, and floating-point results with their NaN checks, take far more than other steps.
const STEPS_PER_CALL: u64 = 20;
const STEPS_PER_FLOAT: u64 = 40;

#[derive(Default)]
struct Shape {
    locals: u64,
    /// Instructions, and the values that they take and give.
    steps: u64,
    /// Edges of the control flow, with those that fuel, tables and exceptions add.
    edges: u64,
    /// The most values that can be live at once.
    values: u64,
    /// Values that may have to be handed along an edge to where several edges meet.
    merges: u64,
    assignments: u64,
    /// The function's own body is first.
    open: Vec<Block>,
}

#[derive(Default, Clone, Copy)]
struct Block {
    /// The handlers that a call in here may reach, and the loops around it.
    handlers: u64,
    loops: u64,
    /// Of those handlers, how many a `throw` may try in turn, for which it pays no fuel.
    tried: usize,
    branches_to_it: u64,
    assignments_before: u64,
}

pub(super) fn work(mut validator: FuncValidator<ValidatorResources>, body: &FunctionBody<'_>) -> Result<u64, Refusal> {
    let mut reader = body.get_binary_reader();
    validator.read_locals(&mut reader)?;
    let (mut operators, locals) = (OperatorsReader::new(reader), u64::from(validator.len_locals()));
    let mut shape = Shape { locals, steps: locals, open: vec![Block::default()], ..Shape::default() };
    while !operators.eof() {
        let (operator, offset) = operators.read_with_offset()?;
        let (taken, given) = operator.operator_arity(&validator).unwrap_or_default();
        validator.op(offset, &operator)?;
        let computes_float = taken > 0
            && given > 0
            && matches!(validator.get_operand_type(0), Some(Some(ValType::F32 | ValType::F64 | ValType::V128)));
        shape.steps += 1 + u64::from(taken.max(given)) + u64::from(computes_float) * STEPS_PER_FLOAT;
        shape.values = shape.values.max(locals + u64::from(validator.operand_stack_height()));
        shape.follow(&operator, taken.into());
        refuse_if(
            shape.open.last().is_some_and(|block| block.tried > MAX_HANDLERS),
            format_args!("its function {} nests more than {MAX_HANDLERS} exception handlers", validator.index()),
        )?;
        refuse_if(
            shape.work() > MAX_FUNCTION_WORK,
            format_args!("its function {} is too large or has too many branches; split it", validator.index()),
        )?;
    }
    Ok(shape.work())
}

impl Shape {
    fn work(&self) -> u64 {
        let Self { steps, edges, values, merges, .. } = *self;
        PER_FUNCTION + steps + 4 * merges + edges.saturating_mul(10 + values / 8 + edges / 256).min(u32::MAX.into())
    }

    /// Takes account of an instruction that is known to be valid here.
    fn follow(&mut self, operator: &Operator<'_>, taken: u64) {
        let around = self.open.last().copied().unwrap_or_default();
        let inner = Block { branches_to_it: 0, assignments_before: self.assignments, ..around };
        match operator {
            Operator::Block { .. } => self.enter(1, inner),
            Operator::If { .. } => self.enter(2, Block { branches_to_it: 1, ..inner }),
            Operator::Loop { .. } => self.enter(4 + around.loops / 8, Block { loops: around.loops + 1, ..inner }),
            Operator::TryTable { try_table } => {
                let handlers = around.handlers + try_table.catches.len() as u64;
                let catches_all = |catch: &Catch| matches!(catch, Catch::All { .. } | Catch::AllRef { .. });
                let tried = try_table.catches.iter().position(catches_all);
                let tried = tried.unwrap_or(around.tried + try_table.catches.len());
                self.enter(1 + handlers, Block { handlers, tried, ..inner });
            }
            Operator::End => {
                let ended = self.open.pop().unwrap_or_default();
                let changed = self.locals.min(self.assignments - ended.assignments_before);
                // The first is the join of any `if`, which costs little.
                self.merges += ended.branches_to_it.saturating_sub(1) * changed;
            }
            Operator::Br { relative_depth }
            | Operator::BrIf { relative_depth }
            | Operator::BrOnNull { relative_depth }
            | Operator::BrOnNonNull { relative_depth } => self.branch(*relative_depth, taken),
            Operator::BrTable { targets } => {
                let mut depths: Vec<u32> = targets.targets().flatten().chain([targets.default()]).collect();
                self.steps += depths.len() as u64;
                depths.sort_unstable();
                depths.dedup();
                depths.into_iter().for_each(|depth| self.branch(depth, taken));
            }
            Operator::LocalSet { .. } | Operator::LocalTee { .. } => self.assignments += 1,
            Operator::Call { .. } | Operator::CallRef { .. } | Operator::Throw { .. } | Operator::ThrowRef => {
                self.call(0, around.handlers);
            }
            Operator::CallIndirect { .. }
            | Operator::ReturnCallIndirect { .. }
            | Operator::TableGet { .. }
            | Operator::MemoryCopy { .. }
            | Operator::MemoryFill { .. }
            | Operator::MemoryInit { .. }
            | Operator::MemoryGrow { .. } => self.call(4, around.handlers),
            Operator::TableCopy { .. }
            | Operator::TableFill { .. }
            | Operator::TableInit { .. }
            | Operator::TableGrow { .. } => self.call(12, 0),
            _ => {}
        }
    }

    fn enter(&mut self, edges: u64, block: Block) {
        self.edges += edges;
        self.open.push(block);
    }

    fn branch(&mut self, depth: u32, values: u64) {
        self.edges += 1;
        self.merges += values.saturating_sub(1);
        if let Some(target) = self.open.iter_mut().nth_back(depth as usize) {
            target.branches_to_it += 1;
        }
    }

    fn call(&mut self, edges: u64, handlers: u64) {
        self.steps += STEPS_PER_CALL;
        self.edges += edges + handlers;
        self.merges += handlers * self.locals.min(self.assignments);
    }
}
