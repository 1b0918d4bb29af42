//! Derivatives whose terms are near the ends of the range of numbers.

use super::*;

#[test]
fn powers_of_huge_bases() {
    fn p_norm(x: Float, y: Float) -> Float {
        (x.pow(8_u32) + y.pow(8_u32)).pow(0.125)
    }
    let cases: [(Binary, _); 4] = [
        (("(#^(2*four) + @^(2*four))^eighth", p_norm), [1e3, 1e3]),
        (("(#^(2*four) + @^(2*four))^eighth", p_norm), [1e25, 1e25]),
        (("exp(#)^(1/@)", |x, y| (x / y).exp()), [60.0, 60.0]),
        (("exp(#)^(1/#)*#", |x, _| exact(1.0).exp() * x), [60.0, 0.0]),
    ];
    assert_resolved(&cases, 2, |derivatives| 1e-3 * derivatives[0].abs());
}

#[test]
fn terms_that_underflow_or_overflow() {
    let huge: [Binary; 6] = [
        ("exp#", |x, _| x.exp()),
        ("1 + exp#", |x, _| x.exp() + 1_u32),
        ("exp# + exp@", |x, y| x.exp() + y.exp()),
        ("cosh# + @", |x, y| x.cosh() + y),
        ("exp(-#)*@", |x, y| (-x).exp() * y),
        ("1 + 2^#", |x, _| x.exp2() + 1_u32),
    ];
    let outer: [Unary; 17] = [
        ("#^eighth", |u| u.pow(0.125)),
        ("#^-eighth", |u| u.pow(-0.125)),
        ("log(#^minus_one)", |u| -u.ln()),
        ("log(#^-minus_one)", Float::ln),
        ("atan(1/#)", |u| u.recip().atan()),
        ("log#", Float::ln),
        ("log1p#", Float::ln_1p),
        ("1/#", Float::recip),
        ("recip#", Float::recip),
        ("#^-1", Float::recip),
        ("rsqrt#", Float::recip_sqrt),
        ("log(1/#)", |u| -u.ln()),
        ("log(#^-1.25)", |u| u.ln() * -1.25),
        ("log(sqrt#)", |u| u.ln() / 2_u32),
        ("log(cbrt#)", |u| u.ln() / 3_u32),
        ("atan2(1, #)", |u| u.recip().atan()),
        ("asinh#", Float::asinh),
    ];
    let points = [30.0, 52.0, 80.0, 400.0, 700.0].map(|x| [[x, 1.0], [x, x], [-x, 1.0]]).concat();
    let mut tally = Tally::default();
    for inner in huge {
        for outer in outer {
            tally.check(&variable(0).with(inner, variable(1)).then(outer), &points, 3, RELATIVE);
        }
    }
    tally.assert_true(0.9);
}

#[test]
fn large_factors_of_slopes_that_underflow() {
    let falling: [Unary; 7] = [
        ("1/#", Float::recip),
        ("recip#", Float::recip),
        ("#^-2", |u| u.pow(-2)),
        ("#^-1.5", |u| u.pow(-1.5)),
        ("rsqrt#", Float::recip_sqrt),
        ("(3/#)^2 - 3/#", |u| (3_u32 / u.clone()).square() - 3_u32 / u),
        ("1/(#^2 + 1)", |u| (u.square() + 1_u32).recip()),
    ];
    let scalings: [Binary; 3] = [
        ("2^60*#", |f, _| f << 60),
        ("#/2^-60", |f, _| f << 60),
        ("@^1.75*#", |f, x| f * x.pow(1.75)),
    ];
    let points = [24, 32, 40, 56, 72, 300, 400, 600].map(|it| [1.25 * 2_f64.powi(it), 1.0]);
    let mut tally = Tally::default();
    for function in falling {
        for scaling in scalings {
            let formula = variable(0).then(function).with(scaling, variable(0));
            tally.check(&formula, &points, 2, |_| 0.0);
        }
    }
    tally.assert_true(0.9);
}

#[test]
fn large_factors_of_sums_whose_slopes_underflow() {
    let sums: [Unary; 2] = [
        ("1/# + 2/(# + 3)", |u| u.clone().recip() + 2_u32 / (u + 3_u32)),
        ("#^-2 - rsqrt(1 + #) - 1/#", |u| {
            u.clone().pow(-2) - (u.clone() + 1_u32).recip_sqrt() - u.recip()
        }),
    ];
    let scalings: [Unary; 3] = [
        ("2^60*#", |f| f << 60),
        ("#/2^-60", |f| f << 60),
        ("-2^30*(1/2^99 - #)*2^30", |f| (f - (exact(1.0) >> 99)) << 60),
    ];
    let points = [24, 40, 56, 72, 300, 400, 530].map(|it| [1.25 * 2_f64.powi(it), 1.0]);
    let mut tally = Tally::default();
    for sum in sums {
        for scaling in scalings {
            tally.check(&variable(0).then(sum).then(scaling), &points, 2, |_| 0.0);
        }
        // A product's derivative uses the sum twice.
        let growing = variable(0).then(sum).with(("@^1.75*#", |f, x| f * x.pow(1.75)), variable(0));
        tally.check(&growing, &points, 2, |_| 0.0);
    }
    tally.assert_true(1.0);
}

#[test]
fn growing_factors_of_logarithms_and_roots() {
    type Curvature = fn(f64) -> f64;
    let cases: [(&str, Curvature); 2] =
        [("x*log(x)", f64::recip), ("x*x^0.25", |x| 0.3125 * x.powf(-0.75))];
    for (text, curvature) in cases {
        let function = compile(text, SIGNATURE);
        let [hessian, hyper_dual] =
            [function.hessian(None), function.hyper_dual()].map(Result::unwrap);
        for ((epsilon, _, output), x) in PRECISIONS.into_iter().zip([1e200, 1e24]) {
            let got = output(&hessian, &[x, 1.0], 0);
            let mixed = output(&hyper_dual, &[x, 1.0, 1.0, 0.0, 1.0, 0.0, 0.0, 0.0], 3);
            for got in [got, mixed] {
                assert!((got / curvature(x) - 1.0).abs() < 100.0 * epsilon, "{text} gave {got:e}");
            }
        }
    }
}

#[test]
fn fractions_that_have_saturated() {
    fn share(a: Float, c: Float) -> Float {
        a.clone() / (a + c)
    }
    let tiny = 2_f64.powi(-30);
    let cases: [(Binary, _); 13] = [
        (("2*#*four*3/(# + @)", |x, y| share(x, y) * 24_u32), [1e8, 0.75]),
        (("#/(# + @)", share), [1e20, 3.0]),
        (("#/(@ + #)", share), [3.0, 1e12]),
        (("#*@/(# + @)", |x, y| y.clone() * share(x, y)), [1e9, 0.5]),
        (("#/(# - @)", |x, y| share(x, -y)), [1e9, 0.5]),
        (("#/(@ - four*#)", |x, y| share(x * -4_i32, y) / -4_i32), [1e9, 0.5]),
        (("exp#/(exp# + exp@)", |x, y| share(x.exp(), y.exp())), [50.0, 1.0]),
        (("#/(2^-30 + #)", |x, _| share(x, exact(1.0) >> 30)), [0.5, 1.0]),
        (("@*#/(# + two)", |x, y| y * share(x, exact(2.0))), [1e9, 3.0]),
        (
            ("#^four/(2^-120 + #^four)", |x, _| share(x.pow(4), exact(1.0) >> 120)),
            [128.0 * tiny, 1.0],
        ),
        (("exp(-#)/(1 + exp(-#))", |x, _| share((-x).exp(), exact(1.0))), [-50.0, 1.0]),
        (("exp(-#)/(1 + exp(-#))", |x, _| share((-x).exp(), exact(1.0))), [50.0, 1.0]),
        (("log(1 + exp#)", |x, _| x.exp().ln_1p()), [50.0, 1.0]),
    ];
    assert_resolved(&cases, 2, |_| 0.0);
    let mean = compile("2*x*y/(x + y)", SIGNATURE).jacobian(None).unwrap();
    assert!((output::<f32>(&mean, &[1e8, 0.75], 0) / 1.125e-16 - 1.0).abs() < 1e-6);
}

/// Float must agree with double, in which these sizes are far from the ends of the range.
#[test]
fn forces_and_tides_in_float() {
    let radii = ["norm([x, y, z])", "((x - 1)^2 + y^2 + z^2)^0.5", "hypot(x, y)"];
    let laws =
        ["k/r", "k*r^-1", "k*x/r^3", "k*x*r^-3", "k/r^2*x/r", "k*log(r)", "k*exp(-r/1e17)/r"];
    let mut compared = 0;
    for text in radii.iter().flat_map(|r| laws.map(|law| format!("k = 1.3e20; r = {r}; {law}"))) {
        let function = compile(&text, "x, y, z");
        let programs =
            [function.jacobian(None).unwrap(), function.hessian(None).unwrap(), function];
        for size in (0..19).map(|power| 10_f64.powi(power)) {
            let point = [3.0 * size, size, 0.75 * size];
            let errors = programs.each_ref().map(|program| {
                let exact = eval(program, &point);
                let mut rounded = vec![0.0; exact.len()];
                program.eval(&point.map(|it| it as f32), &[], &mut rounded).unwrap();
                let largest = exact.iter().fold(1e-33, |most, it| it.abs().max(most));
                let errors = exact.iter().zip(rounded).map(|(a, b)| (a - f64::from(b)).abs());
                errors.sum::<f64>() / largest
            });
            if errors[2] < 1e-5 {
                compared += 1;
                assert!(errors.iter().all(|&it| it < 1e-3), "{text} at {size:e}: {errors:?}");
            }
        }
    }
    assert!(compared > 300, "only {compared} points had a value in float");
}

#[test]
fn huge_divisors_of_many_names() {
    let laws = [
        "1/r",
        "1e20/r^2",
        "1/s",
        "1e20*s^-1.5",
        "1e20*(x - a)/r^3",
        "1/r + 1/norm([x, y, z, a, b])",
    ];
    let mut compared = 0;
    for law in laws {
        let text = format!("s = (x - a)^2 + (y - b)^2 + (z - c)^2; r = sqrt(s); {law}");
        let gradient = compile(&text, "x, y, z, a, b, c").jacobian(None).unwrap();
        for size in (0..13).chain((13..19).filter(|_| !law.contains("r^3"))) {
            let point = [3.0, 1.0, 0.75, 0.5, -1.0, 2.0].map(|it| it * 10_f64.powi(size));
            let mut rounded = [0.0; 6];
            gradient.eval(&point.map(|it| it as f32), &[], &mut rounded).unwrap();
            // In double, these sizes are far from the ends of the range.
            for (exact, got) in eval(&gradient, &point).into_iter().zip(rounded) {
                let error = (f64::from(got) - exact).abs();
                assert!(error < 1e-4 * exact.abs() + 1e-38, "{law} at {point:?} has {got:e}");
                compared += usize::from(exact.abs() > 1e-34);
            }
        }
    }
    assert!(compared > 500, "only {compared} were in range");
}
