//! Reading and replacing the parts of an array, by an index or by the letters `xyzw`.

use std::sync::Arc;

use super::counters::Dependence;
use super::emit::{Datum, Elements, Emitter};
use super::shapes::volume;
use crate::base::error::{Result, Span, Status};
use crate::graph::Operator::{Add, And, Equal, GreaterEqual, If, Less, Mul};
use crate::graph::{Data, Graph, NodeId, Op};

/// From this length on, a look-up or a tree of choices beats a chain of comparisons.
const LEAST_LOOKED_UP: usize = 4;
/// Past this length, a loop is better written out than made to choose on every turn, unless it
/// has far more turns than there are elements.
const MOST_CHOSEN_IN_LOOP: usize = 8;
const MOST_TURNS_PER_ELEMENT: usize = 256;

/// A part of an array that may be assigned to: where its numbers lie, if the condition holds.
type Candidate = (Option<NodeId>, Vec<usize>);

impl Emitter {
    /// `array[index]`. An array of indices takes a slice.
    pub fn index(&mut self, array: Datum, index: Datum) -> Result<Datum> {
        if let Datum::Array(_) = index {
            // Refuses what is no array, even for an empty slice.
            self.length(array)?;
        }
        self.at_each(index, |emit, index| emit.at(array, index))
    }

    /// The `row` at one index, or the array of those at an array of indices.
    fn at_each(
        &mut self,
        index: Datum,
        row: impl Fn(&mut Self, NodeId) -> Result<Datum>,
    ) -> Result<Datum> {
        let Datum::Array(indices) = index else { return row(self, self.scalar(index)?) };
        let rows = self.elements(indices)?.into_iter().map(|index| row(self, index));
        let rows = rows.collect::<Result<Vec<_>>>()?;
        self.stack(&rows)
    }

    fn at(&mut self, array: Datum, index: NodeId) -> Result<Datum> {
        let Datum::Sequence(id) = array else {
            if let Some(at) = self.position(index, self.row_count(array)?)? {
                return self.row(array, at);
            }
            return self.at_varying(array, index);
        };
        if self.whole_if_constant(index, "index")?.is_some_and(|at| at < 0.0) {
            let hint = "indices run from 0 to size(u) - 1; the last element is u[size(u) - 1]";
            return Err(self.refuse(Status::Domain, "the index is negative", hint));
        }
        let (item, length) = (self.item(id, index)?, self.length(array)?);
        if self.is_below(index, length)? {
            return Ok(item);
        }
        let bounds =
            [self.apply_number(GreaterEqual, index, 0.0)?, self.apply(Less, &[index, length])?];
        let mut exists = self.apply(And, &bounds)?;
        if !self.facts(index).is_whole {
            let is_whole = self.test_whole(index)?;
            exists = self.apply(And, &[exists, is_whole])?;
        }
        let nan = Datum::Scalar(self.number(f64::NAN)?);
        self.each(&Op::Operator(If), &[Datum::Scalar(exists), item, nan])
    }

    /// Where a constant index points in an array of this length; `None` if it varies.
    fn position(&mut self, index: NodeId, length: usize) -> Result<Option<usize>> {
        let Some(at) = self.whole_if_constant(index, "index")? else {
            // Written out, the loop shows whether it passes the end.
            let end = self.counter_end(index).map_or(Ok(None), |end| self.constant(end))?;
            if end > Some(length as f64) {
                self.want_constant(index)?;
            }
            return Ok(None);
        };
        if (0.0..length as f64).contains(&at) {
            return Ok(Some(at as usize));
        } else if self.forgives_indices {
            return Ok(None);
        }
        let message = format!("the index {at} is out of range for an array of {length}");
        let hint = "indices run from 0 to size(u) - 1, and are checked in a branch not taken too";
        Err(self.refuse(Status::Domain, message, hint))
    }

    /// [`Emitter::chosen`], unless the loop around it is better written out.
    fn at_varying(&mut self, array: Datum, index: NodeId) -> Result<Datum> {
        if self.data_of(array)?.is_none() {
            self.prefer_constant(index, self.row_count(array)?)?;
        }
        self.chosen(array, index)
    }

    /// Gives up the loop that `index` counts, if choosing among so many on each turn costs more.
    fn prefer_constant(&mut self, index: NodeId, length: usize) -> Result<()> {
        if length > MOST_CHOSEN_IN_LOOP
            && self.is_counted(index)
            && let Dependence::Attempt(depth) = self.facts(index).dependence
            && self.attempted_turns[depth as usize] <= (length * MOST_TURNS_PER_ELEMENT) as f64
        {
            return Err(self.give_up(depth));
        }
        Ok(())
    }

    /// The row at an index that may vary; NaN if there is none.
    pub fn chosen(&mut self, array: Datum, index: NodeId) -> Result<Datum> {
        let Some(data) = self.data_of(array)? else { return self.select_row(array, index) };
        let shape = self.shape(array)?;
        let row = match volume(&shape[1..]) {
            1 => vec![self.look_up(&data, index)?],
            width => {
                let first = self.apply_number(Mul, index, width as f64)?;
                let entry = |at| {
                    let position = self.apply_number(Add, first, at as f64)?;
                    self.look_up(&data, position)
                };
                (0..width).map(entry).collect::<Result<_>>()?
            }
        };
        let row = self.shaped(&row, &shape[1..])?;
        self.if_in_range(row, index, shape[0])
    }

    fn select_row(&mut self, array: Datum, index: NodeId) -> Result<Datum> {
        let mut rows = self.rows(array)?;
        let count = rows.len();
        // Complex numbers have no order.
        if count < LEAST_LOOKED_UP || self.complex.is_some() {
            let (shape, nan) = (self.shape(array)?, self.number(f64::NAN)?);
            self.spend(volume(&shape[1..]))?;
            let none = self.shaped(&vec![nan; volume(&shape[1..])], &shape[1..])?;
            return rows.into_iter().enumerate().rev().try_fold(none, |rest, (at, row)| {
                let is_here = self.apply_number(Equal, index, at as f64)?;
                self.pick(is_here, row, rest)
            });
        }
        for width in (0..count.next_power_of_two().ilog2()).map(|level| 1 << level) {
            for high in (width..count).step_by(2 * width) {
                let is_low = self.apply_number(Less, index, high as f64)?;
                rows[high - width] = self.pick(is_low, rows[high - width], rows[high])?;
            }
        }
        self.if_in_range(rows[0], index, count)
    }

    fn if_in_range(&mut self, row: Datum, index: NodeId, count: usize) -> Result<Datum> {
        let length = self.number(count as f64)?;
        if self.is_below(index, length)? {
            return Ok(row);
        }
        let whole = self.call("floor", &[index])?;
        let nearest = self.clamp(whole, 0.0, count as f64 - 1.0)?;
        let exists = self.apply(Equal, &[index, nearest])?;
        let nan = Datum::Scalar(self.number(f64::NAN)?);
        self.pick(exists, row, nan)
    }

    /// The numbers of an array of constants that is worth looking up.
    fn data_of(&mut self, value: Datum) -> Result<Option<Arc<Data>>> {
        let Some(array) = value.elements() else { return Ok(None) };
        if self.row_count(value)? < LEAST_LOOKED_UP || array.len == 0 {
            return Ok(None);
        }
        if !self.data.contains_key(&array) {
            let elements = self.elements(array)?;
            if elements.iter().any(|&node| self.is_counted(node)) {
                return Ok(None);
            }
            let values = self.constants(array)?;
            let is_real = !elements.iter().any(|&node| self.known.is_off_axis(node));
            // Checked evaluation points at the element that made a NaN, which a look-up could not.
            let values = values.filter(|all| is_real && !all.iter().any(|it| it.is_nan()));
            let formula = if values.is_some() { self.formula_of(array)? } else { None };
            let data = |values| Data { name: "choose".into(), values, formula, curve: None };
            self.data.insert(array, values.map(data).map(Arc::new));
        }
        Ok(self.data[&array].clone())
    }

    /// An array of constants as a graph of its own, unless that would nest another such graph.
    fn formula_of(&mut self, array: Elements) -> Result<Option<Graph>> {
        let elements = self.elements(array)?;
        let graph = crate::passes::extract(self.builder.graph(), &elements)?;
        self.spend(graph.nodes().len())?;
        let nests = |op: &Op| matches!(op, Op::Lookup(data) if data.formula.is_some());
        Ok(Some(graph).filter(|graph| !graph.nodes().iter().any(|node| nests(&node.op))))
    }

    /// The index or indices that the letters at `span` stand for.
    pub fn swizzle(&mut self, span: Span) -> Result<Datum> {
        let letters = self.sources().text(span).to_owned();
        let indices = letters.chars().filter_map(|letter| "xyzw".find(letter));
        let nodes = indices.map(|at| self.number(at as f64)).collect::<Result<Vec<_>>>()?;
        self.shaped(&nodes, &[nodes.len()][..usize::from(nodes.len() > 1)])
    }

    /// `array` with `value` in the part that the indices of `path` lead to. An index that varies
    /// changes nothing where it is out of range.
    pub fn store(&mut self, array: Datum, mut path: &[Datum], value: Datum) -> Result<Datum> {
        let too_deep =
            |emit: &Self| emit.wrong_type("array", "number", "there is one index too many");
        let whole = self.shape(array)?;
        let elements = array.elements().ok_or_else(|| too_deep(self))?;
        let (mut shape, mut first) = (whole.clone(), 0);
        // Constant indices lead straight to a part, however long the array is.
        while let ([Datum::Scalar(index), rest @ ..], Some(&count)) = (path, shape.first())
            && let Some(at) = self.position(*index, count)?
        {
            shape.remove(0);
            (first, path) = (first + at * volume(&shape), rest);
        }
        self.spend(volume(&shape))?;
        let mut candidates: Vec<Candidate> =
            vec![(None, (first..first + volume(&shape)).collect())];
        for &index in path {
            if shape.is_empty() {
                return Err(too_deep(self));
            }
            candidates = self.narrow(candidates, &mut shape, index)?;
        }
        if !matches!(value, Datum::Scalar(_)) {
            self.expect_shape(value, &shape)?;
        }
        let (numbers, mut changes) = (self.flatten(value)?, Vec::new());
        for (condition, positions) in candidates {
            for (at, &new) in positions.into_iter().zip(numbers.iter().cycle()) {
                let old = self.element(elements, at);
                changes.push((at, condition.map_or(Ok(new), |it| self.pick_node(it, new, old))?));
            }
        }
        let edited = self.edited(elements, &changes)?;
        self.view(edited, &whole)
    }

    /// The parts of `parts`, whose shape this updates, that `index` may mean.
    fn narrow(
        &mut self,
        parts: Vec<Candidate>,
        shape: &mut Vec<usize>,
        index: Datum,
    ) -> Result<Vec<Candidate>> {
        let (count, width) = (shape.remove(0), volume(shape));
        let mut choices = Vec::new();
        if let Datum::Array(indices) = index {
            let mut rows = Vec::new();
            for index in self.elements(indices)? {
                self.whole_constant(index, "index", "assign to one element at a time")?;
                rows.extend(self.position(index, count)?);
            }
            let mut sorted = rows.clone();
            sorted.sort_unstable();
            if sorted.windows(2).any(|pair| pair[0] == pair[1]) {
                let hint = "name each element once, as in p.xz = p.zx";
                return Err(self.refuse(Status::Domain, "an element is assigned twice", hint));
            }
            shape.insert(0, rows.len());
            choices.push((None, rows));
        } else if let Some(at) = self.position(self.scalar(index)?, count)? {
            choices.push((None, vec![at]));
        } else {
            let index = self.scalar(index)?;
            self.prefer_constant(index, count)?;
            for at in 0..count {
                choices.push((Some(self.apply_number(Equal, index, at as f64)?), vec![at]));
            }
        }
        let mut narrowed = Vec::new();
        for (outer, positions) in parts {
            for (inner, rows) in &choices {
                self.spend(1 + rows.len() * width)?;
                let conditions = Vec::from_iter(outer.into_iter().chain(*inner));
                let condition = self.chain(&Op::Operator(And), &conditions)?;
                let kept = rows.iter().flat_map(|at| &positions[at * width..][..width]);
                narrowed.push((condition, kept.copied().collect()));
            }
        }
        Ok(narrowed)
    }
}

/// Unlike `u[i]`, it gives NaN for a constant index that is out of range too.
pub(super) fn choose(emit: &mut Emitter, arguments: &[Datum]) -> Result<Datum> {
    let [index, array] = [arguments[0], arguments[1]];
    let one = |emit: &mut Emitter, index: NodeId| match array {
        Datum::Sequence(_)
            if emit.constant(index)?.is_some_and(|at| at < 0.0 || at.fract() != 0.0) =>
        {
            let first = emit.number(0.0)?;
            let (first, nan) = (emit.at(array, first)?, Datum::Scalar(emit.number(f64::NAN)?));
            emit.each(&Op::Operator(Mul), &[first, nan])
        }
        Datum::Sequence(_) => emit.at(array, index),
        _ => emit.at_varying(array, index),
    };
    emit.length(array)?;
    emit.at_each(index, one)
}
