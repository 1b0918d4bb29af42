//! iced-x86 builds its tables at their first use, and pxfm picks code for the CPU, each under a lock.
//! A child forked by another thread meanwhile would wait for that lock for ever, so every `fork`
//! first sees those jobs done. That takes about 3 ms, once.

use std::hint::black_box;

use pxfm::{f_acosh, f_cos, f_cosh, f_exp, f_exp2, f_exp10, f_pow, f_sin, f_sinh};

/// It runs at loading, since a `fork` that is under way skips any handler that is added later.
#[used]
#[cfg_attr(target_vendor = "apple", unsafe(link_section = "__DATA,__mod_init_func"))]
#[cfg_attr(not(target_vendor = "apple"), unsafe(link_section = ".init_array"))]
static AT_LOADING: extern "C" fn() = add_handler;

/// Makes a linker take this file's code from a static archive.
pub(super) fn keep_handler() {
    black_box(&AT_LOADING);
}

extern "C" fn add_handler() {
    type Handler = Option<extern "C" fn()>;
    // SAFETY: this is POSIX's declaration, and any functions will do as handlers.
    unsafe extern "C" {
        safe fn pthread_atfork(prepare: Handler, parent: Handler, child: Handler) -> i32;
    }
    pthread_atfork(Some(finish_first_uses), None, None);
}

extern "C" fn finish_first_uses() {
    // The functions with such a lock that we reach, also through others. A whole power has its own.
    super::traps::masked(|| {
        let x = black_box(1.3);
        let unary = [f_sin, f_cos, f_sinh, f_cosh, f_acosh, f_exp, f_exp2, f_exp10];
        black_box((unary.map(|function| function(x)), f_pow(x, x), f_pow(x, 3.0)));
    });
    #[cfg(feature = "jit")]
    {
        use iced_x86::{Decoder, DecoderOptions, Encoder, IntelFormatter};
        _ = (Encoder::new(64), Decoder::new(64, &[], DecoderOptions::NONE), IntelFormatter::new());
    }
}
