//! Runs fidget's JIT or its interpreter over columns. A formula comes as lines of a name, an
//! operation and operands.

use std::collections::HashMap;
use std::ffi::{CStr, c_char};
use std::slice::{from_raw_parts, from_raw_parts_mut};
use std::time::Instant;

use fidget::context::{Context, Node};
use fidget::eval::{BulkEvaluator, Function, MathFunction, Tape};
use fidget::jit::JitFunction;
use fidget::var::Var;
use fidget::vm::VmFunction;

type TapeOf<F> = <<F as Function>::FloatSliceEval as BulkEvaluator>::Tape;
/// Takes the count of points, each input's column, and any columns to copy the values to.
type Run = Box<dyn FnMut(usize, &[*const f32], &[*mut f32])>;

pub struct Formula {
    context: Context,
    input_count: usize,
    outputs: Vec<Node>,
    run: Run,
}

fn whole_power(c: &mut Context, base: Node, exponent: i32) -> Option<Node> {
    match exponent {
        0 => Some(c.constant(1.0)),
        1 => Some(base),
        ..0 => whole_power(c, base, -exponent).and_then(|power| c.recip(power).ok()),
        _ if exponent % 2 == 0 => {
            whole_power(c, base, exponent / 2).and_then(|root| c.square(root).ok())
        }
        _ => whole_power(c, base, exponent - 1).and_then(|rest| c.mul(rest, base).ok()),
    }
}

fn apply(c: &mut Context, operation: &str, operands: &[Node]) -> Option<Node> {
    let (a, b) = (operands[0], operands[operands.len() - 1]);
    let node = match operation {
        "copy" => Ok(a),
        "+" => c.add(a, b),
        "-" => c.sub(a, b),
        "*" => c.mul(a, b),
        "/" => c.div(a, b),
        "<" => c.less_than(a, b),
        "<=" => c.less_than_or_equal(a, b),
        ">" => c.less_than(b, a),
        ">=" => c.less_than_or_equal(b, a),
        "==" => c.compare(a, b).and_then(|order| c.not(order)),
        "!=" => c.compare(a, b).and_then(|order| c.abs(order)),
        "&" => c.and(a, b),
        "|" => c.or(a, b),
        "!" => c.not(a),
        "truth" => c.not(a).and_then(|zero| c.not(zero)),
        "if" => c.if_nonzero_else(a, operands[1], b),
        "negate" => c.neg(a),
        "fabs" => c.abs(a),
        "sqrt" => c.sqrt(a),
        "floor" => c.floor(a),
        "ceil" => c.ceil(a),
        "min" => c.min(a, b),
        "max" => c.max(a, b),
        "sin" => c.sin(a),
        "cos" => c.cos(a),
        "tan" => c.tan(a),
        "asin" => c.asin(a),
        "acos" => c.acos(a),
        "atan" => c.atan(a),
        "atan2" => c.atan2(a, b),
        "exp" => c.exp(a),
        "log" => c.ln(a),
        "pow" => c.ln(a).and_then(|log| c.mul(log, b)).and_then(|power| c.exp(power)),
        "powi" => return c.get_const(b).ok().and_then(|power| whole_power(c, a, power as i32)),
        _ => return None,
    };
    node.ok()
}

fn compile<F: MathFunction>(context: &Context, outputs: &[Node]) -> TapeOf<F> {
    F::new(context, outputs).unwrap().float_slice_tape(Default::default())
}

fn runner<F: MathFunction + 'static>(tape: TapeOf<F>, inputs: &[Var]) -> Option<Run> {
    // The input that each of the tape's variables is.
    let mut order: Vec<usize> =
        (0..inputs.len()).filter(|&at| tape.vars().get(&inputs[at]).is_some()).collect();
    order.sort_by_key(|&at| tape.vars().get(&inputs[at]));
    order.first()?;
    let (mut evaluator, mut columns) = (F::new_float_slice_eval(), Vec::new());
    Some(Box::new(move |count, inputs, outputs| {
        columns.clear();
        // SAFETY: each column has `count` numbers.
        columns.extend(order.iter().map(|&at| unsafe { from_raw_parts(inputs[at], count) }));
        let values = evaluator.eval(&tape, &columns).unwrap();
        for (at, &output) in outputs.iter().enumerate() {
            // SAFETY: the same.
            unsafe { from_raw_parts_mut(output, count) }.copy_from_slice(&values[at]);
        }
    }))
}

/// NULL if fidget lacks an operation.
///
/// # Safety
/// `text` is a C string.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn create(text: *const c_char, is_native: bool) -> Option<Box<Formula>> {
    let (mut context, mut nodes) = (Context::new(), HashMap::new());
    let (mut inputs, mut outputs) = (Vec::new(), Vec::new());
    // SAFETY: the caller's promise.
    for line in unsafe { CStr::from_ptr(text) }.to_str().ok()?.lines() {
        let words: Vec<&str> = line.split(' ').collect();
        let operand = |word: &str| {
            nodes.get(word).copied().or_else(|| Some(context.constant(word.parse().ok()?)))
        };
        let operands: Vec<Node> = words[2..].iter().copied().map(operand).collect::<Option<_>>()?;
        match words[1] {
            "input" => {
                inputs.push(Var::new());
                nodes.insert(words[0], context.var(*inputs.last()?));
            }
            "output" => outputs.push(operands[0]),
            operation => _ = nodes.insert(words[0], apply(&mut context, operation, &operands)?),
        }
    }
    let run = match is_native {
        true => runner::<JitFunction>(compile::<JitFunction>(&context, &outputs), &inputs),
        false => runner::<VmFunction>(compile::<VmFunction>(&context, &outputs), &inputs),
    };
    Some(Box::new(Formula { run: run?, context, input_count: inputs.len(), outputs }))
}

/// The seconds that so many compilations from the tree take.
#[unsafe(no_mangle)]
pub extern "C" fn time_compile(formula: &Formula, repeats: usize) -> f64 {
    let start = Instant::now();
    (0..repeats).for_each(|_| drop(compile::<JitFunction>(&formula.context, &formula.outputs)));
    start.elapsed().as_secs_f64()
}

/// Takes the first arguments of `hx_batch_f32_eval`. The values stay in fidget's own memory.
///
/// # Safety
/// There is a column of `count` numbers for each input.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn batch(
    formula: &mut Formula,
    count: usize,
    inputs: *const *const f32,
) -> i32 {
    // SAFETY: the caller's promise.
    (formula.run)(count, unsafe { from_raw_parts(inputs, formula.input_count) }, &[]);
    0
}

/// [`batch`], and the values are copied out, to be checked.
///
/// # Safety
/// The arguments are those of `hx_batch_f32_eval`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn batch_and_copy(
    formula: &mut Formula,
    count: usize,
    inputs: *const *const f32,
    _input_count: usize,
    _params: *const f32,
    _param_count: usize,
    outputs: *const *mut f32,
) -> i32 {
    // SAFETY: the caller's promise.
    let (inputs, outputs) = unsafe {
        (
            from_raw_parts(inputs, formula.input_count),
            from_raw_parts(outputs, formula.outputs.len()),
        )
    };
    (formula.run)(count, inputs, outputs);
    0
}
