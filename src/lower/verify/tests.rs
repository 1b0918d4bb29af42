//! Each rule, broken on purpose.

use super::*;
use crate::lower::dag::Value;
use crate::lower::{Folded, Lowered};
use crate::math::Precision;
use crate::math::Primitive::*;
use crate::{HostFunction, Options};

fn folded(source: &str) -> Folded {
    let mut options = Options::default();
    options.functions.add(HostFunction::new("f", 1..=1, |_, _| true)).unwrap();
    Folded::new(&crate::front::resolve::resolve(source, Some("x, y"), &options).unwrap()).unwrap()
}

/// What the verifier says of the interpreter's tape for `source`, once `spoil` has been at it.
fn spoilt(source: &str, spoil: impl FnOnce(&mut LoweredTape)) -> String {
    let folded = folded(source);
    let lowered =
        Lowered::new(&folded, &Default::default(), Precision::Double, Precision::Double, false)
            .unwrap();
    let mut tape = lowered.for_interpreter();
    spoil(&mut tape);
    let legal = Legal::INTERPRETED | Legal::SHARED_RECIPROCALS | Legal::VECTORS;
    tape.verdict(Execution::Masked, legal).unwrap_err()
}

fn find(tape: &LoweredTape, is: impl Fn(DagOp) -> bool) -> usize {
    tape.steps.iter().position(|step| is(step.op)).unwrap()
}

fn replace(from: DagOp, to: DagOp) -> impl FnOnce(&mut LoweredTape) {
    move |tape| {
        let at = find(tape, |op| op == from);
        tape.steps[at].op = to;
    }
}

#[test]
fn operations_have_their_types_and_stages() {
    let [add, root] = [Add, Sqrt].map(DagOp::Primitive);
    for (from, to, fault) in [
        (root, DagOp::Reciprocal, "is an output, but no plain number"),
        (add, DagOp::Primitive(Less), "wrong kind"),
        (add, DagOp::Primitive(MaskAnd), "wrong kind"),
        (add, DagOp::Primitive(ShiftLeft), "not constant"),
        (add, DagOp::Join { lanes: 2 }, "no plain number"),
        (root, DagOp::Half { lanes: 1, upper: true }, "wrong number of lanes"),
        (root, DagOp::Lookup(0), "has no table"),
    ] {
        let verdict = spoilt("sqrt(x + y)", replace(from, to));
        assert!(verdict.contains(fault), "{to:?}: {verdict}");
    }
    let lazy = replace(DagOp::Primitive(Select), DagOp::Lazy(Select));
    assert!(spoilt("if(x < y, x, y)", lazy).contains("may not stand here"));
    assert!(spoilt("x + y", |tape| tape.steps.reverse()).contains("before an operand"));
    let dag = folded("sin(x)").dag;
    assert!(dag.verdict(Legal::INPUTS | Legal::PATCHES, Legal::SETUP).is_err());
}

#[test]
fn what_a_guard_skips_stays_in_its_branch() {
    let source = "if(x < y, sin(x), y)";
    let sine = |tape: &LoweredTape| Value(find(tape, |op| matches!(op, DagOp::Call(_))) as u32);
    let wrong_side = |tape: &mut LoweredTape| tape.steps.last_mut().unwrap().args.swap(1, 2);
    assert!(spoilt(source, wrong_side).contains("may be skipped"));
    assert!(spoilt(source, |tape| tape.outputs[0] = sine(tape)).contains("may be skipped"));
    assert!(
        spoilt(source, replace(DagOp::Guard(true), DagOp::Guard(false))).contains("may be skipped")
    );
    assert!(spoilt(source, replace(DagOp::EndGuard, DagOp::Param(0))).contains("has no end"));
    assert!(spoilt(source, replace(DagOp::Guard(true), DagOp::Param(0))).contains("ends no guard"));
}

#[test]
fn calls_stay_whole_and_in_order() {
    let renumber = |tape: &mut LoweredTape| {
        for step in &mut tape.steps {
            if let DagOp::Site { index, .. } | DagOp::Host(index) = &mut step.op {
                *index ^= 1;
            }
        }
    };
    assert!(spoilt("f(x) + f(y)", renumber).contains("after a later call"));
    let unread = replace(DagOp::Result(2), DagOp::Param(0));
    assert!(spoilt("f(x) + f(y)", unread).contains("within another call"));
    assert!(spoilt("f(x)", replace(DagOp::Result(1), DagOp::Result(2))).contains("out of turn"));

    let dag = folded("f(x) + f(y)").dag;
    let unchained = dag.rebuild(dag.precision, |dag, _, node| match node.op {
        DagOp::Site { index, varies, .. } => {
            dag.leaf(DagOp::Site { index, varies, follows: false })
        }
        _ => dag.push(node),
    });
    assert_eq!(calls::check_chain(&dag), Ok(()));
    assert!(calls::check_chain(&unchained).unwrap_err().contains("does not follow"));
}
