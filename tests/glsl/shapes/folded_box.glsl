void boxFold(inout vec3 z) { z = clamp(z, -1.0, 1.0)*2.0 - z; }

void sphereFold(inout vec3 z, inout float dz) {
    float r2 = dot(z, z);
    if (r2 < 0.25) { z *= 4.0; dz *= 4.0; }
    else if (r2 < 1.0) { z /= r2; dz /= r2; }
}

float map(vec3 p) {
    const float scale = -1.8;
    p *= 1.5;
    vec3 z = p;
    float dz = 1.0;
    for (int n = 0; n < 7; n++) {
        boxFold(z);
        sphereFold(z, dz);
        z = scale*z + p;
        dz = dz*abs(scale) + 1.0;
    }
    return (length(z) - 2.6)/dz/1.5;
}
