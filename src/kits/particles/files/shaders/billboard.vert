// One quad for each billboard.

vec3 cornerIn(mat4x3 frame) {
    vec2 corner = quadCorner() - 0.5;
    if (facing == facingCamera) {
        // It rolls as far as its element is turned about the world's z.
        vec2 turn = unitOr(vec3(frame[0].y - frame[1].x, 0, 0) + vec3(0, frame[0].x + frame[1].y, 0), vec3(0, 1, 0)).yx;
        corner = mat2(turn, -turn.y, turn.x) * (corner * vec2(length(frame[0]), length(frame[1])));
        return frame[3] + spriteAxes(frame, frame[3]) * corner;
    }
    return frame[3] + spriteAxes(frame, frame[3]) * (corner * vec2(length(frame[0]), length(frame[1])));
}

void main() {
    hide();
    if (quadNumber() >= itemCount) return;
    Placement placement = usePlacement(quadNumber());
    uv = quadCorner();
    place(cornerIn(placement.transform), cornerIn(placement.lastTransform));
}
