//! Loops carry and test no more than they must.

use super::graph;
use crate::graph::{Op, Operator};

const SIGNATURE: Option<&str> = Some("x, u[3]; n, q[]");

#[test]
fn loops_carry_only_what_changes_and_is_needed() {
    let cases: &[(&str, &[usize])] = &[
        ("{ t = 0; for k in range(n) { t = k*k; x += t }; x }", &[2]),
        ("{ while u.x < n { u.x += u.y }; u }", &[1]),
        ("{ for k in range(n) { if x > 9 { break }; x *= 2 }; x }", &[2]),
        ("{ for k in range(n) { x *= 2; if x > 9 { break } }; x }", &[3]),
        ("{ for i in range(n) { for j in range(i) { x += j } }; x }", &[2, 2]),
        ("{ for i in range(n) { x += sum(q*i) }; x }", &[2, 2]),
        ("{ while true {}; x }", &[1]),
        ("max(q); sum([k*x for k in range(1000)])", &[2, 2]),
        ("{ for k in range(4) { x += k }; x }", &[]),
    ];
    for &(source, expected) in cases {
        let graph = graph(source, SIGNATURE);
        let loops = graph.nodes().iter().filter(|node| matches!(node.op, Op::Loop));
        let widths = Vec::from_iter(loops.map(|node| graph.operands(node).len()));
        assert_eq!(widths, expected, "{source}");
    }
}

#[test]
fn a_counter_that_stays_in_range_is_not_tested() {
    for (source, is_tested) in [
        ("{ for v in q { x += v }; x }", false),
        ("{ for k in range(1, size(q)) { x += q[k] }; x }", false),
        ("{ for k in range(n) { x += q[k] }; x }", true),
        ("{ for k in range(-1, size(q)) { x += q[k] }; x }", true),
    ] {
        let graph = graph(source, SIGNATURE);
        let chooses =
            graph.nodes().iter().any(|node| matches!(node.op, Op::Operator(Operator::If)));
        assert_eq!(chooses, is_tested, "{source}");
    }
}

#[test]
fn a_loop_waits_only_for_what_can_fail_and_varies_no_more_than_it() {
    let last_loop_carries = |before: &str, count: &str| {
        let source = format!("{{ s = 0; {before}; for k in range({count}) {{ s += k }}; s }}");
        let graph = graph(&source, Some("x; a"));
        let last = graph.nodes().iter().rfind(|node| matches!(node.op, Op::Loop));
        graph.operands(last.unwrap()).len()
    };
    assert_eq!(last_loop_carries("while x > 9 { x /= 2 }", "x"), 2);
    assert_eq!(last_loop_carries("require(x > 0, 0, 'no')", "a"), 2);
    assert_eq!(last_loop_carries("require(x > 0, 0, 'no')", "x"), 3);
    assert_eq!(last_loop_carries("require(a > 0, 0, 'no'); require(x > 0, 0, 'no')", "a"), 3);
}
