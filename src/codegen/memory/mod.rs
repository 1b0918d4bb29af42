//! The one source of executable memory. No page is ever writable and executable at once.
//!
//! `heap` finds a place for each function. The file for the system maps it there, and lets that
//! system's unwinders pass through it.

#[cfg(all(unix, not(target_vendor = "apple")))]
mod caches;
mod free_list;
pub(crate) mod heap;
#[cfg(target_os = "linux")]
mod perf_map;
#[cfg(all(unix, any(target_os = "macos", not(target_vendor = "apple"))))]
mod posix;

cfg_select! {
    windows => { mod windows; use windows as system; }
    any(target_os = "linux", target_os = "android") => { mod linux; use linux as system; }
    all(target_os = "macos", target_arch = "aarch64") => { mod apple_silicon; use apple_silicon as system; }
    all(unix, any(target_os = "macos", not(target_vendor = "apple"))) => { use posix as system; }
    _ => { mod forbidden; use forbidden as system; }
}

#[cfg_attr(
    not(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64"))),
    path = "no_zones.rs"
)]
mod zones;

use std::io;
use std::ops::Range;
use std::sync::Arc;

use crate::base::error::{Error, Result, Status};
use crate::lower::Externals;
use heap::Block;

/// A function's bytes start at a multiple of this, a cache line.
pub(super) const ALIGNMENT: usize = 64;

/// How a function uses the stack, which is all that an unwinder needs to know of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stack {
    /// It calls nothing, and leaves the stack pointer, the frame pointer and the return address alone.
    Untouched,
    /// It keeps a frame record: the frame pointer leads to the caller's, and the return address.
    ///
    /// On x86-64 it starts with [`X86_PROLOGUE`], ends with `leave` or `pop rbp` and then `ret`, and
    /// changes `rbp` nowhere else. On Arm, the record may lie anywhere in the frame.
    Linked,
}

/// `endbr64`, `push rbp` and `mov rbp, rsp`.
#[cfg(target_arch = "x86_64")]
pub(super) const X86_PROLOGUE: [u8; 8] = [0xf3, 0x0f, 0x1e, 0xfa, 0x55, 0x48, 0x89, 0xe5];

/// Machine code with its constants, which can run at any multiple of [`ALIGNMENT`].
#[derive(Clone, Copy)]
struct Function<'a> {
    bytes: &'a [u8],
    #[cfg_attr(not(all(windows, target_arch = "x86_64")), expect(dead_code))]
    entry: usize,
    stack: Stack,
}

/// A function in executable memory. Dropping it frees that.
#[derive(Debug)]
pub(crate) struct Code {
    /// What its callers call.
    entry: usize,
    /// The addresses from its first instruction to its end.
    text: Range<usize>,
    _block: Block,
    /// What leads to it, if it is not called directly.
    _stub: Option<Block>,
    /// The size of its frame, on the stack or from its caller.
    pub frame_bytes: usize,
    /// The tables and host functions whose addresses it holds.
    _externals: Option<Arc<Externals>>,
}

impl Code {
    /// Maps `bytes` at a multiple of [`ALIGNMENT`]. Running begins `entry` bytes in.
    pub(super) fn new(
        bytes: &[u8],
        entry: usize,
        frame_bytes: usize,
        stack: Stack,
    ) -> Result<Self> {
        #[cfg(target_arch = "x86_64")]
        debug_assert_eq!(bytes[entry..].starts_with(&X86_PROLOGUE), stack == Stack::Linked);
        let block = Block::new(Function { bytes, entry, stack }).map_err(refused)?;
        let text = block.start() + entry..block.start() + bytes.len();
        let stub = zones::stub(text.start, stack)
            .map(|bytes| Block::new(Function { bytes: &bytes, entry: 0, stack: Stack::Untouched }));
        let stub = stub.transpose().map_err(refused)?;
        let entry = stub.as_ref().map_or(text.start, Block::start);
        Ok(Self { entry, text, _block: block, _stub: stub, frame_bytes, _externals: None })
    }

    /// Ties it to its program: what it refers to stays alive, and a profiler learns its formula.
    pub fn keeping(mut self, externals: &Arc<Externals>) -> Self {
        #[cfg(target_os = "linux")]
        if perf_map::add(&self.text, &externals.formula) {
            // The map cannot take a name back.
            self._block.keep_for_ever();
        }
        self._externals = Some(externals.clone());
        self
    }

    pub fn disassemble(&self) -> String {
        // SAFETY: these bytes are readable, and stay as they are while the block lives.
        let text = unsafe { std::slice::from_raw_parts(self.text.start as _, self.text.len()) };
        super::disassembly::disassemble(text)
    }

    /// Its constants, where they lie before the entry, and the bytes from there on.
    #[cfg(all(test, emitter, target_arch = "x86_64"))]
    pub fn parts(&self) -> (&[u8], &[u8]) {
        let start = self._block.start();
        // SAFETY: these bytes are readable, and stay as they are while the block lives.
        let bytes = unsafe { std::slice::from_raw_parts(start as _, self.text.end - start) };
        bytes.split_at(self.text.start - start)
    }

    pub fn entry(&self) -> *const u8 {
        self.entry as _
    }
}

/// The least range of whole units that holds `range`.
fn rounded_out(range: &Range<usize>, unit: usize) -> Range<usize> {
    range.start / unit * unit..range.end.next_multiple_of(unit)
}

/// The whole units within `range`.
fn rounded_in(range: &Range<usize>, unit: usize) -> Range<usize> {
    range.start.next_multiple_of(unit)..range.end / unit * unit
}

fn refused(cause: io::Error) -> Error {
    jit_error(format_args!("no executable memory: {cause}"))
}

pub(crate) fn jit_error(cause: impl std::fmt::Display) -> Error {
    Error::new(Status::JitCompilation, format!("JIT compilation error: {cause}"))
}
