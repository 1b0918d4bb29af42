float trap; // for the colour

float inversions(vec3 p) {
    float s = 1., k;
    trap = 9.;
    for (int i = 0; i++ < 4;)
        p = 2.*fract(.5*p + .5) - 1., trap = min(trap, k = dot(p, p) + .1), p *= k = 1.2/k, s *= k;
    return .25*(abs(p.y) - .15)/s;
}

float map(vec3 p) {
    float d = inversions(p);
    return max(d - .005*trap, length(p) - 1.3);
}
