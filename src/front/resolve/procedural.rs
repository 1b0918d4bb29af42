//! The procedural functions that take any number of arguments, or a count of octaves.

use super::emit::{Datum, Emitter, builtin};
use super::misreadings::refuse_point;
use crate::base::error::{Result, Status};
use crate::graph::NodeId;
use crate::graph::Operator::{Add, And, Div, Greater, GreaterEqual, If, Less, LessEqual, Mul};

/// The second argument of a hash of one number. No user is likely to pass it.
const SALT: f64 = 0.318_309_873_342_514_04;
/// What a hash has in both precisions: 23 bits.
const SHARED_STEPS: f64 = 8_388_608.0;
/// Past this many, an octave adds less than a rounding error.
const MAX_OCTAVES: f64 = 53.0;
/// Moves each octave off the lattice of those before, where all would be 0 together.
const OCTAVE_SHIFT: f64 = 7.382_812_5;

/// Calls the built-in `name` of two arguments, on a pair that stands for all of `arguments`.
pub(super) fn of_keys(emit: &mut Emitter, name: &str, arguments: &[Datum]) -> Result<Datum> {
    refuse_point(emit, name, arguments, ", ...", "")?;
    let (function, hash, rehash) = (builtin(name, 2), builtin("hash", 2), builtin("rehash", 2));
    emit.broadcast(arguments, |emit, keys| {
        let mut pair = [keys[0], keys.get(1).copied().map_or_else(|| emit.number(SALT), Ok)?];
        // A hash alone is too few bits to carry in float, so two words go from key to key.
        let mut carried = None;
        for (at, &key) in keys.iter().enumerate().skip(1).filter(|_| keys.len() > 2) {
            let arguments = if at == 1 { pair } else { [pair[0], key] };
            let first = emit.node(hash.clone(), &arguments)?;
            let first = emit.apply_number(Mul, first, SHARED_STEPS)?;
            let mut second = emit.node(rehash.clone(), &arguments)?;
            if let Some(earlier) = carried {
                let sum = emit.apply(Add, &[earlier, second])?;
                second = emit.call("fract", &[sum])?;
            }
            // Exchanged, so that each word passes through the hash in turn.
            let first = emit.call("floor", &[first])?;
            pair = [second, emit.apply_number(Div, first, SHARED_STEPS)?];
            carried = Some(pair[1]);
        }
        emit.node(function.clone(), &pair)
    })
}

/// The index whose share of the weights holds `u`.
pub(super) fn weighted_choice(emit: &mut Emitter, arguments: &[Datum]) -> Result<Datum> {
    let weights = emit.elements(emit.as_array(arguments[1])?)?;
    let (zero, mut valid) = (emit.number(0.0)?, emit.number(1.0)?);
    let (mut total, mut edges) = (zero, Vec::new());
    for weight in weights {
        let is_weight = emit.apply(GreaterEqual, &[weight, zero])?;
        valid = emit.apply(And, &[valid, is_weight])?;
        total = emit.apply(Add, &[total, weight])?;
        edges.push(total);
    }
    edges.pop();
    let is_positive = emit.apply(Greater, &[total, zero])?;
    valid = emit.apply(And, &[valid, is_positive])?;
    emit.broadcast(&arguments[..1], |emit, u| {
        let target = emit.apply(Mul, &[u[0], total])?;
        let index = edges.iter().try_fold(zero, |count, &edge| {
            let is_past = emit.apply(LessEqual, &[edge, target])?;
            emit.apply(Add, &[count, is_past])
        })?;
        let bounds = [emit.apply(LessEqual, &[zero, u[0]])?, emit.apply(Less, &[target, total])?];
        let is_inside = emit.apply(And, &bounds)?;
        let (exists, nan) = (emit.apply(And, &[valid, is_inside])?, emit.number(f64::NAN)?);
        emit.apply(If, &[exists, index, nan])
    })
}

/// Octaves of noise, each at twice the frequency and half the weight of the last.
pub(super) fn fbm(emit: &mut Emitter, arguments: &[Datum]) -> Result<Datum> {
    let (point, count) = arguments.split_at(arguments.len() - 1);
    let hint = "the last argument counts the octaves, as in fbm(x, y, 5)";
    let count = emit.whole_constant(emit.scalar(count[0])?, "count of octaves", hint)?;
    if !(1.0..=MAX_OCTAVES).contains(&count) {
        let message = format!("fbm takes 1 to {MAX_OCTAVES} octaves, not {count}");
        return Err(emit.refuse(Status::Domain, message, hint));
    }
    refuse_point(emit, "fbm", point, "", &format!(", {count}"))?;
    let noise = builtin("noise", point.len());
    emit.broadcast(point, |emit, point| {
        let mut total = emit.node(noise.clone(), point)?;
        let mut frequency = 1.0;
        for octave in 1..count as u32 {
            frequency *= 2.0;
            let (scale, shift) =
                (emit.number(frequency)?, emit.number(OCTAVE_SHIFT * f64::from(octave))?);
            let moved = point.iter().map(|&x| emit.call("fma", &[x, scale, shift]));
            let moved: Vec<NodeId> = moved.collect::<Result<_>>()?;
            let (layer, weight) =
                (emit.node(noise.clone(), &moved)?, emit.number(1.0 / frequency)?);
            total = emit.call("fma", &[layer, weight, total])?;
        }
        emit.apply_number(Mul, total, 1.0 / (2.0 - 1.0 / frequency))
    })
}
