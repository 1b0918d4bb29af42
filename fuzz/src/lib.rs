//! What must hold for any text and signature. The tests run their regressions through it too.

#[path = "../../tests/common/mod.rs"]
mod common;
#[path = "../../tests/fuzzing/oracle.rs"]
pub mod oracle;
