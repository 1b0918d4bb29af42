/* A whole shader: only map, and what it calls, can run here. */
#define ZERO min(iFrame, 0)
#define PHI (.5 + .5*sqrt(5.))
#define saturate(x) \
    clamp(x, 0., 1.)

float glow = 0.;

float map(vec3 p) {
    const vec3 mirror = normalize(vec3(-PHI, 1. - PHI, 1));
    p.xz *= mat2(cos(.3*iTime + vec4(0, 11, 33, 0)));
    for (int i = ZERO; i < 3; i++) {
        p = abs(p);
        if (dot(p, mirror) < 0.) p = reflect(p, mirror);
    }
    float spike = length(p.xy) - .2*saturate(1.4 - p.z);
    float d = min(length(p) - .8, max(spike, p.z - 1.3));
    glow += .01/(.1 + d*d);
    return d;
}

vec3 surface(sampler2D picture, vec3 p) { return texture(picture, p.xy).rgb; }

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec3 p = vec3(0, 0, 4), ray = normalize(vec3((2.*fragCoord - iResolution.xy)/iResolution.y, -2));
    for (int i = 0; i < 80; i++) p += ray*map(p);
    fragColor = vec4(surface(iChannel0, p) + glow, 1);
}
