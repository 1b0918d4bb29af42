//! A `cranelift-jit` module for each function, on our executable memory.

use std::io;
use std::sync::{Arc, OnceLock};

use cranelift_codegen::{Context, isa::OwnedTargetIsa};
use cranelift_jit::{BranchProtection, JITBuilder, JITMemoryKind, JITMemoryProvider, JITModule};
use cranelift_module::{Module, ModuleError, ModuleResult, default_libcall_names};

use crate::base::error::Result;
use crate::codegen::memory::{Code, WritablePages, jit_error, refused};

/// Compiles and maps a function. The module ends here, and the code with its handle.
pub(super) fn define(isa: OwnedTargetIsa, function: &mut Context) -> Result<Code> {
    let failed = |error| match error {
        ModuleError::Allocation { err } => refused(err),
        error => jit_error(error),
    };
    let code = Arc::new(OnceLock::new());
    let mut builder = JITBuilder::with_isa(isa, default_libcall_names());
    builder.memory_provider(Box::new(Provider { pages: None, code: code.clone() }));
    let mut module = JITModule::new(builder);
    let id = module.declare_anonymous_function(&function.func.signature).map_err(failed)?;
    module.define_function(id, function).map_err(failed)?;

    let buffer = &function.compiled_code().expect("it has just been compiled").buffer;
    // Our calls are by address. Any other is to the host's libm, which the module would find with `dlsym`.
    if !buffer.relocs().is_empty() {
        return Err(jit_error("this CPU lacks an instruction that the program needs"));
    }
    let frame = buffer.frame_layout().ok_or_else(|| jit_error("the frame is unknown"))?;
    module.finalize_definitions().map_err(failed)?;
    drop(module);
    let code = Arc::into_inner(code).and_then(OnceLock::into_inner);
    let mut code = code.expect("the module is finalised and gone");
    code.frame_bytes = frame.frame_to_fp_offset as usize;
    Ok(code)
}

/// Memory for one function. A module never gives its provider back, so the code leaves by a cell.
struct Provider {
    pages: Option<WritablePages>,
    code: Arc<OnceLock<Code>>,
}

impl JITMemoryProvider for Provider {
    /// The start of a page has any alignment that a function asks for.
    fn allocate(&mut self, size: usize, _: u64, kind: JITMemoryKind) -> io::Result<*mut u8> {
        assert!(matches!(kind, JITMemoryKind::Executable) && self.pages.is_none());
        Ok(self.pages.insert(WritablePages::new(size)?).bytes().as_mut_ptr())
    }

    unsafe fn free_memory(&mut self) {
        self.pages = None;
    }

    fn finalize(&mut self, _: BranchProtection) -> ModuleResult<()> {
        if let Some(pages) = self.pages.take() {
            let code = pages.into_code(0).map_err(|err| ModuleError::Allocation { err })?;
            self.code.get_or_init(|| code);
        }
        Ok(())
    }
}
