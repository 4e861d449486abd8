#ifdef GL_ES
precision mediump float;
#endif
varying vec4 sf_FrontColor;
varying vec4 sf_TexCoord0;
uniform sampler2D sf_Texture;
uniform bool sf_TextureEnabled;

void main() {
    vec4 texel = sf_TextureEnabled ? texture2D(sf_Texture, sf_TexCoord0.xy) : vec4(1.0);
    gl_FragColor = sf_FrontColor * texel;
}
