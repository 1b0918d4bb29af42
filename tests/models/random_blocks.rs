//! Random blocks give what running their statements one by one gives. `HOTEXPR_SEEDS` sets how
//! many.

use fastrand::Rng;

use super::engines_with;
use crate::common::bits;

/// The inputs, the parameter, three locals, and from `FIRST_INNER` on the variables of loops.
const NAMES: [&str; 7] = ["x", "y", "i", "n", "a", "b", "c"];
const LOCALS: std::ops::Range<usize> = 4..7;
const FIRST_INNER: usize = NAMES.len();

enum Expression {
    Number(f64),
    Name(usize),
    /// An element of the local `u`.
    Element(Box<Expression>),
    Binary(&'static str, Box<[Expression; 2]>),
    Require(Box<[Expression; 2]>),
    Block(Vec<Statement>, Box<Expression>),
    /// One of the `GUARDED_CALLS`, and its argument.
    Guarded(&'static str, Box<Expression>),
}

/// Each is half of `$` if that is 0, 1, 2 or 3, and else 0. For those others `half` may never end.
const GUARDED_CALLS: [&str; 6] = [
    "(fits($) ? half($) : 0)",
    "if(!fits($), 0, half($))",
    "(fits($) and half($) ? half($) : 0)",
    "{ if !fits($) { return 0 }; half($) }",
    "sum([half($) for j in range(2) if j*fits($)])",
    "sum([j*fits($) == 1 ? half($) : 0 for j in range(n + 2)])",
];
const FUNCTIONS: &str = "half(s) = { t = 0; while s != 0 { s -= 1; t += 0.5 }; t }
fits(s) = s >= 0 and s <= 3 and s % 1 == 0";

enum Statement {
    Assign(usize, Expression),
    Swap(usize, usize, Expression),
    AddToElement(Expression, Expression),
    If(Expression, Vec<Statement>, Vec<Statement>),
    /// A counter, which starts at 0 and is raised first, keeps it short.
    While(usize, Option<Expression>, Vec<Statement>),
    For(usize, Expression, Vec<Statement>),
    /// A loop that adds to a local, and never ends unless its start is whole and not negative.
    Countdown(usize, Expression),
    Break,
    Continue,
    Return(Expression),
}
use {Expression::*, Statement::*};

fn name(index: usize) -> String {
    NAMES.get(index).map_or(format!("k{index}"), |&name| name.into())
}

fn binary(sign: &'static str, a: Expression, b: Expression) -> Expression {
    Binary(sign, Box::new([a, b]))
}

struct Generator {
    rng: Rng,
    /// How many names are in scope.
    names: usize,
    is_in_loop: bool,
}

impl Generator {
    fn value(&mut self, depth: u32) -> Expression {
        match self.rng.u8(..if depth == 0 { 4 } else { 9 }) {
            0 => Number(f64::from(self.rng.u8(..8)) / 2.0),
            1 | 2 => Name(self.rng.usize(..self.names)),
            3 => Element(Box::new(self.index())),
            4 if self.rng.u8(..3) == 0 => {
                let outer = std::mem::take(&mut self.is_in_loop);
                let block = Block(self.statements(depth - 1), Box::new(self.value(0)));
                self.is_in_loop = outer;
                block
            }
            5 if self.rng.bool() => binary("+", self.guarded_call(), self.guarded_call()),
            _ => {
                let sign = self.rng.choice(["+", "-", "*", "+"]).unwrap();
                binary(sign, self.value(depth - 1), self.value(depth - 1))
            }
        }
    }

    /// So few arguments make equal calls meet.
    fn guarded_call(&mut self) -> Expression {
        let start = binary("-", Name(self.names.min(FIRST_INNER + 1) - 1), Name(0));
        Guarded(self.rng.choice(GUARDED_CALLS).unwrap(), Box::new(start))
    }

    fn index(&mut self) -> Expression {
        match self.rng.u8(..3) {
            0 => Number(self.rng.u8(..3).into()),
            1 if self.names > FIRST_INNER => binary("%", Name(self.names - 1), Number(3.0)),
            _ => Name(2),
        }
    }

    fn condition(&mut self) -> Expression {
        let sign = self.rng.choice(["<", ">", "<", ">", "==", "!="]).unwrap();
        binary(sign, Name(self.rng.usize(..self.names)), self.value(1))
    }

    fn body(&mut self, depth: u32) -> Vec<Statement> {
        let outer = std::mem::replace(&mut self.is_in_loop, true);
        self.names += 1;
        let body = self.statements(depth);
        (self.names, self.is_in_loop) = (self.names - 1, outer);
        body
    }

    fn statements(&mut self, depth: u32) -> Vec<Statement> {
        let mut statements = Vec::new();
        for _ in 0..self.rng.usize(..5) {
            match self.rng.u8(..6) {
                0 => statements.extend(self.countdown()),
                _ => statements.push(self.statement(depth)),
            }
        }
        statements
    }

    /// One that would not end for the points that skip it.
    fn countdown(&mut self) -> Vec<Statement> {
        let (name, bound) = (self.rng.usize(..self.names), self.rng.usize(..self.names));
        let start = || binary("-", Name(name), Name(bound));
        let is_unfit = binary("!=", binary("%", start(), Number(1.0)), Number(0.0));
        let is_outside = |sign, limit| binary(sign, start(), Number(limit));
        let skips =
            binary("or", binary("or", is_outside("<", 0.0), is_outside(">", 3.0)), is_unfit);
        let local = self.rng.usize(LOCALS);
        match self.rng.u8(..3) {
            0 => vec![If(skips, Vec::new(), vec![Countdown(local, start())])],
            1 => vec![If(skips, vec![self.exit()], Vec::new()), Countdown(local, start())],
            _ => {
                let skips_too = binary("or", self.condition(), skips);
                vec![If(skips_too, vec![self.exit()], Vec::new()), Countdown(local, start())]
            }
        }
    }

    fn exit(&mut self) -> Statement {
        match self.rng.u8(..if self.is_in_loop { 5 } else { 1 }) {
            0 => Return(self.value(1)),
            1 | 2 => Break,
            _ => Continue,
        }
    }

    fn statement(&mut self, depth: u32) -> Statement {
        let local = self.rng.usize(LOCALS);
        match self.rng.u8(..if depth == 0 { 12 } else { 24 }) {
            0..=4 => Assign(local, self.value(depth.min(2))),
            5 => Swap(local, LOCALS.start + local % LOCALS.len(), self.value(1)),
            6 => AddToElement(self.index(), self.value(1)),
            7 if self.rng.bool() => {
                let holds = binary("!=", Name(self.rng.usize(..self.names)), Number(2.0));
                Assign(local, Require(Box::new([holds, self.value(1)])))
            }
            8 if self.rng.u8(..3) == 0 => self.exit(),
            7..=11 => If(self.condition(), vec![self.exit()], Vec::new()),
            12..=15 => If(self.condition(), self.statements(depth - 1), self.statements(depth - 1)),
            16..=18 => {
                While(self.names, self.rng.bool().then(|| self.condition()), self.body(depth - 1))
            }
            _ => {
                let end = match self.rng.u8(..6) {
                    0 => Number(self.rng.u8(17..20).into()),
                    1 | 2 => Number(self.rng.u8(..4).into()),
                    3 if self.names > FIRST_INNER => Name(self.names - 1),
                    _ => Name(self.rng.usize(2..4)),
                };
                For(self.names, end, self.body(depth - 1))
            }
        }
    }
}

fn text(expression: &Expression) -> String {
    match expression {
        Number(value) => value.to_string(),
        Name(index) => name(*index),
        Element(index) => format!("u[{}]", text(index)),
        Binary(sign, sides) => format!("({} {sign} {})", text(&sides[0]), text(&sides[1])),
        Require(parts) => format!("require({}, {}, 'no')", text(&parts[0]), text(&parts[1])),
        Guarded(call, start) => call.replace('$', &text(start)),
        Block(statements, value) => format!("{{\n{}{}\n}}", lines(statements), text(value)),
    }
}

fn lines(statements: &[Statement]) -> String {
    let line = |statement: &Statement| match statement {
        Assign(target, value) => format!("{} = {}", name(*target), text(value)),
        Swap(a, b, value) => format!("{0}, {1} = {2}, {0}", name(*a), name(*b), text(value)),
        AddToElement(index, value) => format!("u[{}] += {}", text(index), text(value)),
        If(test, yes, no) => {
            format!("if {} {{\n{}}} else {{\n{}}}", text(test), lines(yes), lines(no))
        }
        While(counter, test, body) => {
            let (test, body) = (test.as_ref().map_or("true".into(), text), lines(body));
            format!(
                "{0} = 0\nwhile {test} {{\nif {0} > 3 {{ break }}\n{0} += 1\n{body}}}",
                name(*counter)
            )
        }
        For(counter, end, body) => {
            format!("for {} in range({}) {{\n{}}}", name(*counter), text(end), lines(body))
        }
        Countdown(local, start) => format!(
            "{} += {{ s = {}; t = 0; while s != 0 {{ s -= 1; t += 0.5 }}; t }}",
            name(*local),
            text(start)
        ),
        Break => "break".into(),
        Continue => "continue".into(),
        Return(value) => format!("return {}", text(value)),
    };
    statements.iter().map(|statement| line(statement) + "\n").collect()
}

#[derive(Clone)]
struct Machine {
    values: [f64; 16],
    u: [f64; 3],
}

enum Jump {
    OutOfLoop,
    OutOfTurn,
    OutOfBlock(f64),
    Failure,
}

impl Machine {
    fn element(&mut self, index: f64) -> Option<&mut f64> {
        self.u.get_mut(index as usize).filter(|_| index >= 0.0 && index.fract() == 0.0)
    }

    fn value(&mut self, expression: &Expression) -> Result<f64, Jump> {
        Ok(match expression {
            Number(value) => *value,
            Name(index) => self.values[*index],
            Element(index) => {
                let index = self.value(index)?;
                self.element(index).map_or(f64::NAN, |element| *element)
            }
            Binary(sign, sides) => match (*sign, self.value(&sides[0])?, self.value(&sides[1])?) {
                ("+", a, b) => a + b,
                ("-", a, b) => a - b,
                ("*", a, b) => a * b,
                ("%", a, b) => a % b,
                ("<", a, b) => (a < b).into(),
                (">", a, b) => (a > b).into(),
                ("or", a, b) => (a != 0.0 || b != 0.0).into(),
                ("==", a, b) => (a == b).into(),
                (_, a, b) => (a != b).into(),
            },
            Require(parts) if self.value(&parts[0])? == 0.0 => return Err(Jump::Failure),
            Require(parts) => self.value(&parts[1])?,
            Guarded(_, start) => {
                let start = self.value(start)?;
                if [1.0, 2.0, 3.0].contains(&start) { start / 2.0 } else { 0.0 }
            }
            Block(statements, value) => {
                let mut inner = self.clone();
                match inner.run(statements) {
                    Err(Jump::OutOfBlock(value)) => value,
                    finished => finished.and_then(|()| inner.value(value))?,
                }
            }
        })
    }

    /// Says whether the loop goes on.
    fn turn(&mut self, body: &[Statement]) -> Result<bool, Jump> {
        match self.run(body) {
            Ok(()) | Err(Jump::OutOfTurn) => Ok(true),
            Err(Jump::OutOfLoop) => Ok(false),
            Err(further) => Err(further),
        }
    }

    fn run(&mut self, statements: &[Statement]) -> Result<(), Jump> {
        for statement in statements {
            match statement {
                Assign(target, value) => self.values[*target] = self.value(value)?,
                Swap(a, b, value) => {
                    (self.values[*a], self.values[*b]) = (self.value(value)?, self.values[*a]);
                }
                AddToElement(index, value) => {
                    let (index, value) = (self.value(index)?, self.value(value)?);
                    self.element(index).into_iter().for_each(|element| *element += value);
                }
                If(test, yes, no) => {
                    let holds = self.value(test)? != 0.0;
                    self.run(if holds { yes } else { no })?;
                }
                While(counter, test, body) => {
                    self.values[*counter] = 0.0;
                    while test.as_ref().map_or(Ok(1.0), |test| self.value(test))? != 0.0
                        && self.values[*counter] <= 3.0
                    {
                        self.values[*counter] += 1.0;
                        if !self.turn(body)? {
                            break;
                        }
                    }
                }
                For(counter, end, body) => {
                    for count in 0..self.value(end)?.ceil() as u32 {
                        self.values[*counter] = count.into();
                        if !self.turn(body)? {
                            break;
                        }
                    }
                }
                Countdown(local, start) => self.values[*local] += 0.0 + self.value(start)? / 2.0,
                Break => return Err(Jump::OutOfLoop),
                Continue => return Err(Jump::OutOfTurn),
                Return(value) => return Err(Jump::OutOfBlock(self.value(value)?)),
            }
        }
        Ok(())
    }
}

pub const SIGNATURE: &str = "x, y, i; n";
/// No point needs so many turns, unless a loop runs where it is skipped.
pub const BUDGET: u64 = 200_000;

/// A block, its program, points, and the parameter.
fn draw(seed: u64) -> (Expression, String, Vec<Vec<f64>>, f64) {
    let mut generator =
        Generator { rng: Rng::with_seed(seed), names: FIRST_INNER, is_in_loop: false };
    let statements = (0..3).map(|_| generator.statement(3)).collect();
    let terms = LOCALS.map(Name).chain([0.0, 1.0, 2.0].map(|at| Element(Box::new(Number(at)))));
    let total = terms.reduce(|sum, term| binary("+", binary("*", sum, Number(3.0)), term));
    let block = Block(statements, Box::new(total.unwrap()));
    let source = format!("{FUNCTIONS}\na = x; b = 1; c = 2*y; u = [x, 0.5, n]\n{}", text(&block));

    let rng = &mut generator.rng;
    let n = f64::from(rng.u8(..5));
    let mut half = |range| f64::from(rng.i8(range)) / 2.0;
    let points = Vec::from_iter((0..21).map(|_| vec![half(-6..8), half(-6..8), half(-1..8)]));
    (block, source, points, n)
}

/// A program, and points that end with the parameter.
pub fn sample(seed: u64) -> (String, Vec<Vec<f64>>) {
    let (_, source, mut points, n) = draw(seed);
    points.iter_mut().for_each(|point| point.push(n));
    (source, points)
}

#[test]
fn blocks_run_their_statements_in_order() {
    let count = std::env::var("HOTEXPR_SEEDS").map_or(200, |count| count.parse().unwrap());
    let (mut failures, mut loops) = (0, 0);
    for seed in 0..count {
        let (block, source, points, n) = draw(seed);
        loops += usize::from(source.contains("while"));
        let expect = |point: &Vec<f64>| {
            let ([x, y, i], mut values) = ([point[0], point[1], point[2]], [0.0; 16]);
            values[..FIRST_INNER].copy_from_slice(&[x, y, i, n, x, 1.0, 2.0 * y]);
            Machine { values, u: [x, 0.5, n] }.value(&block).ok()
        };
        let expected = Vec::from_iter(points.iter().map(expect));
        failures += usize::from(expected.contains(&None));
        let mut engines = engines_with::<f64>(&source, SIGNATURE, |it| it.max_iterations = BUDGET);
        for (engine, rows, status) in engines.run_each(&points, &[n]) {
            let context = format!("seed {seed} on {engine}, n = {n}, {status:?}:\n{source}");
            for ((row, expected), point) in rows.iter().zip(&expected).zip(&points) {
                let (got, expected) = (row[0], expected.unwrap_or(f64::NAN));
                assert_eq!(
                    bits(got),
                    bits(expected),
                    "{got} for {expected} at {point:?}, {context}"
                );
            }
            assert_eq!(status.is_err(), expected.contains(&None), "{context}");
        }
    }
    assert!(failures > 5 && loops > 50, "{failures} fail, and {loops} have a while");
}
