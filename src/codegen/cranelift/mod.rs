//! Point code for any CPU that Cranelift supports.

mod translate;

use cranelift_codegen::ir::{
    AbiParam, Function, InstBuilder, MemFlagsData, Signature, StackSlotData, StackSlotKind, Type,
    UserFuncName, Value as Ssa, types,
};
use cranelift_codegen::settings::{self, Configurable};
use cranelift_codegen::{CompiledCode, Context, isa::CallConv};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};

use super::Prototype;
use crate::base::error::Result;
use crate::base::scratch::MAX_FRAME_BYTES;
use crate::codegen::memory::{ALIGNMENT, Code, Stack, jit_error};
use crate::lower::LoweredTape;
use crate::math::{Precision, Real};
use translate::translate;

/// Whether fused multiply-add and rounding are instructions here.
pub(crate) fn has_inline_math() -> bool {
    #[cfg(target_arch = "x86_64")]
    return is_x86_feature_detected!("fma");
    #[cfg(not(target_arch = "x86_64"))]
    true
}

/// A function that computes `tape`, or `None` if its frame is too large for the stack.
pub(crate) fn point_code<T: Real>(
    tape: &LoweredTape,
    prototype: Prototype,
) -> Result<Option<Code>> {
    let compile_as = |prototype| compile::<T>(prototype, |function| translate::<T>(function, tape));
    let code = compile_as(prototype)?;
    let mut frame_bytes = code.frame_bytes;
    // The prototypes share a set-up, so near the limit they must all get the same answer.
    if matches!(prototype, Prototype::Direct { .. }) && frame_bytes > MAX_FRAME_BYTES / 4 {
        frame_bytes = compile_as(Prototype::Pointers)?.frame_bytes;
    }
    Ok((frame_bytes <= MAX_FRAME_BYTES).then(|| code.keeping(&tape.externals)))
}

/// A function that passes its arguments on to `target(inputs, params, outputs, data)`.
pub(crate) fn forwarding_code<T: Real>(
    prototype: Prototype,
    target: *const (),
    data: *const (),
) -> Result<Code> {
    compile::<T>(prototype, |function| {
        let data = function.word(data as usize);
        let Prototype::Direct { inputs } = prototype else {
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

fn compile<T: Real>(prototype: Prototype, build: impl FnOnce(&mut Definition)) -> Result<Code> {
    let mut flags = settings::builder();
    let verifier = if cfg!(debug_assertions) { "true" } else { "false" };
    // Lowering has already folded, shared and ordered the work, so the optimiser stays off.
    flags.set("enable_verifier", verifier).map_err(jit_error)?;
    flags.enable("preserve_frame_pointers").map_err(jit_error)?;
    flags.enable("enable_probestack").map_err(jit_error)?;
    flags.set("probestack_strategy", "inline").map_err(jit_error)?;
    let native = cranelift_native::builder().map_err(jit_error)?;
    let isa = native.finish(settings::Flags::new(flags)).map_err(jit_error)?;
    let (pointer, convention) = (isa.pointer_type(), isa.default_call_conv());
    let number = if T::PRECISION == Precision::Double { types::F64 } else { types::F32 };
    let signature = match prototype {
        Prototype::Pointers => signature(convention, &[pointer; 3], None),
        Prototype::Framed => signature(convention, &[pointer; 4], None),
        Prototype::Direct { inputs } => {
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
    let mut function = Definition { builder, prototype, arguments, pointer, number, convention };
    build(&mut function);
    function.builder.finalize(isa.frontend_config());
    let compiled = context.compile(&*isa, &mut Default::default());
    map(compiled.map_err(|error| jit_error(error.inner))?)
}

fn map(compiled: &CompiledCode) -> Result<Code> {
    let buffer = &compiled.buffer;
    // Our calls are by address. Any other is to the host's libm.
    if !buffer.relocs().is_empty() {
        return Err(jit_error("this CPU lacks an instruction that the program needs"));
    }
    let frame = buffer.frame_layout().ok_or_else(|| jit_error("the frame is unknown"))?;
    // Cranelift has no `endbr64`, so that goes before its code, which must stay aligned.
    let landing: &[u8] = cfg_select! {
        target_arch = "x86_64" => &super::memory::X86_PROLOGUE[..4],
        _ => &[],
    };
    assert!(buffer.alignment as usize <= ALIGNMENT);
    let entry = landing.len().next_multiple_of(buffer.alignment as usize) - landing.len();
    let bytes = [&[0; ALIGNMENT][..entry], landing, buffer.data()].concat();
    Code::new(&bytes, entry, frame.frame_to_fp_offset as usize, Stack::Linked)
}

fn signature(convention: CallConv, arguments: &[Type], result: Option<Type>) -> Signature {
    let mut signature = Signature::new(convention);
    signature.params.extend(arguments.iter().map(|&kind| AbiParam::new(kind)));
    signature.returns.extend(result.map(AbiParam::new));
    signature
}

/// A function under construction, with its arguments.
struct Definition<'a> {
    builder: FunctionBuilder<'a>,
    prototype: Prototype,
    arguments: Vec<Ssa>,
    pointer: Type,
    number: Type,
    convention: CallConv,
}

impl Definition<'_> {
    fn params(&self) -> Ssa {
        self.arguments[if let Prototype::Direct { inputs } = self.prototype { inputs } else { 1 }]
    }

    fn input(&mut self, index: usize) -> Ssa {
        match self.prototype {
            Prototype::Direct { .. } => self.arguments[index],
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
        let offset = index as i32 * self.number.bytes() as i32;
        self.builder.ins().load(self.number, MemFlagsData::trusted(), array, offset)
    }

    fn store(&mut self, value: Ssa, array: Ssa, index: usize) {
        let offset = index as i32 * self.number.bytes() as i32;
        self.builder.ins().store(MemFlagsData::trusted(), value, array, offset);
    }

    /// An address, or another integer of that size.
    fn word(&mut self, value: usize) -> Ssa {
        self.builder.ins().iconst(self.pointer, value as i64)
    }

    fn call(&mut self, target: *const (), arguments: &[Ssa], result: Option<Type>) -> Option<Ssa> {
        let kinds: Vec<Type> =
            arguments.iter().map(|&argument| self.builder.func.dfg.value_type(argument)).collect();
        let signature = self.builder.import_signature(signature(self.convention, &kinds, result));
        let target = self.word(target as usize);
        let call = self.builder.ins().call_indirect(signature, target, arguments);
        self.builder.inst_results(call).first().copied()
    }

    fn finish(&mut self, outputs: &[Ssa]) {
        if let Prototype::Direct { .. } = self.prototype {
            self.builder.ins().return_(outputs);
            return;
        }
        for (index, &output) in outputs.iter().enumerate() {
            self.store(output, self.arguments[2], index);
        }
        self.builder.ins().return_(&[]);
    }
}
