//! The sweeps that multiply partial derivatives along the paths of functions without loops.

use std::collections::{BTreeMap, BinaryHeap};
use std::ops::Range;

use super::algebra::{Algebra, Term};
use super::branches::{BranchScope, Branches};
use super::guards::{self, Guards};
use super::marks::{self, Exceptions};
use super::plan::SweepPlan;
use super::rules::{Partial, Partials};
use super::{Row, Seed, limits};
use crate::base::error::{Result, within_limit};
use crate::graph::NodeId;
use crate::passes::Variable;

/// The rows of functions without loops. `groups` are the lengths of the runs of them that are
/// computed together, and so may share a test for singular points. Loops carry all but the first.
pub(super) fn sweep_rows(
    algebra: &mut Algebra,
    functions: &[NodeId],
    groups: &[usize],
) -> Result<Vec<Row>> {
    let (limit, seeds) = (algebra.max_operations(), algebra.seeds);
    let (forms, is_higher) = marks::general_forms(algebra, functions, Exceptions::Drop)?;
    let plan = SweepPlan::new(algebra, &forms)?;
    let mut guards = Guards::new(algebra, is_higher);
    let mut sweeper = Sweeper {
        algebra,
        is_higher,
        edges: Vec::new(),
        fans: Vec::with_capacity(plan.vertices.len()),
        branches: Branches::default(),
        pending: BinaryHeap::new(),
        shares: Vec::new(),
        arrived: Vec::new(),
    };
    let mut positions = Vec::new();
    for (index, vertex) in plan.vertices.iter().enumerate() {
        let Sweeper { algebra, edges, fans, .. } = &mut sweeper;
        let (first, mut divisor) = (edges.len() as u32, None);
        match seeds.of(&algebra.graph().node(vertex.node).op) {
            _ if !vertex.needed => {}
            seeds @ [_, ..] => {
                let edge = |seed: &Seed| (EdgeEnd::Column(seed.column), Partial::of(seed.term()));
                edges.extend(seeds.iter().map(edge));
            }
            [] => {
                algebra.place_at(vertex.node);
                positions.clear();
                positions.extend(plan.links(index).iter().map(|link| link.position as usize));
                let partials = match vertex.has_stand_in {
                    true => Partials::of([Term::ONE]),
                    false => guards.partials(algebra, vertex, &positions)?,
                };
                let targets = plan.links(index).iter().map(|link| EdgeEnd::Vertex(link.vertex));
                edges.extend(targets.zip(partials.edges));
                divisor = partials.divisor.map(|it| algebra.node(it)).transpose()?;
            }
        }
        fans.push(Fan {
            edges: first..edges.len() as u32,
            divisor,
            defers_adjoint: vertex.defers_adjoint,
        });
        if vertex.forward
            && !(vertex.can_wait && sweeper.would_spend_rate(index, guards.has_speeds))
        {
            sweeper.replace_edges(index, &plan)?;
        }
    }
    let mut rows = Vec::with_capacity(functions.len());
    let mut entry_count = 0;
    for (&function, &form) in functions.iter().zip(&forms) {
        let index = plan.index_of(form);
        sweeper.algebra.place_at(function);
        let mut entries = Vec::new();
        for (column, term) in sweeper.sweep(index)?.into_iter().rev() {
            entries.push((column, sweeper.algebra.node(term)?));
        }
        entry_count += entries.len();
        within_limit(entry_count, limit)?;
        rows.push(Row { entries, value: function, can_fail: plan.vertices[index].can_fail });
    }
    let roots = (!is_higher).then_some(guards.open_roots);
    limits::add_limits(sweeper.algebra, &plan, &mut rows, groups, roots)?;
    Ok(rows)
}

/// Where an edge leads. Each comes before whatever leads to it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum EdgeEnd {
    Column(u32),
    Vertex(u32),
}

/// The edges of a vertex, and what they are still to be divided by.
struct Fan {
    edges: Range<u32>,
    divisor: Option<NodeId>,
    defers_adjoint: bool,
}

struct Sweeper<'a, 'b> {
    algebra: &'a mut Algebra<'b>,
    /// Whether the functions are derivatives with singular points.
    is_higher: bool,
    edges: Vec<(EdgeEnd, Partial)>,
    fans: Vec<Fan>,
    branches: Branches,
    /// The targets still to visit, each with the index of a share of its adjoint.
    pending: BinaryHeap<(EdgeEnd, u32)>,
    shares: Vec<(BranchScope, Term)>,
    arrived: Vec<(BranchScope, Term)>,
}

impl Sweeper<'_, '_> {
    /// Whether the slope of `vertex` is a sum that cannot keep its terms' rates for last, and so
    /// may underflow before a large factor comes. A speed may be 0, and then its term is no help.
    fn would_spend_rate(&self, vertex: usize, has_speeds: bool) -> bool {
        let edges = |vertex: usize| {
            let Range { start, end } = self.fans[vertex].edges;
            &self.edges[start as usize..end as usize]
        };
        if self.fans[vertex].divisor.is_some() {
            return false;
        }
        let mut rates = Vec::new();
        for &(target, _) in edges(vertex) {
            let EdgeEnd::Vertex(operand) = target else { continue };
            match edges(operand as usize) {
                [(EdgeEnd::Column(_), slope)] => rates.push(slope.factor.rate()),
                [] => {}
                // It has waited too.
                _ => return true,
            }
        }
        rates.retain(|rate| has_speeds || rate.is_some());
        rates.iter().any(|&rate| rate != rates[0])
    }

    /// Gives the latest vertex edges straight to the columns.
    fn replace_edges(&mut self, vertex: usize, plan: &SweepPlan) -> Result<()> {
        let gradient = match self.fans[vertex].divisor.take() {
            Some(divisor) => self.gradient_of_quotient(vertex, divisor, plan)?,
            None => self.sweep(vertex)?,
        };
        self.edges.truncate(self.fans[vertex].edges.start as usize);
        let direct = |(column, term)| (EdgeEnd::Column(column), Partial::of(term));
        self.edges.extend(gradient.into_iter().map(direct));
        self.fans[vertex].edges.end = self.edges.len() as u32;
        Ok(())
    }

    /// The gradient of the latest vertex, in which the divisor's own slope becomes a rate.
    fn gradient_of_quotient(
        &mut self,
        vertex: usize,
        divisor: NodeId,
        plan: &SweepPlan,
    ) -> Result<Vec<(u32, Term)>> {
        let (mut slopes, mut factors) = (BTreeMap::<_, [Term; 2]>::new(), [Term::ONE; 2]);
        let (node, links) = (plan.vertices[vertex].node, plan.links(vertex));
        // A series in a root needs its negative powers to cancel exactly, which more roundings spoil.
        let has_series = self.is_higher && guards::is_root(self.algebra, divisor);
        // Both operands of `a/(a + b)` are parts of its divisor.
        let is_share = plan.vertices[vertex].rest.is_some();
        let Range { start, mut end } = self.fans[vertex].edges;
        for (side, link) in [1, 0].into_iter().zip(links.iter().rev()) {
            let is_divisor = self.algebra.operand(node, link.position as usize) == divisor;
            if !(is_share || side == 1 && is_divisor && !has_series) {
                break;
            }
            end -= 1;
            factors[side] = std::mem::replace(&mut self.edges[end as usize].1.factor, Term::ONE);
            self.fans[vertex].edges = end..end + 1;
            for (column, slope) in self.sweep(vertex)? {
                slopes.entry(column).or_insert([Term::ZERO; 2])[side] = slope;
            }
        }
        self.fans[vertex].edges = start..end;
        for (column, slope) in self.sweep(vertex)? {
            slopes.entry(column).or_insert([Term::ZERO; 2])[0] = slope;
        }
        let (algebra, several) =
            (&mut *self.algebra, slopes.len() > 1 || plan.vertices[vertex].is_shared);
        let is_variable = Variable::of(&algebra.graph().node(divisor).op).is_some();
        let mut gradient = Vec::with_capacity(slopes.len());
        for (column, [of_dividend, of_divisor]) in slopes.into_iter().rev() {
            let term = if of_dividend.is_zero() || is_share && of_divisor.is_zero() {
                let side = usize::from(of_dividend.is_zero());
                let rate =
                    algebra.shared_quotient([of_dividend, of_divisor][side], divisor, several)?;
                algebra.product(factors[side], rate.as_rate())?
            } else {
                let of_dividend = algebra.product(factors[0], of_dividend)?;
                let share = algebra.product(factors[1], of_divisor)?;
                let sum = algebra.plus(of_dividend, share)?;
                // Only then is the sum about as large as the quotient, and so as far from underflow.
                if (is_variable || algebra.is_speed(of_divisor)) && !of_divisor.is_zero() {
                    let rate = algebra.shared_quotient(Term::ONE, divisor, several)?.as_rate();
                    algebra.product(sum, rate)?
                } else {
                    algebra.shared_quotient(sum, divisor, several)?
                }
            };
            gradient.extend((!term.is_zero()).then_some((column, term)));
        }
        Ok(gradient)
    }

    /// The gradient of `root`, by falling column.
    fn sweep(&mut self, root: usize) -> Result<Vec<(u32, Term)>> {
        let mut gradient = Vec::new();
        self.shares.clear();
        self.spread(root, BranchScope::ROOT, Term::ONE)?;
        while let Some(&(target, _)) = self.pending.peek() {
            self.arrived.clear();
            while let Some(&(_, share)) = self.pending.peek().filter(|next| next.0 == target) {
                self.arrived.push(self.shares[share as usize]);
                self.pending.pop();
            }
            let Self { algebra, branches, arrived, .. } = self;
            match target {
                EdgeEnd::Column(column) => {
                    let total = branches.total(algebra, arrived)?;
                    gradient.extend((!total.is_zero()).then_some((column, total)));
                }
                EdgeEnd::Vertex(vertex) => {
                    let (scope, adjoint) = branches.gather(algebra, arrived)?;
                    self.spread(vertex as usize, scope, adjoint)?;
                }
            }
        }
        Ok(gradient)
    }

    /// Passes the adjoint of `vertex`, which holds in `scope`, along its edges.
    fn spread(&mut self, vertex: usize, scope: BranchScope, adjoint: Term) -> Result<()> {
        let Fan { edges, divisor, defers_adjoint } = &self.fans[vertex];
        let edges = &self.edges[edges.start as usize..edges.end as usize];
        let (algebra, mut divided) = (&mut *self.algebra, None);
        algebra.count_steps(edges.len())?;
        for (at, &(target, Partial { factor, condition })) in (1..).zip(edges) {
            let scope = condition.map_or(scope, |condition| self.branches.open(scope, condition));
            let share = match *divisor {
                None if *defers_adjoint => {
                    let last = algebra.with_rate_applied(adjoint)?.as_rate();
                    algebra.product(last, factor)?
                }
                Some(divisor) if *defers_adjoint && at == edges.len() => {
                    let last = algebra.product(adjoint, factor)?;
                    let last = algebra.with_rate_applied(last)?.as_rate();
                    algebra.quotient(last, Term::node(divisor))?
                }
                None => algebra.product(adjoint, factor)?,
                // With one edge and a constant adjoint, `factor/divisor` saves the reciprocal.
                Some(divisor) if edges.len() == 1 && adjoint.is_constant() => {
                    let share = algebra.product(adjoint, factor)?;
                    algebra.quotient(share, Term::node(divisor))?
                }
                Some(divisor) => {
                    let known = divided
                        .map_or_else(|| algebra.quotient(adjoint, Term::node(divisor)), Ok)?;
                    algebra.product(*divided.insert(known), factor)?
                }
            };
            let share = (scope, share);
            if !share.1.is_zero() {
                self.pending.push((target, self.shares.len() as u32));
                self.shares.push(share);
            }
        }
        Ok(())
    }
}
