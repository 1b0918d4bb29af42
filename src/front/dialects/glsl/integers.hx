# GLSL's integers of 32 bits, which wrap around. `least` is -2^31 for int, and 0 for uint.

# Float cannot compute exactly with large integers, so there they become NaN.
__large(n) = min(abs(n) + 1, 1) + 2^-30 > 1 ? n : nan
__is_small(n) = abs(n) < 2^22

# Adding 0 turns -0 into 0.
__wrap(n, least) = __is_small(n) and n >= least ? n + 0 : __large(n - 2^32*floor((n - least)/2^32))
__exact(n, a, b) = __is_small(a) and __is_small(b) ? n + 0 : __large(n + 0)

# A product may have more bits than a double, so a large one is made from the halves of b.
__times(a, b) = __is_small(a*b) ? a*b : __large(fmod(a*trunc(b/2^16), 2^16)*2^16 + a*fmod(b, 2^16))

# The half keeps a whole quotient whole under fast_math. A report of a division by 0 shows a as it is.
__quotient(a, b) = __exact(trunc((a + sign(a)*min(abs(b), 0.5))/b), a, b)
__remainder(a, b) = __exact(fmod(a, b), a, b)
__and(a, b) = __exact(bitand(a, b), a, b)
__or(a, b) = __exact(bitor(a, b), a, b)
__xor(a, b) = __exact(bitxor(a, b), a, b)
__left(a, n) = __exact(fmod(shl(a, n), 2^32), a, n)
__right(a, n) = __exact(shr(a, n), a, n)
