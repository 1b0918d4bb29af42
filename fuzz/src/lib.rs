//! What must hold for any text and signature. The tests run its past findings through it too.

#[path = "../../tests/common/mod.rs"]
mod common;
#[path = "../../tests/fuzzing/oracle.rs"]
pub mod oracle;
