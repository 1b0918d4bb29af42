//! Programs that give derivatives: Jacobians and Hessians, dense and sparse, and their products.
//!
//! In each, `names` lists the inputs and parameters to differentiate by; `None` means all inputs.

use super::pattern::{Entry, Layout, Pattern};
use super::{Edit, names};
use crate::api::Program;
use crate::base::error::{Result, within_limit};
use crate::front::FORMULAS;
use crate::graph::{NodeId, Op, Operator, Output};
use crate::passes::Variable;
use crate::passes::copy::renamed;
use crate::passes::derive::{
    Row, Seed, derive, derive_rows, derive_rows_beside, unit_seeds, values_and_derivatives,
};

impl Program {
    /// A program whose outputs are `d output[i] / d name[j]`, row by row.
    ///
    /// `names` lists inputs and parameters, as in `"x, y"`; `None` means all the inputs.
    ///
    /// ```
    /// let jacobian = hotexpr::Program::compile("x*y; x + y^2", None)?.jacobian(None)?;
    /// let mut matrix = [0.0; 4];
    /// jacobian.eval(&[2.0, 3.0], &[], &mut matrix)?;
    /// assert_eq!(matrix, [3.0, 2.0, 1.0, 6.0]);
    /// # Ok::<(), hotexpr::Error>(())
    /// ```
    pub fn jacobian(&self, names: Option<&str>) -> Result<Self> {
        self.edit(|edit| self.add_jacobian(edit, names).map(drop))
    }

    /// The outputs and then their [Jacobian](Program::jacobian), sharing their work.
    pub fn value_and_gradient(&self, names: Option<&str>) -> Result<Self> {
        self.edit(|edit| {
            let values = self.add_jacobian(edit, names)?;
            edit.outputs.splice(..0, renamed(&self.graph().outputs, values));
            Ok(())
        })
    }

    /// The second derivatives: for each output a symmetric matrix, row by row.
    pub fn hessian(&self, names: Option<&str>) -> Result<Self> {
        let variables = names::some_variables(self.graph(), names)?;
        let (size, functions) = (variables.len(), &self.graph().outputs);
        let count = functions.len().saturating_mul(size).saturating_mul(size);
        within_limit(count, self.options().max_operations)?;
        self.edit(|edit| {
            let (entries, gradients) = self.second_derivatives(edit, &variables)?;
            let zero = edit.zero()?;
            let mut nodes = Vec::new();
            for gradient in gradients {
                nodes.resize(nodes.len() + size * size, gradient.keep(&mut edit.builder, zero)?);
            }
            entries.into_iter().for_each(|(row, column, node)| nodes[row * size + column] = node);
            let output = |(at, node)| self.second_output(&variables, (at / size, at % size, node));
            edit.outputs.extend(nodes.into_iter().enumerate().map(output));
            Ok(())
        })
    }

    /// The Jacobian times a vector: how fast each output changes along a direction.
    ///
    /// The direction follows the inputs, as one more input `x_dot` for each name `x`.
    pub fn jvp(&self, names: Option<&str>) -> Result<Self> {
        let graph = self.graph();
        let variables = names::some_variables(graph, names)?;
        let moving: Vec<_> = variables.iter().map(|it| it.name(graph).to_owned()).collect();
        self.edit(|edit| {
            let speeds = edit.add_inputs(names::fresh(graph, &moving, "_dot"))?;
            let seeds = speeds.into_iter().map(|speed| Seed { column: 0, speed: Some(speed) });
            let seeds = variables.iter().copied().zip(seeds).collect();
            let rows = derive_rows(&mut edit.builder, &FORMULAS, &graph.roots(), &seeds)?;
            let zero = edit.zero()?;
            for (function, row) in graph.outputs.iter().zip(rows) {
                let node = row.entries.first().map_or(zero, |entry| entry.1);
                let name = names::of_derivative(&function.name, &[]);
                edit.outputs.push(Output { name, node: row.keep(&mut edit.builder, node)? });
            }
            Ok(())
        })
    }

    /// A vector times the Jacobian: the gradient of a weighted sum of the outputs.
    ///
    /// The weights follow the inputs, as one more input for each output: `w_bar[0]`, `w_bar[1]`...
    pub fn vjp(&self, names: Option<&str>) -> Result<Self> {
        let graph = self.graph();
        let variables = names::some_variables(graph, names)?;
        let weights: Vec<_> = (0..graph.outputs.len()).map(|index| format!("w[{index}]")).collect();
        self.edit(|edit| {
            let weights = edit.add_inputs(names::fresh(graph, &weights, "_bar"))?;
            let mut sum = edit.zero()?;
            for (function, weight) in graph.outputs.iter().zip(weights) {
                let term =
                    edit.builder.add(Op::Operator(Operator::Mul), &[weight, function.node])?;
                sum = edit.builder.add(Op::Operator(Operator::Add), &[sum, term])?;
            }
            let nodes = derive(&mut edit.builder, &FORMULAS, &[sum], &variables)?;
            edit.outputs.extend(nodes.into_iter().map(Output::unnamed));
            Ok(())
        })
    }

    /// The pattern of the Jacobian, and a program that gives just those entries, in that order.
    /// If there are none, the program has one output, 0.
    ///
    /// ```
    /// use hotexpr::{Layout, Program};
    /// let (values, pattern) = Program::compile("x*y; y^2", None)?.sparse_jacobian(None, Layout::Csr)?;
    /// assert_eq!((pattern.starts, pattern.indices), (vec![0, 2, 3], vec![0, 1, 1]));
    /// assert_eq!(values.outputs().len(), 3);
    /// # Ok::<(), hotexpr::Error>(())
    /// ```
    pub fn sparse_jacobian(&self, names: Option<&str>, layout: Layout) -> Result<(Self, Pattern)> {
        let graph = self.graph();
        let variables = names::some_variables(graph, names)?;
        self.sparse([graph.outputs.len(), variables.len()], layout, |edit| {
            let seeds = unit_seeds(&variables);
            let rows = derive_rows(&mut edit.builder, &FORMULAS, &graph.roots(), &seeds)?;
            let mut entries = Vec::new();
            for (at, row) in rows.iter().enumerate() {
                for &(column, node) in &row.entries {
                    let entry = (at, column as usize, row.keep(&mut edit.builder, node)?);
                    entries.push((entry.0, entry.1, self.first_output(&variables, entry)));
                }
            }
            Ok((entries, rows))
        })
    }

    /// The same for the [Hessian](Program::hessian), both triangles of it. The matrices of several
    /// outputs stand one above the other.
    pub fn sparse_hessian(&self, names: Option<&str>, layout: Layout) -> Result<(Self, Pattern)> {
        let variables = names::some_variables(self.graph(), names)?;
        let rows = self.outputs().len().saturating_mul(variables.len());
        within_limit(rows, self.options().max_operations)?;
        self.sparse([rows, variables.len()], layout, |edit| {
            let (entries, gradients) = self.second_derivatives(edit, &variables)?;
            let named = |entry: Entry<_>| (entry.0, entry.1, self.second_output(&variables, entry));
            Ok((entries.into_iter().map(named).collect(), gradients))
        })
    }

    fn sparse(
        &self,
        shape: [usize; 2],
        layout: Layout,
        make: impl FnOnce(&mut Edit) -> Result<(Vec<Entry<Output>>, Vec<Row>)>,
    ) -> Result<(Self, Pattern)> {
        let mut pattern = None;
        let program = self.edit(|edit| {
            let (mut entries, rows) = make(edit)?;
            pattern = Some(Pattern::of(&mut entries, shape, layout));
            edit.outputs.extend(entries.into_iter().map(|entry| entry.2));
            if edit.outputs.is_empty() {
                let node = edit.zero()?;
                edit.outputs.push(Output::unnamed(node));
            }
            // A function without entries has requirements too.
            let required: Vec<_> =
                rows.iter().filter(|it| it.can_fail).map(|it| it.value).collect();
            edit.keep_requirements(&required)
        })?;
        Ok((program, pattern.expect("the edit has run")))
    }

    /// Returns the nodes of the program's own outputs.
    fn add_jacobian(&self, edit: &mut Edit, names: Option<&str>) -> Result<Vec<NodeId>> {
        let variables = names::some_variables(self.graph(), names)?;
        let (values, nodes) = values_and_derivatives(
            &mut edit.builder,
            &FORMULAS,
            &self.graph().roots(),
            &variables,
        )?;
        let size = variables.len();
        let output = |(at, node)| self.first_output(&variables, (at / size, at % size, node));
        edit.outputs.extend(nodes.into_iter().enumerate().map(output));
        Ok(values)
    }

    /// The entries of the stacked Hessians, and the gradients. The upper triangles are the lower.
    fn second_derivatives(
        &self,
        edit: &mut Edit,
        variables: &[Variable],
    ) -> Result<(Vec<Entry<NodeId>>, Vec<Row>)> {
        let (seeds, builder) = (unit_seeds(variables), &mut edit.builder);
        let mut gradients = derive_rows(builder, &FORMULAS, &self.graph().roots(), &seeds)?;
        let slopes = gradients.iter().flat_map(|gradient| &gradient.entries).map(|entry| entry.1);
        let slopes: Vec<_> = slopes.collect();
        let mut values: Vec<_> = gradients.iter().map(|gradient| gradient.value).collect();
        let mut rows =
            derive_rows_beside(builder, &FORMULAS, &slopes, &seeds, &mut values)?.into_iter();
        gradients.iter_mut().zip(values).for_each(|(gradient, value)| gradient.value = value);
        let mut entries = Vec::new();
        for (function, gradient) in gradients.iter().enumerate() {
            let top = function * variables.len();
            for (&(i, _), row) in gradient.entries.iter().zip(&mut rows) {
                for &(j, node) in row.entries.iter().take_while(|entry| entry.0 <= i) {
                    let (i, j, node) = (i as usize, j as usize, gradient.keep(builder, node)?);
                    entries.push((top + i, j, node));
                    entries.extend((i != j).then_some((top + j, i, node)));
                }
            }
        }
        Ok((entries, gradients))
    }

    fn first_output(&self, variables: &[Variable], (row, column, node): Entry<NodeId>) -> Output {
        let graph = self.graph();
        let name = names::of_derivative(&graph.outputs[row].name, &[variables[column].name(graph)]);
        Output { name, node }
    }

    fn second_output(&self, variables: &[Variable], (row, column, node): Entry<NodeId>) -> Output {
        let (graph, size) = (self.graph(), variables.len());
        let by = [row % size, column].map(|at| variables[at].name(graph));
        Output { name: names::of_derivative(&graph.outputs[row / size].name, &by), node }
    }
}
