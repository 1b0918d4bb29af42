//! New programs from old: substitution, binding, and choosing, placing and merging outputs.

use rustc_hash::{FxHashMap, FxHashSet};

use super::named_builder::{NamedBuilder, declarations};
use super::names;
use crate::api::{Program, check_index};
use crate::base::error::{Result, check_count, invalid, within_limit};
use crate::base::fpenv::in_default_mode;
use crate::graph::{Graph, NodeId, Op, Operator, Output};
use crate::passes::Variable;
use crate::passes::copy::nodes_of;

impl Program {
    /// Replaces the inputs or parameters in `names` by the outputs of `formulas`, all at once.
    ///
    /// `signature` gives the new inputs and parameters. Without it, they stay as they are, but
    /// the replaced names that `formulas` do not use give way to the new names that they do.
    ///
    /// ```
    /// let program = hotexpr::Program::compile("x^2 + y^2", None)?;
    /// let polar = program.substitute("x, y", "r*cos(t); r*sin(t)", None)?;
    /// assert!(polar.inputs().eq(["r", "t"]));
    /// # Ok::<(), hotexpr::Error>(())
    /// ```
    pub fn substitute(&self, names: &str, formulas: &str, signature: Option<&str>) -> Result<Self> {
        in_default_mode(|| {
            let (graph, mut draft) = (self.graph(), NamedBuilder::new(self.options()));
            let variables = names::variables(graph, Some(names))?;
            match signature {
                Some(signature) => {
                    draft.defaults = graph.defaults.clone();
                    let mut declared = declarations(signature, self.options())?;
                    draft.defaults.append(&mut declared.defaults);
                    draft.declare_all(&declared)?;
                    draft.share_arrays(graph)?;
                }
                None => draft.declare_all(graph)?,
            }
            let old_count = draft.declared.len();
            draft.is_open = signature.is_none();
            let values = draft.parse(formulas, variables.len(), Some("the substitution"))?;
            let replaced = variables.iter().zip(&values).map(|(&old, new)| (old, new.node));
            let outputs = draft.import(graph, None, &replaced.collect())?;
            let order = match signature {
                Some(_) => draft.all().collect(),
                None => order_after(&mut draft, graph, &variables, &values, old_count),
            };
            draft.finish(order.into_iter(), &outputs)
        })
    }

    /// Fixes the parameters or inputs in `names` at `values`, so that work on them is folded.
    pub fn bind(&self, names: &str, values: &[f64]) -> Result<Self> {
        let (graph, mut draft) = (self.graph(), NamedBuilder::new(self.options()));
        let variables = names::variables(graph, Some(names))?;
        check_count("values", variables.len(), values.len())?;
        draft.declare_all(graph)?;
        let mut replaced = FxHashMap::default();
        for (&variable, &value) in variables.iter().zip(values) {
            // By itself, -0 would be taken for a derivative's mark.
            let is_mark = value == 0.0 && value.is_sign_negative();
            let mut number = draft.add(Op::Number(if is_mark { 0.0 } else { value }), &[])?;
            if is_mark {
                number = draft.add(Op::Operator(Operator::Neg), &[number])?;
            }
            replaced.insert(variable, number);
        }
        let outputs = draft.import(graph, None, &replaced)?;
        let bound: FxHashSet<_> = variables.iter().map(|old| old.position(graph)).collect();
        draft.finish(draft.all().filter(|index| !bound.contains(index)), &outputs)
    }

    /// Keeps the outputs in `names`, in that order, and only the work that they need.
    pub fn select(&self, names: &str) -> Result<Self> {
        let known = self.graph().outputs.iter().map(|output| &*output.name);
        self.select_indices(&names::positions(names, known)?)
    }

    /// [`Program::select`] by position. An output may be repeated.
    pub fn select_indices(&self, indices: &[usize]) -> Result<Self> {
        if indices.is_empty() {
            return Err(invalid("no output is selected"));
        }
        self.edit(|edit| {
            let outputs = &self.graph().outputs;
            indices.iter().try_for_each(|&index| check_index(index, outputs.len()))?;
            edit.outputs.extend(indices.iter().map(|&index| outputs[index].clone()));
            Ok(())
        })
    }

    /// A program with `length` outputs, of which number `indices[i]` is output `i`, and the rest
    /// are 0. To leave the rest alone, use [`Scatter`](crate::Scatter).
    pub fn scatter(&self, indices: &[usize], length: usize) -> Result<Self> {
        self.check_places(indices, length)?;
        within_limit(length, self.options().max_operations)?;
        self.edit(|edit| {
            edit.outputs = vec![Output::unnamed(edit.zero()?); length];
            for (output, &index) in self.graph().outputs.iter().zip(indices) {
                edit.outputs[index] = output.clone();
            }
            Ok(())
        })
    }

    /// Checks that `indices` give each output a place of its own among `length`.
    pub(crate) fn check_places(&self, indices: &[usize], length: usize) -> Result<()> {
        check_count("indices", self.outputs().len(), indices.len())?;
        indices.iter().try_for_each(|&index| check_index(index, length))?;
        let mut seen = FxHashSet::default();
        let repeated = indices.iter().find(|&index| !seen.insert(index));
        repeated.map_or(Ok(()), |index| Err(invalid(format_args!("index {index} is given twice"))))
    }

    /// The program without its structural zeros, and which outputs those were.
    pub(crate) fn without_zeros(&self) -> Result<(Self, Vec<bool>)> {
        let graph = self.graph();
        let zeros: Vec<bool> = graph.outputs.iter().map(|it| is_zero(graph, it.node)).collect();
        let program = self.edit(|edit| {
            let mut required = Vec::new();
            for (output, &is_zero) in graph.outputs.iter().zip(&zeros) {
                match graph.node(output.node).op {
                    _ if !is_zero => edit.outputs.push(output.clone()),
                    Op::After => required.push(output.node),
                    _ => {}
                }
            }
            // One zero stays if nothing else can carry the requirements.
            if edit.outputs.is_empty() {
                edit.outputs.extend(graph.outputs.first().cloned());
            }
            edit.keep_requirements(&required)
        })?;
        Ok((program, zeros))
    }

    /// One program with the outputs of all, in order, that does their common work once.
    ///
    /// Inputs and parameters are matched by name, and come in the order of their first mention.
    /// The options are the first program's, but `fast_math` holds only if it does for all.
    pub fn merge(programs: &[&Self]) -> Result<Self> {
        let first = programs.first().ok_or_else(|| invalid("there are no programs to merge"))?;
        let mut options = first.options().clone();
        options.fast_math = programs.iter().all(|program| program.options().fast_math);
        let mut draft = NamedBuilder::new(&options);
        let mut outputs = Vec::new();
        for (number, program) in (1..).zip(programs) {
            draft.declare_all(program.graph())?;
            let label = format!("program {number}");
            outputs.extend(draft.import(program.graph(), Some(&label), &FxHashMap::default())?);
        }
        draft.finish(draft.all(), &outputs)
    }
}

/// The variables that remain after a substitution. New ones take the place and the kind of the
/// first replaced input, or else of the first replaced parameter.
fn order_after(
    draft: &mut NamedBuilder,
    graph: &Graph,
    replaced: &[Variable],
    values: &[Output],
    old_count: usize,
) -> Vec<u32> {
    let mut gone: FxHashSet<u32> = replaced.iter().map(|old| old.position(graph)).collect();
    let place = gone.iter().copied().min().expect("a list has at least one name");
    let new = draft.builder.graph();
    for node in new.reached_from(nodes_of(values)) {
        if let Op::Input(index) = new.node(node).op {
            gone.remove(&index);
        }
    }
    let is_param = draft.declared[place as usize].is_param;
    draft.declared[old_count..].iter_mut().for_each(|new| new.is_param = is_param);
    let (old_end, end) = (old_count as u32, draft.all().end);
    let order = (0..=place).chain(old_end..end).chain(place + 1..old_end);
    order.filter(|index| !gone.contains(index)).collect()
}

fn is_zero(graph: &Graph, mut node: NodeId) -> bool {
    while let Op::After = graph.node(node).op {
        node = graph.operands_of(node)[1];
    }
    matches!(graph.node(node).op, Op::Number(number) if number.to_bits() == 0)
}
