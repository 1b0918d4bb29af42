//! Seeded random texts.

use fastrand::Rng;

use super::{meaning, resolve};

/// A random expression with no more brackets than a place of binding power `least` needs, and its
/// prefix form.
fn expression(rng: &mut Rng, depth: u32, least: u8) -> (String, String) {
    // A template, its operator, its binding power, and the power that each operand needs.
    const FORMS: &[(&str, &str, u8, &[u8])] = &[
        ("@ ? @ : @", "If", 0, &[1, 0, 0]),
        ("@ or @", "Or", 1, &[1, 2]),
        ("@\n&& @", "And", 2, &[2, 3]),
        ("@ <= @", "LessEqual", 3, &[4, 4]),
        ("@ != @", "NotEqual", 3, &[4, 4]),
        ("@ +\n@", "Add", 4, &[4, 5]),
        ("@-@", "Sub", 4, &[4, 5]),
        ("@/@", "Div", 5, &[5, 6]),
        ("@ % @", "fmod", 5, &[5, 6]),
        ("-@", "Neg", 6, &[6]),
        ("!@", "Not", 6, &[6]),
        ("@^@", "Pow", 7, &[8, 6]),
        ("max(@, @)", "max", 8, &[0, 0]),
    ];
    if depth == 0 || rng.u8(..6) == 0 {
        let leaf = rng.choice(["x", "or", "2", "0.5"]).unwrap();
        return (leaf.into(), leaf.into());
    }
    let &(template, name, power, needs) = rng.choice(FORMS).unwrap();
    let (texts, operands): (Vec<_>, Vec<_>) =
        needs.iter().map(|&need| expression(rng, depth - 1, need)).unzip();
    let is_condition = |operand: &String| {
        ["Or(", "And(", "LessEqual(", "NotEqual(", "Not("].iter().any(|it| operand.starts_with(it))
    };
    let may_be_xor = name == "Pow" && operands.iter().all(is_condition);
    let template = if may_be_xor { "@**@" } else { template };
    let text = texts.iter().fold(template.to_owned(), |text, part| text.replacen('@', part, 1));
    let text = if power < least { format!("({text})") } else { text };
    (text, format!("{name}({})", operands.join(", ")))
}

#[test]
fn printed_trees_parse_back() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..3000 {
        let (text, expected) = expression(&mut rng, 5, 0);
        assert_eq!(meaning(&text), expected, "{text}");
    }
}

fn soup(rng: &mut Rng) -> String {
    const PIECES: &str = "x y α μ µ e d not or and sin max if f 1 2. .5 1e 0x _ ( ( ) ) [ ] , , ; + - * / % ^ \
                          { { } } @ while for in else break return .x < > = = ! & | ? : . # \\ -> − · ² ≤ （ \u{feff} \u{200d} \u{2028} \u{a0} \r \n \n";
    let length = rng.usize(..10);
    if rng.u8(..8) == 0 {
        let bytes: Vec<_> = (0..length).map(|_| rng.u8(..)).collect();
        return String::from_utf8_lossy(&bytes).into();
    }
    let pieces: Vec<_> = PIECES.split(' ').chain([" "; 6]).chain(["\n     "; 3]).collect();
    (0..length).map(|_| pieces[rng.usize(..pieces.len())]).collect()
}

#[test]
fn any_text_gives_a_sound_graph_or_a_located_error() {
    let mut rng = Rng::with_seed(2);
    let mut accepted = 0;
    for _ in 0..100_000 {
        let (source, random_signature) = (soup(&mut rng), soup(&mut rng));
        let signature = rng.choice([None, Some("x, α; y"), Some(&*random_signature)]).unwrap();
        match resolve(&source, signature) {
            Ok(graph) => {
                accepted += 1;
                assert!(!graph.outputs.is_empty(), "{source:?}");
                for (index, node) in graph.nodes().iter().enumerate() {
                    assert!(!node.span.of(&source).is_empty(), "{source:?}");
                    assert!(graph.operands(node).iter().all(|id| id.index() < index), "{source:?}");
                }
            }
            Err(error) => {
                assert_eq!(error.message().lines().count(), 1, "{source:?}");
                match error.place() {
                    Some(at) => assert!(source.get(at.offset..at.offset + at.length).is_some()),
                    None => assert!(error.message().ends_with("in the signature"), "{source:?}"),
                }
            }
        }
    }
    assert!(accepted > 1000, "only {accepted} texts were accepted");
}
