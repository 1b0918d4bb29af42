//! Matrices, which are arrays of rows.

use super::arrays::dot;
use super::emit::{Datum, Emitter};
use crate::base::error::{Result, Status};
use crate::graph::Operator::{Add, Div, Mul, Neg, Sub};
use crate::graph::{NodeId, Op};

/// Expanding by minors takes too long, and loses too many digits, for larger ones.
const LARGEST_INVERTED: usize = 4;

struct Matrix {
    height: usize,
    width: usize,
    /// Row by row.
    entries: Vec<NodeId>,
}

impl Matrix {
    fn new(emit: &mut Emitter, value: Datum) -> Result<Self> {
        let [height, width] = emit.shape(value)?[..] else {
            let hint = "a matrix is [[a, b], [c, d]], or A[2][2] in the signature";
            return Err(emit.wrong_type("matrix", &emit.describe(value), hint));
        };
        Ok(Self { height, width, entries: emit.flatten(value)? })
    }

    fn square(emit: &mut Emitter, value: Datum, largest: usize) -> Result<Self> {
        let matrix = Self::new(emit, value)?;
        if matrix.height != matrix.width {
            let hint = "it needs as many rows as columns";
            return Err(emit.wrong_type("square matrix", &emit.describe(value), hint));
        }
        if matrix.height > largest {
            let message = format!("det and inverse take at most {largest} rows");
            return Err(emit.refuse(
                Status::UnsupportedOperation,
                message,
                "eliminate in a block's loops",
            ));
        }
        Ok(matrix)
    }

    fn without(&self, row: usize, column: usize) -> Self {
        let is_kept = |at: &usize| at / self.width != row && at % self.width != column;
        let entries = (0..self.entries.len()).filter(is_kept).map(|at| self.entries[at]).collect();
        Self { height: self.height - 1, width: self.width - 1, entries }
    }

    /// By the minors of the first row.
    fn determinant(&self, emit: &mut Emitter) -> Result<NodeId> {
        let mut total = None;
        for (column, mut term) in self.entries[..self.width].iter().copied().enumerate() {
            if self.width > 1 {
                let minor = self.without(0, column).determinant(emit)?;
                term = emit.apply(Mul, &[term, minor])?;
            }
            let sign = if column % 2 == 0 { Add } else { Sub };
            total = Some(total.map_or(Ok(term), |total| emit.apply(sign, &[total, term]))?);
        }
        total.map_or_else(|| emit.number(1.0), Ok)
    }
}

/// The matrix of what `entry` makes for each row and column.
fn tabulate(
    emit: &mut Emitter,
    [height, width]: [usize; 2],
    mut entry: impl FnMut(&mut Emitter, usize, usize) -> Result<NodeId>,
) -> Result<Datum> {
    emit.spend(height.saturating_mul(width))?;
    let entries = (0..height * width).map(|at| entry(emit, at / width, at % width));
    let entries = entries.collect::<Result<Vec<_>>>()?;
    emit.shaped(&entries, &[height, width])
}

pub(super) fn transpose(emit: &mut Emitter, arguments: &[Datum]) -> Result<Datum> {
    let Matrix { height, width, entries } = Matrix::new(emit, arguments[0])?;
    tabulate(emit, [width, height], |_, row, column| Ok(entries[column * width + row]))
}

pub(super) fn trace(emit: &mut Emitter, arguments: &[Datum]) -> Result<Datum> {
    let Matrix { width, entries, .. } = Matrix::square(emit, arguments[0], usize::MAX)?;
    let diagonal = Vec::from_iter(entries.into_iter().step_by(width + 1));
    emit.chain(&Op::Operator(Add), &diagonal)?
        .map_or_else(|| emit.number(0.0), Ok)
        .map(Datum::Scalar)
}

pub(super) fn outer(emit: &mut Emitter, arguments: &[Datum]) -> Result<Datum> {
    let (u, v) = (emit.as_array(arguments[0])?, emit.as_array(arguments[1])?);
    tabulate(emit, [u.len as usize, v.len as usize], |emit, row, column| {
        emit.apply(Mul, &[emit.element(u, row), emit.element(v, column)])
    })
}

pub(super) fn det(emit: &mut Emitter, arguments: &[Datum]) -> Result<Datum> {
    Matrix::square(emit, arguments[0], LARGEST_INVERTED)?.determinant(emit).map(Datum::Scalar)
}

pub(super) fn inverse(emit: &mut Emitter, arguments: &[Datum]) -> Result<Datum> {
    let matrix = Matrix::square(emit, arguments[0], LARGEST_INVERTED)?;
    let determinant = matrix.determinant(emit)?;
    tabulate(emit, [matrix.height; 2], |emit, row, column| {
        let minor = matrix.without(column, row).determinant(emit)?;
        let cofactor = if (row + column) % 2 == 0 { minor } else { emit.apply(Neg, &[minor])? };
        emit.apply(Div, &[cofactor, determinant])
    })
}

/// `@`. A vector is a row on the left and a column on the right, and gives no axis to the result.
pub(super) fn product(emit: &mut Emitter, operands: &[Datum]) -> Result<Datum> {
    if operands.iter().all(|it| it.sequence().is_some()) {
        return dot(emit, operands);
    }
    let [left, right] = [emit.shape(operands[0])?, emit.shape(operands[1])?];
    let hint = "the rows on the left of '@' are as long as the columns on its right; '*' scales";
    for (shape, &operand) in [&left, &right].into_iter().zip(operands) {
        if !(1..=2).contains(&shape.len()) {
            return Err(emit.wrong_type("vector or matrix", &emit.describe(operand), hint));
        }
    }
    let (outer, inner) = left.split_at(left.len() - 1);
    if inner[0] != right[0] {
        let expected = format!("{} rows after '@'", inner[0]);
        return Err(emit.wrong_type(&expected, &emit.describe(operands[1]), hint));
    }
    let rows = if left.len() == 2 { emit.rows(operands[0])? } else { vec![operands[0]] };
    let mut columns = vec![operands[1]];
    if right.len() == 2 {
        let transposed = transpose(emit, &columns)?;
        columns = emit.rows(transposed)?;
    }
    let entries = tabulate(emit, [rows.len(), columns.len()], |emit, row, column| {
        let entry = dot(emit, &[rows[row], columns[column]])?;
        emit.scalar(entry)
    })?;
    let entries = emit.flatten(entries)?;
    emit.shaped(&entries, &[outer, &right[1..]].concat())
}
