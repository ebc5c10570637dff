#include "load/generate/generate_model.hpp"

#include <algorithm>

#include "load/generate/generate_pattern.hpp"

namespace gt {
namespace {

enum class ShapeKind { rock, cliff, overhang, box, sphere, cylinder, plane };

/// Every shape is the cube [-1, 1]^3, reshaped. Its faces give the texture coordinates.
struct Shape {
    ShapeKind kind;
    Vec3d size;
    std::uint32_t seed;
    double skirt;
    double repeat;  // Metres.
    int detail;     // Cells along an edge of the cube.

    Vec3d scaled(const Vec3d& unit) const { return unit * size * Vec3d{0.5, 1, 0.5}; }
};

/// Squares about the y axis become circles.
Vec3d rounded_plan(const Vec3d& p) {
    const double radius = sqrt(square(p.x) + square(p.z));
    const double shrink = radius > 0 ? max(abs(p.x), abs(p.z)) / radius : 1;
    return {p.x * shrink, p.y, p.z * shrink};
}

/// A ball with flat faces knocked off it, buried to just past its widest part.
Vec3d rock_point(const Shape& shape, const Vec3d& cube) {
    const Vec3d direction = normalize(cube);
    double radius = 1.1;
    for (int face = 0; face < 22; ++face) {
        const Vec3d normal = normalize(hashed(face, 0, shape.seed) - Vec3d{0.5, 0.4, 0.5});
        const double distance = 0.72 + 0.25 * hashed(face, 1, shape.seed).x;
        radius = min(radius, distance / max(dot(direction, normal), 0.01));
    }
    radius *= 1.12 + 0.09 * solid_noise(direction * 2.5, 3, shape.seed);
    const Vec3d unit = direction * radius;
    const double flare = 1 + 4 * shape.skirt * square(clamp(0.6 - unit.y, 0, 0.9));
    return shape.scaled({unit.x * flare, unit.y, unit.z * flare});
}

/// A butte: an apron of talus, then fluted walls that step back at each bed, under a nearly flat cap.
Vec3d cliff_point(const Shape& shape, const Vec3d& cube) {
    const Vec3d plan = rounded_plan(cube);
    const double level = mix(-0.25, 1.0, 0.5 * cube.y + 0.5);
    const Vec3d metres = shape.scaled({plan.x, level, plan.z});
    const double tall = shape.size.y;
    const double wall = rise(level, 0.12, 0.36);

    const double outline =
        solid_noise(Vec3d{metres.x, 0, metres.z} * (3.2 / max(shape.size.x, shape.size.z)), 2, shape.seed);
    const double flutes =
        abs(solid_noise(Vec3d{metres.x, 0.12 * metres.y, metres.z} * (4 / tall), 3, shape.seed + 1));
    const double bed = 5.5 * level + 0.5 * solid_noise(metres * (1.5 / tall), 1, shape.seed + 2);
    const double ledge = floor(bed) + rise(bed - floor(bed), 0.75, 1);
    const double seams = solid_noise({0, 3.3 * bed, 0}, 1, shape.seed + 3);
    const double talus = max(0.34 - level, 0.0);
    const double outwards =
        tall * (0.75 * talus + 0.7 * square(talus) + mix(0.16, 0.3, wall) * (flutes - 0.3) +
                wall * (0.02 * seams - 0.036 * (ledge - 2)));

    const Vec3d point =
        Vec3d{metres.x, 0, metres.z} * (1 + 0.36 * outline) + Vec3d{plan.x, 0, plan.z} * outwards;
    const double crown = 0.1 * solid_noise(point * (2.2 / tall), 2, shape.seed + 4) +
                         0.05 * (1 - square(plan.x) - square(plan.z));
    return {point.x, metres.y + tall * crown * square(max(level, 0.0)), point.z};
}

/// A pedestal under a cap that juts out along +x.
Vec3d overhang_point(const Shape& shape, const Vec3d& cube) {
    const Vec3d plan = rounded_plan(cube);
    const double level = mix(-0.25, 1.0, 0.5 * cube.y + 0.5);
    const double cap = rise(level, 0.4, 0.8);
    const double radius = 0.42 + 0.5 * rise(level, 0.45, -0.25) + 0.58 * cap - 0.2 * rise(level, 0.85, 1.1);
    const Vec3d unit{plan.x * radius + 0.4 * cap, level, plan.z * radius};
    const double lumps = 1 + 0.16 * solid_noise(unit * Vec3d{2, 5, 2}, 3, shape.seed);
    const double dome = 0.08 * cap * (1 - square(plan.x) - square(plan.z));
    return shape.scaled({unit.x * lumps, level + dome, unit.z * lumps});
}

Vec3d shape_point(const Shape& shape, const Vec3d& cube) {
    const auto standing = [&](const Vec3d& p) { return shape.scaled({p.x, 0.5 * p.y + 0.5, p.z}); };
    switch (shape.kind) {
        case ShapeKind::rock:
            return rock_point(shape, cube);
        case ShapeKind::cliff:
            return cliff_point(shape, cube);
        case ShapeKind::overhang:
            return overhang_point(shape, cube);
        case ShapeKind::sphere:
            return standing(normalize(cube));
        case ShapeKind::cylinder:
            return standing(rounded_plan(cube));
        case ShapeKind::plane:
            return shape.scaled({cube.x, 0, cube.z});
        case ShapeKind::box:
            break;
    }
    return standing(cube);
}

/// Seen from outside, `across` runs to the right and `down` downwards. The four walls come first, in order.
struct CubeFace {
    Vec3d centre, across, down;
};

constexpr std::array<CubeFace, 6> cube_faces{{{{0, 0, 1}, {1, 0, 0}, {0, -1, 0}},
                                              {{1, 0, 0}, {0, 0, -1}, {0, -1, 0}},
                                              {{0, 0, -1}, {-1, 0, 0}, {0, -1, 0}},
                                              {{-1, 0, 0}, {0, 0, 1}, {0, -1, 0}},
                                              {{0, 1, 0}, {1, 0, 0}, {0, 0, 1}},
                                              {{0, -1, 0}, {1, 0, 0}, {0, 0, -1}}}};
constexpr int cube_walls = 4;

/// One texture runs round the four walls a whole number of times, so they have no seam.
double wall_u(const Shape& shape, int wall, double along) {
    const double half_way = shape.size.x + shape.size.z;
    const double turns =
        max(floor((shape.kind == ShapeKind::box ? 2 : 1.6) * half_way / shape.repeat + 0.5), 1.0);
    const double walked = (wall >= 2 ? half_way : 0) +
                          (wall % 2 == 0 ? along * shape.size.x : shape.size.x + along * shape.size.z);
    return turns * walked / (2 * half_way);
}

/// The walls' v for each row of vertices: the mean distance down the surface, so that slopes do not stretch
/// it.
std::vector<double> wall_rows(const Shape& shape) {
    std::vector<double> rows{0};
    for (int j = 1; j <= shape.detail; ++j) {
        double step = 0;
        for (const CubeFace& wall : std::span(cube_faces).first(cube_walls)) {
            const auto point = [&](int row) {
                return shape_point(shape, wall.centre + wall.down * (2.0 * row / shape.detail - 1));
            };
            step += length(point(j) - point(j - 1)) / cube_walls;
        }
        rows.push_back(rows.back() + step / shape.repeat);
    }
    return rows;
}

/// `corners` gains each vertex's place on the cube, which faces share along their edges.
void add_cube_face(const Shape& shape, int index, MeshGeometry& geometry, std::vector<Vec3d>& corners) {
    const CubeFace& face = cube_faces[index];
    const bool wall = index < cube_walls;
    const int n = shape.detail;
    const std::vector<double> rows = wall_rows(shape);
    const auto stride = static_cast<std::uint32_t>(n + 1);
    for (int j = 0; j <= n; ++j) {
        for (int i = 0; i <= n; ++i) {
            const Vec3d cube =
                face.centre + face.across * ((2.0 * i - n) / n) + face.down * ((2.0 * j - n) / n);
            const Vec3d p = shape_point(shape, cube);
            const Vec2d uv = wall ? Vec2d{wall_u(shape, index, 1.0 * i / n), rows[j]}
                                  : Vec2d{(p.x + shape.size.x / 2) / shape.repeat,
                                          (p.z * face.down.z + shape.size.z / 2) / shape.repeat};
            const auto here = static_cast<std::uint32_t>(geometry.vertices.size());
            geometry.vertices.push_back({.position = p, .uv = uv});
            corners.push_back(cube);
            if (i == n || j == n) continue;
            geometry.triangles.push_back({here, here + stride, here + stride + 1});
            geometry.triangles.push_back({here, here + stride + 1, here + 1});
        }
    }
}

/// Area-weighted, and shared across the cube's edges except where the shape has a real one.
void smooth_normals(const Shape& shape, MeshGeometry& geometry, const std::vector<Vec3d>& corners) {
    std::vector<MeshVertex>& vertices = geometry.vertices;
    for (const auto& [a, b, c] : geometry.triangles) {
        const Vec3d area =
            cross(vertices[b].position - vertices[a].position, vertices[c].position - vertices[a].position);
        for (const std::uint32_t i : {a, b, c}) vertices[i].normal = vertices[i].normal + area;
    }
    const auto face_vertices = static_cast<std::size_t>(square(shape.detail + 1));
    const std::size_t joined = shape.kind == ShapeKind::box || shape.kind == ShapeKind::plane ? 0
                               : shape.kind == ShapeKind::cylinder ? cube_walls * face_vertices
                                                                   : vertices.size();
    std::map<std::array<double, 3>, std::vector<std::size_t>> seams;
    for (std::size_t i = 0; i < joined; ++i) {
        const Vec3d& p = corners[i];
        if (floor(abs(p.x)) + floor(abs(p.y)) + floor(abs(p.z)) >= 2) seams[{p.x, p.y, p.z}].push_back(i);
    }
    for (const auto& [place, members] : seams) {
        Vec3d sum;
        for (const std::size_t i : members) sum = sum + vertices[i].normal;
        for (const std::size_t i : members) vertices[i].normal = sum;
    }
    for (MeshVertex& vertex : vertices) vertex.normal = normalize(vertex.normal);
}

Shape read_shape(const Setting& generator) {
    generator.allow({"generate", "seed", "size", "skirt", "repeat", "detail"});
    const ShapeKind kind =
        generator["generate"]
            .required("a shape's name, or make file a path")
            .choice({"rock", "cliff", "overhang", "box", "sphere", "cylinder", "plane"}, ShapeKind::rock);
    const Vec3d usual_size = kind == ShapeKind::cliff ? Vec3d{12, 10, 12}
                             : kind < ShapeKind::box  ? Vec3d{6, 4, 6}
                                                      : Vec3d{4, 4, 4};
    for (const Setting& side : generator["size"].entries()) side.number(1, 0.01, 10000);
    const bool flat = kind == ShapeKind::box || kind == ShapeKind::plane;
    return {.kind = kind,
            .size = generator["size"].triple(usual_size),
            .seed = generator["seed"].seed() * 64,
            .skirt = generator["skirt"].number(0, 0, 1),
            .repeat = generator["repeat"].positive(4),
            .detail = generator["detail"].whole(flat ? 1 : 16, 1, 256)};
}

}  // namespace

std::size_t generated_triangles(const Setting& generator) {
    const Shape shape = read_shape(generator);
    return (shape.kind == ShapeKind::plane ? 1 : cube_faces.size()) * 2 * shape.detail * shape.detail;
}

Model generate_model(const Setting& generator) {
    const Shape shape = read_shape(generator);
    ModelPart part;
    std::vector<Vec3d> corners;
    for (int face = 0; face < static_cast<int>(cube_faces.size()); ++face) {
        if (shape.kind != ShapeKind::plane || face == cube_walls)
            add_cube_face(shape, face, part.geometry, corners);
    }
    smooth_normals(shape, part.geometry, corners);
    generate_tangents(part.geometry);
    Model model;
    model.parts.push_back(std::move(part));
    return model;
}

}  // namespace gt
