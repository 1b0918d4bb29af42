//! The loops of a batch function.
//!
//! The *fast loop* is unrolled, and asks only once an iteration whether the main paths settled
//! every lane. If not, it bails out. The *fallback loop* takes one vector, and has the cold paths.
//! It gets what the fast loop leaves: the last points, or a stretch from a bail-out on, after which
//! the function returns to be called again.

use super::backend::Control::*;
use super::backend::Counter::*;
use super::backend::Relation::*;
use super::backend::{Encoder, Section};
use super::emit::{Role, emit_block};
use super::ir::{Block, Shape};
use super::registers::settle_residents;
use super::schedule::schedule;
use super::select::{Strategy, select};
use super::unroll::{Unrolled, unrolled};
use crate::base::target::Target;
use crate::lower::LoweredTape;

/// How many iterations' worth of points the fallback loop takes after a bail-out.
const FALLBACK_ITERATIONS: usize = 16;

/// Each loop has its tape. With `streams`, the fast one prefetches its inputs and stores past the caches.
pub(super) fn emit_loops<E: Encoder>(
    code: &mut E,
    [tape, for_fallback]: [&LoweredTape; 2],
    target: Target,
    streams: bool,
) {
    let shape = Shape::full(target, tape.precision);
    let mut fallback = select(tape, Strategy::plain(target, shape));
    let slack = schedule(&mut fallback);
    if let Some(fast) = unrolled(tape, &fallback, slack) {
        fast_loop(code, fast, shape, streams);
    }
    if !std::ptr::eq(tape, for_fallback) {
        fallback = select(for_fallback, Strategy::plain(target, shape));
        schedule(&mut fallback);
    }
    fallback_loop(code, &fallback, shape);
}

fn fast_loop<E: Encoder>(code: &mut E, mut fast: Unrolled<E::Inst>, shape: Shape, streams: bool) {
    let (stride, is_pipeline) = (fast.unroll as usize * shape.bytes(), fast.is_pipeline);
    let [bail_out, left, done] = [(); 3].map(|()| code.new_label());

    // A pipeline's first iteration only fills it, and the fallback loop repeats its last.
    code.control(Branch(if is_pipeline { 6 * stride } else { stride }, Above, End, done));
    code.control(Subtract(End, stride));
    if is_pipeline {
        code.control(Save(Late));
        code.control(Copy(Late, Offset));
    }
    settle_residents(&mut fast.block, code);
    let head = code.loop_head();
    if streams {
        code.control(Prefetch(stride));
    }
    emit_block(&fast.block, Role::FastLoop { bail_out, is_pipeline, streams }, code);
    if is_pipeline {
        code.control(Copy(Late, Offset));
    }
    code.control(Add(Offset, stride));
    code.control(Branch(0, NotAbove, End, head));
    code.bind(left);
    if streams {
        code.control(Fence);
    }
    code.control(Add(End, stride));
    if is_pipeline {
        code.control(Copy(Offset, Late));
        code.control(Restore(Late));
    }
    code.bind(done);

    code.enter(Section::Cold);
    code.bind(bail_out);
    code.control(LimitEnd(FALLBACK_ITERATIONS * stride));
    code.control(Jump(left));
    code.enter(Section::Main);
}

fn fallback_loop<E: Encoder>(code: &mut E, block: &Block<E::Inst>, shape: Shape) {
    let [test, tail, done] = [(); 3].map(|()| code.new_label());
    code.control(Jump(test));
    let head = code.loop_head();
    emit_block(block, Role::Plain, code);
    code.control(NextVector(shape));
    code.bind(test);
    code.control(Branch(shape.bytes(), NotAbove, End, head));
    code.control(Branch(0, NotEqual, End, tail));
    code.bind(done);

    code.enter(Section::Cold);
    code.bind(tail);
    code.masked_tail(shape, head, done);
    code.enter(Section::Main);
}
