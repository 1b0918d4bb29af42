//! [`Lanes`] that record a kernel's primitives in a DAG, so that code generators can inline it.

use std::cell::RefCell;
use std::marker::PhantomData;
use std::ops::{Add, BitAnd, BitOr, Div, Mul, Neg, Not, Sub};

use super::dag::{Dag, DagOp, Value};
use super::order::LoweredTape;
use super::simplify::evaluate;
use crate::base::paths::Path;
use crate::math::{Kernel, Lanes, Mode, Precision, Primitive, Real};

/// The code around a cold path takes the memory of about this many operations.
const PATCH_SIZE: usize = 8;

/// `kernel` of `x` and `y` as primitives, with a patch for the lanes that they leave.
pub(super) fn record(dag: &mut Dag, kernel: Kernel, x: Value, y: Value, mode: Mode) -> Value {
    let [value, usual] = main_path(dag, kernel, [x, y], mode);
    if dag.node(usual).op != DagOp::Truth(true) {
        Path::ColdPaths.taken();
    }
    dag.add(DagOp::Patch(kernel), &[x, y, value, usual])
}

/// About how many operations a call of `kernel` becomes.
pub(super) fn recorded_size(kernel: Kernel, precision: Precision) -> usize {
    let mut dag = Dag::new(precision, 128, Default::default());
    let [x, y] = [0, 1].map(|index| dag.leaf(DagOp::Input(index)));
    main_path(&mut dag, kernel, [x, y], Mode::PLAIN);
    dag.nodes().iter().filter(|node| !node.op.is_leaf()).count() + PATCH_SIZE
}

impl LoweredTape {
    /// A kernel's path, of two inputs. Its outputs are the value, and the mask of where that holds.
    pub fn of_path(kernel: Kernel, index: usize, precision: Precision) -> Self {
        let dag = path_alone(kernel, index, precision, [0, 1].map(DagOp::Input));
        let needed = dag.rebuild(precision, |dag, _, node| dag.intern(node));
        let (steps, Dag { outputs, externals, .. }) = (needed.nodes().to_vec(), needed);
        Self { precision, steps, outputs, externals, may_stop: false, double_setup: None }
    }
}

/// A DAG of just one of a kernel's paths, with the outputs of [`LoweredTape::of_path`].
pub(super) fn path_alone(
    kernel: Kernel,
    index: usize,
    precision: Precision,
    leaves: [DagOp; 2],
) -> Dag {
    let mut dag = Dag::new(precision, 128, Default::default());
    let operands = leaves.map(|leaf| dag.leaf(leaf));
    let outcome = record_path(&mut dag, kernel, index, operands, Mode::PLAIN);
    dag.finish(outcome.expect("the index is below the count").into())
}

fn main_path(dag: &mut Dag, kernel: Kernel, operands: [Value; 2], mode: Mode) -> [Value; 2] {
    let recorded = record_path(dag, kernel, 0, operands, mode);
    recorded.unwrap_or_else(|| [operands[0], dag.leaf(DagOp::Truth(false))])
}

/// The value of a kernel's path at `index` and the lanes that it settles, if there is that path.
fn record_path(
    dag: &mut Dag,
    kernel: Kernel,
    index: usize,
    operands: [Value; 2],
    mode: Mode,
) -> Option<[Value; 2]> {
    let trace = if dag.precision == Precision::Float { trace::<f32> } else { trace::<f64> };
    trace(dag, kernel, index, operands, mode)
}

fn trace<T: Real>(
    dag: &mut Dag,
    kernel: Kernel,
    index: usize,
    operands: [Value; 2],
    mode: Mode,
) -> Option<[Value; 2]> {
    let shared = RefCell::new(dag);
    let [x, y] = operands.map(|value| Recorded::<T>::Value(&shared, value));
    let outcome = kernel.path(index, x, y, mode)?;
    Some([outcome.value, outcome.usual].map(|term| term.value(&mut shared.borrow_mut())))
}

/// A number or a mask. Kernels cannot mix the two up, since they only know the trait.
#[derive(Clone, Copy)]
enum Recorded<'a, 'd, T> {
    /// Kernels name constants without a DAG at hand.
    Constant(DagOp, PhantomData<T>),
    Value(&'a RefCell<&'d mut Dag>, Value),
}

impl<T: Real> Recorded<'_, '_, T> {
    fn constant(op: DagOp) -> Self {
        Self::Constant(op, PhantomData)
    }

    fn value(self, dag: &mut Dag) -> Value {
        match self {
            Self::Constant(op, _) => dag.leaf(op),
            Self::Value(_, value) => value,
        }
    }

    #[inline(never)]
    fn apply(primitive: Primitive, operands: &[Self]) -> Self {
        let (mut shared, mut bits) = (None, [0; 4]);
        for (operand, bits) in operands.iter().zip(&mut bits) {
            match *operand {
                Self::Constant(op, _) => *bits = op.bits().unwrap_or_default(),
                Self::Value(dag, _) => shared = Some(dag),
            }
        }
        let Some(shared) = shared else {
            let folded = evaluate::<T>(DagOp::Primitive(primitive), bits);
            return Self::constant(folded.expect("every primitive folds"));
        };
        let (dag, mut values) = (&mut shared.borrow_mut(), [Value::default(); 3]);
        values.iter_mut().zip(operands).for_each(|(value, operand)| *value = operand.value(dag));
        Self::Value(shared, dag.apply(primitive, &values[..operands.len()]))
    }
}

impl<T: Real> From<f64> for Recorded<'_, '_, T> {
    fn from(number: f64) -> Self {
        Self::constant(DagOp::Constant(T::PRECISION.encode(number)))
    }
}

impl<T: Real> From<bool> for Recorded<'_, '_, T> {
    fn from(holds: bool) -> Self {
        Self::constant(DagOp::Truth(holds))
    }
}

macro_rules! methods {
    ($($method:ident($($operand:ident: $type:ty),*) = $primitive:ident;)*) => {$(
        #[inline(never)]
        fn $method(self, $($operand: $type),*) -> Self {
            Self::apply(Primitive::$primitive, &[self, $($operand.into()),*])
        }
    )*};
}

macro_rules! operators {
    ($($trait:ident $(<$other:ident>)? $method:ident = $primitive:ident;)*) => {$(
        impl<T: Real, $($other: Into<Self>)?> $trait$(<$other>)? for Recorded<'_, '_, T> {
            type Output = Self;
            methods!($method($(other: $other)?) = $primitive;);
        }
    )*};
}

operators! {
    Add<R> add = Add;
    Sub<R> sub = Sub;
    Mul<R> mul = Mul;
    Div<R> div = Div;
    BitAnd<R> bitand = MaskAnd;
    BitOr<R> bitor = MaskOr;
    Neg neg = Neg;
    Not not = MaskNot;
}

impl<T: Real> Lanes for Recorded<'_, '_, T> {
    type Mask = Self;
    const PRECISION: Precision = T::PRECISION;

    fn from_bits(bits: u64) -> Self {
        Self::constant(DagOp::Constant(T::with_bits(bits).bits()))
    }

    fn select(mask: Self, yes: impl Into<Self>, no: impl Into<Self>) -> Self {
        Self::apply(Primitive::Select, &[mask, yes.into(), no.into()])
    }

    fn may_hold(mask: Self) -> bool {
        DagOp::Truth(false)
            != match mask {
                Self::Constant(op, _) => op,
                Self::Value(dag, value) => dag.borrow().node(value).op,
            }
    }

    #[inline(never)]
    fn shared<R>(work: impl FnOnce() -> R) -> R {
        work()
    }

    fn shift_left(self, count: u8) -> Self {
        Self::apply(Primitive::ShiftLeft, &[self, Self::from_bits(count.into())])
    }

    fn shift_right(self, count: u8) -> Self {
        Self::apply(Primitive::ShiftRight, &[self, Self::from_bits(count.into())])
    }

    fn rotate_word(self, count: u8) -> Self {
        Self::apply(Primitive::RotateWord, &[self, Self::from_bits(count.into())])
    }

    methods! {
        mul_add(factor: impl Into<Self>, term: impl Into<Self>) = MulAdd;
        mul_sub(factor: impl Into<Self>, term: impl Into<Self>) = MulSub;
        neg_mul_add(factor: impl Into<Self>, term: impl Into<Self>) = NegMulAdd;
        scale(exponent: impl Into<Self>) = Scale;
        sqrt() = Sqrt;
        abs() = Abs;
        floor() = Floor;
        ceil() = Ceil;
        trunc() = Trunc;
        rint() = Rint;
        lesser(other: impl Into<Self>) = MinUnchecked;
        greater(other: impl Into<Self>) = MaxUnchecked;
        lt(other: impl Into<Self>) = Less;
        le(other: impl Into<Self>) = LessEqual;
        eq(other: impl Into<Self>) = Equal;
        ne(other: impl Into<Self>) = NotEqual;
        unordered(other: impl Into<Self>) = Unordered;
        and(other: impl Into<Self>) = And;
        or(other: impl Into<Self>) = Or;
        xor(other: impl Into<Self>) = Xor;
        int_add(other: impl Into<Self>) = IntAdd;
        int_sub(other: impl Into<Self>) = IntSub;
        int_lt(other: impl Into<Self>) = IntLess;
    }
}
