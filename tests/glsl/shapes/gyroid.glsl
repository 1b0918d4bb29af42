#define SHELL
#define DETAIL 2

float gyroid(vec3 p, float scale) {
    p *= scale;
    return dot(sin(p), cos(p.zxy))/scale;
}

float smax(float a, float b, float k) { return log(exp(k*a) + exp(k*b))/k; }

float map(vec3 p) {
    float g = gyroid(p, 6.);
#ifdef SHELL
    g = abs(g) - .04;
#endif
#if DETAIL > 2
    g += .3*gyroid(p, 41.);
#elif defined(SHELL) && DETAIL*2 == 4
    g += .2*gyroid(p, 19.);
#else
    this is never read
#endif
    return smax(.6*g, length(p) - 1.2, 16.);
}
