//! The operations that each kind of engine takes, as a type of its own. An engine's `match` has
//! an arm for just those, and stops compiling when it is given one more.

use super::dag::DagOp;
use super::externals::Field;
use crate::math::{Kernel, Primitive};

/// An enum of these variants of [`DagOp`]. Braces may omit fields.
macro_rules! view {
    (
        $(#[$doc:meta])* $name:ident:
        $($op:ident $(($only:ident: $of:ty))? $({$($field:ident: $type:ty),*})?),*
    ) => {
        $(#[$doc])*
        #[derive(Clone, Copy)]
        pub(crate) enum $name {
            $($op $(($of))? $({$($field: $type),*})?),*
        }

        impl $name {
            /// Panics unless the tape was lowered for this kind of engine.
            pub fn of(op: DagOp) -> Self {
                match op {
                    $(DagOp::$op $(($only))? $({$($field,)* ..})? => {
                        Self::$op $(($only))? $({$($field),*})?
                    })*
                    _ => panic!("{op:?} is no {}", stringify!($name)),
                }
            }
        }
    };
}

view! {
    /// For the interpreters of points and of tiles, and for printing as C.
    InterpretedOp: Input(index: u32), Param(index: u32), Constant(bits: u64), Truth(holds: bool),
    Primitive(primitive: Primitive), Call(kernel: Kernel), Lookup(table: u32), Site {},
    Argument(position: u32), Host(site: u32), Result(position: u32), Guard(holds: bool), EndGuard,
    Field { array: u32, field: Field }, Offset, Entry(array: u32),
    Cell {}, LoopHead, ExitUnless, Assign, EndLoop
}

view! {
    /// For our emitter.
    EmittedOp: Input(index: u32), Param(index: u32), Constant {}, Truth {},
    Primitive(primitive: Primitive), Patch(kernel: Kernel), Quotient { varies: bool }, Reciprocal,
    Lookup(table: u32), Site { index: u32 }, Argument(position: u32), Host(site: u32),
    Result(position: u32), Join { lanes: u8 }, Half { lanes: u8, upper: bool }, Guard(holds: bool),
    EndGuard, Field { array: u32, field: Field }, Offset, Entry(array: u32), Cell { is_mask: bool },
    LoopHead, ExitUnless, Assign, EndLoop
}
