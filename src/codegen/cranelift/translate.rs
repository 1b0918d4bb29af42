//! From a tape's steps to Cranelift's instructions.

use std::ops::Range;

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::{Block, InstBuilder, MemFlagsData, Value as Ssa, types};
use cranelift_frontend::FunctionBuilder;

use super::{Definition, has_inline_math};
use crate::base::fpenv;
use crate::lower::{DagNode, DagOp, LoweredTape, Value, address_of_start, call_host};
use crate::math::Primitive::{self, *};
use crate::math::{Kernel, Precision, Real};

/// Also the cold path: point code leaves some lanes that the batches' main path serves.
extern "C" fn whole_kernel<T: Real>(kernel: Kernel, x: T, y: T) -> T {
    fpenv::contained(|| kernel.eval(x, y)).unwrap_or(T::narrow(f64::NAN))
}

extern "C" fn missing_instruction<T: Real>(primitive: Primitive, a: T, b: T, c: T) -> T {
    fpenv::masked(|| primitive.eval(a, b, c))
}

struct OpenLoop {
    head: Block,
    exit: Block,
    /// The steps that assign its cells.
    assignments: Range<usize>,
}

struct IrBuilder<'a, 'b, T> {
    function: &'a mut Definition<'b>,
    tape: &'a LoweredTape,
    values: Vec<Option<Ssa>>,
    last_uses: Vec<usize>,
    /// For each open guard, the block that it skips to, and the steps with a value made under it.
    guards: Vec<(Block, Vec<usize>)>,
    /// The loops that are still to come.
    loops: std::vec::IntoIter<Range<usize>>,
    open_loops: Vec<OpenLoop>,
    /// Whether the host rounds to nearest, and how many guards were open where that was found.
    rounds_to_nearest: Option<(Ssa, usize)>,
    /// The buffer for host calls.
    buffer: Ssa,
    number_type: std::marker::PhantomData<T>,
}

/// Gives `function` the body that computes `tape`.
pub(super) fn translate<T: Real>(function: &mut Definition, tape: &LoweredTape) {
    let mut it = IrBuilder::<T> {
        buffer: function.stack_array(tape.externals.buffer_len()),
        function,
        tape,
        values: Vec::new(),
        last_uses: tape.last_uses(),
        guards: Vec::new(),
        loops: tape.loops().into_iter(),
        open_loops: Vec::new(),
        rounds_to_nearest: None,
        number_type: std::marker::PhantomData,
    };
    for step in &tape.steps {
        let value = it.step(step);
        if let (Some(_), Some((_, made))) = (value, it.guards.last_mut()) {
            made.push(it.values.len());
        }
        it.values.push(value);
    }
    let outputs: Vec<Ssa> = tape.outputs.iter().filter_map(|&output| it.operand(output)).collect();
    function.finish(&outputs);
}

impl<T: Real> IrBuilder<'_, '_, T> {
    /// `None` for a step without a value. A leaf is read anew at each use, which keeps it out of
    /// the registers.
    fn operand(&mut self, value: Value) -> Option<Ssa> {
        self.values[value.index()].or_else(|| self.leaf(self.tape.steps[value.index()].op))
    }

    fn leaf(&mut self, op: DagOp) -> Option<Ssa> {
        let function = &mut *self.function;
        Some(match op {
            DagOp::Input(index) => function.input(index as usize),
            DagOp::Param(index) => function.load(function.params(), index as usize),
            DagOp::Truth(holds) => function.builder.ins().iconst(types::I8, i64::from(holds)),
            DagOp::Constant(bits) if T::PRECISION == Precision::Double => {
                function.builder.ins().f64const(f64::from_bits(bits))
            }
            DagOp::Constant(bits) => function.builder.ins().f32const(f32::from_bits(bits as u32)),
            _ => return None,
        })
    }

    fn step(&mut self, step: &DagNode) -> Option<Ssa> {
        let operands: Vec<Ssa> =
            step.operands().iter().filter_map(|&at| self.operand(at)).collect();
        let (function, externals) = (&mut *self.function, &*self.tape.externals);
        match step.op {
            DagOp::Primitive(primitive) => return Some(self.primitive(primitive, &operands)),
            DagOp::Call(kernel) => return Some(self.call_kernel(kernel, &operands)),
            DagOp::Patch(kernel) => return Some(self.patch(kernel, &operands)),
            DagOp::Lookup(table) => {
                let index = function.builder.ins().fcvt_to_sint_sat(function.pointer, operands[0]);
                let start = function.word(externals.tables[table as usize].address());
                return Some(self.load_at(start, index));
            }
            DagOp::Field { array, field, .. } => {
                let address = field.address(&externals.arrays[array as usize], T::PRECISION);
                let address = function.word(address);
                return Some(function.load(address, 0));
            }
            DagOp::Offset => {
                let (builder, number) = (&mut function.builder, function.number);
                let index = builder.ins().fcvt_to_sint_sat(number.as_int(), operands[0]);
                let stride =
                    builder.ins().bitcast(number.as_int(), MemFlagsData::new(), operands[1]);
                let offset = builder.ins().imul(index, stride);
                return Some(builder.ins().bitcast(number, MemFlagsData::new(), offset));
            }
            DagOp::Entry(array) => {
                let kept = address_of_start(&externals.arrays[array as usize], T::PRECISION);
                let (kept, integer) = (function.word(kept), function.number.as_int());
                let (builder, pointer) = (&mut function.builder, function.pointer);
                let start = builder.ins().load(pointer, MemFlagsData::trusted(), kept, 0);
                let mut index = builder.ins().bitcast(integer, MemFlagsData::new(), operands[0]);
                if integer != pointer {
                    index = builder.ins().sextend(pointer, index);
                }
                return Some(self.load_at(start, index));
            }
            DagOp::Cell { .. } => return Some(operands[0]),
            DagOp::LoopHead => self.begin_loop(),
            DagOp::ExitUnless => {
                let (body, open) = (function.builder.create_block(), self.open_loops.last());
                let goes_on = function.builder.ins().band(operands[0], operands[1]);
                function.builder.ins().brif(goes_on, body, &[], open?.exit, &[]);
                self.enter(body);
            }
            DagOp::Assign => {}
            DagOp::EndLoop => self.end_loop(),
            DagOp::Argument(position) => {
                function.store(operands[0], self.buffer, position as usize)
            }
            DagOp::Host(site) => {
                let site = std::ptr::from_ref(&externals.sites[site as usize]).expose_provenance();
                let site = function.word(site);
                function.call(call_host::<T> as *const (), &[site, self.buffer], None);
            }
            DagOp::Result(position) => return Some(function.load(self.buffer, position as usize)),
            DagOp::Guard(holds) => {
                let [body, skip] = [(); 2].map(|()| function.builder.create_block());
                let (if_set, if_clear) = if holds { (body, skip) } else { (skip, body) };
                function.builder.ins().brif(operands[0], if_set, &[], if_clear, &[]);
                self.guards.push((skip, Vec::new()));
                self.enter(body);
            }
            DagOp::EndGuard => self.end_guard(),
            op => debug_assert!(step.data().is_empty(), "{op:?} is not for Cranelift"),
        }
        None
    }

    fn load_at(&mut self, start: Ssa, index: Ssa) -> Ssa {
        let size = self.function.word(size_of::<T>());
        let offset = self.function.builder.ins().imul(index, size);
        let entry = self.function.builder.ins().iadd(start, offset);
        self.function.load(entry, 0)
    }

    /// Each cell becomes a parameter of the head, which is also its value after the loop.
    fn begin_loop(&mut self) {
        let (steps, end) = (&self.tape.steps, self.loops.next().expect("each is listed").end);
        let count = steps[..end].iter().rev().take_while(|step| step.op == DagOp::Assign).count();
        let (builder, assignments) = (&mut self.function.builder, end - count..end);
        let (head, exit, mut first) = (builder.create_block(), builder.create_block(), Vec::new());
        for step in &steps[assignments.clone()] {
            let cell = self.values[step.args[0].index()].as_mut().expect("a cell has a value");
            let parameter = builder.append_block_param(head, self.function.number);
            first.push(std::mem::replace(cell, parameter).into());
        }
        builder.ins().jump(head, &first);
        builder.switch_to_block(head);
        self.open_loops.push(OpenLoop { head, exit, assignments });
    }

    fn end_loop(&mut self) {
        let OpenLoop { head, exit, assignments } = self.open_loops.pop().expect("a loop is open");
        let steps = self.tape.steps[assignments].iter();
        let next: Vec<_> =
            steps.filter_map(|it| self.operand(it.args[1])).map(Into::into).collect();
        self.function.builder.ins().jump(head, &next);
        self.function.builder.seal_block(head);
        self.enter(exit);
        // It may have been found in the body, which the exit does not follow.
        self.rounds_to_nearest = None;
    }

    /// Passes on the values that outlive a guard, with zeros for them where it skips. Cranelift's
    /// variables would do that too, but in memory that grows as variables times blocks.
    fn end_guard(&mut self) {
        let (skip, mut made) = self.guards.pop().expect("guards are balanced");
        self.rounds_to_nearest.take_if(|&mut (_, depth)| depth > self.guards.len());
        made.retain(|&step| self.last_uses[step] > self.values.len());
        let builder = &mut self.function.builder;
        let merge = builder.create_block();
        let (mut computed, mut zeros) = (Vec::new(), Vec::new());
        for &step in &made {
            let value = self.values[step].as_mut().expect("only values are listed");
            let kind = builder.func.dfg.value_type(*value);
            computed.push(std::mem::replace(value, builder.append_block_param(merge, kind)).into());
            zeros.push(if kind.is_float() { DagOp::Constant(0) } else { DagOp::Truth(false) });
        }
        builder.ins().jump(merge, &computed);
        self.enter(skip);
        let zeros: Vec<_> =
            zeros.into_iter().filter_map(|op| self.leaf(op)).map(Into::into).collect();
        self.function.builder.ins().jump(merge, &zeros);
        self.enter(merge);
        if let Some((_, outer)) = self.guards.last_mut() {
            outer.extend(made);
        }
    }

    fn enter(&mut self, block: Block) {
        self.function.builder.seal_block(block);
        self.function.builder.switch_to_block(block);
    }

    /// Calls one of the helpers above, which take a one-byte enum and some numbers.
    fn call(&mut self, helper: *const (), selector: u8, numbers: &[Ssa]) -> Ssa {
        let selector = self.function.builder.ins().iconst(types::I32, i64::from(selector));
        let (arguments, number) = ([&[selector], numbers].concat(), self.function.number);
        self.function.call(helper, &arguments, Some(number)).expect("the helpers return a number")
    }

    fn call_kernel(&mut self, kernel: Kernel, operands: &[Ssa]) -> Ssa {
        self.call(whole_kernel::<T> as *const (), kernel as u8, &operands[..2])
    }

    /// Only in that mode does 1 come back after gaining and losing three quarters of a last place.
    /// The test is inexact, so it waits for a kernel, which may be so too.
    fn rounds_to_nearest(&mut self) -> Ssa {
        if let Some((known, _)) = self.rounds_to_nearest {
            return known;
        }
        let builder = &mut self.function.builder;
        let [one, part] = [1.0, 0.75 * f32::EPSILON].map(|number| builder.ins().f32const(number));
        let more = builder.ins().fadd(one, part);
        let back = builder.ins().fsub(more, part);
        let nearest = builder.ins().fcmp(FloatCC::Equal, back, one);
        self.rounds_to_nearest = Some((nearest, self.guards.len()));
        nearest
    }

    fn patch(&mut self, kernel: Kernel, operands: &[Ssa]) -> Ssa {
        let builder = &mut self.function.builder;
        let (cold, done) = (builder.create_block(), builder.create_block());
        let result = builder.append_block_param(done, self.function.number);
        builder.set_cold_block(cold);
        if kernel.needs_nearest() {
            let (next, nearest) = (builder.create_block(), self.rounds_to_nearest());
            self.function.builder.ins().brif(nearest, next, &[], cold, &[]);
            self.enter(next);
        }
        self.function.builder.ins().brif(operands[3], done, &[operands[2].into()], cold, &[]);
        self.enter(cold);
        let value = self.call_kernel(kernel, operands);
        self.function.builder.ins().jump(done, &[value.into()]);
        self.enter(done);
        result
    }

    fn primitive(&mut self, primitive: Primitive, operands: &[Ssa]) -> Ssa {
        let [a, b, c] = [0, 1, 2].map(|at| operands[at.min(operands.len() - 1)]);
        let by_call =
            |it: &mut Self| it.call(missing_instruction::<T> as _, primitive as u8, &[a, b, c]);
        let is_optional =
            matches!(primitive, MulAdd | MulSub | NegMulAdd | Floor | Ceil | Trunc | Rint);
        if is_optional && !has_inline_math() {
            return by_call(self);
        }
        let number = self.function.number;
        let builder = &mut self.function.builder;
        let cast = |builder: &mut FunctionBuilder, kind, value| {
            builder.ins().bitcast(kind, MemFlagsData::new(), value)
        };
        let [a, b, c] = match primitive {
            IntAdd | IntSub | IntLess | ShiftLeft | ShiftRight | RotateWord => {
                [cast(builder, number.as_int(), a), cast(builder, number.as_int(), b), c]
            }
            MulSub => [a, b, builder.ins().fneg(c)],
            NegMulAdd => [builder.ins().fneg(a), b, c],
            MinUnchecked => [builder.ins().fcmp(FloatCC::LessThan, a, b), a, b],
            MaxUnchecked => [builder.ins().fcmp(FloatCC::LessThan, b, a), a, b],
            MaskNot => [a, builder.ins().iconst(types::I8, 1), c],
            _ => [a, b, c],
        };
        let instruction = builder.ins();
        let result = match primitive {
            Add => instruction.fadd(a, b),
            Sub => instruction.fsub(a, b),
            Mul => instruction.fmul(a, b),
            Div => instruction.fdiv(a, b),
            MulAdd | MulSub | NegMulAdd => instruction.fma(a, b, c),
            Sqrt => instruction.sqrt(a),
            Neg => instruction.fneg(a),
            Abs => instruction.fabs(a),
            Floor => instruction.floor(a),
            Ceil => instruction.ceil(a),
            Trunc => instruction.trunc(a),
            Rint => instruction.nearest(a),
            Select | MinUnchecked | MaxUnchecked => instruction.select(a, b, c),
            // With `LessThan`, a select may become x86's `minsd`, which traps on a quiet NaN.
            Less => instruction.fcmp(FloatCC::GreaterThan, b, a),
            LessEqual => instruction.fcmp(FloatCC::GreaterThanOrEqual, b, a),
            Equal => instruction.fcmp(FloatCC::Equal, a, b),
            NotEqual => instruction.fcmp(FloatCC::NotEqual, a, b),
            Unordered => instruction.fcmp(FloatCC::Unordered, a, b),
            IntLess => instruction.icmp(IntCC::SignedLessThan, a, b),
            MaskAnd | And => instruction.band(a, b),
            MaskOr | Or => instruction.bor(a, b),
            MaskNot | Xor => instruction.bxor(a, b),
            MaskAndNot => instruction.band_not(a, b),
            IntAdd => instruction.iadd(a, b),
            IntSub => instruction.isub(a, b),
            ShiftLeft => instruction.ishl(a, b),
            ShiftRight => instruction.ushr(a, b),
            RotateWord if number == types::F32 => instruction.rotl(a, b),
            RotateWord => {
                // The bits that leave the top come back at the bottom, 32 places too low.
                let rotated = instruction.rotl(a, b);
                let (returned, kept) =
                    (builder.ins().ishl_imm_u(rotated, 32), builder.ins().ishl(a, b));
                builder.ins().bor(returned, kept)
            }
            Min | Max | Scale => return by_call(self),
        };
        let is_integer = matches!(primitive, IntAdd | IntSub | ShiftLeft | ShiftRight | RotateWord);
        if is_integer { cast(builder, number, result) } else { result }
    }
}
