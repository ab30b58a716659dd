// For each decal, a quad over the part of the screen that its box may cover.

flat out vec4 worldToBoxX, worldToBoxY, worldToBoxZ;

void main() {
    hide();
    if (quadNumber() >= itemCount) return;
    mat4x3 box = usePlacement(quadNumber()).transform;
    if (determinant(mat3(box)) == 0.0) return;
    mat3 rows = transpose(inverse(mat3(box)));
    worldToBoxX = vec4(rows[0], -dot(rows[0], box[3]));
    worldToBoxY = vec4(rows[1], -dot(rows[1], box[3]));
    worldToBoxZ = vec4(rows[2], -dot(rows[2], box[3]));

    vec2 low = vec2(1), high = vec2(-1);
    int cornersBehind = 0;
    for (int i = 0; i < 8; ++i) {
        vec3 corner = box * vec4(vec3(i & 1, (i >> 1) & 1, i >> 2) - 0.5, 1);
        vec4 clip = viewToClip * (worldToView * vec4(corner, 1));
        bool behind = clip.w <= 0.0;
        cornersBehind += int(behind);
        low = min(low, behind ? vec2(-1) : clip.xy / clip.w);
        high = max(high, behind ? vec2(1) : clip.xy / clip.w);
    }
    uv = vec2(0);
    if (cornersBehind < 8) gl_Position = vec4(clamp(mix(low, high, quadCorner()), -1.0, 1.0), 0.5, 1);
}
