//! A program as text.

use super::Program;
use crate::base::error::Result;
use crate::export::{ExportOptions, export};

impl Program {
    /// The program as text for `target`: "formula", "c", "cuda", "hip", "opencl", "glsl", "fortran",
    /// "julia", "matlab", "stan", "latex", "dot" or "mermaid". Code defines a function called `name`.
    ///
    /// ```
    /// let program = hotexpr::Program::compile("((x + 1))*(y)", None)?;
    /// assert_eq!(program.export("formula", "f")?, "(x + 1)*y");
    /// assert!(program.export("c", "f")?.contains("outputs[0] = (x + 1.0)*y;"));
    /// # Ok::<(), hotexpr::Error>(())
    /// ```
    pub fn export(&self, target: &str, name: &str) -> Result<String> {
        self.export_with(target, name, &ExportOptions::default())
    }

    /// [`Program::export`] under `options`.
    pub fn export_with(&self, target: &str, name: &str, options: &ExportOptions) -> Result<String> {
        export(&self.compiled, target, name, options)
    }
}
