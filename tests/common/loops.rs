//! Random loops over the inputs `x` and `y`, the parameters `p` and `n`, and the array `q`.

use std::fmt::Write;

use fastrand::Rng;
use hotexpr::{Array, Options, Program};

use super::Number;

pub const SIGNATURE: &str = "x, y; p, n, q[]";

/// Complex numbers have these too.
pub const ANALYTIC: &[&str] = &["@ + @", "@ - @", "@*@", "@/@", "@^2", "-@", "@/2", "@ + 1"];
pub const REAL: &[&str] = &[
    "min(@, @)",
    "max(@, @)",
    "abs(@)",
    "sqrt(@)",
    "floor(@)",
    "sin(@)",
    "exp(@)",
    "clamp(@, -1, 2)",
    "if(@ < @, @, @)",
    "if(@ > 1, log(@), @)",
    "require(@ < 6, @, \"small\")",
    "q[floor(min(abs(@), size(q) - 1))]",
];
const CONDITIONS: &[&str] = &["@ < @", "@ <= 3", "@ > -2", "@ < 2 and @ > -3", "@ > 1 or @ < @"];

/// One of `patterns`, with a name or, down to `depth`, another operation for each `@`.
fn fill(
    rng: &mut Rng,
    patterns: &[&str],
    operations: &[&str],
    names: &[&str],
    depth: u32,
) -> String {
    let mut parts = rng.choice(patterns).unwrap().split('@');
    let first = parts.next().unwrap().to_owned();
    parts.fold(first, |text, part| match depth > 0 && rng.bool() {
        true => format!("{text}({}){part}", fill(rng, operations, operations, names, depth - 1)),
        false => format!("{text}{}{part}", rng.choice(names).unwrap()),
    })
}

/// A loop that carries `a`, `b` and a count for up to `turns` turns, and its written-out form. That
/// has more outputs after the same three, which reach the values of every turn.
pub fn with_written_out(
    rng: &mut Rng,
    operations: &[&str],
    turns: usize,
    exits: bool,
) -> [String; 2] {
    let names = ["A", "A", "B", "B", "K", "x", "y", "p"];
    let [a, b] = ["+ 0.125", "- 0.375"]
        .map(|shift| format!("({}) {shift}", fill(rng, operations, operations, &names, 2)));
    let condition = match exits {
        true => format!("K < {turns} and ({})", fill(rng, CONDITIONS, operations, &names, 1)),
        false => format!("K < {turns}"),
    };
    let named = |text: &str, suffix: &str| {
        let pairs = [("A", "a"), ("B", "b"), ("K", "k")].into_iter();
        pairs.fold(text.to_owned(), |text, (from, to)| text.replace(from, &format!("{to}{suffix}")))
    };
    let body = format!("while {condition} {{ A, B, K = {a}, {b}, K + 1 }}");
    let looped = named(&format!("{{ A = x/2; B = y - 1; K = 0; {body}; [A, B, K] }}"), "");
    let (mut written, mut reached) =
        ("a0 = x/2; b0 = y - 1; k0 = 0; go0 = 1".to_owned(), String::new());
    for turn in 0..turns {
        let ([a, b, condition], next) =
            ([&a, &b, &condition].map(|text| named(text, &turn.to_string())), turn + 1);
        write!(written, "\ngo{next} = go{turn} and {condition}").unwrap();
        write!(written, "\na{next} = if(go{next}, {a}, a{turn})").unwrap();
        write!(written, "\nb{next} = if(go{next}, {b}, b{turn})").unwrap();
        write!(written, "\nk{next} = if(go{next}, k{turn} + 1, k{turn})").unwrap();
        write!(reached, "; a{turn} == 0; b{turn} == 0").unwrap();
    }
    [looped, format!("{written}\na{turns}; b{turns}; k{turns}{reached}")]
}

/// A block with loops of every kind, in each other and in branches. Some of them never end.
pub fn block(rng: &mut Rng) -> String {
    let count = rng.usize(1..3);
    let body = Vec::from_iter((0..count).map(|_| repetition(rng, 0))).join("\n");
    format!("{{ a = x; b = y; c = 0\n{body}\n[a, b, c] }}")
}

fn term(rng: &mut Rng, patterns: &[&str], depth: u32) -> String {
    let names = ["a", "a", "b", "b", "c", "x", "y", "p", "1"];
    fill(rng, patterns, &[ANALYTIC, REAL].concat(), &names, depth)
}

fn repetition(rng: &mut Rng, depth: u32) -> String {
    let head = match rng.u8(..6) {
        0 => format!("for k{depth} in range(n)"),
        1 => format!("for k{depth} in range(floor(min(abs({}), 5)))", term(rng, &["@"], 0)),
        2 => "while true".to_owned(),
        3 => format!("while c < 12 and ({})", term(rng, CONDITIONS, 1)),
        _ => format!("while {}", term(rng, CONDITIONS, 1)),
    };
    let mut statements = Vec::from_iter((0..rng.usize(1..4)).map(|_| statement(rng, depth)));
    statements.insert(rng.usize(..=statements.len()), "c += 1".to_owned());
    if head == "while true" {
        let exit = format!("if c > 7 or {} {{ break }}", term(rng, CONDITIONS, 0));
        statements.insert(rng.usize(..=statements.len()), exit);
    }
    format!("{head} {{ {} }}", statements.join("; "))
}

fn statement(rng: &mut Rng, depth: u32) -> String {
    let name = ["a", "b"][rng.usize(..2)];
    match rng.u8(..12) {
        0 => format!("if {} {{ break }}", term(rng, CONDITIONS, 1)),
        1 => format!("if {} {{ continue }}", term(rng, CONDITIONS, 0)),
        2 => format!("if {} {{ return [b, c, a] }}", term(rng, CONDITIONS, 0)),
        3 if depth == 0 => repetition(rng, 1),
        4 if depth == 0 => format!("if {} {{ {} }}", term(rng, CONDITIONS, 0), repetition(rng, 1)),
        5 => "a, b = b, a".to_owned(),
        6 => format!("{name} += 0.75"),
        _ => format!("{name} = {}", term(rng, &[ANALYTIC, REAL].concat(), 1)),
    }
}

/// With a budget that an endless loop soon spends.
pub fn compile(source: &str) -> Program {
    let mut options = Options::default();
    options.max_iterations = 60;
    Program::compile_with(source, Some(SIGNATURE), &options)
        .unwrap_or_else(|error| panic!("{}\n{source}", error.report()))
}

/// Binds `q` to numbers that last as long as the tests do.
pub fn bind<T: Number>(program: &Program, shape: &[usize], numbers: &[f64]) {
    let start = Vec::from_iter(numbers.iter().map(|&it| T::of(it))).leak().as_mut_ptr();
    let stride =
        |axis: usize| (shape[axis + 1..].iter().product::<usize>() * size_of::<T>()) as isize;
    let strides = &Vec::from_iter((0..shape.len()).map(stride));
    assert_eq!(numbers.len(), shape.iter().product::<usize>());
    // SAFETY: the numbers are never freed or changed, and a test does not share its programs.
    unsafe { program.bind_array("q", Array { start, shape, strides }).unwrap() };
}

/// [`bind`] to a few numbers.
pub fn bound<T: Number>(program: &Program) -> &Program {
    bind::<T>(program, &[5], &[0.5, -1.0, 3.0, 0.0, 1.25]);
    program
}
