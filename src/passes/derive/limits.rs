//! Derivatives where a root, a length or the argument of `abs` is exactly 0.
//!
//! There the general formula is 0/0. A function of a root `r` of `s` is a series in `r`. Its even
//! powers are smooth, and differentiating lowers each power by two. So the derivative is the
//! constant term of its own formula's series, and infinite if a negative power remains. With `abs`
//! it is the mean of both sides. All this lies in one branch, which ordinary points skip.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Row;
use super::algebra::{Algebra, Term};
use super::detour::{always_needed, set_apart, where_needed};
use super::guards::{is_at, is_root, steep_at, tip};
use super::marks::{self, Exceptions, side_of};
use super::motion::Motion;
use super::plan::SweepPlan;
use super::series::{Series, Zero};
use super::sites::{SiteKind, SiteReach, Sites};
use super::stand_ins::{is_cleared_form, with_constant_part};
use crate::base::error::Result;
use crate::graph::Operator::*;
use crate::graph::{NodeId, NodeMap, Op};

/// A formula with more than this share of the operations allowed gets no series, and so no limits.
const GROWTH: usize = 64;
/// A series is given up past these. That of a function whose derivative is a long formula with roots
/// of its own, as an elliptic integral's is, grows exponentially with its order.
const NODES_PER_NODE: usize = 256;
const SPARE_NODES: usize = 1 << 15;
/// The lowest power of a root in a second derivative. A series takes a factor of 0 for a constant,
/// though it may vanish only as the root's square does. Below this, all terms can have such a factor.
const LOWEST_WITHOUT_FACTORS: i32 = -3;

/// Gives the entries of `rows` their limits at the zeros of the roots with these keys, or of all.
pub(super) fn add_limits(
    algebra: &mut Algebra,
    plan: &SweepPlan,
    mut rows: &mut [Row],
    groups: &[usize],
    roots: Option<FxHashSet<u64>>,
) -> Result<()> {
    let mut nodes = plan.vertices.iter().map(|vertex| vertex.node);
    // The entries may have squared a slope of `abs` that the functions hold.
    let has_sides = algebra.seeds.hide_sides
        || nodes.clone().any(|node| side_of(algebra.graph(), node).is_some());
    if !has_sides
        && roots.as_ref().map_or_else(|| !nodes.any(|it| is_root(algebra, it)), |it| it.is_empty())
    {
        return Ok(());
    }
    if groups.len() > 1 {
        algebra.release_everywhere();
    }
    for (at, &length) in groups.iter().enumerate() {
        let group = rows.split_off_mut(..length).expect("the groups are of these rows");
        if groups.len() > 1 {
            // Groups may have much in common, which each of them visits.
            let entries = group.iter().flat_map(|row| &row.entries).map(|entry| entry.1);
            algebra.count_steps(algebra.graph().reached_from(entries).len())?;
        }
        add_to_group(algebra, plan, group, roots.clone(), has_sides, at > 0)?;
    }
    Ok(())
}

fn add_to_group(
    algebra: &mut Algebra,
    plan: &SweepPlan,
    rows: &mut [Row],
    mut roots: Option<FxHashSet<u64>>,
    has_sides: bool,
    are_carried: bool,
) -> Result<()> {
    let is_higher = roots.is_none();
    let entries: Vec<_> = rows.iter().flat_map(|row| &row.entries).map(|entry| entry.1).collect();
    let entries = with_cleared_roots(algebra, &entries, &plan.stand_ins, &mut roots)?;
    let mut forms = marks::general_forms(algebra, &entries, Exceptions::Keep)?.0.into_iter();
    let mut sites = Sites::new(algebra, roots);
    sites.are_carried = are_carried && has_sides;
    let (mut singular, mut squared_sides) = (Vec::new(), 0);
    for row in rows {
        let function = row.value;
        for (entry, form) in row.entries.iter_mut().zip(&mut forms) {
            let mut dependence = sites.of(algebra, form);
            dependence.squared_sides &= if has_sides { u64::MAX } else { 0 };
            if dependence.lowest < 0 || dependence.squared_sides != 0 {
                squared_sides |= dependence.squared_sides;
                singular.push((function, &mut entry.1, form, dependence));
            }
        }
    }
    let forms: Vec<_> = singular.iter().map(|entry| entry.2).collect();
    let reached = algebra.graph().reached_from(forms.iter().copied());
    let points = SingularPoints::new(algebra, &mut sites, &reached, squared_sides, is_higher)?;
    let always = always_needed(algebra.graph(), &forms);
    let Some(is_singular) = where_needed(algebra, &reached, &always, &points.tests)? else {
        return Ok(());
    };
    let is_singular = marks::exception(algebra, is_singular)?;

    let (zero, nan) = (algebra.number(0.0)?, algebra.number(f64::NAN)?);
    let mut limits = vec![nan; forms.len()];
    if reached.len() <= algebra.max_operations() / GROWTH {
        let mut limits_with = |side| {
            // Half of all that is allowed stays for the general formulas.
            let room = (algebra.max_operations() / 2).saturating_sub(algebra.graph().nodes().len());
            let budget = (SPARE_NODES + NODES_PER_NODE * reached.len()).min(room);
            let mut series = Series::new(algebra, &mut sites, &points.zeros, side);
            forms.iter().map(|&form| series.limit(form, budget)).collect::<Result<Vec<_>>>()
        };
        let right = limits_with(if squared_sides == 0 { 0.0 } else { 1.0 })?;
        let left = if squared_sides == 0 { right.clone() } else { limits_with(-1.0)? };
        for (at, (function, _, _, dependence)) in singular.iter().enumerate() {
            algebra.place_at(*function);
            let mut mean = right[at];
            if squared_sides != 0 && dependence.sides != 0 {
                mean = mean_of_sides(algebra, [left[at], right[at]], points.touching)?;
            }
            // A function that is not finite has no derivative, whatever the limit of one.
            if dependence.lowest < 0 {
                let flaw = Term::node(algebra.operate(Mul, &[zero, *function])?);
                mean = algebra.plus(mean, flaw)?;
            }
            if dependence.lowest < LOWEST_WITHOUT_FACTORS && !algebra.released.is_zero() {
                let was_held = algebra.node(algebra.released)?;
                mean = algebra.choose(was_held, Term::node(nan), mean)?;
            }
            let limit = &mut limits[at];
            *limit = algebra.node(mean)?;
            if dependence.reach == SiteReach::Mixed {
                // Without a negative power, only the constant term counts.
                let several =
                    if dependence.lowest < 0 { points.several } else { points.several_sides };
                *limit = algebra.operate(If, &[several, nan, *limit])?;
            }
        }
    }
    let entries: Vec<_> = singular.iter().map(|entry| *entry.1).collect();
    let shared = always_needed(algebra.graph(), &entries);
    let limits = set_apart(algebra, &limits, is_singular, &shared)?;
    for ((function, entry, _, dependence), mut limit) in singular.into_iter().zip(limits) {
        algebra.place_at(function);
        // The general formula is right wherever it is finite, unless it has squared a side of 0.
        limit = match dependence.squared_sides {
            0 => algebra.call("ifnan", &[limit, *entry])?,
            _ => algebra.sharing(is_singular, limit, *entry)?,
        };
        *entry = algebra.operate(If, &[is_singular, limit, *entry])?;
    }
    Ok(())
}

/// `entries` with each cleared form that holds a root in place of its node. As written, `1/rsqrt(x)`
/// would be a mere 0 to a series, beside its own slope's `1/sqrt(x)`. `roots` gains the new keys.
fn with_cleared_roots(
    algebra: &mut Algebra,
    entries: &[NodeId],
    stand_ins: &NodeMap<NodeId>,
    roots: &mut Option<FxHashSet<u64>>,
) -> Result<Vec<NodeId>> {
    if stand_ins.is_empty() {
        return Ok(entries.to_vec());
    }
    let mut sites = Sites::new(algebra, roots.clone());
    let (mut forms, mut pending) = (NodeMap::default(), entries.to_vec());
    let mut cleared = |algebra: &mut Algebra, node| {
        let stand_in = stand_ins.get(&node).copied();
        stand_in
            .filter(|&it| is_cleared_form(algebra, node, it) && sites.of(algebra, it).has_series)
    };
    // Tests keep their values, and an impure call runs once for each node.
    let open = |algebra: &Algebra, node| match algebra.graph().node(node).op {
        Op::Operator(If) => algebra.graph().operands_of(node)[1..].to_vec(),
        Op::Host(..) => Vec::new(),
        _ => algebra.graph().operands_of(node).to_vec(),
    };
    while let Some(node) = forms.next_ready(&mut pending, |node| {
        cleared(algebra, node).map_or_else(|| open(algebra, node), |it| vec![it])
    }) {
        algebra.place_at(node);
        let (mut form, open) = (node, open(algebra, node));
        if let Some(cleared) = cleared(algebra, node) {
            form = with_constant_part(algebra, node, forms[&cleared])?;
        } else if open.iter().any(|it| forms[it] != *it) {
            let mut operands = algebra.graph().operands_of(node).to_vec();
            operands.iter_mut().rev().take(open.len()).for_each(|it| *it = forms[it]);
            form = algebra.repeat(node, &operands)?;
            if let Some(roots) = roots.as_mut().filter(|it| it.contains(&algebra.facts(node).key)) {
                roots.insert(algebra.facts(form).key);
            }
        }
        forms.insert(node, form);
    }
    Ok(entries.iter().map(|entry| forms[entry]).collect())
}

/// Where `touching` is not 0, there may be no kink, and then only one of the sides is right.
fn mean_of_sides(algebra: &mut Algebra, [left, right]: [Term; 2], touching: Term) -> Result<Term> {
    let sum = algebra.plus(left, right)?;
    let mean = algebra.product(sum, Term::ONE.over(2.0))?;
    if touching.is_zero() {
        return Ok(mean);
    }
    let sides = [algebra.node(left)?, algebra.node(right)?];
    let tests = [algebra.node(touching)?, algebra.operate(NotEqual, &sides)?];
    let in_doubt = algebra.operate(And, &tests)?;
    let nan = Term::node(algebra.number(f64::NAN)?);
    algebra.choose(in_doubt, nan, mean)
}

/// The conditions under which sites are singular.
struct SingularPoints {
    zeros: NodeMap<Zero>,
    /// For each site that makes the general formula fail, where it does.
    tests: NodeMap<NodeId>,
    /// Where more than one site is singular.
    several: NodeId,
    several_sides: NodeId,
    /// How many of those are sides that can touch.
    touching: Term,
}

impl SingularPoints {
    fn new(
        algebra: &mut Algebra,
        sites: &mut Sites,
        nodes: &[NodeId],
        squared_sides: u64,
        is_higher: bool,
    ) -> Result<Self> {
        let (mut zeros, mut tests) = (NodeMap::default(), NodeMap::default());
        let mut motion = Motion { of_all: true, ..Motion::default() };
        let (mut known, mut count) = (FxHashMap::default(), Term::ZERO);
        let (mut sides, mut touching) = (Term::ZERO, Term::ZERO);
        for &node in nodes {
            let Some(site) = sites.of(algebra, node).site else { continue };
            let (zero, active) = match known.get(&site) {
                Some(&conditions) => conditions,
                None => {
                    algebra.place_at(node);
                    let argument = side_of(algebra.graph(), node).unwrap_or(node);
                    let moves = motion.of(algebra, argument)?;
                    let condition = singular_point(algebra, node)?;
                    let mut rate = moves;
                    let mut active = Term::node(condition);
                    if moves != Term::ONE {
                        let moves = algebra.node(moves)?;
                        rate = algebra.choose(moves, Term::ONE, Term::ZERO)?;
                        active = algebra.choose(condition, rate, Term::ZERO)?;
                    }
                    if site.kind == SiteKind::Root {
                        let at_tip = tip(algebra, node)?;
                        let underflow = Term::node(algebra.number(f64::NAN)?);
                        rate = algebra.choose(at_tip, rate, underflow)?;
                    }
                    count = algebra.plus(count, active)?;
                    if site.kind == SiteKind::Side {
                        sides = algebra.plus(sides, active)?;
                    }
                    if site.touches {
                        touching = algebra.plus(touching, active)?;
                    }
                    let conditions = (Zero { condition, rate }, algebra.node(active)?);
                    *known.entry(site).or_insert(conditions)
                }
            };
            if site.kind == SiteKind::Root {
                zeros.insert(node, zero);
                // In a first derivative, a root that stands still has its own guard.
                tests.insert(node, if is_higher { zero.condition } else { active });
            } else if site.kind == SiteKind::Side && squared_sides & site.bit() != 0 {
                tests.insert(node, active);
            }
        }
        let mut above_one =
            |count| algebra.node(count).and_then(|it| algebra.with_number(Greater, it, 1.0));
        let (several, several_sides) = (above_one(count)?, above_one(sides)?);
        Ok(Self { zeros, tests, touching, several, several_sides })
    }
}

/// Where the site `node` is not smooth.
fn singular_point(algebra: &mut Algebra, node: NodeId) -> Result<NodeId> {
    let Some(edge) = steep_at(algebra, node) else {
        let length = side_of(algebra.graph(), node).unwrap_or(node);
        return is_at(algebra, length, 0.0);
    };
    let operand = algebra.operand(node, 0);
    let at_edge = is_at(algebra, operand, edge)?;
    if algebra.root(node).is_some() || algebra.operator(node) != Some(Pow) {
        return Ok(at_edge);
    }
    // A whole power is smooth. Unlike `floor`, this test suits complex numbers too.
    let exponent = algebra.operand(node, 1);
    let mut condition = at_edge;
    for whole in 0..=4 {
        let differs = algebra.with_number(NotEqual, exponent, whole.into())?;
        condition = algebra.operate(And, &[condition, differs])?;
    }
    Ok(condition)
}
