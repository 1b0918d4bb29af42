# Waves of period 1 between -1 and 1, in phase with sin(2*pi*t), and their Fourier sums.

sine_wave(t) = sin(_angle(t))
square_wave(t) = pulse_wave(t, 0.5)
pulse_wave(t, duty) = if(t - floor(t) < duty or duty >= 1, 1, -1) + 0*t
triangle_wave(t) = _fold(4*(t - rint(t)))
sawtooth_wave(t) = 2*(t - floor(t)) - if(t - floor(t) >= 0.5, 2, 0)

fourier(t, a, b) = sum([p*cos(_angle(k*t)) + q*sine_wave(k*t) for k, p, q in zip(range(1, size(a) + 1), a, b)])  # takes arrays
square_series(t, n) = 4/pi*sum([sine_wave(k*t)/k for k in range(1, 2*n, 2)])
triangle_series(t, n) = 8/pi^2*sum([(2 - k % 4)*sine_wave(k*t)/k^2 for k in range(1, 2*n, 2)])
sawtooth_series(t, n) = 2/pi*sum([(2*(k % 2) - 1)*sine_wave(k*t)/k for k in range(1, n + 1)])

_angle(t) = 2*pi*(t - rint(t))
_fold(u) = if(u > 1, 2 - u, if(u < -1, -2 - u, u))
