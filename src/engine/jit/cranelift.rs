//! Point code for any CPU that Cranelift supports.

use cranelift_codegen::control::ControlPlane;
use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::{
    AbiParam, Block, Function, InstBuilder, MemFlagsData, Signature, StackSlotData, StackSlotKind,
    Type, UserFuncName, Value as Ssa, types,
};
use cranelift_codegen::settings::{self, Configurable};
use cranelift_codegen::{Context, isa::CallConv};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext, Variable};

use super::Form;
use crate::engine::code::{Code, jit_error};
use crate::engine::host::call_host;
use crate::engine::traps;
use crate::error::Result;
use crate::lower::{Node, Op, Tape, Value};
use crate::math::Primitive::{self, *};
use crate::math::{Kernel, Precision, Real};

/// Whether fused multiply-add and rounding are instructions here.
pub(super) fn has_inline_math() -> bool {
    #[cfg(target_arch = "x86_64")]
    return is_x86_feature_detected!("fma");
    #[cfg(not(target_arch = "x86_64"))]
    true
}

/// A function that computes `tape`.
pub(super) fn point_code<T: Real>(tape: &Tape, form: Form) -> Result<Code> {
    compile::<T>(form, |function| {
        let outputs = Translator::<T>::new(function, tape).run();
        function.finish(&outputs);
    })
    .map(|code| code.keeping(&tape.externals))
}

/// A function that passes its arguments on to `target(inputs, params, outputs, data)`.
pub(super) fn forwarding_code<T: Real>(
    form: Form,
    target: *const (),
    data: *const (),
) -> Result<Code> {
    compile::<T>(form, |function| {
        let data = function.builder.ins().iconst(function.pointer, data as i64);
        let Form::Direct { inputs } = form else {
            let arguments = [&function.arguments[..], &[data]].concat();
            function.call(target, &arguments, None);
            return function.finish(&[]);
        };
        let array = function.stack_array(inputs + 1);
        for index in 0..inputs {
            function.store(function.arguments[index], array, index);
        }
        function.call(target, &[array, function.params(), array, data], None);
        let result = function.load(array, 0);
        function.finish(&[result]);
    })
}

fn compile<T: Real>(form: Form, build: impl FnOnce(&mut Entry)) -> Result<Code> {
    let mut flags = settings::builder();
    let verifier = if cfg!(debug_assertions) { "true" } else { "false" };
    // Lowering has already folded, shared and ordered the work, so the optimiser stays off.
    for (name, value) in [
        ("enable_verifier", verifier),
        ("enable_probestack", "true"),
        ("probestack_strategy", "inline"),
    ] {
        flags.set(name, value).map_err(jit_error)?;
    }
    let isa = cranelift_native::builder()
        .map_err(jit_error)?
        .finish(settings::Flags::new(flags))
        .map_err(jit_error)?;
    let (pointer, convention) = (isa.pointer_type(), isa.default_call_conv());
    let number = if T::PRECISION == Precision::Double { types::F64 } else { types::F32 };
    let signature = match form {
        Form::Pointers => signature(convention, &[pointer; 3], None),
        Form::Framed => signature(convention, &[pointer; 4], None),
        Form::Direct { inputs } => {
            signature(convention, &[vec![number; inputs], vec![pointer]].concat(), Some(number))
        }
    };

    let mut context =
        Context::for_function(Function::with_name_signature(UserFuncName::default(), signature));
    let mut scratch = FunctionBuilderContext::new();
    let mut builder = FunctionBuilder::new(&mut context.func, &mut scratch);
    let block = builder.create_block();
    builder.append_block_params_for_function_params(block);
    builder.switch_to_block(block);
    builder.seal_block(block);
    let arguments = builder.block_params(block).to_vec();
    let mut entry = Entry { builder, form, arguments, pointer, number, convention };
    build(&mut entry);
    entry.builder.finalize(isa.frontend_config());

    let compiled = context
        .compile(&*isa, &mut ControlPlane::default())
        .map_err(|error| jit_error(error.inner))?;
    if !compiled.buffer.relocs().is_empty() {
        return Err(jit_error("this CPU lacks an instruction that the program needs"));
    }
    Code::new(compiled.code_buffer(), 0)
}

fn signature(convention: CallConv, arguments: &[Type], result: Option<Type>) -> Signature {
    let mut signature = Signature::new(convention);
    signature.params.extend(arguments.iter().map(|&kind| AbiParam::new(kind)));
    signature.returns.extend(result.map(AbiParam::new));
    signature
}

/// A function under construction, with its arguments.
struct Entry<'a> {
    builder: FunctionBuilder<'a>,
    form: Form,
    arguments: Vec<Ssa>,
    pointer: Type,
    number: Type,
    convention: CallConv,
}

impl Entry<'_> {
    fn params(&self) -> Ssa {
        self.arguments[if let Form::Direct { inputs } = self.form { inputs } else { 1 }]
    }

    fn input(&mut self, index: usize) -> Ssa {
        match self.form {
            Form::Direct { .. } => self.arguments[index],
            _ => self.load(self.arguments[0], index),
        }
    }

    fn stack_array(&mut self, count: usize) -> Ssa {
        let slot =
            StackSlotData::new(StackSlotKind::ExplicitSlot, count as u32 * self.number.bytes(), 3);
        let slot = self.builder.create_sized_stack_slot(slot);
        self.builder.ins().stack_addr(self.pointer, slot, 0)
    }

    fn load(&mut self, array: Ssa, index: usize) -> Ssa {
        self.builder.ins().load(
            self.number,
            MemFlagsData::trusted(),
            array,
            index as i32 * self.number.bytes() as i32,
        )
    }

    fn store(&mut self, value: Ssa, array: Ssa, index: usize) {
        self.builder.ins().store(
            MemFlagsData::trusted(),
            value,
            array,
            index as i32 * self.number.bytes() as i32,
        );
    }

    fn call(&mut self, target: *const (), arguments: &[Ssa], result: Option<Type>) -> Option<Ssa> {
        let kinds: Vec<Type> =
            arguments.iter().map(|&argument| self.builder.func.dfg.value_type(argument)).collect();
        let signature = self.builder.import_signature(signature(self.convention, &kinds, result));
        let target = self.builder.ins().iconst(self.pointer, target as i64);
        let call = self.builder.ins().call_indirect(signature, target, arguments);
        self.builder.inst_results(call).first().copied()
    }

    fn finish(&mut self, outputs: &[Ssa]) {
        if let Form::Direct { .. } = self.form {
            self.builder.ins().return_(outputs);
            return;
        }
        outputs
            .iter()
            .enumerate()
            .for_each(|(index, &output)| self.store(output, self.arguments[2], index));
        self.builder.ins().return_(&[]);
    }
}

extern "C" fn cold_path<T: Real>(kernel: Kernel, x: T, y: T) -> T {
    traps::masked(|| kernel.cold_path(x, y))
}

extern "C" fn whole_kernel<T: Real>(kernel: Kernel, x: T, y: T) -> T {
    traps::masked(|| kernel.eval(x, y))
}

extern "C" fn missing_instruction<T: Real>(primitive: Primitive, a: T, b: T, c: T) -> T {
    traps::masked(|| primitive.eval(a, b, c))
}

struct Translator<'a, 'b, T> {
    function: &'a mut Entry<'b>,
    tape: &'a Tape,
    /// Variables, since a value may outlive the guard that it was made under.
    variables: Vec<Option<Variable>>,
    /// Where each open guard skips to.
    guards: Vec<Block>,
    /// The buffer for host calls.
    buffer: Ssa,
    number_type: std::marker::PhantomData<T>,
}

impl<'a, 'b, T: Real> Translator<'a, 'b, T> {
    fn new(function: &'a mut Entry<'b>, tape: &'a Tape) -> Self {
        let buffer = function.stack_array(tape.externals.buffer_len());
        Self {
            buffer,
            function,
            tape,
            variables: Vec::new(),
            guards: Vec::new(),
            number_type: std::marker::PhantomData,
        }
    }

    fn run(mut self) -> Vec<Ssa> {
        for step in &self.tape.steps {
            let variable = self.step(step).map(|value| {
                let builder = &mut self.function.builder;
                let variable = builder.declare_var(builder.func.dfg.value_type(value));
                builder.def_var(variable, value);
                variable
            });
            self.variables.push(variable);
        }
        self.tape.outputs.iter().map(|&output| self.operand(output)).collect()
    }

    /// A leaf is read anew at each use, which keeps it out of the registers.
    fn operand(&mut self, value: Value) -> Ssa {
        let function = &mut *self.function;
        match self.tape.steps[value.index()].op {
            Op::Input(index) => function.input(index as usize),
            Op::Param(index) => function.load(function.params(), index as usize),
            Op::Truth(holds) => function.builder.ins().iconst(types::I8, i64::from(holds)),
            Op::Constant(bits) if T::PRECISION == Precision::Double => {
                function.builder.ins().f64const(f64::from_bits(bits))
            }
            Op::Constant(bits) => function.builder.ins().f32const(f32::from_bits(bits as u32)),
            _ => function
                .builder
                .use_var(self.variables[value.index()].expect("an operand has a value")),
        }
    }

    fn step(&mut self, step: &Node) -> Option<Ssa> {
        let (tape, pointer) = (self.tape, self.function.pointer);
        let operands: Vec<Ssa> = step
            .operands()
            .iter()
            .filter(|operand| tape.steps[operand.index()].op.has_value())
            .map(|&operand| self.operand(operand))
            .collect();
        let builder = &mut self.function.builder;
        match step.op {
            Op::Primitive(primitive) => return Some(self.primitive(primitive, &operands)),
            Op::Call(kernel) => {
                return Some(self.call(whole_kernel::<T> as *const (), kernel as u8, &operands));
            }
            Op::Patch(kernel) => return Some(self.patch(kernel, &operands)),
            Op::Lookup(table) => {
                let index = builder.ins().fcvt_to_sint_sat(pointer, operands[0]);
                let size = builder.ins().iconst(pointer, size_of::<T>() as i64);
                let offset = builder.ins().imul(index, size);
                let start = builder
                    .ins()
                    .iconst(pointer, tape.externals.tables[table as usize].address() as i64);
                let entry = builder.ins().iadd(start, offset);
                return Some(self.function.load(entry, 0));
            }
            Op::Argument(position) => {
                self.function.store(operands[0], self.buffer, position as usize)
            }
            Op::Host(site) => {
                let site =
                    std::ptr::from_ref(&tape.externals.sites[site as usize]).expose_provenance();
                let site = builder.ins().iconst(pointer, site as i64);
                self.function.call(call_host::<T> as *const (), &[site, self.buffer], None);
            }
            Op::Result(position) => {
                return Some(self.function.load(self.buffer, position as usize));
            }
            Op::Guard(holds) => {
                let (body, skip) = (builder.create_block(), builder.create_block());
                let (if_set, if_clear) = if holds { (body, skip) } else { (skip, body) };
                builder.ins().brif(operands[0], if_set, &[], if_clear, &[]);
                self.guards.push(skip);
                self.enter(body);
            }
            Op::EndGuard => {
                let skip = self.guards.pop().expect("guards are balanced");
                builder.ins().jump(skip, &[]);
                self.enter(skip);
            }
            op => debug_assert!(op.arity() == 0, "{op:?} is not for Cranelift"),
        }
        None
    }

    fn enter(&mut self, block: Block) {
        self.function.builder.seal_block(block);
        self.function.builder.switch_to_block(block);
    }

    /// Calls one of the helpers above, which take a one-byte enum and some numbers.
    fn call(&mut self, helper: *const (), selector: u8, numbers: &[Ssa]) -> Ssa {
        let selector = self.function.builder.ins().iconst(types::I32, i64::from(selector));
        let result = self.function.call(
            helper,
            &[&[selector], numbers].concat(),
            Some(self.function.number),
        );
        result.expect("the helpers return a number")
    }

    fn patch(&mut self, kernel: Kernel, operands: &[Ssa]) -> Ssa {
        let builder = &mut self.function.builder;
        let (cold, done) = (builder.create_block(), builder.create_block());
        let result = builder.append_block_param(done, self.function.number);
        builder.set_cold_block(cold);
        builder.ins().brif(operands[3], done, &[operands[2].into()], cold, &[]);
        self.enter(cold);
        let value = self.call(cold_path::<T> as *const (), kernel as u8, &operands[..2]);
        self.function.builder.ins().jump(done, &[value.into()]);
        self.enter(done);
        result
    }

    fn primitive(&mut self, primitive: Primitive, operands: &[Ssa]) -> Ssa {
        let [a, b, c] = [0, 1, 2].map(|at| operands[at.min(operands.len() - 1)]);
        if matches!(primitive, MulAdd | MulSub | NegMulAdd | Floor | Ceil | Trunc | Rint)
            && !has_inline_math()
        {
            return self.call(missing_instruction::<T> as *const (), primitive as u8, &[a, b, c]);
        }
        let number = self.function.number;
        let builder = &mut self.function.builder;
        let cast = |builder: &mut FunctionBuilder, kind, value| {
            builder.ins().bitcast(kind, MemFlagsData::new(), value)
        };
        let [a, b, c] = match primitive {
            IntAdd | IntSub | IntLess | ShiftLeft | ShiftRight => {
                [cast(builder, number.as_int(), a), cast(builder, number.as_int(), b), c]
            }
            MulSub => [a, b, builder.ins().fneg(c)],
            NegMulAdd => [builder.ins().fneg(a), b, c],
            Lesser => [builder.ins().fcmp(FloatCC::LessThan, a, b), a, b],
            Greater => [builder.ins().fcmp(FloatCC::LessThan, b, a), a, b],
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
            Select | Lesser | Greater => instruction.select(a, b, c),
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
            Min | Max => unreachable!("lowering replaces {primitive:?}"),
        };
        if matches!(primitive, IntAdd | IntSub | ShiftLeft | ShiftRight) {
            cast(builder, number, result)
        } else {
            result
        }
    }
}
