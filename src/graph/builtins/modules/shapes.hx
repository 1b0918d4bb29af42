# Signed distances, negative inside. A point p is an array, and each shape is centred on the origin.

sd_sphere(p, radius) = norm(p) - radius  # takes arrays
sd_box(p, half_size) = _corner(abs(p) - half_size)  # takes arrays
sd_round_box(p, half_size, radius) = sd_box(p, half_size - radius) - radius  # takes arrays
sd_plane(p, normal, offset) = dot(p, normalize(normal)) - offset  # takes arrays
sd_capsule(p, a, b, radius) = _from_segment(p - a, b - a) - radius  # takes arrays
sd_cylinder(p, radius, half_height) = _corner([_from_axis(p) - radius, abs(p[2]) - half_height])  # takes arrays
sd_torus(p, major, minor) = norm([_from_axis(p) - major, p[2]]) - minor  # takes arrays

sd_union(a, b) = min(a, b)
sd_intersection(a, b) = max(a, b)
sd_difference(a, b) = max(a, -b)
sd_shell(a, thickness) = abs(a) - thickness/2
sd_repeat(p, period) = p - period*rint(p/period)  # takes arrays
sd_rotate(p, axis, angle) = _turn(p, normalize(axis), cos(angle), sin(angle))  # takes arrays

smooth_min(a, b, k) = if(a <= b, a - _dip(b - a, k), b - _dip(a - b, k))
smooth_max(a, b, k) = -smooth_min(-a, -b, k)
smooth_union(a, b, k) = smooth_min(a, b, k)
smooth_intersection(a, b, k) = smooth_max(a, b, k)
smooth_difference(a, b, k) = smooth_max(a, -b, k)

# At a tie the first argument counts, so on a face the slope is that of the inside alone.
_corner(q) = norm(max(0, q)) + min(max(q), 0)
_from_axis(p) = norm([p[0], p[1]])
_from_segment(p, v) = norm(p - v*if(dot(v, v) == 0, 0, clamp(dot(p, v)/dot(v, v), 0, 1)))
_turn(p, u, c, s) = p*c + cross(u, p)*s + u*(dot(u, p)*(1 - c))
_dip(gap, k) = if(gap >= k, 0, (k - gap)^2*(0.25/k))
