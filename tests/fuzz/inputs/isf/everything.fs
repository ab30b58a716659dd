/*{ "ISFVSN": "2", "DESCRIPTION": "Every key",
  "INPUTS": [{"NAME": "inputImage", "TYPE": "image"}, {"NAME": "level", "TYPE": "float", "MIN": 0.1, "MAX": 0.3, "DEFAULT": "0.2"},
    {"NAME": "hit", "TYPE": "event"}, {"NAME": "at", "TYPE": "point2D", "DEFAULT": [9, 0.2], "MIN": [0, 0], "MAX": [1, 1]},
    {"NAME": "menu", "TYPE": "long", "VALUES": [0, 1], "LABELS": ["Off", "Top Left"], "DEFAULT": 1},
    {"NAME": "tint", "TYPE": "color", "DEFAULT": [0, 0, 0.6, 1]}, {"NAME": "on", "TYPE": "bool"}, {"NAME": "sound", "TYPE": "audio", "MAX": 8}],
  "IMPORTED": {"stamp": {"PATH": "art.png"}},
  "PASSES": [{"TARGET": "small", "WIDTH": "floor($WIDTH / 2.0)", "HEIGHT": "$HEIGHT * $level", "FLOAT": true}, {"TARGET": "past", "PERSISTENT": true}, {}] }*/
#define HALF(x) (x * 0.5)
const float half = pow(0.5, 2.0); float phase = TIME * level;
void main() { // Both passes
#ifdef GL_ES
  precision highp float;
#endif
  gl_FragColor = PASSINDEX == 0 ? IMG_THIS_PIXEL(inputImage) : IMG_NORM_PIXEL(small, isf_FragNormCoord) + IMG_PIXEL(stamp, HALF(at)) * phase;
}
