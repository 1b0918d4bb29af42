//! Shows a test as ignored when what it needs is missing. A test cannot skip itself once it runs,
//! and a `cfg` from the build script would rebuild the library whenever a variable changes.

use proc_macro::TokenStream;

/// Marks a test that reads the folder in `HOTEXPR_CORPUS`.
#[proc_macro_attribute]
pub fn needs_corpus(_: TokenStream, test: TokenStream) -> TokenStream {
    let reason = (!is_set("HOTEXPR_CORPUS")).then_some("HOTEXPR_CORPUS is not set");
    ignored_for(reason, "HOTEXPR_CORPUS", test)
}

/// Marks a test that runs code for AVX2 and FMA. It is to run on the CPU that builds it, or on an
/// emulated one, which lacks those if `HOTEXPR_TEST_WITHOUT_AVX2` is set.
#[proc_macro_attribute]
pub fn needs_avx2(_: TokenStream, test: TokenStream) -> TokenStream {
    let lacks = is_set("HOTEXPR_TEST_WITHOUT_AVX2");
    #[cfg(target_arch = "x86_64")]
    let lacks = lacks || !(is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma"));
    ignored_for(lacks.then_some("this CPU lacks AVX2 or FMA"), "HOTEXPR_TEST_WITHOUT_AVX2", test)
}

fn is_set(variable: &str) -> bool {
    std::env::var_os(variable).is_some_and(|value| !value.is_empty())
}

fn ignored_for(reason: Option<&str>, variable: &str, test: TokenStream) -> TokenStream {
    // This tells cargo to compile the test again when the variable changes.
    let mut prefix = format!("const _: Option<&str> = option_env!({variable:?});");
    prefix.extend(reason.map(|reason| format!("#[ignore = {reason:?}]")));
    prefix.parse::<TokenStream>().unwrap().into_iter().chain(test).collect()
}
