float sdBox(in vec3 p, in vec3 b) {
    vec3 q = abs(p) - b;
    return length(max(q, 0.)) + min(max(q.x, max(q.y, q.z)), 0.);
}

float map(in vec3 p) {
    float d = sdBox(p, vec3(1)), cell = 2.;
    for (int level = 0; level < 3; ++level, cell /= 3.) {
        vec3 q = abs(mod(p + 0.5*cell, cell) - 0.5*cell);
        q = max(q, q.yzx);
        d = max(d, cell/6. - min(q.x, min(q.y, q.z)));
    }
    return d;
}
