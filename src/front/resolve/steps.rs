//! What each step of a script does to the expander's stack.

use super::expand::Expander;

use super::emit::{Datum, Emitter, builtin};
use super::matrices;
use super::truth::Truth;
use crate::base::error::{Result, Status};
use crate::front::syntax::{StackEffect, Step};
use crate::graph::{NodeId, Op};

impl Expander<'_> {
    pub fn pop(&mut self) -> Datum {
        self.stack.pop().expect("the parser gives every step its operands")
    }

    #[inline]
    pub fn step(&mut self, Step { action, span }: Step) -> Result<()> {
        self.emit.span = self.frame.unit.place(span);
        let is_mark = matches!(action, StackEffect::BeginBranch | StackEffect::EndBranch);
        self.emit.spend(usize::from(!is_mark))?;
        match action {
            StackEffect::Number(value) => self.stack.push(Datum::Scalar(self.emit.number(value)?)),
            StackEffect::Text => self.stack.push(Datum::Text(self.emit.span)),
            StackEffect::Variable(symbol) => self.variable(symbol, span)?,
            StackEffect::Local(slot) => {
                self.stack.push(self.assigned(self.local(slot), self.emit.span)?)
            }
            StackEffect::Operator(operator) => {
                self.apply(Op::Operator(operator), operator.arity())?
            }
            StackEffect::Redefined(operator) => self.redefined(operator)?,
            StackEffect::BeginBranch => self.branches.push(self.calls_with_loops.len()),
            StackEffect::EndBranch => {
                let outer_calls = self.branches.pop().expect("it has begun");
                self.forget_calls(outer_calls);
            }
            StackEffect::Remainder => {
                let fmod = self.remainder.get_or_insert_with(|| builtin("fmod", 2)).clone();
                self.apply(fmod, 2)?;
            }
            StackEffect::Call { function, arguments } => {
                if let Some(count) = self.spread_out(arguments)? {
                    let callee = self.callee(function, span, count as u32)?;
                    self.call(callee, count)?;
                }
            }
            StackEffect::Product => self.replace(2, matrices::product)?,
            StackEffect::Spread => self.spread.push(self.stack.len() - 1),
            StackEffect::Nothing | StackEffect::Varied => {}
            StackEffect::Array(count) => {
                if let Some(count) = self.spread_out(count)? {
                    self.replace(count, Emitter::stack)?;
                }
            }
            StackEffect::Index => self.index()?,
            StackEffect::Row => {
                if let Some(Datum::Array(_)) = self.stack.last() {
                    let hint = "only the last index may be an array; write [A[i, j] for i in u]";
                    return Err(self.emit.wrong_type("number", "array", hint));
                }
                self.index()?;
            }
            StackEffect::Swizzle => {
                let indices = self.emit.swizzle(self.emit.span)?;
                self.stack.push(indices);
                self.index()?;
            }
            StackEffect::Begin { clauses, end } => self.begin_comprehension(clauses, end),
            StackEffect::For(names) => self.begin_clause(names)?,
            StackEffect::Filter => self.filter()?,
            StackEffect::Repeat(element) => self.frame.next_step = element,
            StackEffect::Yield => self.take_element()?,
            StackEffect::Block { end, .. } => self.frame.next_step = end + 1,
            StackEffect::Unassigned => self.stack.push(Datum::Unassigned),
            StackEffect::Copy(slot) => self.stack.push(self.local(slot)),
            StackEffect::VariableIfAny(symbol) if self.has_value(symbol, span) => {
                self.variable(symbol, span)?
            }
            StackEffect::VariableIfAny(_) => self.stack.push(Datum::Unassigned),
            StackEffect::Enter(block) => self.enter_block(block)?,
            StackEffect::EndBlock { after } => self.end_block(after)?,
            _ if self.frame.only_checks => self.check_statement(action)?,
            _ => self.statement_step(action)?,
        }
        Ok(())
    }

    fn statement_step(&mut self, action: StackEffect) -> Result<()> {
        let loops = &self.frame.unit.scope.script.loops;
        match action {
            StackEffect::Place(slot) => {
                self.begin_place(slot);
                Ok(())
            }
            StackEffect::Assign { targets, values, operator } => {
                self.assign(targets as usize, values as usize, operator)
            }
            StackEffect::Discard => self.discard(),
            StackEffect::If { otherwise } => self.begin_if(otherwise),
            StackEffect::Else { end } => self.begin_else(end),
            StackEffect::EndIf => self.end_if(),
            StackEffect::While(index) => self.begin_while(&loops[index as usize]),
            StackEffect::Test => self.take_while_condition(),
            StackEffect::ForEach(index) => self.begin_for(&loops[index as usize]),
            StackEffect::EndTurn => self.end_turn(),
            StackEffect::Break => self.break_loop(),
            StackEffect::Continue => self.leave(Truth::No, None),
            StackEffect::Return => {
                let value = self.pop();
                if value.sequence().is_none() {
                    self.emit.shape(value)?;
                }
                self.leave(Truth::Yes, Some(value))
            }
            _ => unreachable!("{action:?} is no step of a statement"),
        }
    }

    /// The same while checking, which goes through every statement once.
    fn check_statement(&mut self, action: StackEffect) -> Result<()> {
        match action {
            StackEffect::Place(_) => self.stack.push(Datum::Unknown),
            StackEffect::Assign { targets, values, .. } => {
                self.stack.truncate(self.stack.len() - (targets + values) as usize);
            }
            StackEffect::If { .. } | StackEffect::Test => match self.pop() {
                Datum::Unknown => {}
                condition => _ = self.emit.scalar(condition)?,
            },
            StackEffect::ForEach(index) => {
                let array = self.pop();
                self.check_names(array, self.frame.unit.scope.script.loops[index as usize].names)?;
            }
            StackEffect::Discard | StackEffect::Return => _ = self.pop(),
            _ => {}
        }
        Ok(())
    }

    fn index(&mut self) -> Result<()> {
        if let [.., Datum::Place, index] = self.stack[..] {
            self.stack.pop();
            self.places.last_mut().expect("it is on the stack").path.push(index);
            return Ok(());
        }
        if let [.., Datum::Scalar(_), _] = self.stack[..] {
            self.refuse_square_call()?;
        }
        self.replace(2, |emit, values| emit.index(values[0], values[1]))
    }

    /// Replaces the top `count` values, at most three, by `op` of them, element by element.
    #[inline]
    pub fn apply(&mut self, op: Op, count: usize) -> Result<()> {
        let first = self.stack.len() - count;
        let mut operands = [NodeId(0); 3];
        for (at, operand) in operands[..count].iter_mut().enumerate() {
            let Datum::Scalar(node) = self.stack[first + at] else {
                self.refuse_numbered_parameters(count)?;
                return self.replace(count, |emit, values| emit.each(&op, values));
            };
            *operand = node;
        }
        self.stack[first] = Datum::Scalar(self.emit.operation(op, &operands[..count])?);
        self.stack.truncate(first + 1);
        Ok(())
    }

    /// Replaces the top `count` values by what `expansion` makes of them.
    pub fn replace(
        &mut self,
        count: usize,
        expansion: impl FnOnce(&mut Emitter, &[Datum]) -> Result<Datum>,
    ) -> Result<()> {
        let first = self.stack.len() - count;
        let values = &self.stack[first..];
        let is_unknown = values.iter().any(|value| matches!(value, Datum::Unknown));
        let loops = self.emit.loop_tokens.len();
        let value =
            match if is_unknown { Ok(Datum::Unknown) } else { expansion(&mut self.emit, values) } {
                // A filter or an `if` may be what keeps an index in range.
                Err(error) if error.status() == Status::Domain && self.is_checking_loop() => {
                    // Placing the error read the text up to it.
                    self.emit.spend(self.emit.span.start as usize / 8)?;
                    Datum::Unknown
                }
                value => value?,
            };
        if self.emit.loop_tokens.len() > loops {
            self.effects += 1;
            self.progress().has_loops = true;
        }
        self.stack.truncate(first);
        self.stack.push(value);
        Ok(())
    }

    fn is_checking_loop(&self) -> bool {
        self.frame.only_checks && !(self.comprehensions.is_empty() && self.constructs.is_empty())
    }
}
