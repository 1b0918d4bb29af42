precision highp float;

mat2 turn(float a) { float c = cos(a), s = sin(a); return mat2(c, -s, s, c); }

float map(const in highp vec3 p) {
    mediump float angle = atan(p.z, p.x);
    vec2 section = turn(1.5*angle)*vec2(length(p.xz) - 1.0, p.y);
    section.y = abs(section.y) - 0.2;
    vec2 corner = abs(section) - vec2(0.22, 0.05);
    return 0.7*(length(max(corner, vec2(0.0))) + min(max(corner.s, corner.t), 0.0) - 0.03);
}
