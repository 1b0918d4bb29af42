//! Arrays that nest: their shapes, their rows, and work on all their numbers.

use super::emit::{Datum, Elements, Emitter};
use crate::base::error::{Error, Result, Status};
use crate::front::syntax::MAX_AXES;
use crate::graph::NodeId;
use crate::graph::Operator::If;

/// How many numbers an array of this shape has.
pub(super) fn volume(shape: &[usize]) -> usize {
    shape.iter().fold(1, |volume, &length| volume.saturating_mul(length))
}

/// What a message calls a value of this shape.
pub(super) fn describe(shape: &[usize]) -> String {
    let lengths: Vec<_> = shape.iter().map(usize::to_string).collect();
    if shape.is_empty() { "number".into() } else { format!("array of {}", lengths.join(" by ")) }
}

impl Emitter {
    /// The length of each axis of a number or an array.
    pub fn shape(&self, value: Datum) -> Result<Vec<usize>> {
        match value {
            Datum::Scalar(_) => Ok(Vec::new()),
            Datum::Array(array) => Ok(vec![array.len as usize]),
            Datum::Nested(_, shape) => Ok(self.shapes[shape as usize].clone()),
            _ => Err(self.mismatch("number or array", value)),
        }
    }

    pub fn expect_shape(&self, value: Datum, shape: &[usize]) -> Result<()> {
        match self.shape(value)? == shape {
            true => Ok(()),
            false => Err(self.mismatch(&describe(shape), value)),
        }
    }

    /// The value of this shape whose numbers, row by row, are `nodes`.
    pub fn shaped(&mut self, nodes: &[NodeId], shape: &[usize]) -> Result<Datum> {
        if shape.is_empty() {
            return Ok(Datum::Scalar(nodes[0]));
        }
        let elements = self.array(nodes)?;
        self.view(elements, shape)
    }

    pub fn view(&mut self, elements: Elements, shape: &[usize]) -> Result<Datum> {
        match shape.len() {
            0 => Ok(Datum::Scalar(self.element(elements, 0))),
            1 => Ok(Datum::Array(elements)),
            axes if axes > MAX_AXES => {
                let message = format!("an array can have at most {MAX_AXES} axes");
                Err(self.refuse(Status::Limit, message, "join two axes, as in [*u, *v]"))
            }
            axes => {
                // Rows without numbers take time too.
                self.spend(axes + if elements.len == 0 { shape[0] } else { 0 })?;
                if self.shapes.last().is_none_or(|last| last != shape) {
                    self.shapes.push(shape.to_vec());
                }
                Ok(Datum::Nested(elements, self.shapes.len() as u32 - 1))
            }
        }
    }

    /// The length of an array's first axis.
    pub fn row_count(&self, array: Datum) -> Result<usize> {
        match array {
            Datum::Nested(_, shape) => Ok(self.shapes[shape as usize][0]),
            _ => Ok(self.as_array(array)?.len as usize),
        }
    }

    /// A number of an array, or a row of one that nests.
    pub fn row(&mut self, array: Datum, at: usize) -> Result<Datum> {
        let Datum::Nested(elements, shape) = array else {
            return Ok(Datum::Scalar(self.element(self.as_array(array)?, at)));
        };
        let inner = self.shapes[shape as usize][1..].to_vec();
        self.view(elements.part(at, volume(&inner)), &inner)
    }

    pub fn rows(&mut self, array: Datum) -> Result<Vec<Datum>> {
        let count = self.row_count(array)?;
        self.spend(count)?;
        (0..count).map(|at| self.row(array, at)).collect()
    }

    /// The array of these numbers, or of these arrays of one shape.
    pub fn stack(&mut self, rows: &[Datum]) -> Result<Datum> {
        let mut shape = rows.first().map_or(Ok(Vec::new()), |&first| self.shape(first))?;
        let mut nodes = Vec::with_capacity(rows.len());
        for &row in rows {
            match row {
                Datum::Scalar(node) if shape.is_empty() => nodes.push(node),
                _ if self.shape(row)? == shape => nodes.extend(self.flatten(row)?),
                _ => return Err(self.ragged(&shape, row)),
            }
        }
        shape.insert(0, rows.len());
        self.shaped(&nodes, &shape)
    }

    #[cold]
    pub fn ragged(&self, shape: &[usize], row: Datum) -> Error {
        let hint = "the elements of an array have one shape; to join arrays, write [*u, 1]";
        self.wrong_type(&describe(shape), &self.describe(row), hint)
    }

    /// [`Emitter::broadcast`] where `nested` is one of the values.
    pub fn broadcast_nested(
        &mut self,
        values: &[Datum],
        nested: Datum,
        each: &mut dyn FnMut(&mut Self, &[NodeId]) -> Result<NodeId>,
    ) -> Result<Datum> {
        let (shape, mut flat) = (self.shape(nested)?, Vec::new());
        for &value in values {
            flat.push(match value {
                Datum::Scalar(_) | Datum::Unknown => value,
                Datum::Nested(elements, _) if self.shape(value)? == shape => Datum::Array(elements),
                Datum::Array(_) if shape.len() == 2 => {
                    let hint = "arrays that go together must nest alike; a matrix times a vector \
                                is A @ u";
                    return Err(self.wrong_type(&describe(&shape), &self.describe(value), hint));
                }
                _ => return Err(self.mismatch(&describe(&shape), value)),
            });
        }
        match self.broadcast(&flat, each)? {
            Datum::Array(elements) => self.view(elements, &shape),
            unknown => Ok(unknown),
        }
    }

    /// `yes` where the condition holds and `no` elsewhere, with no choice between equal numbers.
    pub fn pick(&mut self, condition: NodeId, yes: Datum, no: Datum) -> Result<Datum> {
        if let (Some(a), Some(b)) = (yes.elements(), no.elements())
            && let Some(indices) = self.differences(a, b)?
            && let shape = self.shape(yes)?
            && shape == self.shape(no)?
        {
            let change =
                |at| Ok((at, self.pick_node(condition, self.element(a, at), self.element(b, at))?));
            let changes = indices.into_iter().map(change).collect::<Result<Vec<_>>>()?;
            let picked = self.edited(b, &changes)?;
            return self.view(picked, &shape);
        }
        self.broadcast(&[yes, no], |emit, sides| emit.pick_node(condition, sides[0], sides[1]))
    }

    pub fn pick_node(&mut self, condition: NodeId, yes: NodeId, no: NodeId) -> Result<NodeId> {
        if yes == no { Ok(yes) } else { self.apply(If, &[condition, yes, no]) }
    }
}
