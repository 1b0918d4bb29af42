//! Radii, roots, kinks and saturation laws, at and near the points where they are not smooth.

use super::*;

#[test]
fn smooth_functions_of_a_radius() {
    let (x, y) = (|| variable(0), || variable(1));
    let length = |text| x().with((text, |a, b| a.hypot(&b)), y());
    let radii = [
        length("sqrt(#^2 + @^2)"),
        length("(#*# + @*@)^0.5"),
        length("hypot(#, @)"),
        length("norm([#, @])"),
        x().with(
            ("sqrt(#^2/4 + 3*@^2)", |a, b| (a.square() / 4_u32 + b.square() * 3_u32).sqrt()),
            y(),
        ),
        x().then(("abs#", Float::abs)),
        x().then(("abs(sin#)", |u| u.sin().abs())),
        x().then(("sqrt#", Float::sqrt)),
    ];
    let profiles: [Unary; 9] = [
        ("#^2", Float::square),
        ("#*#", Float::square),
        ("exp(-#^2)", |r| (-r.square()).exp()),
        ("cos#", Float::cos),
        ("sinc#", |r| if r.is_zero() { exact(1.0) } else { r.clone().sin() / r }),
        ("j0(3*#)", |r| (r * 3_u32).j0()),
        ("#*tanh#", |r| r.clone().tanh() * r),
        ("1/sqrt(1 + #^2)", |r| (r.square() + 1_u32).recip_sqrt()),
        ("(1 + #)*exp(-#)", |r| (-r.clone()).exp() * (r + 1_u32)),
    ];
    for radius in radii {
        for profile in profiles {
            let (formula, mut tally) = (radius.clone().then(profile), Tally::default());
            tally.check(&formula, &[[0.0, 0.0], [0.25, 0.0]], 2, ABSOLUTE);
            tally.assert_true(1.0);
        }
    }
}

/// Kernels whose terms cancel at the centre, each with the length over which it changes.
const KERNELS: &[(Unary, f64)] = &[
    (("(1 + sqrt(5)*# + 5*#^2/3)*exp(-sqrt(5)*#)", |r| matern(r * exact(5.0).sqrt(), 3)), 1.0),
    (
        ("four*exp(-sqrt(3)*#/two)*(1 + sqrt(3)/two*#)", |r| {
            matern(r * exact(0.75).sqrt(), 0) * 4_u32
        }),
        1.0,
    ),
    (("(1 + 1e9*#)*exp(-1e9*#)", |r| matern(r * 1e9_f64, 0)), 1e-9),
    (("exp(-#/1e6) + #/1e6*exp(-#/1e6)", |r| matern(r / 1e6_f64, 0)), 1e6),
    (("max(0, 1 - #)^4*(4*# + 1)", wendland), 1.0),
    (("# < 1 ? (1 - #)^four*(four*# + 1) : 0", wendland), 1.0),
    (("2*exp(-#) - exp(-2*#)", |r| (-r.clone()).exp() * 2_u32 - (r * -2_i32).exp()), 1.0),
    (("(1 + 2*#)/(1 + #)^2", |r| (r.clone() * 2_u32 + 1_u32) / (r + 1_u32).square()), 1.0),
    (("# - log1p#", |r| r.clone() - r.ln_1p()), 1.0),
    (("sin#/#", |r| r.clone().sin() / r), 1.0),
    (("(2*j1(two*#)/(two*#))^2", |r| ((r.clone() * 2_u32).j1() / r).square()), 1.0),
    (("erf(#/two)/#", |r| (r.clone() / 2_u32).erf() / r), 1.0),
    (("#/expm1# + #/2", |r| r.clone() / r.clone().exp_m1() + r / 2_u32), 1.0),
];

/// `(1 + t + t^2/divisor)*exp(-t)`, without the square if `divisor` is 0.
fn matern(t: Float, divisor: u32) -> Float {
    let square = if divisor == 0 { exact(0.0) } else { t.clone().square() / divisor };
    (square + &t + 1_u32) * (-t).exp()
}

fn wendland(r: Float) -> Float {
    (1_u32 - r.clone()).pow(4_u32) * (r * 4_u32 + 1_u32)
}

#[test]
fn functions_of_a_radius_near_its_centre() {
    let mut tally = Tally::default();
    for &(kernel, length) in KERNELS {
        let radii = [2_f64.powi(-52), 1e-9, 1e-5, 1e-3, 0.02, 0.04, 0.25].map(|r| r * length);
        // In float, the square of a smaller radius underflows.
        let points = radii.iter().filter(|&&r| r > 1e-17).map(|r| [0.75 * r, 0.5 * r]);
        let points = Vec::from_iter(points.map(|point| point.map(|it| f64::from(it as f32))));
        for text in ["norm([#, @])", "hypot(#, @)"] {
            let radius = variable(0).with((text, |a, b| a.hypot(&b)), variable(1));
            tally.check(&radius.then(kernel), &points, 2, |_| 0.0);
        }
        let distance = variable(0).with(("abs(# - @)", |a, b| (a - b).abs()), variable(1));
        let sides = points.iter().zip([1.0, -1.0].iter().cycle());
        let points = Vec::from_iter(sides.map(|(point, sign)| [sign * point[0], 0.0]));
        tally.check(&distance.then(kernel), &points, 2, |_| 0.0);
    }
    tally.assert_true(1.0);
}

#[test]
fn a_scale_from_abs_does_not_hide_a_radius() {
    let kernels: [Binary; 2] = [
        ("(1 + sqrt(#^2)/abs@)*exp(-sqrt(#^2)/abs@)", |x, y| matern((x / y).abs(), 0)),
        ("(1 + abs#/sqrt@)*exp(-abs#/sqrt@)", |x, y| matern(x.abs() / y.sqrt(), 0)),
    ];
    assert_resolved(&kernels.map(|kernel| (kernel, [2_f64.powi(-52), 4.0])), 2, |_| 0.0);
}

#[test]
fn even_ratios_of_a_root_near_zero() {
    let ratios: [Unary; 3] = [
        ("sin#/#", |r| r.clone().sin() / r),
        ("tanh(two*#)/#", |r| (r.clone() * 2_u32).tanh() / r),
        ("erf#/#", |r| r.clone().erf() / r),
    ];
    let points = [-66, -52, -27, -14].map(|power| [1.25 * 2_f64.powi(power), 0.0]);
    let mut tally = Tally::default();
    for ratio in ratios {
        tally.check(&variable(0).then(("sqrt#", Float::sqrt)).then(ratio), &points, 2, |_| 0.0);
    }
    tally.assert_true(1.0);
}

#[test]
fn a_ratio_by_the_scale_of_a_fixed_radius() {
    for signature in ["x, y, k", "x, y; k", "; x, y, k"] {
        let ratio = compile("r = sqrt(x^2 + y^2); sin(k*r)/(k*r)", signature);
        let got = eval(&ratio.hessian(Some("k")).unwrap(), &[6.0, 8.0, 1e-9])[0];
        assert!((got + 100.0 / 3.0).abs() < 1e-12, "{got} with {signature}");
    }
}

#[test]
fn a_factor_of_zero_holds_a_root_still_only_until_it_moves() {
    let at_edge = |text: &str, names: &str| {
        let text = names.chars().fold(text.to_owned(), |text, it| format!("diff({text}, {it})"));
        eval(&compile(&text, "x, y"), &[1.0, 0.0])[0]
    };
    let steep = [
        "sqrt(x*y)",
        "(x*y)^0.5",
        "exp(-sqrt(x*y))",
        "(y/x)^0.3",
        "cbrt(x*y)",
        "acos(1 - x*y)",
        "sqrt(max(x, 0)*y)",
        "sqrt((max(x, 0) + min(x, 2))*y)",
        "sqrt(x > 0 ? x*y : 0)",
        "sqrt({ s = 0; for k in range(floor(x + 0.5)) { s += x*y }; s })",
        "{ s = 0; for k in range(floor(x + 0.5)) { if x > k { s += x*y } }; s }^0.3",
        "{ s = 0; for k in range(floor(x + 0.5)) { s += sqrt(x*y) }; s }",
    ];
    for text in steep {
        assert_eq!([at_edge(text, "x"), at_edge(text, "xx")], [0.0; 2], "{text}");
        for names in ["xy", "yx", "xxy", "xyx", "xxxy"] {
            assert!(!at_edge(text, names).is_finite(), "{text} by {names}");
        }
    }
    assert_eq!(at_edge("cos(sqrt(x*y))", "xy"), -0.5);
}

#[test]
fn a_series_that_would_be_huge_is_left_out() {
    for text in [
        "ellipk(sqrt(x))",
        "x/ellipd(sqrt(x))",
        "ellipe(hypot(x, y))",
        "r = hypot(x, y); m = 4*r/(1 + r)^2; ellipk(m)/sqrt(m) - ellipe(m)",
        "r = sqrt(x); u = y/r; s = sqrt(u); (s/log(s)*(u/ellipe(r^(x*y))))^2",
    ] {
        let function = compile(text, "x, y");
        let (gradient, hessian) =
            (function.jacobian(None).unwrap(), function.hessian(None).unwrap());
        let [low, high] = [-1e-6, 1e-6].map(|step| eval(&gradient, &[0.3 + step, 0.2])[0]);
        let curvature = eval(&hessian, &[0.3, 0.2])[0];
        assert!(((high - low) / 2e-6 / curvature - 1.0).abs() < 1e-5, "{text}: {curvature}");
    }
}

#[test]
fn a_cone_beside_terms_that_nearly_cancel_stays() {
    let profiles: [Unary; 5] = [
        ("#^0.75/# + #", |r| r.clone().pow(-0.25_f64) + r),
        ("(1 + #)*exp(-1.0001*#)", |r| (r.clone() * -1.0001_f64).exp() * (r + 1_u32)),
        ("(1 + two*#)*exp(-#)", |r| (-r.clone()).exp() * (r * 2_u32 + 1_u32)),
        ("(1 + max(#, 0.01))*exp(-max(#, 0.01))", |r| matern(r.max(&exact(0.01)), 0)),
        ("(1 + #)*exp(-# - (64*#)^14)", |r| {
            matern(r.clone(), 0) * (-(r * 64_u32).pow(14_u32)).exp()
        }),
    ];
    let mut tally = Tally::default();
    for profile in profiles {
        let radius = variable(0).with(("norm([#, @])", |a, b| a.hypot(&b)), variable(1));
        let points = [[0.005, 0.005], [0.0125, 0.005]];
        tally.check(&radius.then(profile), &points, 2, ABSOLUTE);
    }
    tally.assert_true(1.0);
}

#[test]
fn saturation_laws_at_zero() {
    let laws: [Binary; 10] = [
        ("3/(1 + @/#)", |s, k| 3_u32 / (k / s + 1_u32)),
        ("1/(1 + (@/#)^2)", |s, k| ((k / s).square() + 1_u32).recip()),
        ("1/(1 + (@/#)^2.5)", |s, k| ((k / s).pow(2.5_f64) + 1_u32).recip()),
        ("1/(1 + (#/@)^-3)", |s, k| ((s / k).pow(-3_i32) + 1_u32).recip()),
        ("2/(1/# + 1/@)", |a, b| 2_u32 / (a.recip() + b.recip())),
        ("(1/@ + 4 + 1/#)^-1", |a, b| (a.recip() + b.recip() + 4_u32).recip()),
        ("1/(2 - @/#*(1 + @))", |s, k| (2_u32 - k.clone() / s * (k + 1_u32)).recip()),
        ("recip(1 + @/#)^2", |s, k| (k / s + 1_u32).recip().square()),
        ("#^2/(@^2 + #^2)", |s, k| s.clone().square() / (k.square() + s.square())),
        ("exp(-@/#^2)", |s, k| (-k / s.square()).exp()),
    ];
    for law in laws {
        let (formula, mut tally) = (variable(0).with(law, variable(1)), Tally::default());
        tally.check(&formula, &[[0.0, 0.5], [2_f64.powi(-20), 0.5], [2.0, 0.5]], 3, ABSOLUTE);
        tally.assert_true(1.0);
    }
}

#[test]
fn roots_of_cleared_fractions() {
    fn law(x: Float) -> Float {
        x.clone() / (x + 2_u32)
    }
    let functions: [Binary; 8] = [
        ("(atan(rsqrt#) - pi/2)^2", |x, _| x.sqrt().atan().square()),
        ("(1/sqrt(1 + two/#))^2", |x, _| law(x)),
        ("((1 + two/#)^-0.5)^2", |x, _| law(x)),
        ("exp(-(1/sqrt(1 + two/#))^2)", |x, _| (-law(x)).exp()),
        ("hypot(1, rsqrt(1 + two/#))", |x, _| (law(x) + 1_u32).sqrt()),
        ("cos(1/rsqrt#)", |x, _| x.sqrt().cos()),
        ("(1/rsqrt#)^2", |x, _| x),
        ("cos(@/sqrt(1 + two/#))", |x, y| (law(x).sqrt() * y).cos()),
    ];
    assert_resolved(&functions.map(|function| (function, [0.0, 1.0])), 1, ABSOLUTE);
    // The cosine of a rounded right angle is not 0, so this slope may be infinite, but never wrong.
    let sine: Binary = ("sin(atan(rsqrt#))", |x, _| (x + 1_u32).recip_sqrt());
    let mut tally = Tally::default();
    tally.check(&variable(0).with(sine, variable(1)), &[[0.0, 1.0], [0.5, 1.0]], 1, ABSOLUTE);
    tally.assert_true(0.5);
}

#[test]
fn signed_sizes_and_exceptions_in_branches() {
    let signed: [Binary; 6] = [
        ("sign#*abs#", |x, _| x),
        ("copysign(abs#, #)", |x, _| x),
        ("sign#*log1p(abs#)", |x, _| x.clone().abs().ln_1p().copysign(&x)),
        ("@*sign#*abs#", |x, y| x * y),
        ("sign#*abs#^1.5", |x, _| x.clone().abs().pow(1.5_f64).copysign(&x)),
        ("-sign#*abs#^(two/2)", |x, _| -x),
    ];
    assert_resolved(&signed.map(|function| (function, [0.0, 3.0])), 1, ABSOLUTE);
    let hessian = |text| eval(&compile(text, "x, y").hessian(None).unwrap(), &[0.0, 1.0]);
    assert_eq!(hessian("y*sqrt(hypot(x, y))/(1/x)"), [0.0, 1.5, 1.5, 0.0]);
    assert_eq!(hessian("(1 + x)*sqrt(hypot(x, y))/(1/x)"), [2.0, 0.5, 0.5, 0.0]);
    // A true step keeps its convention.
    assert_eq!(eval(&compile("diff(sign(x)*(abs(x) - 1), x)", "x"), &[0.0]), [0.0]);
}

#[test]
fn powers_that_touch_zero() {
    let functions: [Binary; 7] = [
        ("abs(jn(2, #))", |x, _| x.jn(2)),
        ("sqrt(jn(4, #))", |x, _| x.jn(4).sqrt()),
        ("abs(#^two)", |x, _| x.square()),
        ("abs(sin#^two)", |x, _| x.sin().square()),
        ("hypot(#^two, @)", |x, y| x.square().hypot(&y)),
        ("sqrt(#^four + @^four)", |x, y| x.square().hypot(&y.square())),
        ("sqrt(#^(four - 1))", |x, _| x.pow(1.5)),
    ];
    let mut tally = Tally::default();
    for function in functions {
        tally.check(&variable(0).with(function, variable(1)), &[[0.0, 0.0]], 2, ABSOLUTE);
    }
    tally.assert_true(0.4);
}

#[test]
fn module_functions_at_the_ends_of_their_domains() {
    let slope = |text: &str, x| eval(&compile(&format!("diff({text}, x)"), "x"), &[x])[0];
    for end in [0.0, 1.0] {
        assert_eq!(slope("normal_quantile(x, 0, 1)", end), f64::INFINITY);
        assert!(!slope("normal_cdf(normal_quantile(x, 0, 1), 0, 1)", end).is_finite());
        assert!(!slope("lognormal_quantile(x, 0, 1)", end).is_finite());
    }
    for text in ["normal_cdf(1, 0, x)", "exponential_quantile(x, 1)", "weibull_cdf(1, x, 1)"] {
        assert!(slope(text, -1.0).is_nan(), "{text}");
        assert!(slope(&format!("diff({text}, x)"), -1.0).is_nan(), "{text}");
    }
    for text in ["sd_box([x, 0.3], 1)", "sd_cylinder([0, 0.3, x], 1, 1)"] {
        assert_eq!([slope(text, 1.0), slope(&format!("diff({text}, x)"), 1.0)], [1.0, 0.0]);
    }
}

#[test]
fn kinks_that_cancel_at_a_tie() {
    let cases: [(Binary, _); 5] = [
        (("max(#, 0) + log1p(exp(-abs#))", |x, _| x.exp().ln_1p()), [0.0, 1.0]),
        (("log1p(exp(-abs#)) + max(0, -#)", |x, _| (-x).exp().ln_1p()), [0.0, 1.0]),
        (("min(#, 0) - log1p(exp(-abs#))", |x, _| -(-x).exp().ln_1p()), [0.0, 1.0]),
        (("max(#, @) + log1p(exp(-abs(# - @)))", |x, y| (x.exp() + y.exp()).ln()), [1.0, 1.0]),
        (("max(#, @) + log1p(exp(-abs(@ - #)))", |x, y| (x.exp() + y.exp()).ln()), [1.0, 1.0]),
    ];
    assert_resolved(&cases, 2, ABSOLUTE);
}

#[test]
fn fits_to_data_that_include_zero() {
    for text in ["(x/k)^n", "exp(-(x/k)^n)", "1 - exp(-(k*x)^n)", "1/(1 + (k/x)^n)", "sqrt(k*x)"] {
        let slopes = compile(text, "x; k, n").jacobian(Some("k, n")).unwrap();
        let mut got = [1.0; 2];
        slopes.eval(&[0.0], &[1.1, 0.6], &mut got).unwrap();
        assert_eq!(got, [0.0; 2], "{text}");
    }
}
