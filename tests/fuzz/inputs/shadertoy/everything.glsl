uniform float iTime, own;
struct Hit { float near[2]; };
void trace(out Hit hit, out highp vec2[2] both) { for (float i, j = 1.; i < 3.; i++) hit.near[1] += j; }
void mainImage(out vec4 O, vec2 U) {
    Hit hit; vec2 both[2];
    trace(hit, both);
    O = texture2D(iChannel0, U / iResolution.xy) + texture(iChannel1, iDate.xyz) * hit.near[1] * own + iMouse;
}
