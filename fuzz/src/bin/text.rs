//! Raw bytes as a formula and, after a NUL, its signature.
#![no_main]

const NUMBERS: [f64; 7] = [0.5, -2.0, 3.0, 0.0, 1.0, 1e300, 0.1];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    let (source, signature) = text.split_once('\0').map_or((&*text, None), |(a, b)| (a, Some(b)));
    hotexpr_fuzz::oracle::check(source, signature, &NUMBERS, None);
    let options = &mut hotexpr::Options::default();
    options.max_operations = 2000;
    _ = hotexpr::Program::compile_complex(source, signature, options);
    _ = hotexpr::Outline::new(source, options);
    _ = hotexpr::tokens(source, options);
});
