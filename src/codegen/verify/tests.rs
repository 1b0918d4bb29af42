//! Corrupts what the passes make, and sees it caught. No code runs, so any CPU will do.

use super::{Event, FrameSlot, Verdict, Whereabouts, allocation, block, rearrangement, selection};
use crate::base::target::Target;
use crate::codegen::backend::Encoder;
use crate::codegen::emit::{Role, emit_block};
use crate::codegen::ir::{self, Home, Shape, Var, Width};
use crate::codegen::pipeline;
use crate::codegen::select::{Strategy, select};
use crate::codegen::x86::{X86Op, batch_assembly};
use crate::lower::{DagOp, LoweredTape, PointMath, Value};
use crate::math::Precision;
use crate::{HostFunction, Options, Program};

type Action = ir::Action<X86Op>;
type Operation = ir::MachineStep<X86Op>;
type Block = ir::Block<X86Op>;

const AVX2: Shape = Shape { width: Width::V256, precision: Precision::Double };
const PLAIN: Strategy = Strategy::plain(Target::AVX2, AVX2);
const PAIR: Strategy = Strategy { unroll: 2, defers: true, ..PLAIN };
/// Keeps more values than there are registers across a branch, which keeps as many again.
const CROWDED: &str = "u = sqrt(x + range(20)); v = sqrt(y + range(20))
    dot(u, u) + if(x > y, dot(v, v)*dot(v, reverse(v)), 0)*dot(u, reverse(u))";

fn compile(source: &str) -> Program {
    let mut options = Options::default();
    for name in ["f", "g"] {
        options.functions.add(HostFunction::new(name, 2..=2, |_, _| true)).unwrap();
    }
    Program::compile_with(source, Some("x, y"), &options).unwrap()
}

fn batch_tape(source: &str) -> LoweredTape {
    let staged =
        compile(source).compiled.lower::<f64, _>(|it| Ok(it.for_batch(2, Some(PLAIN.target))));
    staged.unwrap().body.whole().expect("it calls no host")
}

fn fallback_block(source: &str) -> Block {
    select(&batch_tape(source), PLAIN)
}

fn point_block(source: &str) -> Block {
    let (math, scalar) = (PointMath::Packed(Target::AVX2), Shape::of(1, Precision::Double));
    let tape = compile(source).compiled.lower::<f64, _>(|it| Ok(it.for_point(false, math)));
    select(&tape.unwrap().body.tape, Strategy::plain(Target::AVX2, scalar))
}

/// A tape, and its fast body before and after the cut.
fn pipelined() -> (LoweredTape, Block, Block) {
    let tape = batch_tape("x*log(1 + exp(y))");
    let before = select(&tape, PAIR);
    let mut after = before.clone();
    assert!(pipeline::cut(&mut after, 8));
    (tape, before, after)
}

fn events(tape: &LoweredTape, block: &Block) -> Vec<Event> {
    let mut code = batch_assembly(tape);
    let role = Role::FastLoop { bail_out: code.new_label(), is_pipeline: true, streams: false };
    // It panics unless the verifier accepts these.
    emit_block(block, role, &mut code).events
}

fn positions(block: &Block, is: impl Fn(Action) -> bool) -> Vec<usize> {
    (0..block.operations.len()).filter(|&at| is(block.operations[at].action)).collect()
}

fn first(block: &Block, is: impl Fn(Action) -> bool) -> usize {
    positions(block, is)[0]
}

fn is_store(action: Action) -> bool {
    matches!(action, Action::Store(_))
}

fn changed(block: &Block, change: impl FnOnce(&mut Vec<Operation>)) -> Block {
    let mut block = block.clone();
    change(&mut block.operations);
    block
}

/// `block` in which the operation at this position reads only `var`.
fn reading(block: &Block, at: usize, var: Var) -> Block {
    changed(block, |operations| operations[at] = operations[at].map(|_| var))
}

fn moved(block: &Block, from: usize, to: usize) -> Block {
    changed(block, |operations| {
        let operation = operations.remove(from);
        operations.insert(to, operation);
    })
}

#[track_caller]
fn refused(verdict: Verdict, reason: &str) {
    let complaint = verdict.expect_err(reason);
    assert!(complaint.contains(reason), "{complaint}");
}

#[test]
#[should_panic(expected = "is used but not computed")]
fn an_output_that_the_fallback_loop_does_not_compute() {
    let mut tape = batch_tape("x/y; (x + 1)/y; (x + 2)/y");
    let reciprocal = tape.steps.iter().position(|step| step.op == DagOp::Reciprocal).unwrap();
    tape.outputs[0] = Value(reciprocal as u32);
    select::<X86Op>(&tape, PLAIN);
}

#[test]
fn definitions_and_widths() {
    let block = fallback_block("sqrt(x*y + 1)");
    refused(block::check(&moved(&block, 0, 1)), "is used but not computed");
    refused(block::check(&changed(&block, |all| all.insert(0, all[0]))), "is defined twice");

    let mut packed = point_block("exp(x); exp(y); exp(x + y)");
    let extraction = first(&packed, |action| action == Action::UpperHalf(2));
    let whole = packed.operations[extraction].operands()[0];
    packed.variables[whole as usize].shape.width = Width::V128;
    refused(block::check(&packed), "too few lanes");
}

#[test]
fn guards_and_stores() {
    let block = fallback_block("if(x > y, exp(x), y); x");
    let (end, store) =
        (first(&block, |action| action == Action::EndGuard), first(&block, is_store));
    refused(block::check(&changed(&block, |all| all.push(all[end]))), "no guard is open");
    refused(block::check(&moved(&block, end, store)), "skipped");
    let skipped = block.operations[end - 1].result.unwrap();
    refused(block::check(&reading(&block, store, skipped)), "may have been skipped");

    let input = block.variables.iter().position(|it| matches!(it.home, Some(Home::Input(_))));
    refused(block::check(&reading(&block, store + 1, input.unwrap() as Var)), "overwritten");
    // The copy of `x` is the last work.
    refused(block::check(&moved(&block, store - 1, store)), "out of order");
}

#[test]
fn host_calls_that_interleave() {
    let block = point_block("f(x, y) + g(y, x)");
    let calls = positions(&block, |action| matches!(action, Action::Host(_)));
    let arguments = positions(&block, |action| matches!(action, Action::Argument { .. }));
    refused(block::check(&moved(&block, arguments[2], calls[0])), "lacks an argument");
    let late = changed(&block, |all| {
        let (before, after) = all.split_at_mut(calls[1] + 1);
        let result = before[calls[0] + 1];
        let next = &mut after[0];
        assert!(matches!(
            [result.action, next.action],
            [Action::Result { .. }, Action::Result { .. }]
        ));
        next.action = result.action;
    });
    refused(block::check(&late), "lacks this result");
}

#[test]
fn outputs_and_deferred_checks() {
    let block = select(&batch_tape("log(x)"), PAIR);
    let store = first(&block, is_store);
    refused(
        selection::check(&changed(&block, |all| _ = all.remove(store)), 1, 2, &[]),
        "exactly once",
    );
    let other_copy = block.operations[store + 1].operands()[0];
    refused(block::check(&reading(&block, store, other_copy)), "other points");

    // The last operation before the `BailOutUnless` joins the checks of the two copies.
    let bail_out = first(&block, |action| action == Action::BailOutUnless);
    let checks = block.operations[bail_out - 1].operands();
    assert_eq!(selection::check(&block, 1, 2, checks), Ok(()));
    refused(
        selection::check(&reading(&block, bail_out, checks[0]), 1, 2, checks),
        "does not reach",
    );
}

#[test]
fn a_schedule_that_changes_the_meaning() {
    let block = fallback_block("if(x > y, exp(x), y); x*y; x + y");
    let (end, store) =
        (first(&block, |action| action == Action::EndGuard), first(&block, is_store));
    let check = |after: Block| rearrangement::check(&block, &after);
    assert_eq!(check(moved(&block, store - 1, end + 1)), Ok(()));
    refused(check(moved(&block, store - 1, end)), "is now");
    refused(check(moved(&block, store, store + 1)), "effect");
    refused(check(changed(&block, |all| _ = all.remove(store - 1))), "is now None");
}

#[test]
fn a_pipeline_that_confuses_its_iterations() {
    let (_, before, after) = pipelined();
    let carries = positions(&after, |action| matches!(action, Action::Carry(_)));
    let crossed = changed(&after, |all| {
        (all[carries[0]].action, all[carries[1]].action) =
            (all[carries[1]].action, all[carries[0]].action);
    });
    refused(rearrangement::check(&before, &crossed), "is now");
    refused(block::check(&changed(&after, |all| _ = all.pop())), "nothing is carried");
    let bail_out = first(&after, |action| action == Action::BailOutUnless);
    let end = first(&after, |action| action == Action::EndGuard);
    let unchecked =
        changed(&after, |all| [end, bail_out].into_iter().for_each(|at| _ = all.remove(at)));
    refused(block::check(&unchecked), "while the pipeline fills");

    // The second stage reads this iteration's `x`, or a value that should have been carried.
    let mut hasty = after.clone();
    for variable in &mut hasty.variables {
        if let Some(Home::Input(port)) = &mut variable.home {
            port.is_late = false;
        }
    }
    refused(block::check(&hasty), "two iterations");
    let origins = block::carried(&after).unwrap();
    let uncarried = changed(&after, |all| {
        all.iter_mut().for_each(|it| *it = it.map(|var| origins.get(&var).copied().unwrap_or(var)))
    });
    refused(block::check(&uncarried), "two iterations");
}

#[test]
fn every_lost_spill_reload_or_copy() {
    let tape = batch_tape(CROWDED);
    let crowded = select(&tape, PLAIN);
    let (pipeline_tape, _, pipeline) = pipelined();
    let mut caught = [0; 4];
    for (tape, block) in [(tape, crowded), (pipeline_tape, pipeline)] {
        let events = events(&tape, &block);
        for (at, event) in events.iter().enumerate() {
            let kind = match event {
                Event::Spill(..) => 0,
                Event::Fill(_, Whereabouts::Slot(_)) => 1,
                Event::Fill(_, Whereabouts::Register(_)) => 2,
                Event::SpillIfSkipped(..) => 3,
                _ => continue,
            };
            // Losing the move alone may leave an equal value there, by luck.
            let mut events = events.clone();
            match *event {
                Event::Fill(number, _) => events[at] = Event::Clobber(1 << number),
                _ => _ = events.remove(at),
            }
            refused(allocation::check(&block, &events), "in place of");
            caught[kind] += 1;
        }
    }
    assert!(caught.iter().all(|&count| count > 0), "{caught:?}");
}

#[test]
fn every_operand_in_a_wrong_register() {
    let (tape, _, block) = pipelined();
    let (events, mut caught) = (events(&tape, &block), 0);
    for at in 0..events.len() {
        let mut events = events.clone();
        if let Event::Execute { reads, .. } = &mut events[at]
            && let Some(Whereabouts::Register(number)) = reads.first_mut()
        {
            *number = 31 - *number;
            refused(allocation::check(&block, &events), "in place of");
            caught += 1;
        }
    }
    assert!(caught > block.operations.len() / 2);
}

#[test]
fn slots_that_overlap() {
    let tape = batch_tape(CROWDED);
    let block = select(&tape, PLAIN);
    let mut events = events(&tape, &block);
    let squeeze = |place: &mut Whereabouts| {
        if let Whereabouts::Slot(FrameSlot { offset, .. }) = place {
            *offset /= 2;
        }
    };
    for event in &mut events {
        match event {
            Event::Fill(_, from) => squeeze(from),
            Event::Spill(to, _) | Event::SpillIfSkipped(to, _) => to.offset /= 2,
            Event::Execute { reads, .. } => reads.iter_mut().for_each(squeeze),
            _ => {}
        }
    }
    refused(allocation::check(&block, &events), "in place of");
}

#[test]
fn a_carried_register_that_is_overwritten() {
    let (tape, _, block) = pipelined();
    let mut events = events(&tape, &block);
    // The first carry fills register 0, and the last then spoils it.
    events.insert(events.len() - 1, Event::Clobber(1));
    refused(allocation::check(&block, &events), "the next iteration finds None");
}

#[test]
fn a_register_that_a_call_or_a_skip_leaves_unset() {
    let block = fallback_block("x*y; 2");
    let product = block.operations[0];
    let [x, y] = [0, 1].map(|at| product.operands()[at]);
    let step =
        |action, operands: &[Var]| Operation::new(action, product.unit, AVX2, None, operands);
    let load = || Event::Fill(1, Whereabouts::Home(x));
    let execute = |reads: &[Whereabouts], writes| Event::Execute { reads: reads.to_vec(), writes };
    let multiply = || execute(&[Whereabouts::Register(1), Whereabouts::Home(y)], Some(2));

    let calling = changed(&block, |all| *all = vec![step(Action::Host(0), &[]), product]);
    assert_eq!(allocation::check(&calling, &[execute(&[], None), load(), multiply()]), Ok(()));
    refused(allocation::check(&calling, &[load(), execute(&[], None), multiply()]), "holds None");

    let guard = [step(Action::Guard(true), &[y]), step(Action::EndGuard, &[]), product];
    let guarded = changed(&block, |all| *all = guard.to_vec());
    let (open, close) = (|| execute(&[Whereabouts::Home(y)], None), || execute(&[], None));
    assert_eq!(allocation::check(&guarded, &[load(), open(), close(), multiply()]), Ok(()));
    refused(allocation::check(&guarded, &[open(), load(), close(), multiply()]), "holds None");
}
