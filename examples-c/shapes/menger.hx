# The Menger sponge: a cube, out of which each level cuts crosses a third as wide as the last.
levels = 4

menger(p) = {
  d = sd_box(p, vec3(1))
  scale = 1
  for level in range(levels) {
    cell = modulo(p*scale, 2) - 1
    scale *= 3
    r = abs(1 - 3*abs(cell))
    bars = max(r, r.yzx)
    d = max(d, (min(bars) - 1)/scale)
  }
  d
}

menger(vec3(x, y, z))
