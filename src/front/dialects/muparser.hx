# What muParser computes otherwise than we do. Its min and max are intrinsics, as they take any count.

rint(x) = floor(x + 0.5)
sign(x) = x < 0 ? -1 : x > 0

# '&' and '|', as deal.II defines them.
_and(a, b) = abs(a) >= 0.5 and abs(b) >= 0.5
_or(a, b) = abs(a) >= 0.5 or abs(b) >= 0.5
