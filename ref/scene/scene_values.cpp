#include "scene/scene_values.hpp"

#include <algorithm>
#include <cmath>

#include "scene/api_rules.hpp"

namespace gt {
namespace {

Matrix4 product(const Matrix4& a, const Matrix4& b) {
    Matrix4 result{};
    for (std::size_t i = 0; i < 4; ++i) {
        for (std::size_t j = 0; j < 4; ++j) {
            for (std::size_t k = 0; k < 4; ++k) result[i][j] += a[i][k] * b[k][j];
        }
    }
    return result;
}

/// Gauss-Jordan, with the largest pivot of each column.
Matrix4 inverse(Matrix4 m) {
    Matrix4 result{{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}};
    for (std::size_t k = 0; k < 4; ++k) {
        std::size_t pivot = k;
        for (std::size_t i = k; i < 4; ++i) pivot = abs(m[i][k]) > abs(m[pivot][k]) ? i : pivot;
        std::swap(m[k], m[pivot]);
        std::swap(result[k], result[pivot]);
        const Matrix4 before = m;
        const auto row = result[k];
        for (std::size_t i = 0; i < 4; ++i) {
            const double share = (before[i][k] - (i == k ? 1 : 0)) / before[k][k];
            for (std::size_t j = 0; j < 4; ++j) {
                m[i][j] -= share * before[k][j];
                result[i][j] -= share * row[j];
            }
        }
    }
    return result;
}

Matrix4 window_matrix(const Camera& camera, Api api) {
    const double x = camera.width / 2.0;
    const double y = camera.height / 2.0;
    const double z = rules_of(api).clip_z_from_minus_w ? 0.5 : 0;
    const double centre = rules_of(api).whole_pixel_centres ? 0.5 : 0;
    return {{{x, 0, 0, x - centre},
             {0, rules_of(api).clip_y_against_rows ? -y : y, 0, y - centre},
             {0, 0, 1 - z, z},
             {0, 0, 0, 1}}};
}

Matrix4 matrix_of(const Scene& scene, SceneValue::Kind kind, Api api) {
    using enum SceneValue::Kind;
    if (kind == inverse_view) return inverse(matrix_of(scene, view, api));
    if (kind == inverse_projection) return inverse(matrix_of(scene, projection, api));
    if (kind == inverse_view_projection) return inverse(matrix_of(scene, view_projection, api));
    if (kind == screen_to_view)
        return inverse(product(window_matrix(scene.camera, api), projection_matrix(scene, api)));
    if (kind == view) return view_matrix(scene.camera, api);
    if (kind == projection) return projection_matrix(scene, api);
    if (kind == view_projection)
        return product(projection_matrix(scene, api), view_matrix(scene.camera, api));
    return {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}};  // Inputs are in world space already.
}

/// HLSL's first index picks a row, and GLSL's a column.
std::vector<double> cut_matrix(const Matrix4& m, const UniformDeclaration& uniform, bool transposed,
                               Api api) {
    const bool by_rows = rules_of(api).matrices_by_rows;
    std::vector<double> numbers;
    for (int i = 0; i < (by_rows ? uniform.rows : uniform.columns); ++i) {
        for (int j = 0; j < (by_rows ? uniform.columns : uniform.rows); ++j)
            numbers.push_back(by_rows != transposed ? m[i][j] : m[j][i]);
    }
    return numbers;
}

std::vector<double> numbers_of(const Scene& scene, SceneValue value, const UniformDeclaration& uniform,
                               Api api) {
    const auto cut = [&](std::vector<double> numbers) {
        numbers.resize(uniform.span.count);
        return numbers;
    };
    const Camera& camera = scene.camera;
    switch (value.kind) {
        case SceneValue::Kind::camera_position:
            return cut({camera.position.x, camera.position.y, camera.position.z, 1});
        case SceneValue::Kind::camera_forward:
            return cut({camera.forward.x, camera.forward.y, camera.forward.z});
        case SceneValue::Kind::sun_direction:
            return cut({scene.light.direction.x, scene.light.direction.y, scene.light.direction.z});
        case SceneValue::Kind::size:
            return cut({1.0 * camera.width, 1.0 * camera.height});
        case SceneValue::Kind::extent:
            return cut({scene.terrain.ground.extent.x, scene.terrain.ground.extent.y});
        default:
            return cut(cut_matrix(matrix_of(scene, value.kind, api), uniform, value.transposed, api));
    }
}

}  // namespace

Matrix4 view_matrix(const Camera& camera, Api api) {
    const auto row = [&](const Vec3d& axis) {
        return std::array{axis.x, axis.y, axis.z, -dot(axis, camera.position)};
    };
    return {row(camera.right),
            row(camera.up),
            row(rules_of(api).looks_along_z ? camera.forward : -camera.forward),
            {0, 0, 0, 1}};
}

Matrix4 projection_matrix(const Scene& scene, Api api) {
    const Camera& camera = scene.camera;
    const double ahead = rules_of(api).looks_along_z ? 1 : -1;
    const double scale = camera.orthographic ? 1 / orthographic_depth_range(scene) : 1;
    Matrix4 m{{{1 / camera.half_extent.x, 0, 0, 0},
               {0, 1 / camera.half_extent.y, 0, 0},
               {0, 0, ahead * scale, -camera.near_plane * scale},
               {0, 0, camera.orthographic ? 0 : ahead, camera.orthographic ? 1.0 : 0.0}}};
    for (std::size_t j = 0; j < 4; ++j) {
        if (camera.d3d9_pixel_centre) {
            m[0][j] += m[3][j] / camera.width;
            m[1][j] -= m[3][j] / camera.height;
        }
        if (rules_of(api).clip_y_runs_down()) m[1][j] = -m[1][j];
        if (rules_of(api).clip_z_from_minus_w) m[2][j] = 2 * m[2][j] - m[3][j];
    }
    return m;
}

double orthographic_depth_range(const Scene& scene) {
    const Heightfield& ground = scene.terrain.ground;
    double size = ground.extent.x + ground.extent.y;
    double height = 0;
    for (const double h : ground.heights) height = max(height, abs(h));
    size += height;
    for (const Mesh& mesh : scene.meshes) {
        for (const MeshVertex& vertex : mesh.geometry->vertices) size = max(size, length(vertex.position));
    }
    return std::ldexp(4.0, std::ilogb(1 + size + length(scene.camera.position)));
}

Bindings bindings_of(const Scene& scene, const ShaderPass& pass) {
    Bindings bindings = pass.bindings;
    for (const ShaderModulePtr& stage : {pass.vertex, pass.pixel}) {
        if (!stage) continue;
        for (const UniformDeclaration& uniform : stage->uniforms) {
            if (const auto value = pass.scene_values.find(uniform.name); value != pass.scene_values.end())
                bindings.numbers[uniform.name] = numbers_of(scene, value->second, uniform, stage->api);
        }
    }
    return bindings;
}

}  // namespace gt
