//! Other languages' names for constants.

use std::f64::consts::*;

use super::short_form;
use crate::graph::Constant::{E, Pi};
use crate::graph::Op::{self, Constant, Number};

const EULER_GAMMA: f64 = 0.577_215_664_901_532_9;

#[rustfmt::skip]
const CONSTANTS: &[(&str, Op)] = &[
    ("math.pi np.pi Math.PI mpmath.pi scipy.constants.pi std::numbers::pi", Constant(Pi)),
    ("M_E math.e np.e Math.E mpmath.e std::numbers::e", Constant(E)),
    ("math.tau", Number(TAU)),
    ("M_PI_2", Number(FRAC_PI_2)),
    ("M_PI_4", Number(FRAC_PI_4)),
    ("M_1_PI std::numbers::inv_pi", Number(FRAC_1_PI)),
    ("M_2_PI", Number(FRAC_2_PI)),
    ("M_2_SQRTPI", Number(FRAC_2_SQRT_PI)),
    ("M_SQRT2 Math.SQRT2 std::numbers::sqrt2", Number(SQRT_2)),
    ("M_SQRT1_2 Math.SQRT1_2", Number(FRAC_1_SQRT_2)),
    ("M_LN2 Math.LN2 mpmath.ln2 std::numbers::ln2", Number(LN_2)),
    ("M_LN10 Math.LN10 mpmath.ln10 std::numbers::ln10", Number(LN_10)),
    ("M_LOG2E Math.LOG2E std::numbers::log2e", Number(LOG2_E)),
    ("M_LOG10E Math.LOG10E std::numbers::log10e", Number(LOG10_E)),
    ("EulerGamma eulergamma np.euler_gamma mpmath.euler std::numbers::egamma", Number(EULER_GAMMA)),
    ("Inf INFINITY Infinity infinity HUGE_VAL oo math.inf np.inf np.Inf mpmath.inf",
        Number(f64::INFINITY)),
    ("NaN NAN math.nan np.nan np.NaN mpmath.nan", Number(f64::NAN)),
    ("True TRUE", Number(1.0)),
    ("False FALSE", Number(0.0)),
];

pub(in crate::front::resolve) fn constant(name: &str) -> Option<Op> {
    let name = short_form(name);
    let found = CONSTANTS.iter().find(|(names, _)| names.split(' ').any(|own| own == name));
    found.map(|(_, op)| op.clone())
}

/// The hint for an undefined name that is a constant elsewhere, and often a variable.
pub(in crate::front::resolve) fn variable_advice(name: &str) -> Option<&'static str> {
    Some(match name {
        "E" => "for Euler's number, write e; for a variable, declare or define it",
        "I" | "im" => "the imaginary unit is i, in a complex formula; for a variable, declare it",
        "gamma" => {
            "for Maple's constant, write EulerGamma; the function is gamma(x); for a variable, \
             declare or define it"
        }
        "minf" | "NEG_INFINITY" => "write -inf",
        "Indeterminate" | "undefined" => "write nan",
        "GoldenRatio" | "golden" | "scipy.constants.golden_ratio" | "mpmath.phi" => {
            "write (1 + sqrt(5))/2"
        }
        "None" => "for a bound that is left out, write inf or -inf",
        "Degree" => "write (pi/180)",
        _ => return None,
    })
}
