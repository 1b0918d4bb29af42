//! Calls of the host from point code. Batches make theirs outside generated code.

use super::assembly::Assembly;
use super::general::{Data, Direction, X};
use crate::codegen::ir::Shape;
use crate::lower::{Site, call_host};
use crate::math::Precision;

/// `site` must stay where it is while the code lives.
pub(super) fn emit(assembly: &mut Assembly, site: &Site, scalar: Shape) {
    let buffer = assembly.ports.frame;
    if !assembly.ports.is_in_hosts_mode || scalar.precision != Precision::Double {
        assembly.load_number(X(0), std::ptr::from_ref(site).expose_provenance() as u64);
        assembly.assign(X(1), buffer);
        return assembly.call(scalar.by_precision(call_host::<f64> as _, call_host::<f32> as _));
    }
    assembly.assign(X(0), buffer);
    assembly.load_number(X(1), site.argument_count as u64);
    assembly.add(X(2), buffer, 8 * site.argument_count);
    assembly.load_number(X(3), site.result_count as u64);
    assembly.load_number(X(4), site.function.point.data as u64);
    assembly.call(site.function.point.function as *const ());
    assembly.extract(X(0), X(0), 0..32);
    let status = assembly.in_frame(8 * (site.buffer_len() - 1));
    assembly.access(Direction::Store, Data::General(X(0)), status);
}
