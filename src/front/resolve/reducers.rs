//! Functions from many numbers to one. All work from left to right, along the first axis.

use super::counters::Dependence;
use super::emit::{Datum, Emitter, builtin};
use super::shapes::volume;
use super::truth::Truth::{self, No, When, Yes};
use crate::base::error::Result;
use crate::graph::Operator::{self, *};
use crate::graph::{NodeId, Op};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reducer {
    Size,
    Mean,
    /// Combines with an operator, under which this value changes nothing.
    Fold(Operator, f64),
    /// The same with a built-in of two arguments.
    Extremum(&'static str, f64),
    /// The position, among the values that count, of the first that no other beats; of the first
    /// NaN if there is one. A value does not beat the best so far if this operator holds.
    Position(Operator),
}

pub(super) const SUM: Reducer = Reducer::Fold(Add, 0.0);

impl Reducer {
    pub fn expand(self, emit: &mut Emitter, arguments: &[Datum]) -> Result<Datum> {
        let mut reduction = Reduction::new(self);
        match *arguments {
            // A loop may ask for this on every turn, so it must not cost a copy.
            [array] if self == Self::Size && !matches!(array, Datum::Scalar(_) | Datum::Zip(_)) => {
                return emit.length(array).map(Datum::Scalar);
            }
            [array @ Datum::Sequence(_)] => reduction.take_sequence(emit, array)?,
            [array @ (Datum::Array(_) | Datum::Nested(..))] => {
                reduction.shape = Some(emit.shape(array)?.split_off(1));
                for row in emit.rows(array)? {
                    reduction.take(emit, row, Filters::NONE)?;
                }
            }
            _ => {
                for node in emit.scalars(arguments)? {
                    reduction.take(emit, Datum::Scalar(node), Filters::NONE)?;
                }
            }
        }
        reduction.finish(emit)
    }

    /// The operation that combines two values, and what stands in for one that does not count.
    fn combination(self) -> Option<(Op, f64)> {
        match self {
            Self::Mean => SUM.combination(),
            Self::Fold(operator, neutral) => Some((Op::Operator(operator), neutral)),
            Self::Extremum(name, neutral) => Some((builtin(name, 2), neutral)),
            Self::Size | Self::Position(_) => None,
        }
    }
}

/// What the filters that are not constant ask of an element.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Filters {
    /// Those that would be constant without loops. They leave no trace of what they drop.
    pub is_there: Truth,
    /// The others. A sum has 0 for what they drop, which matters beside -0.
    pub counts: Truth,
}

impl Filters {
    pub const NONE: Self = Self { is_there: Yes, counts: Yes };
}

/// A reducer part of the way through its elements.
pub(super) struct Reduction {
    reducer: Reducer,
    combination: Option<(Op, f64)>,
    /// That of each element, once it is known.
    pub shape: Option<Vec<usize>>,
    /// For each number of an element: the result so far. Positions follow the best values.
    results: Option<Vec<NodeId>>,
    /// How many elements have counted: a part that varies, and one that is known.
    count: (Option<NodeId>, f64),
    has_any: Truth,
    /// Whether the results are the first element, untouched by any operator.
    is_raw: bool,
}

/// What a [`Reduction`] needs to end a loop.
pub(super) struct LoopStart {
    firsts: Vec<NodeId>,
    has_any: Truth,
    is_entered: Truth,
    goes_on: Truth,
    filters: Filters,
}

impl Reduction {
    pub fn new(reducer: Reducer) -> Self {
        let (combination, count) = (reducer.combination(), (None, 0.0));
        Self { reducer, combination, shape: None, results: None, count, has_any: No, is_raw: false }
    }

    /// Whether `element` can follow those so far.
    pub fn fits(&self, emit: &Emitter, element: Datum) -> Result<bool> {
        let Some(shape) = &self.shape else { return Ok(true) };
        Ok(self.reducer == Reducer::Size || *shape == emit.shape(element)?)
    }

    pub fn take(&mut self, emit: &mut Emitter, element: Datum, filters: Filters) -> Result<()> {
        if !self.fits(emit, element)? {
            return Err(emit.ragged(self.shape.as_deref().unwrap_or_default(), element));
        }
        let counts = match self.reducer {
            Reducer::Fold(..) | Reducer::Extremum(..) => Yes,
            _ => emit.both(filters.is_there, filters.counts)?,
        };
        if self.reducer != Reducer::Size {
            self.shape = Some(emit.shape(element)?);
            let values = emit.flatten(element)?;
            match self.reducer {
                Reducer::Position(no_better) => self.compare(emit, values, no_better, counts)?,
                _ => self.combine(emit, values, filters)?,
            }
        }
        self.has_any = emit.either(self.has_any, filters.is_there)?;
        if counts == Yes {
            self.count.1 += 1.0;
            return Ok(());
        }
        let (one, zero) = (emit.number(1.0)?, emit.number(0.0)?);
        let terms =
            Vec::from_iter(self.count.0.into_iter().chain([emit.pick_by(counts, one, zero)?]));
        self.count.0 = emit.chain(&Op::Operator(Add), &terms)?;
        Ok(())
    }

    fn combine(
        &mut self,
        emit: &mut Emitter,
        mut values: Vec<NodeId>,
        filters: Filters,
    ) -> Result<()> {
        let (op, neutral) = self.combination.clone().expect("the caller has looked");
        if filters.counts != Yes {
            let neutral = emit.number(neutral)?;
            for value in &mut values {
                *value = emit.pick_by(filters.counts, *value, neutral)?;
            }
        }
        self.is_raw = self.results.is_none() && filters.is_there == Yes;
        if !self.is_raw {
            for (value, earlier) in values.iter_mut().zip(self.take_results(emit)?) {
                let combined = emit.node(op.clone(), &[earlier, *value])?;
                *value = emit.pick_by(filters.is_there, combined, earlier)?;
            }
        }
        self.results = Some(values);
        Ok(())
    }

    fn compare(
        &mut self,
        emit: &mut Emitter,
        values: Vec<NodeId>,
        no_better: Operator,
        counts: Truth,
    ) -> Result<()> {
        let (count, width) = (self.count(emit)?, values.len());
        if self.results.is_none() && counts == Yes {
            self.results = Some([values, vec![count; width]].concat());
            return Ok(());
        }
        let (is_dropped, zero) = (emit.negated(counts)?, emit.number(0.0)?);
        let mut results = self.take_results(emit)?;
        for (at, value) in values.into_iter().enumerate() {
            let (best, value) = (results[at], emit.pick_by(counts, value, zero)?);
            let reasons =
                [emit.apply(no_better, &[value, best])?, emit.apply(NotEqual, &[best; 2])?];
            // Arithmetic reaches both its sides. With logic, each element would double the branches
            // that share the earlier ones.
            let mut stays = emit.apply(Or, &reasons)?;
            if self.count.1 == 0.0 {
                stays = emit.apply(Mul, &[count, stays])?;
            }
            if is_dropped != No {
                let is_dropped = emit.truth_node(is_dropped)?;
                stays = emit.apply(Add, &[is_dropped, stays])?;
            }
            let stays = When(stays);
            results[at] = emit.pick_by(stays, best, value)?;
            results[width + at] = emit.pick_by(stays, results[width + at], count)?;
        }
        self.results = Some(results);
        Ok(())
    }

    /// The results so far, or those that the first element will replace to the bit.
    fn take_results(&mut self, emit: &mut Emitter) -> Result<Vec<NodeId>> {
        if let Some(results) = self.results.take() {
            return Ok(results);
        }
        let width = volume(self.shape.get_or_insert_default());
        emit.spend(width)?;
        Ok(match (self.reducer, &self.combination) {
            (Reducer::Size, _) => Vec::new(),
            (_, Some((Op::Operator(Add), _))) => vec![emit.number(-0.0)?; width],
            (_, Some((_, neutral))) => vec![emit.number(*neutral)?; width],
            _ => vec![emit.number(0.0)?; 2 * width],
        })
    }

    fn count(&self, emit: &mut Emitter) -> Result<NodeId> {
        match self.count {
            (Some(varying), 0.0) => Ok(varying),
            (Some(varying), known) => emit.apply_number(Add, varying, known),
            (None, known) => emit.number(known),
        }
    }

    fn state(&mut self, emit: &mut Emitter) -> Result<Vec<NodeId>> {
        Ok([self.take_results(emit)?, vec![self.count(emit)?, emit.truth_node(self.has_any)?]]
            .concat())
    }

    fn set_state(&mut self, mut state: Vec<NodeId>) {
        let (has_any, count) = (state.pop(), state.pop());
        self.has_any = has_any.map_or(No, When);
        (self.results, self.count, self.is_raw) = (Some(state), (count, 0.0), false);
    }

    /// Begins a loop that runs only where `filters` hold, and gives the items of its turn.
    pub fn open(
        &mut self,
        emit: &mut Emitter,
        array: Datum,
        filters: Filters,
        attempt: Option<u32>,
    ) -> Result<(Vec<Datum>, LoopStart)> {
        let (firsts, has_any) = (self.state(emit)?, self.has_any);
        let runs = emit.both(filters.is_there, filters.counts)?;
        let turn = emit.open_over(array, &firsts, attempt, runs)?;
        for (&carried, &first) in turn.carried.iter().zip(&firsts) {
            emit.facts_mut(carried).dependence = emit.facts(first).dependence;
        }
        self.set_state(turn.carried);
        let is_entered = emit.both(runs, turn.is_entered)?;
        let mut goes_on = emit.both(runs, turn.goes_on)?;
        // A loop of a constant count keeps to that, so that it can be written out for float.
        if let Reducer::Fold(logic @ (And | Or), _) = self.reducer
            && let length = emit.length(emit.columns(array)[0])?
            && emit.facts(length).dependence == Dependence::Anything
        {
            let mut is_open = No;
            for &result in self.results.iter().flatten() {
                let own = if logic == Or { emit.negated(When(result))? } else { When(result) };
                is_open = emit.either(is_open, own)?;
            }
            goes_on = emit.both(goes_on, is_open)?;
        }
        Ok((turn.item, LoopStart { firsts, has_any, is_entered, goes_on, filters }))
    }

    /// Ends that loop, and says what its results depend on.
    pub fn close(&mut self, emit: &mut Emitter, loop_start: LoopStart) -> Result<Dependence> {
        let LoopStart { firsts, has_any, is_entered, goes_on, filters } = loop_start;
        let always_takes = self.has_any == Yes;
        let next = self.state(emit)?;
        let condition = emit.truth_node(goes_on)?;
        let sources = firsts.iter().chain(&next).chain([&condition]);
        let dependence =
            sources.map(|&it| emit.facts(it).dependence).fold(Dependence::Nothing, Ord::max);
        let (finals, _) = emit.close_loop(goes_on, &next, None, true)?;
        self.set_state(finals);
        if always_takes {
            self.has_any = emit.either(has_any, is_entered)?;
        }
        if self.reducer == SUM && filters.counts != Yes {
            let is_skipped = emit.negated(filters.counts)?;
            let is_there = emit.both(filters.is_there, is_skipped)?;
            let zeros = vec![emit.number(0.0)?; volume(self.shape.get_or_insert_default())];
            self.combine(emit, zeros, Filters { is_there, counts: Yes })?;
        }
        Ok(dependence)
    }

    fn take_sequence(&mut self, emit: &mut Emitter, array: Datum) -> Result<()> {
        let (length, zero) = (emit.length(array)?, emit.number(0.0)?);
        emit.want_constant(length)?;
        if let Some(count) = emit.constant(length)? {
            emit.check_turns(count)?;
        }
        let first = emit.items(array, zero)?[0];
        self.shape = Some(emit.shape(first)?);
        let (item, loop_start) = self.open(emit, array, Filters::NONE, None)?;
        self.take(emit, item[0], Filters::NONE)?;
        self.close(emit, loop_start).map(drop)
    }

    pub fn finish(mut self, emit: &mut Emitter) -> Result<Datum> {
        if self.reducer == Reducer::Size {
            return self.count(emit).map(Datum::Scalar);
        }
        let mut results = self.take_results(emit)?;
        if let Reducer::Position(_) = self.reducer {
            results.drain(..results.len() / 2);
        }
        for result in &mut results {
            *result = match self.reducer {
                Reducer::Mean => {
                    let count = self.count(emit)?;
                    emit.apply(Div, &[*result, count])?
                }
                // As a first value, the NaN would count as a fault in checked evaluation.
                Reducer::Position(_) if self.count.1 == 0.0 => {
                    let (count, nan) = (self.count(emit)?, emit.number(f64::NAN)?);
                    emit.pick_by(self.count.0.map_or(No, |_| When(count)), *result, nan)?
                }
                Reducer::Fold(Add, _) if self.has_any != Yes => {
                    let zero = emit.number(0.0)?;
                    emit.pick_by(self.has_any, *result, zero)?
                }
                Reducer::Fold(And | Or, _) if self.is_raw => {
                    emit.apply_number(NotEqual, *result, 0.0)?
                }
                _ => *result,
            };
        }
        emit.shaped(&results, &self.shape.unwrap_or_default())
    }
}
