#define rot(a) mat2(cos(a), sin(a), -sin(a), cos(a))
#define rep(i, n) for (float i = 0.; i < n; i++)

float map(vec3 p) {
    float s = .6;
    rep(k, 4.) {
        p = abs(p) - s*vec3(.9, .5, .7);
        p.xz *= rot(.4 + k*.3);
        p.yz = rot(.7)*p.yz;
        p.xy = p.x < p.y ? p.yx : p.xy;
        s *= .55;
    }
    p -= clamp(p, -vec3(.15, .04, .04), vec3(.15, .04, .04));
    return length(p) - .02;
}
