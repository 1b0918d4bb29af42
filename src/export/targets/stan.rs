//! Functions for the `functions` block of Stan 2.26 or later.

use super::c;
use crate::export::fallbacks::CHECKED_DOMAINS;
use crate::export::language::*;

/// By bisection, because Stan makes no integer of a real that depends on a parameter.
const LOOKUP: &str = "\
real {name}_entry(array[] real entries, real at) {
    int low = 1;
    int high = size(entries);
    while (low < high) {
        int middle = (low + high) %/% 2;
        if (at < middle) high = middle; else low = middle + 1;
    }
    return entries[low];
}

";

/// The same for one axis of the host's array, which may be empty.
const ENTRIES: &str = "\
int {name}_place(int count, real at) {
    int low = 1;
    int high = at > 0 ? count : 1;
    while (low < high) {
        int middle = low + (high - low) %/% 2;
        if (at < middle) high = middle; else low = middle + 1;
    }
    return low;
}

real {name}_entry1(vector q, real i) {
    if (rows(q) == 0) return not_a_number();
    return q[{name}_place(rows(q), i)];
}

real {name}_entry2(matrix q, real i, real j) {
    if (rows(q) == 0 || cols(q) == 0) return not_a_number();
    return q[{name}_place(rows(q), i), {name}_place(cols(q), j)];
}

";

/// Stan throws at the poles, and its Bessel functions throw at NaN.
const FORMULAS: &[(&str, &str)] = &[
    (
        "gamma",
        "pole = x <= 0 and x == floor(x); if(pole, if(x == 0, 1/x, nan), gamma(if(pole, 1, x)))",
    ),
    ("j0", "if(isfinite(x), j0(if(isfinite(x), x, 1)), 1/abs(x))"),
    ("j1", "if(isfinite(x), j1(if(isfinite(x), x, 1)), 1/x)"),
    ("y0", "ok = x > 0 and x < inf; if(ok, y0(if(ok, x, 1)), if(x == 0, -inf, if(x > 0, 0, nan)))"),
    ("y1", "ok = x > 0 and x < inf; if(ok, y1(if(ok, x, 1)), if(x == 0, -inf, if(x > 0, 0, nan)))"),
];

/// The library's functions that an export could clash with, as stanc 2.39 lists them.
const LIBRARY: &str = "\
    Phi Phi_approx add add_diag algebra_solver append_col append_row beta chol2inv \
    cholesky_decompose cholesky_factor_corr_unconstrain cholesky_factor_cov_unconstrain \
    columns_dot_product columns_dot_self complex_schur_decompose complex_schur_decompose_t \
    complex_schur_decompose_u corr_matrix_unconstrain cov_matrix_unconstrain crossprod csr_extract \
    csr_extract_u csr_extract_v csr_extract_w cumulative_sum dae determinant diag_matrix \
    diag_post_multiply diag_pre_multiply diagonal digamma dims distance divide dot_product \
    dot_self eigendecompose eigendecompose_sym eigenvalues eigenvalues_sym eigenvectors \
    eigenvectors_sym elt_divide elt_multiply fdim fmax fmin gamma_p gamma_q generalized_inverse \
    generate_laplace_options hmm_hidden_state_prob hmm_marginal hypergeometric_1F0 \
    hypergeometric_2F1 hypergeometric_3F2 hypergeometric_pFq inc_beta int_step integrate_1d inv \
    inv_Phi inv_cloglog inv_erfc inv_inc_beta inv_sqrt inv_square inverse inverse_spd is_inf \
    lambert_w0 lambert_wm1 lbeta lchoose lmultiply log1m log1m_exp log1m_inv_logit log1p_exp \
    log_determinant log_determinant_spd log_diff_exp log_falling_factorial log_inv_logit \
    log_inv_logit_diff log_mix log_modified_bessel_first_kind log_rising_factorial log_softmax \
    log_sum_exp logical_eq logical_gt logical_gte logical_lt logical_lte logical_neq logit \
    lower_bound_constrain lower_bound_unconstrain lower_upper_bound_constrain \
    lower_upper_bound_unconstrain map_rect matrix_exp matrix_exp_multiply max mdivide_left \
    mdivide_left_spd mdivide_left_tri_low mdivide_right mdivide_right_spd mdivide_right_tri_low \
    mean min minus multiply multiply_lower_tri_self_transpose norm1 norm2 num_elements ode_adams \
    ode_bdf ode_ckrk ode_rk45 offset_multiplier_constrain offset_multiplier_unconstrain \
    ordered_constrain ordered_unconstrain owens_t plus polar positive_ordered_constrain \
    positive_ordered_unconstrain prod qr qr_Q qr_R qr_thin qr_thin_Q qr_thin_R quad_form \
    quad_form_diag quad_form_sym quantile reduce_sum reverse rows_dot_product rows_dot_self \
    scale_matrix_exp_multiply sd simplex_constrain simplex_unconstrain singular_values softmax \
    solve_newton solve_powell sort_asc sort_desc sort_indices_asc sort_indices_desc square \
    squared_distance std_normal_log_qf std_normal_qf step stochastic_column_constrain \
    stochastic_column_unconstrain stochastic_row_constrain stochastic_row_unconstrain subtract sum \
    sum_to_zero_constrain sum_to_zero_unconstrain svd svd_U svd_V symmetrize_from_lower_tri \
    tcrossprod to_array_1d to_array_2d to_complex to_int to_matrix to_row_vector to_vector trace \
    trace_dot trace_gen_quad_form trace_quad_form transpose trigamma unit_vector_constrain \
    unit_vector_unconstrain upper_bound_constrain upper_bound_unconstrain variance \
    wiener_lccdf_unnorm wiener_lcdf_unnorm";

pub(super) const STAN: Language = Language {
    title: "Stan",
    real: "«real|»",
    specials: [["not_a_number()", ""], ["positive_infinity()", ""], ["negative_infinity()", ""]],
    functions: &[
        calls(
            "@($*)",
            "sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh exp exp2 expm1 log \
             log2 log10 log1p sqrt cbrt pow hypot fma erf erfc gamma=tgamma lgamma abs floor ceil \
             trunc round fmod sigmoid=inv_logit isnan=is_nan",
        ),
        calls("bessel_first_kind(@, $0)", "j0=0 j1=1"),
        calls("bessel_second_kind(@, $0)", "y0=0 y1=1"),
        CallStyle { names: "lookup", call: "{name}_entry($*)", helper: LOOKUP },
        CallStyle { names: "entry1", call: "{name}_entry1($*)", helper: ENTRIES },
        CallStyle { names: "entry2", call: "{name}_entry2($*)", helper: ENTRIES },
    ],
    formulas: &[FORMULAS, CHECKED_DOMAINS],
    words: Words {
        reserved: &[
            c::KEYWORDS,
            "in repeat until then var fvar target real complex vector row_vector matrix array tuple \
             complex_vector complex_row_vector complex_matrix simplex unit_vector ordered \
             positive_ordered cholesky_factor_corr cholesky_factor_cov corr_matrix cov_matrix \
             sum_to_zero_vector sum_to_zero_matrix row_stochastic_matrix column_stochastic_matrix \
             functions model data parameters quantities transformed generated lower upper offset \
             multiplier print reject fatal_error profile jacobian truncate get_lp \
             increment_log_prob size pi e sqrt2 not_a_number positive_infinity negative_infinity \
             machine_precision rows cols",
        ],
        prefixes: "STAN_",
        suffixes: "_lpdf _lpmf _lupdf _lupmf _lcdf _lccdf _cdf _rng _lp _log _jacobian",
        functions: LIBRARY,
        ..PLAIN_WORDS
    },
    statements: Statements { define: "$0 $1 = $2;", first_index: 1, ignore: "", ..c::STATEMENTS },
    loops: Loops { endless: "while (1) {", counter: "int", max_count: i32::MAX as u64, ..c::LOOPS },
    arrays: Some(Arrays {
        argument: ["vector $0", "matrix $0"],
        length_argument: None,
        lengths: ["(1.0*rows($0))", "(1.0*rows($0))", "(1.0*cols($0))"],
    }),
    tables: Tables { open: "    array[$1] real $0 = {\n", ..c::TABLES },
    signature: Heading {
        frame: "{helpers}{readers}{head} {\n{tables}{body}{tail}}\n",
        procedure: ["vector {name}($0)", "    return $1;\n"],
        function: ["real {name}($0)", "    return $1;\n"],
        arguments: ["vector $0", "vector[$1] $0;", "real $0"],
        no_arguments: "",
        qualifier: "",
        returns_outputs: true,
        omits_empty_arrays: true,
    },
    exact: None,
    ..c::C
};
