//! Formulas that use an argument several times, so that their steps alone give a loose range.
//!
//! A form is found by its operations, not by a name. So it serves a module's function, which the
//! graph holds written out, and the same formula typed by a user.

use rustc_hash::FxHashSet;

use super::form_rules;
use super::range::{FAILURE, MAY_BE_NAN, NAN, Range};
use super::rounding::{Rounding, Wide};
use crate::front::options::Options;
use crate::front::resolve::resolve;
use crate::graph::builtins::modules::MODULES;
use crate::graph::{Curve, Graph, Node, NodeId, Op};
use crate::math::Real;
use FormRule::*;

/// From the ranges of up to three arguments, one that holds the true and the computed values.
type RangeFunction = fn([Wide; 3], Rounding) -> Wide;

#[derive(Clone, Copy)]
pub(super) enum FormRule {
    /// The value is NaN, or between these.
    Between(f64, f64),
    /// A range to intersect with that of the steps.
    Also(RangeFunction),
    /// One to take in its place. The value must be NaN just where an argument is not finite.
    Instead(RangeFunction),
    /// An interpolation with this many arguments, if `v` is a look-up of a table's values.
    Table(usize),
    /// The same for a periodic table of one argument, before that is wrapped.
    PeriodicTable,
}

struct KnownForm {
    /// A built-in that it calls. Only a program that calls it too parses the formula.
    needs: &'static str,
    /// It computes its arguments whatever branch it takes, and may call a module's private functions.
    formula: &'static str,
    /// The arguments, then the names that stand for any value.
    names: &'static str,
    rule: FormRule,
}

type Text = &'static str;

const fn form(needs: Text, formula: Text, names: Text, rule: FormRule) -> KnownForm {
    KnownForm { needs, formula, names, rule }
}

static FORMS: &[KnownForm] = &[
    form("fract", "fract(x)", "x", Between(0.0, 1.0)),
    form("floor", "x - floor(x)", "x", Between(0.0, 1.0)),
    form("rint", "x - rint(x)", "x", Between(-0.5, 0.5)),
    form("round", "x - round(x)", "x", Between(-0.5, 0.5)),
    form("floor", "x - p*floor(x/p)", "x, p", Also(form_rules::past_multiple)),
    form("floor", "x - floor(x/p)*p", "x, p", Also(form_rules::past_multiple)),
    form("rint", "x - p*rint(x/p)", "x, p", Also(form_rules::from_multiple)),
    form("rint", "x - rint(x/p)*p", "x, p", Also(form_rules::from_multiple)),
    form("round", "x - p*round(x/p)", "x, p", Also(form_rules::from_multiple)),
    form("round", "x - round(x/p)*p", "x, p", Also(form_rules::from_multiple)),
    form("sqrt", "normalize([x, y])[0]", "x, y", Also(form_rules::cosine_in_plane)),
    form("sqrt", "normalize([y, x])[1]", "x, y", Also(form_rules::cosine_in_plane)),
    form("sqrt", "normalize([x, y, z])[0]", "x, y, z", Also(form_rules::cosine_in_space)),
    form("sqrt", "normalize([y, x, z])[1]", "x, y, z", Also(form_rules::cosine_in_space)),
    form("sqrt", "normalize([y, z, x])[2]", "x, y, z", Also(form_rules::cosine_in_space)),
    form("clamp", "if(x == x, v, nan)", "x, v", Table(1)),
    form(
        "modulo",
        "fma(s, if(c, x, modulo(x - a, p) + b) - i, v)",
        "x, v, s, i, a, b, c, p",
        PeriodicTable,
    ),
    form("fma", "fma(s, x - i, v)", "x, v, s, i", Table(1)),
    form(
        "lerp",
        "lerp(lerp(v, a, fma(y - j, s, m)), b, fma(x - i, r, l))",
        "x, y, v, a, b, i, j, l, m, r, s",
        Table(2),
    ),
    form(
        "lerp",
        "lerp(lerp(lerp(v, a, fma(z - k, t, n)), b, fma(y - j, s, m)), c, fma(x - i, r, l))",
        "x, y, z, v, a, b, c, i, j, k, l, m, n, r, s, t",
        Table(3),
    ),
    form("lerp", "lerp(a, b, t)", "a, b, t", Also(form_rules::lerp)),
    form("smoothstep", "smoothstep(lo, hi, x)", "lo, hi, x", Also(form_rules::smoothstep)),
    form("sinc", "sinc(x)", "x", Also(form_rules::sinc)),
    form("ellipd", "ellipd(m)", "m", Also(form_rules::ellipd)),
    form("randn", "randn(a, b)", "a, b", Between(-8.5, 8.5)),
    form("noise", "noise(x)", "x", Instead(form_rules::noise::<1>)),
    form("noise", "noise(x, y)", "x, y", Instead(form_rules::noise::<2>)),
    form("noise", "noise(x, y, z)", "x, y, z", Instead(form_rules::noise::<3>)),
    form("rint", "sine_wave(t)", "t", Also(form_rules::sine_wave)),
    form("rint", "cos(_angle(t))", "t", Also(form_rules::cosine_wave)),
    form("rint", "triangle_wave(t)", "t", Also(form_rules::triangle_wave)),
    form("floor", "sawtooth_wave(t)", "t", Also(form_rules::sawtooth_wave)),
    form("erfinv", "_probit(p)", "p", Also(form_rules::probit)),
    form("log", "normal_pdf(log(x), mu, sigma)/x", "x, mu, sigma", Also(form_rules::lognormal_pdf)),
    form("exp", "_weibull(u, k)", "u, k", Also(form_rules::weibull_pdf)),
];

/// The range of the form with this index.
#[inline(never)]
pub(super) fn enclose<T: Real>(index: u8, arguments: [Range<T>; 3]) -> Range<T> {
    let (Also(function) | Instead(function)) = FORMS[usize::from(index)].rule else {
        unreachable!("the other rules have steps of their own")
    };
    let flags = arguments.iter().fold(0, |flags, it| {
        flags | it.flags & (NAN | FAILURE) | if it.is_unbounded() { MAY_BE_NAN } else { 0 }
    });
    let range = function(arguments.map(|it| it.widen().without(!0)), Rounding::of::<T>());
    let range = if range.lo <= range.hi && range.flags == 0 { range } else { Wide::entire() };
    Range::outward(range).with(flags)
}

/// A form in a graph.
pub(super) struct Found {
    pub index: u8,
    pub rule: FormRule,
    pub arguments: Vec<NodeId>,
    /// The look-up of a table's values.
    pub table: Option<NodeId>,
}

/// The forms that a graph may hold, each with its index.
pub(super) struct Finder<'a> {
    graph: &'a Graph,
    patterns: Vec<(u8, Graph)>,
}

impl<'a> Finder<'a> {
    pub fn new(graph: &'a Graph) -> Self {
        let name = |node: &Node| if let Op::Call(it) = node.op { Some(it.name()) } else { None };
        let called: FxHashSet<_> = graph.nodes().iter().filter_map(name).collect();
        let forms = FORMS.iter().zip(0..).filter(|(form, _)| called.contains(form.needs));
        Self { graph, patterns: forms.map(|(form, index)| (index, form.pattern())).collect() }
    }

    /// The nodes that have the last operation of some form.
    pub fn candidates(&self) -> impl Iterator<Item = NodeId> {
        let last = self.patterns.iter().map(|(_, it)| &it.node(it.outputs[0].node).op);
        let mut last: Vec<&Op> = last.collect();
        last.dedup_by(|a, b| is_same(a, b));
        let graph = self.graph;
        graph.ids().filter(move |&id| last.iter().any(|op| is_same(op, &graph.node(id).op)))
    }

    /// The first form whose result is `node`. `is_equal` tells if two nodes have one value.
    pub fn find(&self, node: NodeId, is_equal: impl Fn(NodeId, NodeId) -> bool) -> Option<Found> {
        self.patterns.iter().find_map(|&(index, ref pattern)| {
            let mut arguments = self.bind(pattern, node, &is_equal)?;
            let (rule, mut table) = (FORMS[usize::from(index)].rule, None);
            if let Table(_) | PeriodicTable = rule {
                let (count, wraps) =
                    if let Table(count) = rule { (count, false) } else { (1, true) };
                let Op::Lookup(data) = &self.graph.node(arguments[count]).op else { return None };
                let fits = |it: &&Curve| it.knots.len() == count && (it.is_periodic || !wraps);
                data.curve.as_ref().filter(fits)?;
                table = arguments.drain(count..).next();
            }
            Some(Found { index, rule, arguments, table })
        })
    }

    /// The node for each input of `pattern`, if `root` is its result.
    fn bind(
        &self,
        pattern: &Graph,
        root: NodeId,
        is_equal: impl Fn(NodeId, NodeId) -> bool,
    ) -> Option<Vec<NodeId>> {
        let is_alike = |own: NodeId, other: NodeId| {
            let is_leaf = matches!(pattern.node(own).op, Op::Input(_));
            is_leaf || is_same(&pattern.node(own).op, &self.graph.node(other).op)
        };
        // Nearly every node fails here, which takes no memory.
        let result = pattern.outputs[0].node;
        let mut operands = pattern.operands_of(result).iter().zip(self.graph.operands_of(root));
        if !is_alike(result, root) || !operands.all(|(&own, &other)| is_alike(own, other)) {
            return None;
        }
        let (mut bound, mut inputs) =
            (vec![None; result.index() + 1], vec![root; pattern.inputs.len()]);
        bound[result.index()] = Some(root);
        for own in (0..=result.0).rev().map(NodeId) {
            let Some(other) = bound[own.index()] else { continue };
            if let Op::Input(index) = pattern.node(own).op {
                inputs[index as usize] = other;
            }
            for (&own, &other) in pattern.operands_of(own).iter().zip(self.graph.operands_of(other))
            {
                let first = *bound[own.index()].get_or_insert(other);
                if !is_alike(own, other) || !is_equal(first, other) {
                    return None;
                }
            }
        }
        Some(inputs)
    }
}

fn is_same(a: &Op, b: &Op) -> bool {
    match (a, b) {
        (Op::Number(a), Op::Number(b)) => a.to_bits() == b.to_bits(),
        (Op::Constant(a), Op::Constant(b)) => a == b,
        (Op::Operator(a), Op::Operator(b)) => a == b,
        (Op::Call(a), Op::Call(b)) => std::ptr::eq(*a, *b),
        _ => false,
    }
}

impl KnownForm {
    fn pattern(&self) -> Graph {
        let words = || self.formula.split(|it: char| it != '_' && !it.is_alphabetic());
        let private = words().find(|word| word.starts_with('_'));
        let module = private.and_then(|name| MODULES.iter().find(|(_, text)| text.contains(name)));
        let text = format!("{}\n{}", module.map_or("", |(_, text)| text), self.formula);
        resolve(&text, Some(self.names), &Options::default()).expect("the forms compile")
    }
}
