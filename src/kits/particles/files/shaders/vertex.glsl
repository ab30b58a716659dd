// What all vertex shaders share. They read the structs of batch.hpp from a texture, by the numbers of its texels.

const int recordsWidth = 2048;
const int quadsInInstance = 256;
const int facingCamera = 0, facingUpright = 1; // As in `Facing`.
const int playsOnce = 0, playsInLoop = 1;      // As in `SheetPlay`.

uniform usampler2D records;
uniform int itemCount; // Particles, placements or segments.
uniform int itemsAt;
uniform int orderAt; // -1 if they are not sorted.
uniform mat4 worldToSteadyClip, worldToLastClip;
uniform int facing, sheetPlay;
uniform float fps;

out vec2 uv;
out vec4 tint;
#if SHEET
flat out vec4 cellCorners; // Of the two cells that it lies between.
flat out float cellShare;
#endif
#if SOFT
out float ahead;
#endif
#if VELOCITY
out vec4 steadyClip, lastClip;
#endif
#if MODEL || NORMALS
out vec3 worldPosition;
#endif

uvec4 bitsAt(int texel) { return texelFetch(records, ivec2(texel & (recordsWidth - 1), texel / recordsWidth), 0); }
vec4 numbersAt(int texel) { return uintBitsToFloat(bitsAt(texel)); }

mat4x3 matrixAt(int texel) {
    vec4 a = numbersAt(texel), b = numbersAt(texel + 1), c = numbersAt(texel + 2);
    return mat4x3(a.xyz, vec3(a.w, b.xy), vec3(b.zw, c.x), c.yzw);
}

int quadNumber() { return gl_InstanceID * quadsInInstance + (gl_VertexID >> 2); }
vec2 quadCorner() { return vec2(gl_VertexID & 1, (gl_VertexID >> 1) & 1); }

// The item that is drawn in this place.
int itemInOrder(int place) { return orderAt < 0 ? place : int(bitsAt(orderAt + (place >> 2))[place & 3]); }

// Puts the vertex out of sight.
void hide() { gl_Position = vec4(2, 2, 2, 1); }

// `last` is where it was a frame ago. Both are in the world.
void place(vec3 position, vec3 last) {
    vec4 inView = worldToView * vec4(position, 1);
    gl_Position = viewToClip * inView;
#if SOFT
    ahead = -inView.z;
#endif
#if VELOCITY
    steadyClip = worldToSteadyClip * vec4(position, 1);
    lastClip = worldToLastClip * vec4(last, 1);
#endif
#if MODEL || NORMALS
    worldPosition = position;
#endif
}

#if SHEET
// Cells are counted in rows, from the top left.
vec2 cornerOfCell(int cell) {
    int columns = int(sheet.x);
    return vec2(cell % columns, int(sheet.y) - 1 - cell / columns);
}
#endif

// `share` is of its life, and `pick` is a random number from 0 to 1.
void chooseCell(float age, float share, float pick) {
#if SHEET
    float count = sheet.x * sheet.y;
    float picked = floor(pick * count);
    float cell = sheetPlay == playsOnce ? share * (count - 1.0) : sheetPlay == playsInLoop ? picked + age * fps : picked;
    cellCorners = vec4(cornerOfCell(int(cell) % int(count)), cornerOfCell((int(cell) + 1) % int(count)));
    cellShare = fract(cell);
#endif
}

// The unit vectors to the right and upward, of a sprite at that position whose element has that frame.
mat2x3 spriteAxes(mat4x3 frame, vec3 position) {
    if (facing == facingCamera) return mat2x3(normalize(viewToWorld[0].xyz), normalize(viewToWorld[1].xyz));
    vec3 right = unitOr(frame[0], vec3(1, 0, 0)), up = unitOr(frame[1], vec3(0, 1, 0));
    return mat2x3(facing == facingUpright ? unitOr(cross(up, towardEye(position)), right) : right, up);
}

struct Placement {
    mat4x3 transform, lastTransform;
};

// Reads a billboard's, decal's or model's struct, and hands on its tint and its cell.
Placement usePlacement(int number) {
    int texel = itemsAt + 8 * itemInOrder(number);
    tint = numbersAt(texel + 6);
    vec4 timing = numbersAt(texel + 7);
    chooseCell(timing.x, timing.y, timing.z);
    return Placement(matrixAt(texel), matrixAt(texel + 3));
}
