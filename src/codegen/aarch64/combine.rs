//! Lets an instruction do the work of the one that makes its operand, which is then dropped.

use super::opcodes::Opcode::{self, *};
use super::select::NeonOp::{self, *};
use crate::codegen::ir::{Action, Block, Home, MachineStep, Var, VarInfo};

/// Comparing again for each user is quicker than passing a mask on, but more instructions.
const MOST_COMPARISONS: u32 = 2;

pub(super) fn merge(block: &mut Block<NeonOp>) {
    let mut reads = block.reads();
    let Block { operations, variables, .. } = block;
    // Where each variable is made. No work leaves or enters a guard or a loop.
    let (mut places, mut barrier) = (vec![None; variables.len()], 0);
    for at in 0..operations.len() {
        let step = operations[at];
        if step.action.is_control_flow() {
            barrier = at;
        }
        let (Action::Native(op), Some(result)) = (step.action, step.result) else { continue };
        let maker = |var: Var| {
            let place = places[var as usize].filter(|&place| place >= barrier)?;
            let maker: &MachineStep<NeonOp> = &operations[place];
            let Action::Native(op) = maker.action else { return None };
            (maker.shape == step.shape).then_some((op, maker.operands(), reads[var as usize]))
        };
        if let Some((op, operands)) = merged(op, step.operands(), maker, variables) {
            let action = Action::Native(op);
            operations[at] =
                MachineStep::new(action, step.unit, step.shape, step.result, &operands);
        }
        places[result as usize] = Some(at);
    }

    reads = block.reads();
    for step in
        block.operations.iter().rev().filter(|step| matches!(step.action, Action::Native(_)))
    {
        if step.result.is_some_and(|var| reads[var as usize] == 0) {
            step.operands().iter().for_each(|&var| reads[var as usize] -= 1);
        }
    }
    block.operations.retain(|step| {
        !matches!((step.action, step.result), (Action::Native(_), Some(var)) if reads[var as usize] == 0)
    });
}

/// `maker` gives the instruction that makes a variable, its operands, and how many read it.
fn merged<'a>(
    op: NeonOp,
    operands: &[Var],
    maker: impl Fn(Var) -> Option<(NeonOp, &'a [Var], u32)>,
    variables: &[VarInfo],
) -> Option<(NeonOp, Vec<Var>)> {
    let plain = |opcode: Opcode, operands: &[Var]| Some((Plain(opcode, 0), operands.to_vec()));
    let opposite = |var| maker(var).filter(|it| it.0 == Plain(Mvn, 0)).map(|it| it.1[0]);
    let only = |opcode, var| maker(var).filter(|it| it.0 == Plain(opcode, 0) && it.2 == 1);
    let bits = |var: Var| match variables[var as usize].home {
        Some(Home::Constant(bits)) => Some(bits),
        _ => None,
    };
    let all_bits = variables[operands[0] as usize].shape.precision.all_bits();
    // A scalar comparison that gives a mask.
    let comparison = |var| match maker(var)? {
        (op @ Choose(_), &[a, b, all, none], ..=MOST_COMPARISONS)
            if [all, none].map(bits) == [Some(all_bits), Some(0)] =>
        {
            Some((op, [a, b, all, none]))
        }
        _ => None,
    };
    let choose = |mask, sides: &dyn Fn(Var, Var) -> [Var; 2]| {
        let (op, [a, b, all, none]) = comparison(mask)?;
        Some((op, [[a, b], sides(all, none)].concat()))
    };
    let either_way = |a, b, rule: &dyn Fn(Var, Var) -> Option<_>| rule(a, b).or_else(|| rule(b, a));
    match (op, operands) {
        (Blend, &[mask, yes, no]) => match opposite(mask) {
            Some(mask) => Some((Blend, vec![mask, no, yes])),
            None => choose(mask, &|_, _| [yes, no]),
        },
        (Plain(And, _), &[a, b]) => either_way(a, b, &|mask, other| match opposite(mask) {
            Some(mask) => plain(Bic, &[other, mask]),
            None => choose(mask, &|_, none| [other, none]),
        }),
        (Plain(Orr, _), &[a, b]) => either_way(a, b, &|mask, other| match opposite(mask) {
            Some(mask) => plain(Orn, &[other, mask]),
            None => choose(mask, &|all, _| [all, other]),
        }),
        (Plain(Bic, _), &[other, mask]) => match opposite(mask) {
            Some(mask) => plain(And, &[other, mask]),
            None => choose(mask, &|_, none| [none, other]),
        },
        (Plain(Mvn, _), &[mask]) => choose(mask, &|all, none| [none, all]),
        (Plain(Fabs, _), &[difference]) => plain(Fabd, only(Fsub, difference)?.1),
        (Plain(order @ (Fcmgt | Fcmge), _), &[a, b]) => {
            let is_positive = |var| bits(var).is_some_and(|bits| bits <= all_bits >> 1);
            let size = |var| only(Fabs, var).map(|it| it.1[0]).or(is_positive(var).then_some(var));
            plain(if order == Fcmgt { Facgt } else { Facge }, &[size(a)?, size(b)?])
        }
        _ => None,
    }
}
