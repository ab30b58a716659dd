uniform float radius;

// How far two view distances can be taken for one surface.
float sameSurface(float here, float there) {
    return max(1.0 - abs(there - here) / (0.25 * radius + 0.02 * abs(here)), 1e-3);
}
