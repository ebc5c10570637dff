varying vec3 normal;
uniform sampler2D baseMap;
uniform sampler2D detailMap;
uniform vec3 lightDir;
void main()
{
    vec4 base = texture2D(baseMap, gl_TexCoord[0].st);
    vec4 detail = texture2D(detailMap, gl_TexCoord[0].st * 24.0);
    float diffuse = max(dot(normalize(normal), lightDir), 0.2);
    gl_FragColor = vec4((base.rgb + detail.rgb - 0.5) * diffuse, 1.0);
}
