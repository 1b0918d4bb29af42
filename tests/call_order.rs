//! The order of impure calls, against the rule of `docs/host-functions.md` worked out by hand.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use hotexpr::{Evaluator, HostFunction, HostOperation, Number, Operation, Options, Program};

use crate::common::Engines;

thread_local! {
    static LOG: RefCell<Vec<usize>> = const { RefCell::new(Vec::new()) };
}

/// `note(k, u)` is the call that is written `k`th. It gives 0 or 1.
fn note(place: f64, argument: f64) -> f64 {
    LOG.with_borrow_mut(|log| log.push(place as usize));
    (place + argument).rem_euclid(2.0)
}

fn host_note() -> HostFunction {
    HostFunction::new("note", 2..=2, |x, results| {
        results[0] = note(x[0], x[1]);
        true
    })
}

#[derive(Clone, Copy)]
struct Plain(f64);

impl Number for Plain {
    const NAME: &str = "plain";

    fn from_f64(value: f64) -> Self {
        Self(value)
    }

    fn to_f64(self) -> f64 {
        self.0
    }

    fn operation(name: &str) -> Option<Operation<Self>> {
        match name {
            "-" => Some(|x| Self(x[0].0 - x[1].0)),
            "==" => Some(|x| Self((x[0].0 == x[1].0).into())),
            "!=" => Some(|x| Self((x[0].0 != x[1].0).into())),
            _ => None,
        }
    }

    fn host_function(_: &str) -> Option<HostOperation<Self>> {
        Some(|x, results| {
            results[0] = Self(note(x[0].0, x[1].0));
            true
        })
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Input(usize),
    Number(u8),
    Call(usize),
    Minus,
    Not,
    And,
    Or,
    If,
}

/// The conditions around a use, from the outermost, each with the side that it lies on.
type Branch = Vec<(usize, bool)>;
/// The term of a call, and the branch that it waits for.
type Turn = (usize, Branch);

#[derive(Default)]
struct Case {
    /// Operands come first, and so do the calls that are written first.
    terms: Vec<(Kind, Vec<usize>)>,
    texts: Vec<String>,
    /// The branches that use each term.
    uses: Vec<BTreeSet<Branch>>,
}

impl Case {
    /// Definitions with calls, and then a function whose arguments are calls.
    fn draw(rng: &mut Rng) -> (Self, String) {
        let (mut case, mut named, mut source) = (Self::default(), Vec::new(), String::new());
        for _ in 0..rng.usize(..4) {
            let value = match rng.bool() {
                true => case.call(rng, &named),
                false => case.expression(rng, &named, 2),
            };
            source += &format!("t{value}_{} = {}\n", named.len(), case.texts[value]);
            named.push((value, format!("t{value}_{}", named.len())));
        }
        let calls: Vec<_> = (0..rng.usize(2..6)).map(|_| case.call(rng, &named)).collect();
        let arguments: Vec<_> = calls.iter().map(|&call| case.texts[call].clone()).collect();
        let params: Vec<_> = calls.iter().map(|call| format!("p{call}")).collect();
        named.extend(calls.into_iter().zip(params.clone()));
        let body = case.expression(rng, &named, 4);
        source += &format!("g({}) = {}\n", params.join(", "), case.texts[body]);
        source += &format!("g({})", arguments.join(", "));
        case.find_uses(body);
        (case, source)
    }

    fn add(&mut self, kind: Kind, operands: Vec<usize>, text: String) -> usize {
        self.terms.push((kind, operands));
        self.texts.push(text);
        self.terms.len() - 1
    }

    fn call(&mut self, rng: &mut Rng, named: &[(usize, String)]) -> usize {
        let (argument, text) = self.operand(rng, named, 1);
        let place = self.terms.len();
        self.add(Kind::Call(place), vec![argument], format!("note({place}, {text})"))
    }

    fn operand(&mut self, rng: &mut Rng, named: &[(usize, String)], depth: u8) -> (usize, String) {
        let (input, number) = (rng.usize(..2), rng.u8(..2));
        let term = match rng.u8(..12) {
            0..7 if depth > 0 => self.expression(rng, named, depth),
            0 => self.add(Kind::Number(number), vec![], number.to_string()),
            1..10 if !named.is_empty() => return rng.choice(named).unwrap().clone(),
            _ => self.add(Kind::Input(input), vec![], ["x", "y"][input].into()),
        };
        (term, self.texts[term].clone())
    }

    fn expression(&mut self, rng: &mut Rng, named: &[(usize, String)], depth: u8) -> usize {
        let (kind, pattern) = rng
            .choice([
                (Kind::Minus, "(@ - @)"),
                (Kind::Minus, "(@ - @)"),
                (Kind::Not, "(not @)"),
                (Kind::And, "(@ and @)"),
                (Kind::Or, "(@ or @)"),
                (Kind::If, "if(@, @, @)"),
                (Kind::If, "if(@, @, @)"),
            ])
            .unwrap();
        let (mut operands, mut text) = (Vec::new(), pattern.to_string());
        while text.contains('@') {
            let (operand, spelled) = self.operand(rng, named, depth - 1);
            operands.push(operand);
            text = text.replacen('@', &spelled, 1);
        }
        if matches!(kind, Kind::And | Kind::Or | Kind::If) {
            operands[0] = (0..).find(|&other| self.are_alike(other, operands[0])).unwrap();
        }
        self.add(kind, operands, text)
    }

    fn are_alike(&self, a: usize, b: usize) -> bool {
        let [(kind, these), (other, those)] = [&self.terms[a], &self.terms[b]];
        kind == other && these.iter().zip(those).all(|(&a, &b)| self.are_alike(a, b))
    }

    /// Each operand of a term in `branch`, with the branch that uses it.
    fn operands(&self, term: usize, branch: &Branch) -> Vec<(usize, Branch)> {
        let (kind, operands) = &self.terms[term];
        let side = |position| match (kind, position) {
            (Kind::And | Kind::If, 1) => Some((operands[0], true)),
            (Kind::Or, 1) | (Kind::If, 2) => Some((operands[0], false)),
            _ => None,
        };
        let within = |position| branch.iter().copied().chain(side(position)).collect();
        operands.iter().enumerate().map(|(position, &it)| (it, within(position))).collect()
    }

    fn find_uses(&mut self, output: usize) {
        self.uses = vec![BTreeSet::new(); self.terms.len()];
        self.uses[output].insert(Vec::new());
        for term in (0..=output).rev() {
            let mut uses = self.uses[term].clone();
            while let Some(outside) = uses.iter().find_map(|branch| {
                let (&(condition, side), outside) = branch.split_last()?;
                let opposite = [outside, &[(condition, !side)]].concat();
                (uses.contains(&opposite) && !uses.contains(outside)).then(|| outside.to_vec())
            }) {
                uses.insert(outside);
            }
            let is_outermost = |it: &&Branch| !(0..it.len()).any(|end| uses.contains(&it[..end]));
            self.uses[term] = uses.iter().filter(is_outermost).cloned().collect();
            for branch in self.uses[term].clone() {
                for (operand, inner) in self.operands(term, &branch) {
                    self.uses[operand].insert(inner);
                }
            }
        }
    }

    /// The turns of the calls in a term that `branch` uses.
    fn turns_in(&self, term: usize, branch: &[(usize, bool)]) -> Vec<Turn> {
        let home = self.uses[term].iter().find(|it| branch.starts_with(it)).unwrap();
        if let Kind::Call(_) = self.terms[term].0 {
            return vec![(term, home.clone())];
        }
        self.operands(term, home).iter().flat_map(|(it, inner)| self.turns_in(*it, inner)).collect()
    }

    fn turns(&self) -> Vec<Turn> {
        let mut waiting = BTreeMap::new();
        for (term, (kind, operands)) in self.terms.iter().enumerate() {
            for branch in self.uses[term].iter().filter(|_| matches!(kind, Kind::Call(_))) {
                let mut awaited = self.turns_in(operands[0], branch);
                for (depth, &(condition, _)) in branch.iter().enumerate() {
                    awaited.extend(self.turns_in(condition, &branch[..depth]));
                }
                waiting.insert((term, branch.clone()), awaited);
            }
        }
        let mut turns = Vec::new();
        while !waiting.is_empty() {
            let ready = waiting.iter().filter(|it| it.1.iter().all(|turn| turns.contains(turn)));
            let mut ready: Vec<Turn> = ready.map(|it| it.0.clone()).collect();
            let first = ready[0].0;
            ready.retain(|turn| turn.0 == first);
            waiting.retain(|turn, _| !ready.contains(turn));
            turns.extend(ready);
        }
        turns
    }

    fn value(&self, term: usize, point: [f64; 2]) -> f64 {
        let (kind, operands) = &self.terms[term];
        let of = |position: usize| self.value(operands[position], point);
        match *kind {
            Kind::Input(index) => point[index],
            Kind::Number(number) => number.into(),
            Kind::Call(place) => (place as f64 + of(0)).rem_euclid(2.0),
            Kind::Minus => of(0) - of(1),
            Kind::Not => (of(0) == 0.0).into(),
            Kind::And => (of(0) != 0.0 && of(1) != 0.0).into(),
            Kind::Or => (of(0) != 0.0 || of(1) != 0.0).into(),
            Kind::If => of(if of(0) != 0.0 { 1 } else { 2 }),
        }
    }

    fn calls_at(&self, point: [f64; 2]) -> Vec<usize> {
        let mut calls = Vec::new();
        for (call, branch) in self.turns() {
            let is_taken = branch.iter().all(|&(it, side)| (self.value(it, point) != 0.0) == side);
            calls.extend((is_taken && !calls.contains(&call)).then_some(call));
        }
        calls
    }
}

/// Every way to evaluate `source` at each point must make these calls and give this value.
fn compile(source: &str, options: &Options) -> hotexpr::Result<Program> {
    let mut options = options.clone();
    options.functions.add(host_note())?;
    Program::compile_with(source, Some("x, y"), &options)
}

fn check(source: &str, expected: &[([f64; 2], Vec<usize>, f64)]) {
    let plainly = |source| {
        compile(source, &Options::default()).unwrap_or_else(|error| panic!("{}", error.report()))
    };
    let program = plainly(source);
    let text = program.export("formula", "").unwrap();
    let (printed, mut engines) =
        (plainly(&text), Engines::<f64>::of(|options| compile(source, options)).unwrap());
    let evaluator = Evaluator::<Plain>::new(&program).unwrap();
    for (point, calls, value) in expected {
        let context = format!("at {point:?} of\n{source}");
        let runs = engines.eval_each(&[point.to_vec()], &[]).unwrap();
        assert_eq!(LOG.take(), calls.repeat(runs.len()), "engines {context}");
        runs.iter().for_each(|(name, rows)| assert_eq!(rows[0][0], *value, "{name} {context}"));
        let (mut checked, mut plain) = ([0.0], [Plain(0.0)]);
        program.eval_checked(point, &[], &mut checked).unwrap();
        assert_eq!((&LOG.take(), checked[0]), (calls, *value), "checked {context}");
        evaluator.eval(&point.map(Plain), &[], &mut plain).unwrap();
        assert_eq!((&LOG.take(), plain[0].0), (calls, *value), "evaluator {context}");
        printed.eval(point, &[], &mut checked).unwrap();
        assert_eq!((&LOG.take(), checked[0]), (calls, *value), "{text}\nprinted {context}");
    }
}

#[test]
fn random_programs_follow_the_rule() {
    let (mut delayed, mut shared) = (0, 0);
    for seed in 0..250 {
        let (case, source) = Case::draw(&mut Rng::with_seed(seed));
        let expected = [[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]]
            .map(|point| (point, case.calls_at(point), case.value(case.terms.len() - 1, point)));
        check(&source, &expected);
        let turns = case.turns();
        delayed += usize::from(expected.iter().any(|it| !it.1.is_sorted()));
        shared += usize::from(turns.len() > BTreeSet::from_iter(turns.iter().map(|it| it.0)).len());
    }
    assert!(delayed > 20 && shared > 20, "{delayed} delay a call, and {shared} share one");
}

#[test]
fn a_condition_that_is_written_again_makes_no_further_turn() {
    let source = "r = note(1, 0); sum([if(x > 0, r, k) for k in range(5000)])";
    let mut options = Options::default();
    options.functions.add(host_note()).unwrap();
    let (program, mut value) = (Program::compile_with(source, Some("x"), &options).unwrap(), [0.0]);
    program.eval(&[1.0], &[], &mut value).unwrap();
    assert_eq!((LOG.take(), value), (vec![1], [5000.0]));
}

#[test]
fn statements_of_blocks_take_their_turns_as_written() {
    for source in [
        "note(1, 0) - { v = note(2, 0); v - v }",
        "a = note(1, 0); { unused = note(2, 0); a }",
        "a = note(1, 0); b = note(2, 0); { while b == 0 { b = a - b }; b }",
    ] {
        check(source, &[([1.0, 0.0], vec![1, 2], 1.0)]);
    }
}

#[test]
fn many_exits_do_not_repeat_the_calls_before_them() {
    for leave in ["break", "return s"] {
        let source = |turns: usize| {
            format!(
                "{{ s = 0; for k in range({turns}) {{ s -= note(k, s); if s == x {{ {leave} }} }}; s }}"
            )
        };
        check(&source(40), &[([-2.0, 0.0], vec![0, 1, 2], -2.0)]);
        let size = |turns| {
            let tape = compile(&source(turns), &Options::default()).unwrap().tape().unwrap();
            tape.operation_counts().iter().map(|count| count.1).sum::<usize>()
        };
        assert!(size(1000) < 5 * size(250), "{leave}");
    }
}

#[test]
fn a_call_ahead_of_a_loop_waits_for_the_conditions_that_do_not_change() {
    let source =
        "r = note(1, 0); { s = 0; k = 0; while k != x { k -= 0 - 1; if y != 0 { s -= r } }; s }";
    check(
        source,
        &[([0.0, 1.0], vec![], 0.0), ([2.0, 0.0], vec![], 0.0), ([2.0, 1.0], vec![1], -2.0)],
    );
}

#[test]
fn a_loop_waits_for_a_call_in_its_condition() {
    let source = "{ s = 0; for k in range(x) { if k == 0 and y { s -= 1 } }
        if note(1, y) { while x { s -= 1 } }; s }";
    let (mut options, mut value) = (Options::default(), [0.0]);
    options.max_iterations = u64::MAX;
    compile(source, &options).unwrap().eval(&[1.0, 1.0], &[], &mut value).unwrap();
    assert_eq!((LOG.take(), value), (vec![1], [-1.0]));
}

#[test]
fn a_call_gets_nothing_from_a_loop_that_was_cut_short() {
    let source = "r = note(1, { v = x; while v != 0 { v -= 1 }; v })
        { s = 0; for k in range(y) { if k == 5 { s -= r } }; s }";
    let (mut options, mut value) = (Options::default(), [1.0]);
    options.max_iterations = 100;
    let program = compile(source, &options).unwrap();
    program.eval(&[-1.0, 2.0], &[], &mut value).unwrap();
    assert_eq!((LOG.take(), value), (vec![], [0.0]));
    assert!(program.eval(&[-1.0, 9.0], &[], &mut value).is_err() && LOG.take().is_empty());
}

#[test]
fn a_mask_asks_no_condition_that_the_program_skips() {
    let source = "{ if y { for k in range(3) { while 1 { if x { break }; return 0 }
        note(k, 0); if require(0, 0, 'no') {} } }; 0 }";
    check(source, &[([1.0, 0.0], vec![], 0.0)]);
}

#[test]
fn the_test_of_a_loop_that_is_skipped_makes_no_call() {
    let source = "{ s = 0; for k in range(y) { if x { v = 0
        while { t = note(1, k + v); while t > 9 { t -= 1 }; 0 } { v += 1; s = 1 }
        if y > 1 { continue } } }; s }";
    let (mut options, mut note, mut value) = (Options::default(), host_note(), [1.0]);
    note.pure = true;
    options.functions.add(note).unwrap();
    let program = Program::compile_with(source, Some("x, y"), &options).unwrap();
    program.eval(&[0.0, 2.0], &[], &mut value).unwrap();
    assert_eq!((LOG.take(), value), (vec![], [0.0]));
}

#[test]
fn each_of_many_branches_gets_a_whole_copy_of_a_loop() {
    let source = "r = note(1, 0); { z = y; for i in range(2) { if y { continue }
        for j in range(4) { for k in range(x) { if x { z = 0 } else { return r } } } }; z }";
    let mut value = [1.0];
    compile(source, &Options::default()).unwrap().eval(&[2.0, 0.0], &[], &mut value).unwrap();
    assert_eq!(value, [0.0]);
}

#[test]
fn any_number_of_branches_share_a_call_that_earlier_ones_decide() {
    let turns = |body: &str| {
        format!("{{ b = y; for m in [*range(3)] {{ for k in [*range(60)] {{ {body} }} }}; b }}")
    };
    let guarded = turns("if m != x { if k == 0 or k == 1 { b = note(k, b) } else { break } }");
    check(&guarded, &[([1.0, 0.0], vec![0, 1, 0, 1], 0.0)]);
    let summed =
        "{ s = 0; for k in [*range(3000)] { if k == x { return 0 }; s -= note(k, 0) }; s }";
    let shared = "r = note(1, 0); sum([if(x > k, r, 0) for k in [*range(5000)]])";
    let looped = "r = note(1, 0); sum([if(x > k, r, 0) for k in range(500)])";
    for pure in [false, true] {
        let (mut options, mut note) = (Options::default(), host_note());
        note.pure = pure;
        options.functions.add(note).unwrap();
        for (source, x, calls, expected) in [
            (&*guarded, 1.0, &[0, 1, 0, 1][..], 0.0),
            (summed, 3.0, &[0, 1, 2], 0.0),
            (shared, 2.5, &[1], 3.0),
            (shared, 0.0, &[], 0.0),
            (looped, 0.0, &[], 0.0),
        ] {
            let mut value = [0.0];
            let program = Program::compile_with(source, Some("x, y"), &options).unwrap();
            program.eval(&[x, 0.0], &[], &mut value).unwrap();
            assert_eq!((&*LOG.take(), value), (calls, [expected]), "{source}");
        }
    }
}

#[test]
fn a_pure_call_in_a_loop_that_returns_early_has_a_derivative() {
    let mut options = Options::default();
    let mut product = HostFunction::new("product", 2..=2, |x, results| {
        results[0] = x[0] * x[1];
        true
    })
    .with_derivative(|x, slopes| {
        slopes.copy_from_slice(&[x[1], x[0]]);
        true
    });
    product.pure = true;
    options.functions.add(product).unwrap();
    let source = "{ u = x; v = product(x, x); for k in range(8) {
        w = u; v /= sqrt(y); if w < 0.5 { u *= v; return product(w, 3) } }; x }";
    let slopes = compile(source, &options).unwrap().jacobian(None).unwrap();
    for (x, slope) in [(0.25, 3.0), (2.0, 1.0)] {
        let mut found = [0.0; 2];
        slopes.eval(&[x, 4.0], &[], &mut found).unwrap();
        assert_eq!(found, [slope, 0.0]);
    }
}

#[test]
fn deep_branches_and_many_branches() {
    let (nest, unnest) = ("if(x, ".repeat(20), ", b)".repeat(20));
    let source = format!(
        "g(a, b, c) = c - {nest}if(c, a, 0){unnest}; g(note(1, 0), note(2, 0), note(3, 0))"
    );
    check(&source, &[([1.0, 0.0], vec![3, 1], 0.0), ([0.0, 0.0], vec![2, 3], 1.0)]);

    let mut options = Options::default();
    options.functions.add(host_note()).unwrap();
    let source = "r = note(1, 0); sum([if(x > k, r, 0) for k in range(4000)])";
    let (program, mut value) = (Program::compile_with(source, Some("x"), &options).unwrap(), [0.0]);
    program.eval(&[2.5], &[], &mut value).unwrap();
    assert_eq!((LOG.take(), value), (vec![1], [3.0]));
}

#[test]
fn calls_that_wait_for_the_same_one_stay_as_written() {
    for (body, calls, value) in [
        ("(d - a) and (c - b)", &[1, 4, 2, 3][..], 1.0),
        ("if(c, b - a, 0) - d", &[3, 1, 2, 4], -1.0),
        ("if(d, a - b, a) - c", &[1, 3, 4], 0.0),
        ("if(x, c and a, a and c) - b", &[2, 3, 1], 1.0),
        ("if(d, 0, a) - if(d, a, 0) - b", &[1, 2, 4], 1.0),
        ("ifnan(c, a) - ifnan(nan, b) - d", &[2, 3, 4], 1.0),
    ] {
        let source =
            format!("g(a, b, c, d) = {body}; g(note(1, 0), note(2, 0), note(3, 0), note(4, 0))");
        check(&source, &[([1.0, 0.0], calls.to_vec(), value)]);
    }
}
