vec3 jitter(vec3 cell) { return .5 + .3*sin(cell.yzx*2.1 + cell.zxy*3.7 + cell); }

float walls(vec3 p) {
    vec3 home = floor(p);
    vec2 nearest = vec2(8);
    for (int k = -1; k <= 1; k++)
    for (int j = -1; j <= 1; j++)
    for (int i = -1; i <= 1; i++) {
        vec3 cell = home + vec3(i, j, k);
        float d = distance(p, cell + jitter(cell));
        if (d < nearest.x) nearest = vec2(d, nearest.x);
        else if (d < nearest.y) nearest.y = d;
    }
    return nearest.y - nearest.x;
}

float map(vec3 p) {
    float ball = length(p) - 1.;
    if (ball > .5) return ball;
    return ball + .08*smoothstep(.2, 0., walls(2.5*p));
}
