//! Another Rust library in the same program, which unwinds with a runtime of its own.

#[no_mangle]
pub extern "C" fn other_catches_a_panic() -> bool {
    std::panic::catch_unwind(|| panic!("on purpose")).is_err()
}
