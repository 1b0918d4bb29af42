//! The constant folder. It computes in double, with the engines' bits.

use std::sync::Arc;

use super::translate::{HostCall, Sink, Traced, Turn, translate};
use super::{Formulas, Variable};
use crate::graph::{Data, Graph, HostArray};
use crate::math::{Kernel, Primitive, Real};

/// A value is `None` if it may vary or fail.
pub(crate) struct Folder;

/// The value of each output that is a constant.
pub(crate) fn fold(graph: &Graph, formulas: &Formulas) -> Vec<Option<f64>> {
    let values = translate(&mut Folder, formulas, graph, graph.ids());
    graph.outputs.iter().map(|output| values[output.node.index()].value).collect()
}

/// A primitive on numbers, where a comparison gives 1 or 0.
#[inline(always)]
pub(crate) fn evaluate<T: Real>(primitive: Primitive, [a, b, c]: [T; 3]) -> T {
    let value = primitive.eval(a, b, c);
    if primitive.gives_mask() { T::narrow((value.bits() != 0).into()) } else { value }
}

/// The operands, if all are known. The last one fills the places that are left.
fn all(operands: &[Option<f64>]) -> Option<[f64; 3]> {
    let at = |position: usize| operands[position.min(operands.len() - 1)];
    Some([at(0)?, at(1)?, at(2)?])
}

impl Sink for Folder {
    type Value = Option<f64>;

    fn variable(&mut self, _: Variable) -> Option<f64> {
        None
    }

    fn constant(&mut self, number: f64) -> Option<f64> {
        Some(number)
    }

    fn known(&self, value: Option<f64>) -> Option<f64> {
        value
    }

    fn primitive(&mut self, primitive: Primitive, operands: &[Option<f64>]) -> Option<f64> {
        all(operands).map(|operands| evaluate(primitive, operands))
    }

    fn kernel(&mut self, kernel: Kernel, operands: &[Option<f64>]) -> Option<f64> {
        all(operands).map(|[x, y, _]| kernel.eval(x, y))
    }

    fn choose(&mut self, condition: Option<f64>, [yes, no]: [Option<f64>; 2]) -> Option<f64> {
        if yes.map(f64::to_bits) == no.map(f64::to_bits) || condition? != 0.0 { yes } else { no }
    }

    fn look_up(&mut self, data: &Arc<Data>, index: Option<f64>) -> Option<f64> {
        Some(data.values[data.position(index?)])
    }

    fn call_host(&mut self, _: HostCall<Option<f64>>) -> Traced<Option<f64>> {
        Traced { value: None, failure: Some(None) }
    }

    fn result(&mut self, _: Option<f64>, _: usize) -> Option<f64> {
        None
    }

    fn begin_loop(&mut self, _: Vec<Option<f64>>) -> Option<f64> {
        None
    }

    fn carried(&mut self, _: Option<f64>, _: usize) -> Option<f64> {
        None
    }

    fn repeat(&mut self, _: Turn<Option<f64>>) -> Traced<Option<f64>> {
        Traced { value: None, failure: Some(None) }
    }

    fn final_value(&mut self, _: Option<f64>, _: usize) -> Option<f64> {
        None
    }

    fn length(&mut self, _: &Arc<HostArray>, _: usize) -> Option<f64> {
        None
    }

    fn entry(&mut self, _: &Arc<HostArray>, _: &[Option<f64>]) -> Option<f64> {
        None
    }

    fn require(&mut self, [condition, value]: [Option<f64>; 2], _: &Arc<String>) -> Option<f64> {
        self.choose(condition, [value, None])
    }
}
