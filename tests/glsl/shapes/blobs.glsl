// Balls on a knot, melted together.
#define COUNT 12
#define TAU 6.2831853

float smin(float a, float b, float k) {
    float h = clamp(0.5 + 0.5*(b - a)/k, 0.0, 1.0);
    return mix(b, a, h) - k*h*(1.0 - h);
}

float map(vec3 p) {
    float d = 1e3;
    for (int i = 0; i < COUNT; i++) {
        float t = TAU*float(i)/float(COUNT) + 0.2*iTime;
        vec3 centre = vec3(sin(t) + 0.4*sin(2.*t), 0.5*sin(3.*t), cos(t) - 0.4*cos(2.*t));
        d = smin(d, length(p - centre) - 0.22 - 0.04*float(i % 3), 0.3);
    }
    return d;
}
