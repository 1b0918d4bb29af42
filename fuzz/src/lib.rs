//! What must hold for any text and signature. The plain tests run the same checks.

#[path = "../../tests/common/mod.rs"]
mod common;
#[path = "../../tests/fuzzing/oracle.rs"]
pub mod oracle;
