//! For float: writes out the loops of reducers that compute with their counter.
//!
//! Work that depends on no input is done in double, and that includes `1/k^2` in a sum over a constant
//! range, however long. A loop has one precision, so such a sum cannot stay one.

use rustc_hash::FxHashMap;

use super::Formulas;
use super::constants::Folder;
use super::translate::{Traced, translate, translate_node};
use crate::base::error::Result;
use crate::graph::{Graph, GraphBuilder, Nesting, NodeId, Op, Operator, Repetition};

/// Each round writes out the outermost loops, and makes the ranges of those within constant.
const MAX_ROUNDS: usize = 8;

/// `None` if there is no such loop, or if it would take more than `max_operations`.
pub(crate) fn for_float(
    graph: &Graph,
    formulas: &Formulas,
    max_operations: usize,
) -> Option<Graph> {
    let mut written = None;
    for _ in 0..MAX_ROUNDS {
        let old = written.as_ref().unwrap_or(graph);
        let loops = loops_to_write(old, formulas, max_operations);
        if loops.is_empty() {
            break;
        }
        written = Some(write(old, &loops, max_operations).ok()?);
    }
    written
}

/// The nodes of a loop and of those within it, and how many turns it takes.
type Turns = (Vec<NodeId>, usize);

/// What a node rests on, if each carried value were its first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Source {
    WholeLiteral,
    /// A whole multiple of a counter, plus a whole number, which float holds as well.
    Counter,
    Params,
    Points,
}

/// By their ends.
fn loops_to_write(
    graph: &Graph,
    formulas: &Formulas,
    max_operations: usize,
) -> FxHashMap<NodeId, Turns> {
    let is_reducer = |op: &Op| matches!(op, Op::Repeat(Repetition { is_reducer: true, .. }));
    if !graph.nodes().iter().any(|node| is_reducer(&node.op)) {
        return FxHashMap::default();
    }
    let needed = graph.reached_from(graph.roots());
    let (nesting, sources) = (Nesting::of_graph(graph, &needed), sources(graph));
    let (mut outermost, mut nests) =
        (FxHashMap::default(), FxHashMap::<NodeId, Vec<NodeId>>::default());
    for &id in needed.iter().rev() {
        if let Some(around) = nesting.around(id.0).map(NodeId) {
            let end = *outermost.get(&around).unwrap_or(&around);
            outermost.insert(id, end);
            nests.entry(end).or_default().push(id);
        }
    }
    let rounds = |&id: &NodeId| {
        sources[id.index()] == Source::Params
            && match graph.node(id).op {
                Op::Operator(operator) => !operator.is_condition() && operator != Operator::If,
                Op::Call(_) | Op::Host(..) => true,
                _ => false,
            }
    };
    let mut values = translate(&mut Folder, formulas, graph, needed.iter().copied());
    let mut room = max_operations;
    let with_turns = |(end, mut nodes): (NodeId, Vec<NodeId>)| {
        let varies = sources[end.index()] == Source::Points;
        (is_reducer(&graph.node(end).op) && varies && nodes.iter().any(rounds)).then_some(())?;
        nodes.reverse();
        let turns = count_turns(graph, formulas, &mut values, end, &nodes, &mut room)?;
        Some((end, (nodes, turns)))
    };
    let mut nests = Vec::from_iter(nests);
    nests.sort_unstable();
    nests.into_iter().filter_map(with_turns).collect()
}

fn sources(graph: &Graph) -> Vec<Source> {
    use Operator::{Add, Mul, Neg, Sub};
    let mut sources: Vec<Source> = Vec::with_capacity(graph.nodes().len());
    for node in graph.nodes() {
        let of = |id: &NodeId| sources[id.index()];
        let operands = || graph.operands(node).iter().map(of);
        let widest = operands().max().unwrap_or(Source::Params);
        sources.push(match node.op {
            Op::Input(_) | Op::Length(..) | Op::Entry(_) => Source::Points,
            Op::Number(number) if number.fract() == 0.0 && number.abs() < 256.0 => {
                Source::WholeLiteral
            }
            Op::Carried(slot) => {
                of(&graph.operands_of(graph.operands(node)[0])[slot as usize]).max(Source::Counter)
            }
            Op::Operator(Add | Sub | Neg) => widest,
            Op::Operator(Mul) if operands().any(|it| it == Source::WholeLiteral) => widest,
            _ => widest.max(Source::Params),
        });
    }
    sources
}

/// `None` unless that is a constant, and there is `room` for so many copies of the `nodes`.
fn count_turns(
    graph: &Graph,
    formulas: &Formulas,
    values: &mut [Traced<Option<f64>>],
    end: NodeId,
    nodes: &[NodeId],
    room: &mut usize,
) -> Option<usize> {
    let [beginning, condition, next @ ..] = graph.operands_of(end) else { return None };
    let mut carried =
        Vec::from_iter(graph.operands_of(*beginning).iter().map(|id| values[id.index()]));
    for turns in 0.. {
        *room = room.checked_sub(nodes.len())?;
        for &id in nodes {
            values[id.index()] = match graph.node(id).op {
                Op::Carried(slot) if graph.operands_of(id) == [*beginning] => {
                    carried[slot as usize]
                }
                _ => translate_node(&mut Folder, formulas, graph, graph.node(id), |it| {
                    values[it.index()]
                }),
            };
        }
        if values[condition.index()].value? == 0.0 {
            return Some(turns);
        }
        carried.splice(.., next.iter().map(|id| values[id.index()]));
    }
    None
}

fn write(old: &Graph, loops: &FxHashMap<NodeId, Turns>, max_operations: usize) -> Result<Graph> {
    let mut builder = GraphBuilder::new(old.sources.clone(), max_operations);
    let mut new = vec![None; old.nodes().len()];
    let mut is_in_loop = vec![false; new.len()];
    loops.values().flat_map(|it| &it.0).for_each(|id| is_in_loop[id.index()] = true);
    let images = |new: &[Option<NodeId>], ids: &[NodeId]| {
        Vec::from_iter(ids.iter().filter_map(|id| new[id.index()]))
    };
    let mut copy = |new: &[Option<NodeId>], id: NodeId| {
        builder.push(old.node(id).op.clone(), &images(new, old.operands_of(id)), old.node(id).span)
    };
    let mut finals = FxHashMap::default();
    for id in old.reached_from(old.roots()).into_iter().filter(|id| !is_in_loop[id.index()]) {
        let operands = old.operands_of(id);
        if let Some((nodes, turns)) = loops.get(&id) {
            let mut carried = images(&new, old.operands_of(operands[0]));
            for _ in 0..*turns {
                for &node in nodes.iter().filter(|&&node| node != operands[0]) {
                    new[node.index()] = Some(match old.node(node).op {
                        Op::Carried(slot) if old.operands_of(node) == &operands[..1] => {
                            carried[slot as usize]
                        }
                        _ => copy(&new, node)?,
                    });
                }
                carried = images(&new, &operands[2..]);
            }
            finals.insert(id, carried);
        } else if let Op::Final(slot) = old.node(id).op
            && let Some(carried) = finals.get(&operands[0])
        {
            new[id.index()] = Some(carried[slot as usize]);
        } else {
            new[id.index()] = Some(copy(&new, id)?);
        }
    }
    let outputs = super::copy::renamed(&old.outputs, images(&new, &old.roots()));
    let mut graph = builder.finish(old.inputs.clone(), old.params.clone(), outputs);
    graph.arrays.clone_from(&old.arrays);
    Ok(graph)
}
