float piece(vec3 p, int kind) {
    float d;
    switch (kind) {
    case 0:
        return length(p) - .25;
    case 1:
        p.xy = p.yx;
    case 2:
        d = length(vec2(length(p.xz) - .2, p.y)) - .07;
        break;
    default:
        d = (dot(abs(p), vec3(1)) - .3)*inversesqrt(3.);
    }
    return d;
}

vec2 map(vec3 p) {
    ivec2 cell = clamp(ivec2(floor(p.xz/.7)), -2, 1);
    p.xz -= (vec2(cell) + .5)*.7;
    int kind = (cell.x + 3*cell.y) & 3;
    return vec2(piece(p, kind), kind);
}
