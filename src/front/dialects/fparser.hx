# What fparser computes otherwise than we do.

if(c, a, b) = _true(c) ? a : b
int(x) = x < 0 ? ceil(x - 0.5) : floor(x + 0.5)
min(a, b) = a < b ? a : b
max(a, b) = a > b ? a : b
pow(x, y) = _pow(x, y)

_epsilon = 1e-12
_true(x) = abs(x) >= 0.5

# The operators.
_less(a, b) = a < b - _epsilon
_less_equal(a, b) = a <= b + _epsilon
_greater(a, b) = _less(b, a)
_greater_equal(a, b) = _less_equal(b, a)
_equal(a, b) = abs(a - b) <= _epsilon
_not_equal(a, b) = abs(a - b) > _epsilon
_and(a, b) = _true(a) and _true(b)
_or(a, b) = _true(a) or _true(b)
_not(a) = not _true(a)
_if(c, a, b) = if(c, a, b)
# An exponent that is no whole number of sixteenths counts as an odd root.
_pow(x, y) = 16*y == floor(16*y) ? x^y : (x < 0 ? -1 : 1)*abs(x)^y
