//! Which nodes take part in a derivative, and which of them go in forward mode.

use super::algebra::Algebra;
use super::marks::literal;
use super::rules::{Flow, arguments};
use super::stand_ins::{self, Forms, divisor_of};
use crate::base::error::Result;
use crate::graph::builtins::Growth;
use crate::graph::{NodeId, NodeMap, Op, Operator};

/// With this many variables or fewer, forward mode is the better way through branches and poles.
const FEW_VARIABLES: u32 = 4;
/// Each user of a slope that waits forms it anew, so a shared one waits only up to this size.
const SMALL: u32 = 16;

/// A set of rows or columns, exact while their indices are below 64.
#[derive(Clone, Copy, Default)]
struct Sketch(u64);

impl Sketch {
    fn of(index: u32) -> Self {
        // Scrambled, so that the neighbours in a grid 64 wide do not collide.
        let shift = ((index / 64).wrapping_mul(0x9e37_79b9) >> 26) + index % 64;
        Self(1 << (shift % 64))
    }

    fn count(self) -> u32 {
        self.0.count_ones()
    }
}

/// An operand through which a derivative flows.
#[derive(Clone, Copy)]
pub(super) struct Link {
    pub position: u32,
    pub vertex: u32,
    flow: Flow,
}

#[derive(Default)]
pub(super) struct Vertex {
    pub node: NodeId,
    /// Whether a derivative passes through it.
    pub needed: bool,
    /// Whether its gradient is formed ahead of its users'.
    pub forward: bool,
    /// Whether its one slope could as well be formed after a factor that its users give it.
    pub can_wait: bool,
    /// Whether its adjoint waits for the slopes of its operand, which may be huge.
    pub defers_adjoint: bool,
    /// Whether its gradient serves several sweeps.
    pub is_shared: bool,
    /// Whether it reaches a requirement.
    pub can_fail: bool,
    /// Whether it takes its derivative whole from its one link.
    pub has_stand_in: bool,
    /// The `b` of a quotient `a/(a + b)`, if its second link leads there and not to the sum.
    pub rest: Option<NodeId>,
    /// Whether the functions that use it are not finite where it is 0.
    pub zero_is_pole: bool,
    columns: Sketch,
    /// How many vertices a sweep from it could come to, or more.
    size: u32,
    first_link: u32,
}

/// How sweeps would come to a vertex.
#[derive(Clone, Copy, Default)]
struct Arrivals {
    rows: Sketch,
    /// Where the first sweep starts, or the last condition that it passed.
    route: Option<(u32, u32)>,
    by_several_routes: bool,
    through_pole: bool,
    /// Whether a factor that may be large lies ahead, with only sums between.
    is_scaled: bool,
    /// Whether some route divides by it, so that its adjoint is tiny where it is huge.
    is_divided: bool,
    /// Whether some route has a condition.
    in_branch: bool,
    /// Whether some route can turn an infinity here into a finite value.
    absorbs_infinity: bool,
    /// Whether some route leaves a 0 here finite.
    absorbs_zero: bool,
}

impl Arrivals {
    fn add(&mut self, rows: Sketch, route: (u32, u32)) {
        self.rows.0 |= rows.0;
        self.by_several_routes |= *self.route.get_or_insert(route) != route;
    }
}

#[derive(Default)]
pub(super) struct SweepPlan {
    /// Whatever the functions need, operands first.
    pub vertices: Vec<Vertex>,
    links: Vec<Link>,
    indices: NodeMap<u32>,
    pub stand_ins: NodeMap<NodeId>,
}

impl SweepPlan {
    pub fn new(algebra: &mut Algebra, functions: &[NodeId]) -> Result<Self> {
        let (reached, Forms { stand_ins, shares }) = stand_ins::walk(algebra, functions)?;
        let (graph, seeds) = (algebra.graph(), algebra.seeds);
        let mut plan = Self { vertices: Vec::with_capacity(reached.len()), ..Self::default() };
        for node in reached {
            let op = &graph.node(node).op;
            let own = seeds.of(op).iter().map(|seed| Sketch::of(seed.column).0);
            let mut columns = Sketch(own.fold(0, |all, one| all | one));
            let mut can_fail = matches!(op, Op::Require(_));
            let (first_link, mut size) = (plan.links.len() as u32, 1);
            let stand_in = stand_ins.get(&node).map(std::slice::from_ref);
            let (share, arguments) = (shares.get(&node), arguments(graph, node));
            can_fail |= share.is_some() && plan.vertices[plan.index_of(arguments[1])].can_fail;
            let operands = stand_in.or(share.map(|it| &it[..])).unwrap_or(arguments);
            for (position, operand) in (0..).zip(operands) {
                let vertex = plan.indices[operand];
                let operand = &plan.vertices[vertex as usize];
                can_fail |= operand.can_fail;
                if operand.columns.count() > 0
                    && let Some(flow) = match stand_in {
                        Some(_) => Some(Flow::Plain),
                        None => algebra.flow(node, position as usize)?,
                    }
                {
                    columns.0 |= operand.columns.0;
                    size = operand.size.saturating_add(size);
                    plan.links.push(Link { position, vertex, flow });
                }
            }
            plan.indices.insert(node, plan.vertices.len() as u32);
            let vertex = Vertex { node, can_fail, columns, size, first_link, ..Vertex::default() };
            let rest = share.map(|it| it[1]);
            plan.vertices.push(Vertex { has_stand_in: stand_in.is_some(), rest, ..vertex });
        }
        plan.choose_modes(algebra, functions, seeds.of_variables.len() <= functions.len());
        Ok(Self { stand_ins, ..plan })
    }

    pub fn index_of(&self, node: NodeId) -> usize {
        self.indices[&node] as usize
    }

    pub fn links(&self, vertex: usize) -> &[Link] {
        let end = self.vertices.get(vertex + 1).map(|next| next.first_link as usize);
        &self.links[self.vertices[vertex].first_link as usize..end.unwrap_or(self.links.len())]
    }

    /// Reverse mode costs a vertex one product for each row that comes to it, and forward mode one
    /// for each column that it depends on. `tall` settles it where both are too many to count.
    fn choose_modes(&mut self, algebra: &mut Algebra, functions: &[NodeId], tall: bool) {
        const START: u32 = u32::MAX;
        let mut arrivals = vec![Arrivals::default(); self.vertices.len()];
        for (row, &function) in (0..).zip(functions) {
            let start = &mut arrivals[self.index_of(function)];
            start.add(Sketch::of(row), (START, row));
            start.absorbs_zero = true;
        }
        for index in (0..self.vertices.len()).rev() {
            let own @ Arrivals { rows, route, by_several_routes, in_branch, .. } = arrivals[index];
            let columns = self.vertices[index].columns.count();
            let Some(mut route) = route.filter(|_| columns > 0) else { continue };
            let few = columns <= FEW_VARIABLES;
            let cheaper = columns <= rows.count() && (columns < u64::BITS || tall);
            let branches = self.links(index).iter().any(|link| link.flow == Flow::Branch);
            let Vertex { node, has_stand_in, rest, .. } = self.vertices[index];
            let divisor = divisor_of(algebra, node).filter(|_| !has_stand_in);
            // In reverse, the adjoint of a huge operand would underflow before it met its slope.
            let shrinks =
                columns > 1 && !has_stand_in && shrinks_huge_operand(algebra, node, divisor);
            // In reverse, the tiny factors of a Hessian's terms would meet before the large ones came.
            let scales = few && functions.len() > 1 && {
                let facts = algebra.facts(node);
                facts.falls && facts.outgrows
            };
            // Forward mode sums slopes before a pole's infinite factor multiplies them, so slopes
            // that cancel exactly never become `inf - inf`.
            let forward = columns == 1
                || (few && (own.through_pole || branches || shrinks || scales))
                || (by_several_routes && (cheaper || (few && in_branch)));
            (self.vertices[index].needed, self.vertices[index].forward) = (true, forward);
            // Each row pays a product for each column, which would nearly double a Hessian.
            self.vertices[index].defers_adjoint = shrinks
                && rows.count() < columns
                && !forward
                && (divisor.is_some() || own.is_divided && algebra.root(node).is_some());
            let operator = algebra.operator(node).filter(|_| !has_stand_in);
            let is_sum = matches!(operator, Some(Operator::Add | Operator::Sub | Operator::Neg));
            let is_product = matches!(operator, Some(Operator::Mul | Operator::Div));
            self.vertices[index].can_wait = (is_sum || is_product)
                && columns == 1
                && own.is_scaled
                && !own.through_pole
                && (!by_several_routes || self.vertices[index].size <= SMALL);
            let (keeps_infinity, keeps_zero) = passes_on(algebra, node);
            self.vertices[index].zero_is_pole = !own.absorbs_zero;
            self.vertices[index].is_shared = by_several_routes;
            if forward || by_several_routes {
                route = (index as u32, START);
            }
            for link in self.links(index) {
                let operand = &mut arrivals[link.vertex as usize];
                let branch = (index as u32, link.position);
                operand.add(rows, if link.flow == Flow::Branch { branch } else { route });
                operand.in_branch |= link.flow == Flow::Branch || (in_branch && !forward);
                operand.through_pole |= link.flow == Flow::Pole;
                operand.is_divided |= own.is_divided || divisor == Some(link.position as usize);
                operand.is_scaled |= match operator {
                    Some(Operator::Mul) => {
                        !algebra.operand_facts(node, 1 - link.position as usize).falls
                    }
                    Some(Operator::Div) => !algebra.operand_facts(node, 1).moves,
                    _ => is_sum && own.is_scaled,
                };
                if has_stand_in || rest.is_some() {
                    (operand.absorbs_infinity, operand.absorbs_zero) = (true, true);
                } else if divisor == Some(link.position as usize) {
                    operand.absorbs_infinity = true;
                    operand.absorbs_zero |= own.absorbs_infinity;
                } else {
                    operand.absorbs_infinity |= own.absorbs_infinity || !keeps_infinity;
                    operand.absorbs_zero |= own.absorbs_zero || !keeps_zero;
                }
            }
        }
    }
}

/// Whether the slope of `node` can be tiny where an operand is huge.
fn shrinks_huge_operand(algebra: &mut Algebra, node: NodeId, divisor: Option<usize>) -> bool {
    let growth = algebra.growth(node);
    let is_root = algebra.root(node).is_some();
    let is_product = algebra.operator(node) == Some(Operator::Mul);
    let mut facts = |position| algebra.operand_facts(node, position);
    match (divisor, growth) {
        (Some(position), _) => facts(position).outgrows,
        _ if is_root => facts(0).outgrows,
        (_, Growth::Angle) => facts(0).outgrows || facts(1).outgrows,
        (_, Growth::Exponential) => facts(0).infinite.can_be_huge(),
        _ if is_product => {
            let (a, b) = (facts(0), facts(1));
            a.infinite.exponential && b.outgrows || b.infinite.exponential && a.outgrows
        }
        _ => stand_ins::is_unknown_power_of_huge(algebra, node),
    }
}

/// Whether `node` is not finite where an operand is infinite, and whether it is 0 where one is.
/// A divisor is another matter.
fn passes_on(algebra: &Algebra, node: NodeId) -> (bool, bool) {
    use Operator::*;
    let graph = algebra.graph();
    match graph.node(node).op {
        Op::Operator(Add | Sub | If) | Op::Require(_) | Op::After => (true, false),
        Op::Operator(Mul | Div | Neg) => (true, true),
        Op::Operator(Pow) if literal(graph, algebra.operand(node, 1)) > Some(0.0) => (true, true),
        _ => (false, false),
    }
}
