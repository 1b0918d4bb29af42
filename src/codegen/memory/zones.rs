//! Unwind tables on Linux, with nothing to register.
//!
//! The library's zero-filled data has a *zone* for each kind of [`Stack`], and its own `.eh_frame` has
//! one rule for all of a zone. So every unwinder and debugger knows a function as soon as it lies
//! there. Registering tables would make libgcc before GCC 13 take a lock for each frame of each of the
//! host's exceptions, which a `fork` can leave held.
//!
//! The rules restore only the stack and frame pointers, so no exception may pass.

use std::arch::global_asm;
use std::io;
use std::ops::Range;

use super::heap::CHUNK;
use super::{Stack, linux, rounded_in};

/// Zones take addresses, and no memory. But leak checkers and some garbage collectors read all of them.
const LEAF_BYTES: usize = 16 << 20;
const LINKED_BYTES: usize = 48 << 20;

global_asm!(
    include_str!("zones.s"),
    #[cfg(target_arch = "x86_64")]
    include_str!("zones_x86.s"),
    #[cfg(target_arch = "aarch64")]
    include_str!("zones_aarch64.s"),
    leaf_bytes = const LEAF_BYTES,
    linked_bytes = const LINKED_BYTES,
);

unsafe extern "C" {
    static mut hotexpr_leaf_kernel: u8;
    static mut hotexpr_kernel: u8;
}

/// Makes the zones ready for code. It is called until it succeeds, and not after.
pub(super) fn open() -> io::Result<[(Stack, Range<usize>); 2]> {
    let open = |start: *mut u8, length| {
        // SAFETY: nothing else uses a zone, and it holds no code yet.
        unsafe { linux::clear(rounded_in(&(start as usize..start as usize + length), CHUNK)) }
    };
    Ok([
        (Stack::Untouched, open(&raw mut hotexpr_leaf_kernel, LEAF_BYTES)?),
        (Stack::Linked, open(&raw mut hotexpr_kernel, LINKED_BYTES)?),
    ])
}

/// A function to call in place of the one at `entry`, if the zone's rule needs that.
#[cfg(target_arch = "aarch64")]
pub(super) fn stub(entry: usize, stack: Stack) -> Option<Vec<u8>> {
    unsafe extern "C" {
        fn hotexpr_enter_kernel();
    }
    // ldr x16, entry; ldr x17, hotexpr_enter_kernel; br x17; udf #0
    const CODE: [u32; 4] = [0x5800_0090, 0x5800_00b1, 0xd61f_0220, 0];
    let addresses = [entry, hotexpr_enter_kernel as *const () as usize].map(usize::to_ne_bytes);
    (stack == Stack::Linked)
        .then(|| [CODE.map(u32::to_le_bytes).as_flattened(), addresses.as_flattened()].concat())
}

#[cfg(target_arch = "x86_64")]
pub(super) fn stub(_: usize, _: Stack) -> Option<Vec<u8>> {
    None
}
