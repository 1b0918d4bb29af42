mat2 octave = mat2(1.6, 1.2, -1.2, 1.6);

float height(vec2 p, out float roughness) {
    float h = 0., a = .35;
    roughness = 0.;
    for (int i = 20; i > 0; i--) {
        if (a < .02) continue;
        float wave = sin(p.x + cos(p.y));
        h += a*wave;
        roughness += a*abs(wave);
        p = octave*p + 1.7;
        a *= .45;
    }
    return h;
}

float map(vec3 p) {
    float roughness, ground = p.y - height(2.*p.xz, roughness);
    return max(.5*(ground - .1*roughness), length(p) - 1.4);
}
