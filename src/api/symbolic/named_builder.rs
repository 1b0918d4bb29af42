//! A graph under construction whose variables go by name, so that texts and programs can join it.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::names::{stem, undefined};
use crate::api::Program;
use crate::base::error::{Error, Result, invalid, shorten};
use crate::front::editors::free_names;
use crate::front::options::Options;
use crate::front::resolve::{resolve, undefined_variable};
use crate::graph::{Graph, GraphBuilder, HostArray, NodeId, Op, Output, Sources};
use crate::passes::Variable;
use crate::passes::copy::{copy, nodes_of, renamed};

#[derive(Clone)]
pub(super) struct Declared {
    pub name: String,
    pub is_param: bool,
}

/// Until it is finished, variable `i` of `declared` is `Op::Input(i)`, parameter or not.
pub(super) struct NamedBuilder {
    pub builder: GraphBuilder,
    pub options: Options,
    pub declared: Vec<Declared>,
    pub defaults: BTreeMap<String, f64>,
    /// Whether a text's free names become inputs.
    pub is_open: bool,
    indices: FxHashMap<String, u32>,
    /// The length of each axis of each array of variables.
    lengths: FxHashMap<String, Vec<usize>>,
    /// The host's arrays, each with its place in the signature. The first of a name serves all.
    arrays: FxHashMap<String, (usize, Arc<HostArray>)>,
}

/// A graph with the inputs and parameters of `signature`.
pub(super) fn declarations(signature: &str, options: &Options) -> Result<Graph> {
    resolve("0", Some(signature), &options.without_dialect())
}

fn clash(name: &str, roles: &str) -> Error {
    invalid(format_args!("'{}' is both {roles}", shorten(name)))
}

fn check_shapes(one: &HostArray, other: &HostArray) -> Result<()> {
    let roles = || format!("{} and {}", shorten(&one.declaration()), shorten(&other.declaration()));
    if one.lengths == other.lengths { Ok(()) } else { Err(clash(&one.name, &roles())) }
}

impl NamedBuilder {
    pub fn new(options: &Options) -> Self {
        Self {
            builder: GraphBuilder::new(Sources::default(), options.max_operations),
            options: options.clone(),
            declared: Vec::new(),
            defaults: BTreeMap::new(),
            is_open: false,
            indices: FxHashMap::default(),
            lengths: FxHashMap::default(),
            arrays: FxHashMap::default(),
        }
    }

    pub fn declare(&mut self, name: &str, is_param: bool) -> Result<()> {
        let clash = |roles| Err(clash(stem(name), roles));
        if let Some(index) = self.index_of(name) {
            let agrees = self.declared[index as usize].is_param == is_param;
            return if agrees { Ok(()) } else { clash("an input and a parameter") };
        }
        if self.indices.contains_key(stem(name)) || self.lengths.contains_key(name) {
            return clash("a number and an array");
        }
        if self.arrays.contains_key(stem(name)) {
            return clash("a variable and a host's array");
        }
        let indices = name[stem(name).len()..].split(['[', ']']).flat_map(str::parse::<usize>);
        let ends = Vec::from_iter(indices.map(|index| index + 1));
        if !ends.is_empty() {
            let lengths = self.lengths.entry(stem(name).into()).or_insert_with(|| ends.clone());
            if lengths.len() != ends.len() {
                return clash("a vector and a matrix");
            }
            lengths.iter_mut().zip(ends).for_each(|(length, end)| *length = end.max(*length));
        }
        self.indices.insert(name.into(), self.declared.len() as u32);
        self.declared.push(Declared { name: name.into(), is_param });
        Ok(())
    }

    /// Declares the inputs and parameters of `graph`, with the defaults that are still unset.
    pub fn declare_all(&mut self, graph: &Graph) -> Result<()> {
        graph.inputs.iter().try_for_each(|name| self.declare(name, false))?;
        graph.params.iter().try_for_each(|name| self.declare(name, true))?;
        for (name, &value) in &graph.defaults {
            self.defaults.entry(name.clone()).or_insert(value);
        }
        graph.arrays.iter().try_for_each(|array| self.declare_array(array))
    }

    fn declare_array(&mut self, array: &Arc<HostArray>) -> Result<()> {
        let (name, place) = (&array.name, self.arrays.len());
        if self.declaration(name).is_some() {
            return Err(clash(name, "a variable and a host's array"));
        }
        let (_, known) = self.arrays.entry(name.clone()).or_insert((place, array.clone()));
        check_shapes(known, array)
    }

    /// Makes those of our arrays that `graph` has too share its bindings.
    pub fn share_arrays(&mut self, graph: &Graph) -> Result<()> {
        for array in &graph.arrays {
            if let Some((_, own)) = self.arrays.get_mut(&array.name) {
                check_shapes(own, array)?;
                own.clone_from(array);
            }
        }
        Ok(())
    }

    pub fn index_of(&self, name: &str) -> Option<u32> {
        self.indices.get(name).copied()
    }

    /// The outputs of `graph`, whose variables are ours by name unless they are in `replaced`.
    pub fn import(
        &mut self,
        graph: &Graph,
        label: Option<&str>,
        replaced: &FxHashMap<Variable, NodeId>,
    ) -> Result<Vec<Output>> {
        if graph.arrays.iter().any(|array| !self.arrays.contains_key(&array.name)) {
            for node in graph.reached_from(graph.roots()).into_iter().map(|id| graph.node(id)) {
                if let Op::Length(array, _) | Op::Entry(array) = &node.op
                    && !self.arrays.contains_key(&array.name)
                {
                    let hint = format!("add {} to the parameters", shorten(&array.declaration()));
                    let error = undefined_variable(&array.name).with_hint(hint);
                    return Err(graph.sources.locate(error, node.span));
                }
            }
        }
        let offset = self.builder.sources_mut().append(&graph.sources, label)?;
        let Self { builder, indices, declared, .. } = self;
        let nodes = copy(builder, graph, &graph.roots(), offset, |builder, old, span| {
            if let Some(&node) = replaced.get(&old) {
                return Ok(node);
            }
            let Some(&index) = indices.get(old.name(graph)) else {
                let error = undefined(old.name(graph), declared.iter().map(|known| &*known.name));
                return Err(builder.graph().sources.locate(error, span));
            };
            builder.push(Op::Input(index), &[], span)
        })?;
        Ok(renamed(&graph.outputs, nodes))
    }

    /// The `count` outputs of a text over our variables. Its errors carry `label`.
    pub fn parse(&mut self, text: &str, count: usize, label: Option<&str>) -> Result<Vec<Output>> {
        let mut free = Vec::new();
        if self.is_open {
            // A text without an outline is judged below.
            free = free_names(text, &self.options).unwrap_or(free);
            free.retain(|name| self.declaration(name).is_none() && !self.arrays.contains_key(name));
        }
        let words = text.split(|c| !unicode_ident::is_xid_continue(c));
        let stems = self.declared.iter().map(|known| stem(&known.name));
        let stems = stems.chain(self.arrays.keys().map(String::as_str));
        // Declaring only what the text mentions keeps many short texts quick. An error wants all.
        let graph = self.resolve_over(text, words, &free, count).or_else(|_| {
            self.resolve_over(text, stems, &free, count)
                .map_err(|error| self.blame(text, error, label))
        })?;
        free.iter().try_for_each(|name| self.declare(name, false))?;
        self.import(&graph, label, &FxHashMap::default())
    }

    fn blame(&self, text: &str, mut error: Error, label: Option<&str>) -> Error {
        // The signature is ours, so an error should not speak of one.
        if self.is_open && self.lengths.is_empty() && self.arrays.is_empty() {
            error = resolve(text, None, &self.options).err().unwrap_or(error);
        }
        label.into_iter().fold(error, Error::within)
    }

    fn resolve_over<'a>(
        &self,
        text: &str,
        stems: impl Iterator<Item = &'a str>,
        free: &[String],
        count: usize,
    ) -> Result<Graph> {
        let mut seen = FxHashSet::default();
        let (mut inputs, mut arrays) = (free.to_vec(), Vec::new());
        for stem in stems.filter(|&stem| seen.insert(stem)) {
            inputs.extend(self.declaration(stem));
            arrays.extend(self.arrays.get(stem).map(|(_, array)| array.declaration()));
        }
        let signature = format!("{}; {} -> {count}", inputs.join(", "), arrays.join(", "));
        resolve(text, Some(&signature), &self.options)
    }

    fn declaration(&self, stem: &str) -> Option<String> {
        let axes = |lengths: &Vec<_>| String::from_iter(lengths.iter().map(|it| format!("[{it}]")));
        let array = self.lengths.get(stem).map(|lengths| format!("{stem}{}", axes(lengths)));
        array.or_else(|| self.indices.contains_key(stem).then(|| stem.into()))
    }

    /// The program of `outputs`, with the variables at these indices of `declared`, in this order.
    pub fn finish(&self, order: impl Iterator<Item = u32>, outputs: &[Output]) -> Result<Program> {
        let (mut inputs, mut params) = (Vec::new(), Vec::new());
        let mut finals = vec![None; self.declared.len()];
        for index in order {
            let Declared { name, is_param } = self.declared[index as usize].clone();
            let (list, op): (_, fn(u32) -> Op) =
                if is_param { (&mut params, Op::Param) } else { (&mut inputs, Op::Input) };
            finals[index as usize] = Some(op(list.len() as u32));
            list.push(name);
        }
        let graph = self.builder.graph();
        let mut builder = GraphBuilder::new(graph.sources.clone(), self.options.max_operations);
        let mut made = vec![None; finals.len()];
        let nodes = copy(&mut builder, graph, &nodes_of(outputs), 0, |builder, old, span| {
            let (Variable::Input(index) | Variable::Param(index)) = old;
            let op = finals[index as usize].clone().expect("no used variable is dropped");
            let node = made[index as usize].map_or_else(|| builder.push(op, &[], span), Ok)?;
            Ok(*made[index as usize].insert(node))
        })?;
        let default = |name: &String| Some((name.clone(), *self.defaults.get(name)?));
        let defaults = params.iter().filter_map(default).collect();
        let mut graph = builder.finish(inputs, params, renamed(outputs, nodes));
        graph.defaults = defaults;
        graph
            .set_arrays(BTreeMap::from_iter(self.arrays.values().cloned()).into_values().collect());
        Program::from_graph(graph, &self.options)
    }

    /// The indices of all the variables, as declared.
    pub fn all(&self) -> std::ops::Range<u32> {
        0..self.declared.len() as u32
    }

    pub fn add(&mut self, op: Op, operands: &[NodeId]) -> Result<NodeId> {
        self.builder.add(op, operands)
    }
}
