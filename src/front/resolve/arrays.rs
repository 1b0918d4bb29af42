//! Making, indexing and rearranging arrays, and vector math.

use std::sync::Arc;

use super::emit::{Datum, Elements, Emitter};
use crate::base::error::{Result, Status};
use crate::graph::Operator::{Add, Div, Equal, Greater, If, Mul, NotEqual, Or, Sub};
use crate::graph::{Data, Graph, NodeId, Op};

/// From this length on, a look-up beats a chain of comparisons.
const LEAST_LOOKED_UP: u32 = 4;

impl Emitter {
    pub fn whole_constant(&mut self, node: NodeId, what: &str, hint: &str) -> Result<f64> {
        match self.constant(node)? {
            Some(value) if value.fract() == 0.0 => Ok(value),
            Some(value) => {
                let message = format!("the {what} {value:?} is not a whole number");
                Err(self.refuse(Status::Domain, message, "round it, as in floor(n/2)"))
            }
            None => Err(self.wrong_type(&format!("constant {what}"), "one that varies", hint)),
        }
    }

    /// The element at an index that is known only at run time; NaN if there is none.
    pub fn select(&mut self, array: Elements, index: NodeId) -> Result<NodeId> {
        (0..array.len as usize).rev().try_fold(self.number(f64::NAN)?, |rest, at| {
            let is_here = self.apply_number(Equal, index, at as f64)?;
            self.apply(If, &[is_here, self.element(array, at), rest])
        })
    }

    /// An array of constants as a graph of its own, unless that would nest another such graph.
    fn formula_of(&mut self, array: Elements) -> Result<Option<Graph>> {
        let elements = self.elements(array)?;
        let graph = crate::passes::extract(self.builder.graph(), &elements)?;
        self.spend(graph.nodes().len())?;
        let nests = |op: &Op| matches!(op, Op::Lookup(data) if data.formula.is_some());
        Ok(Some(graph).filter(|graph| !graph.nodes().iter().any(|node| nests(&node.op))))
    }

    /// The values of an array whose elements are all constant.
    pub fn constants(&mut self, array: Elements) -> Result<Option<Vec<f64>>> {
        self.elements(array)?.into_iter().map(|node| self.constant(node)).collect()
    }
}

pub(super) fn list(emit: &mut Emitter, elements: &[Datum]) -> Result<Datum> {
    emit.array(&emit.scalars(elements)?).map(Datum::Array)
}

pub(super) fn index(emit: &mut Emitter, arguments: &[Datum]) -> Result<Datum> {
    let array = emit.as_array(arguments[0])?;
    emit.broadcast(&arguments[1..], |emit, index| {
        let hint = "choose(i, u) takes an index at run time";
        let (at, len) = (emit.whole_constant(index[0], "index", hint)?, array.len);
        if (0.0..f64::from(len)).contains(&at) {
            return Ok(emit.element(array, at as usize));
        }
        let message = format!("the index {at} is out of range for an array of {len}");
        let hint = "indices run from 0 to size(u) - 1, and are checked in a branch not taken too";
        Err(emit.refuse(Status::Domain, message, hint))
    })
}

pub(super) fn range(emit: &mut Emitter, arguments: &[Datum]) -> Result<Datum> {
    let mut bounds = [0.0, 0.0, 1.0];
    let given = &mut bounds[usize::from(arguments.len() == 1)..];
    for (bound, node) in given.iter_mut().zip(emit.scalars(arguments)?) {
        let hint = "an array's length is fixed: loop to a constant, and filter with 'if k < n'";
        *bound = emit.whole_constant(node, "bound", hint)?;
    }
    let [start, end, step] = bounds;
    if step == 0.0 {
        let hint = "write range(start, end, step)";
        return Err(emit.refuse(Status::Domain, "the step of a range is 0", hint));
    }
    let count = ((end - start) / step).ceil() as usize;
    if count > emit.max_operations {
        return Err(emit.over_budget());
    }
    emit.tabulate(count, |emit, at| emit.number(start + at as f64 * step))
}

pub(super) fn zip(emit: &mut Emitter, arguments: &[Datum]) -> Result<Datum> {
    let len = emit.as_array(arguments[0])?.len;
    let columns = arguments.iter().map(|&value| emit.sized(value, len));
    let columns = columns.collect::<Result<Vec<_>>>()?;
    let mut rows = Vec::new();
    for at in 0..len as usize {
        emit.spend(columns.len())?;
        rows.extend(columns.iter().map(|&column| emit.element(column, at)));
    }
    Ok(Datum::Rows(emit.array(&rows)?, columns.len() as u32))
}

pub(super) fn choose(emit: &mut Emitter, arguments: &[Datum]) -> Result<Datum> {
    let array = emit.as_array(arguments[1])?;
    if array.len >= LEAST_LOOKED_UP && !emit.data.contains_key(&array) {
        // What folds to NaN may be a number in a complex program.
        let values = emit.constants(array)?.filter(|all| !all.iter().any(|it| it.is_nan()));
        let formula = if values.is_some() { emit.formula_of(array)? } else { None };
        let data = values
            .map(|values| Arc::new(Data { name: "choose".into(), values, formula, curve: None }));
        emit.data.insert(array, data);
    }
    let data = emit.data.get(&array).cloned().flatten();
    emit.broadcast(&arguments[..1], |emit, index| {
        let Some(data) = &data else { return emit.select(array, index[0]) };
        let whole = emit.call("floor", index)?;
        let nearest = emit.clamp(whole, 0.0, f64::from(array.len - 1))?;
        let exists = emit.apply(Equal, &[index[0], nearest])?;
        let choice = [exists, emit.look_up(data, index[0])?, emit.number(f64::NAN)?];
        emit.apply(If, &choice)
    })
}

pub(super) fn reverse(emit: &mut Emitter, arguments: &[Datum]) -> Result<Datum> {
    let array = emit.as_array(arguments[0])?;
    let len = array.len as usize;
    emit.tabulate(len, |emit, at| Ok(emit.element(array, len - 1 - at)))
}

/// Batcher's odd-even merge network. NaN sorts last.
pub(super) fn sort(emit: &mut Emitter, arguments: &[Datum]) -> Result<Datum> {
    let mut nodes = emit.elements(emit.as_array(arguments[0])?)?;
    let len = nodes.len();
    for level in 0..len.next_power_of_two().ilog2() {
        let run = 1 << level;
        for gap in (0..=level).rev().map(|level| 1 << level) {
            let lows = (gap % run..len).step_by(2 * gap).flat_map(|first| first..first + gap);
            for low in lows.filter(|low| low + gap < len && (low ^ (low + gap)) < 2 * run) {
                let (a, b) = (nodes[low], nodes[low + gap]);
                let reasons = [emit.apply(Greater, &[a, b])?, emit.apply(NotEqual, &[a, a])?];
                let swaps = emit.apply(Or, &reasons)?;
                nodes[low] = emit.apply(If, &[swaps, b, a])?;
                nodes[low + gap] = emit.apply(If, &[swaps, a, b])?;
            }
        }
    }
    emit.array(&nodes).map(Datum::Array)
}

pub(super) fn dot(emit: &mut Emitter, arguments: &[Datum]) -> Result<Datum> {
    let u = emit.as_array(arguments[0])?;
    let v = emit.sized(arguments[1], u.len)?;
    let mut total = None;
    for at in 0..u.len as usize {
        let term = emit.apply(Mul, &[emit.element(u, at), emit.element(v, at)])?;
        total = Some(total.map_or(Ok(term), |total| emit.apply(Add, &[total, term]))?);
    }
    total.map_or_else(|| emit.number(0.0), Ok).map(Datum::Scalar)
}

pub(super) fn cross(emit: &mut Emitter, arguments: &[Datum]) -> Result<Datum> {
    let (u, v) = (emit.sized(arguments[0], 3)?, emit.sized(arguments[1], 3)?);
    emit.tabulate(3, |emit, at| {
        let mut product = |i, j| emit.apply(Mul, &[emit.element(u, i % 3), emit.element(v, j % 3)]);
        let terms = [product(at + 1, at + 2)?, product(at + 2, at + 1)?];
        emit.apply(Sub, &terms)
    })
}

pub(super) fn norm(emit: &mut Emitter, arguments: &[Datum]) -> Result<Datum> {
    let square = dot(emit, &[arguments[0]; 2])?;
    emit.call("sqrt", &[emit.scalar(square)?]).map(Datum::Scalar)
}

pub(super) fn normalize(emit: &mut Emitter, arguments: &[Datum]) -> Result<Datum> {
    let length = norm(emit, arguments)?;
    emit.broadcast(&[arguments[0], length], |emit, pair| emit.apply(Div, pair))
}
