//! The same texts in Debian's muParser and fparser.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use fastrand::Rng;
use hotexpr::{Dialect, Program};
use needs_corpus::needs_corpus;

use super::options;
use crate::common::corpus;
use crate::support::{library_folder, printed};

static MUPARSER: LazyLock<PathBuf> = LazyLock::new(|| build("muparser", "muparser"));
static OUR_MUPARSER: LazyLock<PathBuf> = LazyLock::new(|| build("muparser", "hotexpr"));
static FPARSER: LazyLock<PathBuf> = LazyLock::new(|| build("fparser", "fparser"));

/// fparser takes a power through its logarithm, which puts one of the corpus's values 2e-11 off.
const TOLERANCE: f64 = 1e-10;

fn build(source: &str, library: &str) -> PathBuf {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let program = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{source}-on-{library}"));
    let mut compiler = Command::new("c++");
    compiler.args(["-std=c++17", "-Wall", "-Wextra", "-Werror", "-pedantic"]);
    if library == "hotexpr" {
        compiler
            .arg("-I")
            .arg(root.join("include/hotexpr/muparser"))
            .arg("-L")
            .arg(library_folder());
    }
    compiler.arg(root.join(format!("tests/dialects/{source}.cpp"))).arg(format!("-l{library}"));
    printed(compiler.arg("-o").arg(&program));
    program
}

#[derive(Debug)]
struct Case {
    source: String,
    variables: Vec<(String, f64)>,
}

impl Case {
    fn new(source: &str, point: [f64; 3]) -> Self {
        let variables = ["x", "y", "z"].map(String::from).into_iter().zip(point).collect();
        Self { source: source.into(), variables }
    }

    /// Without `<muParser.h>` in between.
    fn in_dialect(&self, dialect: Dialect) -> Option<Vec<f64>> {
        let (names, point): (Vec<_>, Vec<_>) = self.variables.iter().cloned().unzip();
        let program =
            Program::compile_with(&self.source, Some(&names.join(",")), &options(dialect));
        let program = program.ok()?;
        let mut values = vec![0.0; program.outputs().len()];
        program.eval(&point, &[], &mut values).ok().map(|()| values)
    }
}

/// A line for each case.
fn run(program: &Path, cases: &[Case]) -> Vec<String> {
    let line = |case: &Case| {
        let variables = case.variables.iter().map(|(name, value)| format!(" {name} {value:e}"));
        format!("{}\t{}\n", case.source.replace(['\n', '\t'], " "), String::from_iter(variables))
    };
    let input = program.with_extension(format!("{:?}", std::thread::current().id()));
    std::fs::write(&input, String::from_iter(cases.iter().map(line))).unwrap();
    let mut command = Command::new(program);
    command.env("LD_LIBRARY_PATH", library_folder()).stdin(std::fs::File::open(&input).unwrap());
    let lines = Vec::from_iter(printed(&mut command).lines().map(String::from));
    assert_eq!(lines.len(), cases.len());
    lines
}

fn numbers(line: &str) -> Option<Vec<f64>> {
    line.split_whitespace().map(|word| word.parse().ok()).collect()
}

/// Checks each case that the peer has values for, and returns their count.
fn compare(cases: &[Case], theirs: &[String], ours: impl Fn(usize) -> Option<Vec<f64>>) -> usize {
    let is_near = |(a, b): (&f64, &f64)| {
        a == b || a.is_nan() && b.is_nan() || (a - b).abs() <= TOLERANCE * a.abs().min(b.abs())
    };
    let known = theirs.iter().enumerate().filter_map(|(at, line)| Some((at, numbers(line)?)));
    let faults = Vec::from_iter(known.clone().filter_map(|(at, theirs)| {
        let ours = ours(at).unwrap_or_default();
        let agree = ours.len() == theirs.len() && ours.iter().zip(&theirs).all(is_near);
        (!agree).then(|| format!("{:?}: {ours:?}, not {theirs:?}", cases[at]))
    }));
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    println!("{} of {} were compared", known.clone().count(), cases.len());
    known.count()
}

/// Operands and operators with few brackets, so that precedence decides. Each `@` is a formula.
struct Grammar {
    operands: &'static str,
    operators: &'static str,
}

impl Grammar {
    fn formula(&self, depth: usize, rng: &mut Rng) -> String {
        let pick = |list: &'static str, rng: &mut Rng| {
            let usable = list.split(' ').filter(|it| depth > 0 || !it.contains('@'));
            rng.choice(Vec::from_iter(usable)).unwrap()
        };
        let mut pattern = pick(self.operands, rng).to_owned();
        for _ in 0..rng.usize(..=depth + 1) {
            pattern += &format!(" {} {}", pick(self.operators, rng), pick(self.operands, rng));
        }
        let expand = |c: char| if c == '@' { self.formula(depth - 1, rng) } else { c.into() };
        pattern.chars().map(expand).collect()
    }

    fn cases(&self, count: usize, numbers: &[f64]) -> Vec<Case> {
        let mut rng = Rng::with_seed(1);
        let case = |at: usize| {
            let point = [(); 3].map(|()| *rng.choice(numbers).unwrap());
            Case::new(&self.formula(at % 3, &mut rng), point)
        };
        (0..count).map(case).collect()
    }
}

/// Each formula at each pair of the numbers.
fn crossed(sources: &[&str], numbers: &[f64]) -> Vec<Case> {
    let points = numbers.iter().flat_map(|&x| numbers.iter().map(move |&y| [x, y, 1.5]));
    points.flat_map(|point| sources.iter().map(move |source| Case::new(source, point))).collect()
}

#[test]
fn muparser_gives_the_same_values() {
    let grammar = Grammar {
        operands: "x y z -x +y 2 .5 1e1 (@) -(@) min(@,@) max(@,@,@) sum(@,@) avg(@) sign(@) rint(@)",
        operators: "+ - * / ^ < <= > >= == != && || ?@:",
    };
    let numbers = [-2.5, -1.0, 0.0, 0.25, 0.5, 3.0, f64::NAN];
    let mut cases = grammar.cases(300, &numbers);
    let functions = "sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh log ln log2 log10 \
                     exp sqrt abs sign rint";
    let calls = Vec::from_iter(functions.split(' ').map(|name| format!("{name}(x)"))).join(",");
    let others = "atan2(x,y), min(x,y), max(x,y), min(z,x,y), x && y, x || y, x?y:z, x^y, _pi*_e";
    cases.extend(crossed(&[&format!("{calls},{others}")], &numbers));
    let (theirs, ours) = (run(&MUPARSER, &cases), run(&OUR_MUPARSER, &cases));
    assert_eq!(compare(&cases, &theirs, |at| self::numbers(&ours[at])), cases.len());
    compare(&cases, &theirs, |at| cases[at].in_dialect(Dialect::Muparser));
}

#[test]
fn muparser_gives_the_same_errors() {
    let at_one_token = [
        "w + 1", "1 + pi*w", "2*foo(x)", "x y", "2x", "x 2", "2 sin(x)", "x)", "x + *2", "()",
        "sin", "",
    ];
    let elsewhere = [
        "x +",
        "1,",
        ",1",
        "(x",
        "sin(x",
        "x ? 1",
        "1 : 2",
        "sin(1, 2)",
        "atan2(1)",
        "sum()",
        "x $ 2",
    ];
    let cases = crossed(&[&at_one_token[..], &elsewhere].concat(), &[1.0]);
    let (theirs, ours) = (run(&MUPARSER, &cases), run(&OUR_MUPARSER, &cases));
    for (at, (theirs, ours)) in theirs.iter().zip(&ours).enumerate() {
        let words = if at < at_one_token.len() { 4 } else { 2 };
        let [theirs, ours] = [theirs, ours].map(|it| Vec::from_iter(it.split(' ').take(words)));
        assert!(
            theirs[0] == "error" && ours == theirs,
            "{:?}: {ours:?}, not {theirs:?}",
            cases[at]
        );
    }
}

#[test]
fn fparser_gives_the_same_values() {
    let grammar = Grammar {
        operands: "x y z -x !y -!z 2 .5 (@) !(@) min(@,@) max(@,@) int(@) if(@,@,@)",
        operators: "+ - * / % ^2* < <= > >= = != & |",
    };
    let mut cases = grammar.cases(600, &[-2.5, -1.0, 0.25, 0.5, 2.0, 3.0]);
    let sources = "x<y x<=y x>y x>=y x=y x!=y x&y x|y !x if(x,y,z) int(x) min(x,y) max(x,y) x^y \
                   pow(x,y) (-z)^(1/3) z^-x^2 a:=x;b:=a+y;a:=a*b;a-b";
    let numbers = [-8.0, -0.5, 0.3, 0.1 + 0.2, 0.3 + 3e-12, 0.49, 2.5, 1e6, 1e6 + 1e-9, f64::NAN];
    cases.extend(crossed(&Vec::from_iter(sources.split(' ')), &numbers));
    let count =
        compare(&cases, &run(&FPARSER, &cases), |at| cases[at].in_dialect(Dialect::Fparser));
    corpus::assert_most(count, cases.len());
}

/// Each formula of the corpus at a known point.
fn corpus_cases() -> Vec<Case> {
    let case = |entry: corpus::Entry| {
        let declared = entry.signature.split("->").next().unwrap().split([',', ';']);
        let names = declared.map(str::trim).filter(|name| !name.is_empty()).map(String::from);
        let values = entry.known[0].0.iter().chain(&entry.params).copied();
        let mut variables = Vec::from_iter(names.zip(values));
        for (name, value) in [("pi", std::f64::consts::PI), ("e", std::f64::consts::E)] {
            if variables.iter().all(|it| it.0 != name) {
                variables.push((name.into(), value));
            }
        }
        Case { source: entry.source, variables }
    };
    corpus::read("formulas").into_iter().map(case).collect()
}

// Some of the corpus is in other languages, which these two refuse.
#[needs_corpus]
#[test]
fn muparser_agrees_on_the_corpus() {
    let cases = corpus_cases();
    let (theirs, ours) = (run(&MUPARSER, &cases), run(&OUR_MUPARSER, &cases));
    assert!(compare(&cases, &theirs, |at| numbers(&ours[at])) > cases.len() * 3 / 4);
}

#[needs_corpus]
#[test]
fn fparser_agrees_on_the_corpus() {
    let cases = corpus_cases();
    let count =
        compare(&cases, &run(&FPARSER, &cases), |at| cases[at].in_dialect(Dialect::Fparser));
    assert!(count > cases.len() * 3 / 4);
}
