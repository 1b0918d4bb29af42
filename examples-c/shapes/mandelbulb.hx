# The Mandelbulb: the points c for which w -> w^8 + c stays bounded, with the power taken in
# spherical coordinates. The value estimates the distance to it.
power = 8

mandelbulb(c) = {
  w = c
  r = norm(w)
  dr = 1  # how fast r grows with c
  for i in range(6) {
    if r > 2 { break }
    theta = power*atan2(norm(w.xz), w.y)
    phi = power*atan2(w.x, w.z)
    dr = power*r^(power - 1)*dr + 1
    w = r^power*vec3(sin(theta)*sin(phi), cos(theta), sin(theta)*cos(phi)) + c
    r = norm(w)
  }
  0.5*mulzero(r, log(r))/dr
}

mandelbulb(vec3(x, y, z)) - 0.001
