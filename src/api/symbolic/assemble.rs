//! Programs from calls in place of text. `expression` puts operators on top of this.

use std::sync::atomic::{AtomicU32, Ordering};

use rustc_hash::{FxHashMap, FxHashSet};

use super::named_builder::{NamedBuilder, declarations};
use crate::api::Program;
use crate::base::error::{Error, Result, Status, check_count, invalid, shorten, within_limit};
use crate::base::fpenv::in_default_mode;
use crate::front::FORMULAS;
use crate::front::options::Options;
use crate::front::resolve::{natural_order, resolve};
use crate::graph::{Graph, NodeId, Op, Operator, Output};
use crate::passes::copy::copy;
use crate::passes::{Variable, derive};

/// An expression: its assembler's number, then its node's. It is never 0.
pub(crate) type Handle = u64;

static ASSEMBLERS: AtomicU32 = AtomicU32::new(0);

pub(crate) struct Assembler {
    number: u32,
    draft: NamedBuilder,
    /// The names that the signature gives the outputs; empty ones where it gives a count.
    output_names: Option<Vec<String>>,
    /// Each function called so far, by its call's text, and where that lies among our texts.
    calls: FxHashMap<String, (Graph, u32)>,
    /// What was handed out. Other nodes may be no values, or have one only within a loop.
    handles: FxHashSet<Handle>,
}

impl Assembler {
    pub fn new(signature: Option<&str>, options: &Options) -> Result<Self> {
        let mut draft = NamedBuilder::new(options);
        draft.is_open = signature.is_none();
        let signature = signature.unwrap_or("");
        let (variables, outputs) = signature.split_once("->").unwrap_or((signature, ""));
        let declared = |text| in_default_mode(|| declarations(text, options));
        draft.declare_all(&declared(variables)?)?;
        let output_names = match outputs.trim().parse() {
            Ok(count) => {
                within_limit(count, options.max_operations)?;
                Some(vec![String::new(); count])
            }
            Err(_) => Some(declared(outputs)?.inputs).filter(|names| !names.is_empty()),
        };
        let number = ASSEMBLERS.fetch_add(1, Ordering::Relaxed) % u32::MAX + 1;
        Ok(Self {
            number,
            draft,
            output_names,
            calls: FxHashMap::default(),
            handles: FxHashSet::default(),
        })
    }

    pub fn number(&mut self, value: f64) -> Result<Handle> {
        self.draft.add(Op::Number(value), &[]).map(|node| self.handle(node))
    }

    pub fn variable(&mut self, name: &str) -> Result<Handle> {
        let draft = &mut self.draft;
        if draft.is_open && draft.index_of(name).is_none() {
            check_name(name)?;
            draft.declare(name, false)?;
        }
        let known = draft.declared.iter().map(|known| &*known.name);
        let index = draft.index_of(name).ok_or_else(|| super::names::undefined(name, known))?;
        let node = draft.add(Op::Input(index), &[])?;
        Ok(self.handle(node))
    }

    pub fn parse(&mut self, text: &str) -> Result<Handle> {
        let outputs = in_default_mode(|| self.draft.parse(text, 1, None))?;
        Ok(self.handle(outputs[0].node))
    }

    /// Applies an operator, by its sign, or calls a function, by its name.
    pub fn apply(&mut self, name: &str, operands: &[Handle]) -> Result<Handle> {
        let operands = self.nodes(operands)?;
        let node = match (operator(name, operands.len()), &operands[..]) {
            (Some(operator), _) => self.operate(name, operator, &operands),
            (None, &[function, by]) if name.eq_ignore_ascii_case("diff") => self.diff(function, by),
            (None, _) if name == "%" => in_default_mode(|| self.call("fmod", &operands)),
            _ => in_default_mode(|| self.call(name, &operands)),
        }?;
        Ok(self.handle(node))
    }

    pub fn program(&self, outputs: &[Handle]) -> Result<Program> {
        self.finish(self.nodes(outputs)?.into_iter().map(Output::unnamed).collect())
    }

    fn finish(&self, mut outputs: Vec<Output>) -> Result<Program> {
        if outputs.is_empty() {
            return Err(Error::new(Status::Syntax, "the program has no output"));
        }
        if let Some(names) = &self.output_names {
            check_count("outputs", names.len(), outputs.len())?;
            let named = outputs.iter_mut().zip(names).filter(|(_, name)| !name.is_empty());
            named.for_each(|(output, name)| output.name.clone_from(name));
        }
        let draft = &self.draft;
        let mut order: Vec<u32> = draft.all().collect();
        if draft.is_open {
            let name = |&index: &u32| &*draft.declared[index as usize].name;
            order.sort_unstable_by(|a, b| natural_order(name(a), name(b)));
        }
        draft.finish(order.into_iter(), &outputs)
    }

    fn handle(&mut self, node: NodeId) -> Handle {
        let handle = u64::from(self.number) << 32 | u64::from(node.0);
        self.handles.insert(handle);
        handle
    }

    fn nodes(&self, handles: &[Handle]) -> Result<Vec<NodeId>> {
        let node =
            |handle| self.handles.get(handle).map(|&it| NodeId(it as u32)).ok_or_else(foreign);
        handles.iter().map(node).collect()
    }

    fn operate(&mut self, sign: &str, operator: Operator, operands: &[NodeId]) -> Result<NodeId> {
        let identity = match operator {
            Operator::Add | Operator::Or => 0.0,
            Operator::Mul | Operator::And => 1.0,
            _ => {
                check_count(&format!("operands of '{sign}'"), operator.arity(), operands.len())?;
                return self.draft.add(Op::Operator(operator), operands);
            }
        };
        let is_logic = matches!(operator, Operator::And | Operator::Or);
        let (first, rest) = match operands {
            [first, rest @ ..] if !(is_logic && rest.is_empty()) => (*first, rest),
            _ => (self.draft.add(Op::Number(identity), &[])?, operands),
        };
        let op = Op::Operator(operator);
        rest.iter().try_fold(first, |left, &right| self.draft.add(op.clone(), &[left, right]))
    }

    fn diff(&mut self, function: NodeId, by: NodeId) -> Result<NodeId> {
        let builder = &mut self.draft.builder;
        let Some(variable) = Variable::of(&builder.graph().node(by).op) else {
            let message = "type mismatch: expected an input or parameter to differentiate by";
            return Err(Error::new(Status::TypeMismatch, message));
        };
        Ok(in_default_mode(|| derive(builder, &FORMULAS, &[function], &[variable]))?[0])
    }

    /// The parser finds the function, so a call means just what it would in a text.
    fn call(&mut self, name: &str, operands: &[NodeId]) -> Result<NodeId> {
        check_name(name)?;
        if name.eq_ignore_ascii_case("grad") {
            return Err(invalid("'grad' gives an array").with_hint("call diff for each variable"));
        }
        let graph = self.draft.builder.graph();
        let variables: Vec<_> = (1..=operands.len()).map(|at| format!("a{at}")).collect();
        let mut text = format!("{name}({})", variables.join(", "));
        let parse = |text: &str| {
            let signature = format!("{} -> 1", variables.join(", "));
            resolve(text, Some(&signature), &self.draft.options.without_dialect())
        };
        if !self.calls.contains_key(&text) {
            let call = parse(&text).or_else(|_| {
                // Some functions need an argument that is known before the program runs.
                let spelled = operands.iter().zip(&variables).map(|(&id, variable)| {
                    match graph.node(id).op {
                        Op::Number(number) if !number.is_nan() => format!("{number:?}"),
                        _ => variable.clone(),
                    }
                });
                text = format!("{name}({})", spelled.collect::<Vec<_>>().join(", "));
                parse(&text)
            })?;
            let offset = self.draft.builder.sources_mut().append(&call.sources, None)?;
            self.calls.insert(text.clone(), (call, offset));
        }
        let (call, offset) = &self.calls[&text];
        let argument =
            |_: &mut _, variable: Variable, _| Ok(operands[variable.position(call) as usize]);
        Ok(copy(&mut self.draft.builder, call, &call.roots(), *offset, argument)?[0])
    }
}

impl Program {
    /// Compiles several texts into one program that shares their work, with an output for each.
    ///
    /// Each text keeps its definitions to itself. An error says which text it is in, counting
    /// from 1, and has its place in that text.
    pub fn compile_each(
        sources: &[&str],
        signature: Option<&str>,
        options: &Options,
    ) -> Result<Self> {
        let mut assembler = Assembler::new(signature, options)?;
        let mut outputs = Vec::with_capacity(sources.len());
        for (number, source) in (1..).zip(sources) {
            let label = format!("text {number}");
            outputs.extend(in_default_mode(|| assembler.draft.parse(source, 1, Some(&label)))?);
        }
        assembler.finish(outputs)
    }
}

pub(super) fn foreign() -> Error {
    invalid("the expression is not from this builder")
}

fn check_name(name: &str) -> Result<()> {
    if crate::front::syntax::is_name(name) {
        return Ok(());
    }
    Err(Error::new(Status::Syntax, format!("'{}' is not a name", shorten(name).escape_debug()))
        .with_hint("a name is a letter or '_', then letters, digits and '_'"))
}

fn operator(sign: &str, operand_count: usize) -> Option<Operator> {
    Some(match sign {
        "+" => Operator::Add,
        "-" if operand_count == 1 => Operator::Neg,
        "-" => Operator::Sub,
        "*" => Operator::Mul,
        "/" => Operator::Div,
        "^" | "**" => Operator::Pow,
        "<" => Operator::Less,
        "<=" => Operator::LessEqual,
        ">" => Operator::Greater,
        ">=" => Operator::GreaterEqual,
        "==" => Operator::Equal,
        "!=" => Operator::NotEqual,
        "and" | "&&" => Operator::And,
        "or" | "||" => Operator::Or,
        "not" | "!" => Operator::Not,
        "?" => Operator::If,
        _ => return None,
    })
}
