mat3 about(vec3 axis, float angle) {
    axis = normalize(axis);
    mat3 skew = mat3(0, axis.z, -axis.y, -axis.z, 0, axis.x, axis.y, -axis.x, 0);
    return cos(angle)*mat3(1) + sin(angle)*skew + (1. - cos(angle))*outerProduct(axis, axis);
}

float limb(vec3 p, float len, float r);

float map(vec3 p) {
    mat4 frame = mat4(1.0);
    frame[3].y = -1.2;
    p = (inverse(frame)*vec4(p, 1)).xyz;
    mat3 bend = about(vec3(0, 1, 0), 1.2)*about(vec3(0, 0, 1), .6);
    float d = 100., len = .9;
    for (int i = 1; i <= 5; i++) {
        d = min(d, limb(p, len, .13*len));
        p.y -= len;
        p.x = abs(p.x);
        p = bend*p;
        len *= .7;
    }
    return d;
}

float limb(vec3 p, float len, float r) {
    p.y -= clamp(p.y, 0., len);
    return length(p) - r;
}
