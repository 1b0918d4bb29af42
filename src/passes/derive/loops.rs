//! Derivatives through loops, in forward mode: a loop also carries a tangent for each value that a
//! derivative passes through, and each column that this value depends on.
//!
//! In the [`Flat`] copy, the first and next values of all loops are just more functions, of
//! variables whose speeds are those tangents. So one pass serves any nesting.

use std::collections::BTreeSet;

use super::algebra::Algebra;
use super::flat::{Cuts, Flat, reached};
use super::guards::steep_at;
use super::marks::{Exceptions, general_conditions, general_forms, side_of};
use super::motion::Motion;
use super::rules::arguments;
use super::seeds::{LoopValue, Seed, Seeds, past};
use super::{Row, sweep_rows};
use crate::base::error::{Result, within_limit};
use crate::graph::builtins::Growth;
use crate::graph::{GraphBuilder, NodeId, NodeMap, Users};
use crate::passes::{Formulas, Variable};

/// A slot through which a derivative passes, and those that the loop carries for it.
struct Moving {
    slot: usize,
    /// By rising column.
    tangents: Vec<(u32, usize)>,
    motion: Option<usize>,
}

/// The rows of `functions`. Each of `beside` moves to the loops that those use.
pub(super) fn derive_rows(
    builder: &mut GraphBuilder,
    formulas: &'static Formulas,
    functions: &[NodeId],
    seeds: &Seeds,
    cuts: &Cuts,
    beside: &mut [NodeId],
) -> Result<Vec<Row>> {
    let graph = builder.graph();
    let mut copy = GraphBuilder::new(graph.sources.clone(), builder.max_operations());
    let speeds = seeds.of_variables.values().filter_map(|seed| seed.speed);
    let roots: Vec<_> = functions.iter().chain(&*beside).copied().chain(speeds).collect();
    let mut flat = Flat::new(graph, &roots, cuts, &mut copy)?;
    let copied = |seed: &Seed| Seed { speed: seed.speed.map(|it| flat.copy_of(it)), ..*seed };
    let mut seeds = seeds.of_variables.iter().map(|(&it, seed)| (it, copied(seed))).collect();
    let copies: Vec<_> = functions.iter().map(|&function| flat.copy_of(function)).collect();

    let moving = add_tangents(&mut flat, &mut copy, formulas, &copies, &mut seeds)?;
    let mut algebra = Algebra::new(&mut copy, formulas, &seeds);
    release_motions(&mut algebra, &mut flat)?;
    let mut rows = rows_with_turns(&mut algebra, &mut flat, copies, &moving)?;
    set_motions(&mut algebra, &mut flat, &moving)?;

    let can_fail: Vec<_> = functions.iter().map(|&function| flat.can_fail(function)).collect();
    beside.iter_mut().for_each(|node| *node = flat.copy_of(*node));
    let mut nodes = Vec::from_iter(beside);
    for Row { value, entries, .. } in &mut rows {
        nodes.extend(entries.iter_mut().map(|entry| &mut entry.1).chain([value]));
    }
    let roots: Vec<_> = nodes.iter().map(|node| **node).collect();
    let homes = flat.close(copy.graph(), &roots, builder)?;
    nodes.into_iter().zip(homes).for_each(|(node, home)| *node = home);
    rows.iter_mut().zip(can_fail).for_each(|(row, can_fail)| row.can_fail = can_fail);
    Ok(rows)
}

/// Adds the slots that the derivatives of `functions` need, and their variables to `seeds`.
fn add_tangents(
    flat: &mut Flat,
    copy: &mut GraphBuilder,
    formulas: &'static Formulas,
    functions: &[NodeId],
    seeds: &mut Seeds,
) -> Result<Vec<Moving>> {
    if flat.slots.is_empty() {
        return Ok(Vec::new());
    }
    let mut algebra = Algebra::new(copy, formulas, seeds);
    let flows = Flows::new(&algebra, flat, functions)?;
    let columns = flows.columns(&mut algebra, flat)?;
    let is_site = |&node: &NodeId| {
        matches!(algebra.growth(node), Growth::Length | Growth::Magnitude)
            || steep_at(&mut algebra, node).is_some()
    };
    let sites: Vec<_> = flows.nodes.iter().copied().filter(is_site).collect();
    seeds.hide_sides = flows.nodes.iter().any(|&node| side_of(copy.graph(), node).is_some());

    let mut moving = Vec::new();
    let variable = |copy: &GraphBuilder, leaf| Variable::of(&copy.graph().node(leaf).op);
    for (slot, columns) in columns.into_iter().enumerate() {
        // Only a site asks whether its operand stands still.
        let has_motion = !sites.is_empty() && !columns.is_empty();
        let owner = flat.slots[slot].owner;
        let motion = has_motion.then(|| flat.add_slot(copy, owner)).transpose()?;
        let tangents = columns.into_iter().map(|column| Ok((column, flat.add_slot(copy, owner)?)));
        let tangents = tangents.collect::<Result<Vec<_>>>()?;
        for side in 0..2 {
            let leaf = |slot: usize| flat.slots[slot].leaves[side];
            let seed = |&(column, tangent): &_| Seed { column, speed: Some(leaf(tangent)) };
            let (tangents, motion) = (tangents.iter().map(seed).collect(), motion.map(leaf));
            let value = LoopValue { tangents, motion, past: 0 };
            seeds.of_loops.extend(variable(copy, leaf(slot)).map(|it| (it, value)));
        }
        moving.extend((!tangents.is_empty()).then_some(Moving { slot, tangents, motion }));
    }
    for (leaf, past) in flows.pasts(&mut Algebra::new(copy, formulas, seeds), flat, &sites)? {
        if let Some(value) = variable(copy, leaf).and_then(|it| seeds.of_loops.get_mut(&it)) {
            value.past = past;
        }
    }
    Ok(moving)
}

/// Renews the motions that an earlier derivative left in the loops, whose factors may now move.
fn release_motions(algebra: &mut Algebra, flat: &mut Flat) -> Result<()> {
    let old: Vec<_> = flat.slots.iter().flat_map(|slot| slot.values).collect();
    let new = general_conditions(algebra, &old)?;
    algebra.release_everywhere();
    flat.slots.iter_mut().zip(new.as_chunks().0).for_each(|(slot, &values)| slot.values = values);
    Ok(())
}

/// The rows of `functions`. Those of the first and next values become the tangents' own.
fn rows_with_turns(
    algebra: &mut Algebra,
    flat: &mut Flat,
    mut functions: Vec<NodeId>,
    moving: &[Moving],
) -> Result<Vec<Row>> {
    let (mut groups, mut places) = (vec![functions.len()], Vec::new());
    for of_loop in moving.chunk_by(|a, b| flat.slots[a.slot].owner == flat.slots[b.slot].owner) {
        for which in 0..2 {
            functions.extend(of_loop.iter().map(|it| flat.slots[it.slot].values[which]));
            places.extend(of_loop.iter().map(|it| (&it.tangents, which)));
            groups.push(of_loop.len());
        }
    }
    let mut rows = sweep_rows(algebra, &functions, &groups)?;
    let zero = algebra.number(0.0)?;
    for (row, (tangents, which)) in rows.drain(groups[0]..).zip(places) {
        let mut entries = row.entries.into_iter().peekable();
        for &(column, tangent) in tangents {
            let entry = entries.next_if(|entry| entry.0 == column);
            flat.slots[tangent].values[which] = entry.map_or(zero, |entry| entry.1);
        }
        debug_assert!(entries.next().is_none(), "each column has a tangent");
    }
    Ok(rows)
}

/// Lets the loops carry whether each value changes at all, for the guards that ask.
fn set_motions(algebra: &mut Algebra, flat: &mut Flat, moving: &[Moving]) -> Result<()> {
    let pairs: Vec<_> = moving.iter().filter_map(|it| Some((it.slot, it.motion?))).collect();
    let values: Vec<_> = pairs.iter().flat_map(|pair| flat.slots[pair.0].values).collect();
    let (forms, _) = general_forms(algebra, &values, Exceptions::Drop)?;
    let mut motion = Motion::default();
    for (at, form) in forms.into_iter().enumerate() {
        algebra.place_at(form);
        let moves = motion.of(algebra, form)?;
        flat.slots[pairs[at / 2].1].values[at % 2] = algebra.node(moves)?;
    }
    Ok(())
}

/// The paths along which derivatives flow to some functions, also from one turn to the next.
struct Flows {
    nodes: Vec<NodeId>,
    users: Users,
}

impl Flows {
    fn new(algebra: &Algebra, flat: &Flat, functions: &[NodeId]) -> Result<Self> {
        let (mut uses, mut outcome) = (Vec::new(), Ok(()));
        let nodes = reached(functions, |node, pending| {
            let known = pending.len();
            if let Some(slot) = flat.slot_of(node).map(|slot| &flat.slots[slot]) {
                let is_carried = node == slot.leaves[0];
                pending.extend(if is_carried { &slot.values[..] } else { &slot.leaves[..1] });
            }
            for (position, &argument) in arguments(algebra.graph(), node).iter().enumerate() {
                match algebra.flow(node, position) {
                    Ok(flow) => pending.extend(flow.map(|_| argument)),
                    Err(error) => outcome = Err(error),
                }
            }
            uses.extend(pending[known..].iter().map(|source| (source.0, node.0)));
        });
        let users = Users::new(algebra.graph().nodes().len(), uses.iter().copied());
        outcome.map(|()| Self { nodes, users })
    }

    /// For each node that any of `sources` flows to, the union of their bits.
    fn spread(
        &self,
        algebra: &mut Algebra,
        sources: &[(NodeId, u64)],
    ) -> Result<Vec<(NodeId, u64)>> {
        let (mut bits, mut nodes) = (NodeMap::default(), Vec::new());
        // In order, a node is visited again only for bits that come round a loop.
        let mut pending = BTreeSet::new();
        let mut arrivals = sources.to_vec();
        loop {
            algebra.count_steps(arrivals.len())?;
            for (node, more) in arrivals.drain(..) {
                let known = bits.get(&node).copied().unwrap_or(0);
                if more & !known != 0 {
                    nodes.extend((known == 0).then_some(node));
                    bits.insert(node, known | more);
                    pending.insert(node);
                }
            }
            let Some(node) = pending.pop_first() else { break };
            arrivals.extend(self.users.of(node.0).iter().map(|&user| (NodeId(user), bits[&node])));
        }
        Ok(nodes.into_iter().map(|node| (node, bits[&node])).collect())
    }

    /// For each slot, the columns that flow through it, rising.
    fn columns(&self, algebra: &mut Algebra, flat: &Flat) -> Result<Vec<Vec<u32>>> {
        let mut seeded = Vec::new();
        for &node in &self.nodes {
            let seeds = algebra.seeds.of(&algebra.graph().node(node).op);
            seeded.extend(seeds.iter().map(|seed| (seed.column, node)));
        }
        seeded.sort_unstable();
        let (mut columns, mut count) = (vec![Vec::new(); flat.slots.len()], 0);
        for block in seeded.chunk_by(|a, b| a.0 / u64::BITS == b.0 / u64::BITS) {
            let first = block[0].0 / u64::BITS * u64::BITS;
            let sources = Vec::from_iter(block.iter().map(|it| (it.1, 1 << (it.0 - first))));
            for (node, bits) in self.spread(algebra, &sources)? {
                let Some(slot) = flat.slot_of(node).filter(|&it| flat.slots[it].leaves[0] == node)
                else {
                    continue;
                };
                let places = (0..u64::BITS).filter(|place| bits >> place & 1 == 1);
                columns[slot].extend(places.map(|place| first + place));
                count += bits.count_ones() as usize;
                within_limit(count, algebra.max_operations())?;
            }
        }
        Ok(columns)
    }

    /// What may lie behind each node: whatever one turn can bring about, in any that leads to it.
    fn pasts(
        &self,
        algebra: &mut Algebra,
        flat: &Flat,
        sites: &[NodeId],
    ) -> Result<Vec<(NodeId, u64)>> {
        let mut sources = Vec::from_iter(sites.iter().map(|&site| (site, past::SITE)));
        for slot in self.nodes.iter().filter_map(|&node| flat.slot_of(node)) {
            let slot = &flat.slots[slot];
            sources.extend(slot.values.map(|it| (slot.leaves[0], algebra.facts(it).as_past())));
        }
        self.spread(algebra, &sources)
    }
}
