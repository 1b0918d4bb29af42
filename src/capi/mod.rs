//! The C API: a small file for each handle, which only converts and forwards.
//!
//! `tests/header.rs` makes `include/hotexpr.h` from these files, doc comments included. Each file is
//! a section, and its first line the title. For an item that is marked `// In float: NAME`,
//! `build.rs` writes a twin with `f32` for `f64`. A new call takes an `hx_array`, and gets no twin.
#![allow(non_camel_case_types)]
#![allow(clippy::missing_safety_doc, reason = "the header states C's conventions once")]

/// The twins of the marked items of a file.
macro_rules! float_twins {
    ($file:literal) => {
        include!(concat!(env!("OUT_DIR"), "/", $file, ".rs"));
    };
}

mod arrays;
mod batch;
mod boundary;
mod builder;
mod checked;
mod complex;
mod derivatives;
mod device;
mod editors;
mod error;
mod export;
mod host;
mod host_arrays;
mod inspect;
mod interval;
mod jit;
mod library;
mod lock;
mod numbers;
mod options;
mod prepared;
mod program;
mod rows;
mod shapes;
mod space;
mod state;
mod string;
mod sweep;
mod transform;
mod version;
