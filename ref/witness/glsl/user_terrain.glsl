// A user's pass has run just before ours, which takes its result.
#if USER_NORMALS
uniform sampler2D user_normals;
#define surface_normal() earlier(user_normals).xyz
#endif
#if USER_ALBEDO
uniform sampler2D user_albedo;
#define surface_albedo() earlier(user_albedo)
#endif
