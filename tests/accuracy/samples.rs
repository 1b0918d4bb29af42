//! Arguments to test at: special values, every kernel's boundaries, and seeded random ones.

use std::f64::consts::{FRAC_1_SQRT_2, FRAC_PI_4, SQRT_2};

use fastrand::Rng;
use rug::Float;
use rug::float::Constant;

use super::format::{Format, quiet};
use super::functions::Function;

pub type Point = (f64, f64);

const SPECIAL: [f64; 14] = [
    0.0,
    5e-324,
    1e-45,
    0.5,
    1.0,
    2.0,
    2.5,
    3.0,
    9007199254740991.0,
    1e30,
    f32::MAX as f64,
    f64::MAX,
    f64::INFINITY,
    f64::NAN,
];

#[rustfmt::skip]
const EDGES: &[f64] = &[
    // Where a result or an intermediate underflows or overflows.
    f64::MIN_POSITIVE, f32::MIN_POSITIVE as f64, 3.1467296279827175e-308, 1.6624e-38, 1.2712e308,
    2.4062e38, 1e-280, 1e280, 1e-28, 1e28, 1e-140, 1e153, 1e-15, 1e19, 1e150, 1e18,
    6.9814636e12, 5.643803094122362e102,
    // The exponentials, in double and then in float.
    707.0, 707.7032713517042, 708.3964185322641, 709.089565712824, 709.782712893384,
    710.4758600739439, 745.1332191019411, 746.0, 1021.0, 1022.0, 1024.0, 1075.0, 307.3516255729248,
    307.6526555685888, 308.25471555991675, 323.60724533877976, 26.54325845425098, 27.226017111,
    86.0, 86.6434, 87.33655, 88.0297, 88.72284, 89.41599, 103.97208, 105.0, 125.0, 126.0, 128.0,
    150.0, 37.62875, 37.92978, 38.53184, 45.1545, 9.194549, 10.054195,
    // Saturation, and changes of method.
    4.0, 6.0, 11.0, 20.0, 28.0, 40.0, 0.5, 1.0, 2.0, SQRT_2, FRAC_1_SQRT_2, SQRT_2 - 1.0,
    1.0 - FRAC_1_SQRT_2, 512.0, 16384.0, 1e5, 1e12, 8388608.0, 4503599627370496.0,
    // Zeros and overflow of the special functions.
    2.404825557695773, 3.8317059702075125, 0.8935769662791675, 2.197141326031017,
    2.4570247382208006, 35.040096, 171.6243769563027, 2.5599833278516383e305,
];

fn signed(values: impl Iterator<Item = f64>) -> Vec<f64> {
    values.flat_map(|x| [x, quiet(-x)]).collect()
}

fn pairs(xs: &[f64], ys: &[f64]) -> Vec<Point> {
    xs.iter().flat_map(|&x| ys.iter().map(move |&y| (x, y))).collect()
}

/// The numbers of each binade that come closest to a multiple of `pi/2`: their digits are the
/// denominators of the continued fraction of a last place over `pi/2`.
fn hardest_angles(format: Format) -> Vec<f64> {
    let mut angles = Vec::new();
    let half_pi: Float = Float::with_val(1400, Constant::Pi) / 2;
    let digits = format.digits();
    for exponent in (1 - digits..0).chain((0..format.pick(972, 105)).step_by(7)) {
        let last_place = Float::with_val(1400, 1) << exponent;
        let mut rest = (last_place.clone() / &half_pi).fract();
        let (mut earlier, mut denominator) = (0.0, 1.0);
        while denominator < f64::from(digits).exp2() {
            rest.recip_mut();
            let next = rest.clone().floor().to_f64().mul_add(denominator, earlier);
            (earlier, denominator) = (denominator, next);
            rest.fract_mut();
        }
        angles.push(earlier * last_place.to_f64());
    }
    angles
}

/// Every special value, and the numbers about every boundary.
pub fn fixed(function: &Function, format: Format) -> Vec<Point> {
    let special = signed(SPECIAL.into_iter().map(|x| format.round(x)));
    let edges = signed(EDGES.iter().flat_map(|&x| (-1..=1).map(move |n| format.step(x, n))));
    let all = [special.clone(), edges].concat();
    if function.has_order() {
        let orders = [0.0, 1.0, -1.0, 2.0, -3.0, 2.5, f64::INFINITY, f64::NAN];
        let high_order = pairs(&[1000.0], &[370.0, 380.0, 900.0, 999.0, 1000.0, 1100.0, 1e7]);
        [pairs(&orders, &special), pairs(&[3.0], &all), high_order].concat()
    } else if function.is_binary() {
        [pairs(&all, &special), pairs(&special, &all)].concat()
    } else if function.period == FRAC_PI_4 {
        pairs(&[all, hardest_angles(format)].concat(), &[0.0])
    } else {
        pairs(&all, &[0.0])
    }
}

/// The points of the quick tests.
pub fn quick(function: &Function, format: Format) -> Vec<Point> {
    let count = if function.vectorised { 10_000 } else { 500 };
    // A batch that has met many special lanes has other code for them, so those come last too.
    let (fixed, random) =
        (fixed(function, format), Sampler::new(function, format, 1).points(count));
    [&fixed, &random, &fixed].map(Vec::as_slice).concat()
}

pub struct Sampler {
    rng: Rng,
    function: Function,
    format: Format,
}

impl Sampler {
    pub fn new(function: &Function, format: Format, seed: u64) -> Self {
        Self { rng: Rng::with_seed(seed), function: *function, format }
    }

    fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.rng.f64()
    }

    /// Evenly spread over the binades from `2^low` to `2^high`, with either sign.
    fn binades(&mut self, low: i32, high: i32) -> f64 {
        let exponent = (self.rng.i32(low..high) + 1023) as u64;
        f64::from_bits(self.rng.u64(..) & !(0x7ff << 52) | exponent << 52)
    }

    fn near(&mut self, centre: f64) -> f64 {
        let sign = if self.rng.bool() { 1.0 } else { -1.0 };
        sign * centre * (1.0 + self.binades(-self.format.digits() - 2, -2))
    }

    fn ordinary(&mut self) -> f64 {
        let reach = self.function.reach;
        let span = reach.powf(self.between(0.0, 1.2)).min(reach);
        self.between(-span, span)
    }

    fn argument(&mut self) -> f64 {
        let period = self.function.period;
        let x = match self.rng.u8(..10) {
            0 => self.format.with_bits(self.rng.u64(..)),
            1 => self.binades(-60, 60),
            2 => self.near(EDGES[self.rng.clone().usize(..EDGES.len())]),
            3 => {
                let multiple = (self.ordinary() / period).round();
                self.near(multiple * period)
            }
            4 | 5 => self.binades(-4, 2),
            6 => self.near(1.0),
            _ => self.ordinary(),
        };
        quiet(self.format.round(x))
    }

    pub fn point(&mut self) -> Point {
        let x = self.argument();
        let (x, y) = match (self.function.name(), self.rng.u8(..4)) {
            _ if !self.function.is_binary() => (x, 0.0),
            ("jn" | "yn", 0 | 1) => (self.rng.i32(-8..40).into(), x),
            ("jn" | "yn", _) => {
                let order = f64::from(self.rng.i32(2..200));
                (order, order * self.between(0.0, 2.0))
            }
            (_, 0) => (x, self.argument()),
            ("pow", 1) => (x, self.rng.i32(-40..40).into()),
            ("pow", 2) => {
                let (base, limit) = (self.between(0.5, 2.0), self.format.pick(520.0, 300.0));
                (base, self.between(-limit, limit))
            }
            ("pow", _) => {
                let limit = self.format.pick(760.0, 110.0);
                (x.abs(), self.between(-limit, limit) / x.abs().ln())
            }
            (_, 1) => (x, x / self.binades(-4, 60).round()),
            _ => (x, x * self.binades(-3, 3)),
        };
        (quiet(self.format.round(x)), quiet(self.format.round(y)))
    }

    pub fn points(&mut self, count: usize) -> Vec<Point> {
        (0..count).map(|_| self.point()).collect()
    }
}
