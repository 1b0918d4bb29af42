//! The one source of executable memory. It is written first, then made executable: never both.

use std::io;
use std::sync::Arc;

use memmap2::{Mmap, MmapMut};
use wasmtime_internal_jit_icache_coherence as icache;

use crate::base::error::{Error, Result, Status};
use crate::lower::Externals;

/// Machine code with its constants. Dropping it unmaps it.
#[derive(Debug)]
pub(crate) struct Code {
    memory: Mmap,
    entry: usize,
    /// The size of its frame, on the stack or from its caller.
    pub frame_bytes: usize,
    /// The tables and host functions whose addresses it holds.
    _externals: Option<Arc<Externals>>,
}

impl Code {
    /// Maps `bytes` at the start of a page. Running begins `entry` bytes in.
    pub fn new(bytes: &[u8], entry: usize, frame_bytes: usize) -> Result<Self> {
        let mut pages = WritablePages::new(bytes.len()).map_err(refused)?;
        pages.bytes().copy_from_slice(bytes);
        Ok(Self { frame_bytes, ..pages.into_code(entry).map_err(refused)? })
    }

    pub fn keeping(self, externals: &Arc<Externals>) -> Self {
        Self { _externals: Some(externals.clone()), ..self }
    }

    pub fn disassemble(&self) -> String {
        super::disassembly::disassemble(&self.memory[self.entry..])
    }

    pub fn entry(&self) -> *const u8 {
        &self.memory[self.entry]
    }
}

/// Pages that code is being written to. Linux merges neighbouring mappings with equal rights, so
/// many functions take few of the mappings that a process may have.
pub(super) struct WritablePages(MmapMut);

impl WritablePages {
    pub fn new(length: usize) -> io::Result<Self> {
        MmapMut::map_anon(length).map(Self)
    }

    pub fn bytes(&mut self) -> &mut [u8] {
        &mut self.0
    }

    pub fn into_code(self, entry: usize) -> io::Result<Code> {
        let memory = self.0.make_exec()?;
        // SAFETY: the range is the mapping just made.
        unsafe { icache::clear_cache(memory.as_ptr().cast(), memory.len()) }
            .and_then(|()| icache::pipeline_flush_mt())
            .map_err(|error| io::Error::other(error.to_string()))?;
        Ok(Code { memory, entry, frame_bytes: 0, _externals: None })
    }
}

pub(super) fn refused(cause: io::Error) -> Error {
    jit_error(format_args!("no executable memory: {cause}"))
}

pub(crate) fn jit_error(cause: impl std::fmt::Display) -> Error {
    Error::new(Status::JitCompilation, format!("JIT compilation error: {cause}"))
}
