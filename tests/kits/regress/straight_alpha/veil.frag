#version 330 core
out vec4 color;
// Each column has another alpha: none, tiny, some, whole, and too much.
const float alphas[6] = float[](0.0, 1.0 / 4096.0, 0.25, 0.5, 1.0, 2.0);
void main() { color = vec4(0.75, 3.0, floor(gl_FragCoord.y) / 16.0, alphas[int(gl_FragCoord.x + 2.0) % 6]); }
