//! Huge texts on a small stack, and the limits.

use super::resolve;
use crate::base::error::Status;
use crate::front::options::Options;

const N: usize = 100_000;

fn on_small_stack(test: fn()) {
    std::thread::Builder::new().stack_size(256 << 10).spawn(test).unwrap().join().unwrap();
}

fn chain(order: impl Iterator<Item = usize>) -> String {
    order.map(|i| format!("t{} = t{i} + t{i}\n", i + 1)).collect()
}

#[test]
fn huge_programs() {
    on_small_stack(|| {
        let nest = |open: &str, close: &str| format!("{}x{}", open.repeat(N), close.repeat(N));
        for (source, nodes, outputs) in [
            (nest("(", ")"), 1, 1),
            (nest("sin(", ")"), N + 1, 1),
            (nest("-", ""), N + 1, 1),
            (nest("x+", ""), N + 1, 1),
            (nest("x^", ""), N + 1, 1),
            (nest("x?", ":x"), N + 1, 1),
            (nest("x?x:", ""), N + 1, 1),
            (nest("x;", ""), 1, N + 1),
            (format!("max({})", nest("x,", "")), N + 1, 1),
            (chain(0..N), N + 1, 1),
            (chain((0..N).rev()), N + 1, 1),
            ((0..N).map(|i| format!("x{i};")).collect(), N, N),
        ] {
            let graph = resolve(&source, None).unwrap();
            assert_eq!((graph.nodes().len(), graph.outputs.len()), (nodes, outputs));
        }
    });
}

#[test]
fn assigning_to_an_element_does_not_copy_a_long_array() {
    for statement in ["u[i] += u[i - 1]", "if u[i] > 0 { u[i] = u[i - 1] } else { u[0] *= y }"] {
        let source = format!(
            "{{ u = [x*k for k in range(20000)]; for i in range(1, 20000) {{ {statement} }}; u }}"
        );
        assert_eq!(resolve(&source, None).unwrap().outputs.len(), 20000);
    }
}

#[test]
fn huge_mistakes_get_short_reports() {
    on_small_stack(|| {
        let long = "a".repeat(N);
        for (source, status) in [
            ("(".repeat(N) + "1", Status::Syntax),
            (chain(0..N) + &format!("t0 = t{N}"), Status::Syntax),
            (chain(0..N) + "t0 = u12345", Status::UndefinedVariable),
            (format!("{long} = 1; {long}b"), Status::UndefinedVariable),
            (format!("{long}(1)"), Status::FunctionNotFound),
            (format!("{long} {long}"), Status::Syntax),
            ("9".repeat(N), Status::Syntax),
        ] {
            let error = resolve(&source, Some("")).unwrap_err();
            assert_eq!(error.status(), status);
            assert!(error.report().len() < 600, "{}", error.report());
        }
    });
}

#[test]
fn a_default_is_refused_at_its_first_open_quote() {
    let error = resolve("x", Some(&format!("x; a = {}", "‘".repeat(N)))).unwrap_err();
    assert_eq!(error.message(), "unexpected character '‘' (U+2018) in the signature");
    assert!(error.report().contains("hint: quotes stand only"), "{}", error.report());
}

#[test]
fn limits() {
    let status = |source: &str, signature, max_text_bytes, max_operations| {
        let options = Options { max_text_bytes, max_operations, ..Options::default() };
        crate::front::resolve::resolve(source, signature, &options)
            .err()
            .map(|error| error.status())
    };
    let limit = Some(Status::Limit);
    assert_eq!(status("x+y", None, 3, 1), None);
    assert_eq!(status("x+y", None, 2, 1), limit);
    assert_eq!(status("x", Some("x, y"), 3, 1), limit);
    assert_eq!(status("((x)); max(x, 1, 2)", None, 99, 2), None);
    assert_eq!(status("max(x, 1, 2)", None, 99, 1), limit);
    assert_eq!(status(&("if(1,1,".repeat(N) + "1" + &")".repeat(N)), None, usize::MAX, N), None);
    // The parser stops these itself: it never sees the stray sign at their end.
    for piece in ["1+", "(", "-", "1;", "max(1,1,1,1)+"] {
        assert_eq!(status(&(piece.repeat(4 * N) + "$"), None, usize::MAX, N), limit, "{piece}");
    }
}
