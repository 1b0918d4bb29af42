const int LEVELS = 5;
const float SCALE = 2.0;

float map(vec3 z) {
    int n = 0;
    while (n < LEVELS) {
        if (z.x + z.y < 0.) z.xy = -z.yx;
        if (z.x + z.z < 0.) z.xz = -z.zx;
        if (z.y + z.z < 0.) z.zy = -z.yz;
        z = z*SCALE - (SCALE - 1.0);
        n++;
    }
    return (length(z) - 1.6)*pow(SCALE, -float(n));
}
