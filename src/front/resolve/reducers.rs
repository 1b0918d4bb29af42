//! Functions from many numbers to one. All work from left to right.

use super::emit::{Datum, Emitter, builtin};
use crate::base::error::Result;
use crate::graph::Operator::{self, *};
use crate::graph::{NodeId, Op};

#[derive(Clone, Copy)]
pub(super) enum Reducer {
    Size,
    Mean,
    /// Combines with an operator, under which this value changes nothing.
    Fold(Operator, f64),
    /// The same with a built-in of two arguments.
    Extremum(&'static str, f64),
    /// See [`ReducedTerms::position`].
    Position(Operator),
}

impl Reducer {
    pub fn expand(self, emit: &mut Emitter, arguments: &[Datum]) -> Result<NodeId> {
        // A loop may ask for this on every turn, so it must not cost a copy.
        if let (Self::Size, [Datum::Array(array)]) = (self, arguments) {
            return emit.number(array.len.into());
        }
        let terms = ReducedTerms::new(emit, arguments)?;
        match self {
            Self::Size => terms.count(emit),
            Self::Mean => {
                let fraction = [terms.combine(emit, Op::Operator(Add), 0.0)?, terms.count(emit)?];
                emit.apply(Div, &fraction)
            }
            Self::Fold(operator, neutral) => {
                let result = terms.combine(emit, Op::Operator(operator), neutral)?;
                // One value has met no operator to make it 1 or 0.
                let is_raw = matches!(operator, And | Or) && terms.values.len() == 1;
                if is_raw { emit.apply_number(NotEqual, result, 0.0) } else { Ok(result) }
            }
            Self::Extremum(name, neutral) => terms.combine(emit, builtin(name, 2), neutral),
            Self::Position(no_better) => terms.position(emit, no_better),
        }
    }
}

/// The numbers that a reducer is given.
struct ReducedTerms {
    values: Vec<NodeId>,
    /// Under a filter that is known only at run time: whether each value counts.
    kept: Option<Vec<NodeId>>,
}

impl ReducedTerms {
    fn new(emit: &mut Emitter, arguments: &[Datum]) -> Result<Self> {
        Ok(match *arguments {
            [Datum::Array(array)] => Self { values: emit.elements(array)?, kept: None },
            [Datum::Filtered(pairs)] => {
                let pairs = emit.elements(pairs)?;
                let (kept, values) = pairs.chunks(2).map(|pair| (pair[0], pair[1])).unzip();
                Self { values, kept: Some(kept) }
            }
            _ => Self { values: emit.scalars(arguments)?, kept: None },
        })
    }

    /// Combines the values with `op`, under which `neutral` changes nothing.
    fn combine(&self, emit: &mut Emitter, op: Op, neutral: f64) -> Result<NodeId> {
        let mut values = self.values.clone();
        if let Some(kept) = &self.kept {
            let neutral = emit.number(neutral)?;
            for (value, &kept) in values.iter_mut().zip(kept) {
                *value = emit.apply(If, &[kept, *value, neutral])?;
            }
        }
        emit.chain(&op, &values)?.map_or_else(|| emit.number(neutral), Ok)
    }

    fn count(&self, emit: &mut Emitter) -> Result<NodeId> {
        let Some(kept) = self.kept.clone() else { return emit.number(self.values.len() as f64) };
        let values = vec![emit.number(1.0)?; kept.len()];
        Self { values, kept: Some(kept) }.combine(emit, Op::Operator(Add), 0.0)
    }

    /// The position, among the values that count, of the first that no other beats; of the first
    /// NaN if there is one. A value does not beat the best so far if `no_better` holds.
    fn position(&self, emit: &mut Emitter, no_better: Operator) -> Result<NodeId> {
        let Some(&first) = self.values.first() else { return emit.number(f64::NAN) };
        let (zero, one) = (emit.number(0.0)?, emit.number(1.0)?);
        let (mut best, mut position, mut count) = (first, zero, one);
        if self.kept.is_some() {
            (best, position, count) = (zero, emit.number(f64::NAN)?, zero);
        }
        for (at, &value) in self.values.iter().enumerate().skip(usize::from(self.kept.is_none())) {
            let reasons =
                [emit.apply(no_better, &[value, best])?, emit.apply(NotEqual, &[best; 2])?];
            let mut stays = emit.apply(Or, &reasons)?;
            let mut step = one;
            if let Some(kept) = &self.kept {
                let has_best = emit.apply(And, &[count, stays])?;
                stays = emit.apply(If, &[kept[at], has_best, one])?;
                step = emit.apply(NotEqual, &[kept[at], zero])?;
            }
            best = emit.apply(If, &[stays, best, value])?;
            position = emit.apply(If, &[stays, position, count])?;
            count = emit.apply(Add, &[count, step])?;
        }
        Ok(position)
    }
}
