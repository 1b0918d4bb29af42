//! Makes new code visible to the instruction fetch of each core. x86 does that by itself, and Windows
//! and macOS have calls for it.

use std::ops::Range;

/// Writes the range out of the data caches, and drops it from each core's instruction cache.
///
/// # Safety
/// The range is readable.
#[cfg(target_arch = "aarch64")]
pub(super) unsafe fn clean(range: &Range<usize>) {
    use std::arch::asm;

    // SAFETY: a process may read this register, and maintain the caches for what it can read.
    unsafe {
        let cache_type: usize;
        asm!("mrs {}, ctr_el0", out(reg) cache_type, options(nomem, nostack, preserves_flags));
        // Each field has the logarithm of the words in a line. A set bit makes that step needless.
        let lines = |field: u32, needless: u32| {
            let line = 4 << (cache_type >> field & 15);
            let is_needed = cache_type >> needless & 1 == 0;
            super::rounded_out(range, line).step_by(line).take_while(move |_| is_needed)
        };
        lines(16, 28).for_each(|line| asm!("dc cvau, {}", in(reg) line, options(nostack)));
        asm!("dsb ish", options(nostack));
        lines(0, 29).for_each(|line| asm!("ic ivau, {}", in(reg) line, options(nostack)));
        asm!("dsb ish", "isb", options(nostack));
    }
}

#[cfg(not(target_arch = "aarch64"))]
pub(super) unsafe fn clean(_range: &Range<usize>) {
    #[cfg(all(target_arch = "riscv64", target_os = "linux"))]
    {
        const RISCV_FLUSH_ICACHE: libc::c_long = 259;
        // SAFETY: it changes no memory. Without flags, it serves every thread.
        unsafe { libc::syscall(RISCV_FLUSH_ICACHE, _range.start, _range.end, 0usize) };
    }
}

/// Has the other cores drop what they fetched ahead, which may be code that was freed since.
#[cfg(any(target_os = "linux", target_os = "android"))]
pub(super) fn flush_pipelines() {
    if cfg!(target_arch = "aarch64") {
        // SAFETY: it changes no memory.
        let succeeds =
            |command: libc::c_int| unsafe { libc::syscall(libc::SYS_membarrier, command, 0) == 0 };
        let flush = || succeeds(libc::MEMBARRIER_CMD_PRIVATE_EXPEDITED_SYNC_CORE);
        // A process must register first. Before Linux 4.16 there is only the slow, global barrier.
        _ = flush()
            || succeeds(libc::MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED_SYNC_CORE) && flush()
            || succeeds(libc::MEMBARRIER_CMD_GLOBAL);
    }
}
