//! The compiler turns some operations into calls of the C library, and MinGW's will not do: its `fma`
//! is not rounded once, and others run on the x87 unit, under whatever mode and traps the host has
//! set there. These take their place, as Rust's own do on Linux. `cmake/windows.cmake` hides them
//! from the host.

macro_rules! from_libm {
    ($($float:ty: $($name:ident($($argument:ident),*))*;)*) => {$($(
        // SAFETY: each has the signature and the values of C's function.
        #[unsafe(no_mangle)]
        extern "C" fn $name($($argument: $float),*) -> $float {
            libm::$name($($argument),*)
        }
    )*)*};
}

from_libm! {
    f64: ceil(x) floor(x) rint(x) round(x) trunc(x) fma(x, y, z) fmod(x, y) pow(x, y);
    f32: ceilf(x) floorf(x) rintf(x) roundf(x) truncf(x) fmaf(x, y, z) fmodf(x, y) powf(x, y);
}
