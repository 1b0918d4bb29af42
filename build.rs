//! Keeps the shared library in memory after `dlclose`. The x86 encoder's tables live as long as
//! the process, so each true unloading would leak them.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system == "linux") {
        println!("cargo::rustc-link-arg-cdylib=-Wl,-z,nodelete");
    }
}
