//! Threaded code: each step is a function that does its work and goes on to the next step's.
//!
//! So each kind of step has a jump of its own to be predicted. The latest result goes along in a
//! register, which saves the ten or so cycles of a trip through its slot.

use crate::lower::{Externals, Field, call_host, offset_along};
use crate::math::{Kernel, Primitive, Real};

/// What a run reads from.
pub(super) struct Areas<'a, T> {
    /// By [`Area`].
    pub starts: [*const T; 4],
    pub externals: &'a Externals,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) enum Area {
    #[default]
    Constants,
    Params,
    Inputs,
    Slots,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct AreaSlot {
    pub area: Area,
    pub index: u32,
}

/// Points to one of an interpreter's steps.
type Cursor<T> = *const Handler<T>;

/// Returns the step to go on with, or null at the end.
///
/// # Safety
/// The step is one of an interpreter's, and the areas have room for that interpreter's numbers.
pub(super) type Run<T> = unsafe fn(step: Cursor<T>, &Areas<T>, last: T) -> Cursor<T>;

/// A step: its function, and what that works on.
#[derive(Clone, Copy, Debug)]
pub(super) struct Handler<T> {
    pub run: Run<T>,
    pub operands: [AreaSlot; 3],
    /// The slot of the result, or how many steps a guard skips or a loop goes back.
    pub result: u32,
    /// Only [`call`] reads the first of these, and only [`field`] the second.
    pub kernel: Kernel,
    pub field: Field,
}

impl<T: Real> Areas<'_, T> {
    /// # Safety
    /// The operand is one of a step's.
    #[inline(always)]
    pub unsafe fn read(&self, operand: AreaSlot) -> T {
        // SAFETY: a step names only numbers that its program has, and slots that are set.
        unsafe { *self.starts[operand.area as usize].add(operand.index as usize) }
    }

    #[inline(always)]
    fn slot(&self, index: u32) -> *mut T {
        self.starts[Area::Slots as usize].cast_mut().wrapping_add(index as usize)
    }
}

/// A [`Run`] that stores `$value`, and calls the next step's. An optimising compiler makes that a
/// jump, but nothing rests on it: [`pause`] comes often enough to keep any stack short.
macro_rules! computing {
    (|$step:ident, $areas:ident, $last:pat_param, $operand:ident| $value:expr) => {
        // SAFETY: the step and the areas are one interpreter's, whose last step is `end`.
        |step, $areas, $last| unsafe {
            let $step = &*step;
            let $operand = |at: usize| $areas.read($step.operands[at]);
            let value = $value;
            $areas.slot($step.result).write(value);
            ((*step.add(1)).run)(step.add(1), $areas, value)
        }
    };
}

/// One of the six constants below. It is a number, since a const generic cannot be an enum.
pub(super) type Arithmetic = usize;
const ADD: Arithmetic = 0;
const MUL: Arithmetic = 1;
const SUB: Arithmetic = 2;
const DIV: Arithmetic = 3;
const SUB_SWAPPED: Arithmetic = 4;
const DIV_SWAPPED: Arithmetic = 5;

pub(super) fn arithmetic_of(primitive: Primitive, swapped: bool) -> Option<Arithmetic> {
    match primitive {
        Primitive::Add => Some(ADD),
        Primitive::Mul => Some(MUL),
        Primitive::Sub => Some(if swapped { SUB_SWAPPED } else { SUB }),
        Primitive::Div => Some(if swapped { DIV_SWAPPED } else { DIV }),
        _ => None,
    }
}

#[inline(always)]
fn apply<T: Real>(arithmetic: Arithmetic, a: T, b: T) -> T {
    let (a, b) = (a.lane(), b.lane());
    T::from_lane(match arithmetic {
        ADD => a + b,
        MUL => a * b,
        SUB => a - b,
        DIV => a / b,
        SUB_SWAPPED => b - a,
        _ => b / a,
    })
}

/// Where one or two arithmetic operations, `f` and then `g`, take their operands from.
#[derive(Clone, Copy)]
pub(super) enum Fusion {
    /// `f(a, b)`
    One,
    /// `f(last, a)`
    OneOnLast,
    /// `g(f(a, b), c)`
    Two,
    /// `g(f(last, a), b)`
    TwoOnLast,
    /// `g(f(a, b), last)`
    TwoIntoLast,
}

pub(super) fn arithmetic<T: Real>(fusion: Fusion, f: Arithmetic, g: Arithmetic) -> Run<T> {
    fn of<T: Real, const F: Arithmetic, const G: Arithmetic>(fusion: Fusion) -> Run<T> {
        match fusion {
            Fusion::One => computing!(|step, areas, _, at| apply(F, at(0), at(1))),
            Fusion::OneOnLast => computing!(|step, areas, last, at| apply(F, last, at(0))),
            Fusion::Two => computing!(|step, areas, _, at| apply(G, apply(F, at(0), at(1)), at(2))),
            Fusion::TwoOnLast => {
                computing!(|step, areas, last, at| apply(G, apply(F, last, at(0)), at(1)))
            }
            Fusion::TwoIntoLast => {
                computing!(|step, areas, last, at| apply(G, apply(F, at(0), at(1)), last))
            }
        }
    }
    macro_rules! table {
        ($($f:literal)*) => {
            [$([of::<T, $f, 0> as fn(_) -> _, of::<T, $f, 1>, of::<T, $f, 2>, of::<T, $f, 3>, of::<T, $f, 4>, of::<T, $f, 5>]),*]
        };
    }
    // It must not be on the stack: LLVM frees the frame before a tail call through such an array.
    let table = const { &table!(0 1 2 3 4 5) };
    table[f][g](fusion)
}

/// With `on_last`, the first operand is the latest result.
pub(super) fn primitive<T: Real>(primitive: Primitive, on_last: bool) -> Run<T> {
    macro_rules! specialised {
        ($($name:ident)*) => {
            match (primitive, on_last) {
                $(
                    (Primitive::$name, false) => computing!(|step, areas, _, at| Primitive::$name.eval(at(0), at(1), at(2))),
                    (Primitive::$name, true) => computing!(|step, areas, last, at| Primitive::$name.eval(last, at(1), at(2))),
                )*
            }
        };
    }
    crate::math::each_primitive!(specialised)
}

pub(super) fn call<T: Real>(on_last: bool) -> Run<T> {
    match on_last {
        false => computing!(|step, areas, _, at| step.kernel.eval(at(0), at(1))),
        true => computing!(|step, areas, last, at| step.kernel.eval(last, at(1))),
    }
}

/// In the table that the last operand numbers.
pub(super) fn look_up<T: Real>() -> Run<T> {
    computing!(|step, areas, _, at| {
        T::narrow(areas.externals.tables[step.operands[2].index as usize].at(at(0).widen()))
    })
}

/// Of the host's array that the last operand numbers.
pub(super) fn field<T: Real>() -> Run<T> {
    computing!(|step, areas, _, _at| {
        *step.field.of(&areas.externals.arrays[step.operands[2].index as usize])
    })
}

pub(super) fn offset<T: Real>() -> Run<T> {
    computing!(|step, areas, _, at| offset_along(at(0), at(1)))
}

/// Of the host's array that the last operand numbers. Lowering has kept the offset within it.
pub(super) fn entry<T: Real>() -> Run<T> {
    computing!(|step, areas, _, at| {
        let array = &areas.externals.arrays[step.operands[2].index as usize];
        array.view::<T>().at_offset(at(0).bits() as i32)
    })
}

/// At the site that the last operand numbers, with the buffer that starts at the first.
pub(super) unsafe fn host<T: Real>(step: Cursor<T>, areas: &Areas<T>, _: T) -> Cursor<T> {
    // SAFETY: the step and the areas are one interpreter's, whose buffer has room for any site.
    unsafe {
        let [buffer, _, site] = (*step).operands;
        call_host(&areas.externals.sites[site.index as usize], areas.slot(buffer.index));
        step.add(1)
    }
}

/// Skips some steps unless the first operand is `HOLDS`.
pub(super) unsafe fn guard<T: Real, const HOLDS: bool>(
    step: Cursor<T>,
    areas: &Areas<T>,
    last: T,
) -> Cursor<T> {
    // SAFETY: the step and the areas are one interpreter's, whose guards never skip `end`.
    unsafe {
        if (areas.read((*step).operands[0]).bits() != 0) != HOLDS {
            return step.add(1 + (*step).result as usize);
        }
        ((*step.add(1)).run)(step.add(1), areas, last)
    }
}

pub(super) unsafe fn end_loop<T>(step: Cursor<T>, _: &Areas<T>, _: T) -> Cursor<T> {
    // SAFETY: the step is one of an interpreter's, as is the head of its loop.
    unsafe { step.sub((*step).result as usize) }
}

pub(super) fn pause<T>(step: Cursor<T>, _: &Areas<T>, _: T) -> Cursor<T> {
    step.wrapping_add(1)
}

pub(super) fn end<T>(_: Cursor<T>, _: &Areas<T>, _: T) -> Cursor<T> {
    std::ptr::null()
}
