#define mainImage(o, u) \
    paint(o, u / iResolution.xy)
void paint(out vec4 o, vec2 u) { o.rg += u; }
