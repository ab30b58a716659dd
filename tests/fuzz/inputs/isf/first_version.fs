/*{"PERSISTENT_BUFFERS": ["a"], "IMPORTED": [{"NAME": "b", "PATH": "art.png"}], "PASSES": [{"TARGET": "a"}]}*/
void main() { gl_FragColor = vec4(vv_FragNormCoord, IMG_SIZE(b)); }
