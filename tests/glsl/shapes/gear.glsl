const float PI = acos(-1.0);

// Folds the plane into one of n wedges, and gives the number of the wedge.
float wedge(inout vec2 p, float n) {
    float span = 2.*PI/n, a = atan(p.y, p.x);
    float id = floor(a/span + .5);
    a -= id*span;
    p = length(p)*vec2(cos(a), sin(a));
    return id;
}

float box(vec2 p, vec2 b) { p = abs(p) - b; return length(max(p, 0.)) + min(max(p.x, p.y), 0.); }
float extrude(float d, float z, float h) { return box(vec2(max(d + 1., 0.), z), vec2(1., h)); }

float map(vec3 p) {
    vec2 q = p.xz, r = q;
    float tooth = mod(wedge(q, 16.), 2.);
    wedge(r, 5.);
    float d = abs(length(p.xz) - .85) - .15;
    d = min(d, box(q - vec2(1.05, 0), vec2(.1 + .04*tooth, .08)));
    d = min(d, box(r - vec2(.5, 0), vec2(.3, .06)));
    d = min(d, abs(length(p.xz) - .2) - .06);
    return extrude(d, p.y, .12) - .01;
}
