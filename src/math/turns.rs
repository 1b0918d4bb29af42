//! Huge angles as fractions of a turn, by Payne and Hanek's method: of the digits of `1/(2*pi)`,
//! only those count whose products with the angle are neither whole turns nor too small to show.

use super::Lanes;
use super::bits::Bits;
use super::coefficients::TURN_DIGITS;
use super::pair::Pair;
use super::polynomial::pick;

/// How many digits count. They leave a full set of bits to the angle nearest a multiple of `pi/2`.
const WINDOW: usize = 5;

/// The nearest number of quarter turns, in the low bits, and the rest in turns. `x` is at least 4.
pub(super) fn fraction_of_turn<L: Lanes>(mut x: L) -> (L, Pair<L>) {
    let (table, bits) = (pick::<L, _>(TURN_DIGITS[0], TURN_DIGITS[1]), i64::from(L::FRACTION_BITS));
    // Two bits of room keep the sums of digits exact.
    let digit_bits = bits - 2;
    let mut digits = [L::from(0.0); TURN_DIGITS[0].len()];
    digits.iter_mut().zip(table).for_each(|(digit, &value)| *digit = value.into());

    // A binary search by blends moves the window, and scales `x` to where it has a fraction.
    let mut reach = table.len() - WINDOW;
    while reach > 0 {
        let step = reach.div_ceil(2);
        reach -= step;
        let moves = x.abs().ge(L::two_to(bits + digit_bits * (step as i64 - 1)));
        x = L::select(moves, x * L::two_to(-digit_bits * step as i64), x);
        for at in 0..WINDOW + reach {
            digits[at] = L::select(moves, digits[at + step], digits[at]);
        }
    }

    // Long multiplication. Each product is exactly a carry and a digit.
    let (base, unit) = (L::two_to(digit_bits), L::two_to(-digit_bits));
    let whole = x.rint();
    let part = (x - whole) * base;
    let split = |a: L, b: L| {
        let rounder = base * L::ROUNDER;
        let carry = a.mul_add(b, rounder) - rounder;
        (carry, a.mul_sub(b, carry))
    };
    let [first, second, third] = [1, 2, 3].map(|at| {
        let (of_whole, of_part) = (split(whole, digits[at]), split(part, digits[at - 1]));
        (of_whole.0 + of_part.0, of_whole.1 + of_part.1)
    });
    let fourth = whole.mul_add(digits[4], part * digits[3]);
    let high = second.0.mul_add(unit, first.1) * unit;
    let middle = third.0.mul_add(unit, second.1) * (unit * unit);
    let low = fourth.mul_add(unit, third.1) * (unit * unit * unit);

    let tagged = high.mul_add(4.0, L::ROUNDER);
    let rest = Pair::sum((tagged - L::ROUNDER).neg_mul_add(0.25, high), middle);
    (tagged, rest.nudged(low))
}
