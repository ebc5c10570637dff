#include "explain/diagnose/foot.hpp"

#include <map>

#include "explain/diagnose/measures.hpp"
#include "image/frame.hpp"

namespace gt {
namespace {

constexpr std::size_t fewest_contacts = 16;
constexpr double lowest_mesh_pixels = 8;

struct Contact {
    const GBufferPoint* foot;
    const GBufferPoint* ground;
    double height;  // Above the ground's facet.
};

struct MeshPoints {
    std::vector<const GBufferPoint*> all;
    std::vector<Contact> contacts;
};

/// A neighbour of ground that the point stands on, rather than in front of.
std::optional<Contact> find_contact(const GBuffer& gbuffer, Pixel pixel) {
    const GBufferPoint& foot = *gbuffer.surface(pixel.x, pixel.y);
    std::optional<Contact> nearest;
    double least = 4 * foot.size;
    for (const Pixel step : four_neighbours) {
        const GBufferPoint* ground = gbuffer.surface(pixel.x + step.x, pixel.y + step.y);
        if (ground == nullptr || ground->object != terrain_object || ground->facet.z <= 0) continue;
        if (gbuffer.objects_guessed && !foot.blend_shows && dot(foot.facet, ground->facet) > cos_crease)
            continue;
        const GroundVec apart = foot.position - ground->position;
        const double height = dot(apart, ground->facet);
        if (length(apart) < least + 4 * ground->size && abs(height) < 1.5 * foot.size) {
            least = length(apart) - 4 * ground->size;
            nearest = Contact{&foot, ground, height};
        }
    }
    return nearest;
}

/// Fits normal - ground normal = to_mesh * (facet - ground facet) + to_up * (up - ground facet).
class PullFit {
public:
    void add(const GroundVec& normal, const GroundVec& facet, const GroundVec& ground_normal,
             const GroundVec& ground_facet) {
        const GroundVec m = facet - ground_facet;
        const GroundVec u = straight_up - ground_facet;
        const GroundVec y = normal - ground_normal;
        mm_ += dot(m, m);
        mu_ += dot(m, u);
        uu_ += dot(u, u);
        my_ += dot(m, y);
        uy_ += dot(u, y);
        yy_ += dot(y, y);
        count_ += 1;
    }

    NormalPull solve() const {
        // The ridge, worth a slope of half a degree, keeps flat ground from dividing by zero.
        const double ridge = count_ * square(0.01);
        const double mm = mm_ + ridge;
        const double uu = uu_ + ridge;
        const double determinant = mm * uu - mu_ * mu_;
        const double to_mesh = (my_ * uu - uy_ * mu_) / determinant;
        const double to_up = (uy_ * mm - my_ * mu_) / determinant;
        // Unit normals scatter in two directions.
        const double variance = max(yy_ - to_mesh * my_ - to_up * uy_, 0.0) / (2 * count_);
        return {to_mesh, to_up, sqrt(variance * mm / determinant)};
    }

private:
    double mm_ = 0, mu_ = 0, uu_ = 0, my_ = 0, uy_ = 0, yy_ = 0, count_ = 0;
};

template <class Item, class Value>
auto mean_over(const std::vector<Item>& items, Value value) {
    decltype(value(items[0])) sum{};
    for (const Item& item : items) sum = sum + value(item);
    return sum * (1.0 / static_cast<double>(items.size()));
}

template <class Item, class Test>
double share_over(const std::vector<Item>& items, Test test) {
    return static_cast<double>(std::ranges::count_if(items, test)) / static_cast<double>(items.size());
}

/// An empty page decodes to (-1, -1, 0). A mesh that really faces that way does not count.
bool has_cleared_normal(const Contact& contact) {
    const GroundVec cleared{-1, -1, 0};
    const double off = degrees_between(contact.foot->normal, cleared);
    return off < 10 && degrees_between(contact.foot->facet, cleared) > 2 * off;
}

void measure_colour(std::vector<Contact> contacts, Foot& foot) {
    // The lowest pixels hold the least of the mesh's own colour.
    std::ranges::stable_sort(contacts, {}, &Contact::height);
    contacts.resize(std::max(fewest_contacts, contacts.size() / 2));
    foot.colour = mean_over(contacts, [](const Contact& c) { return c.foot->albedo; });
    foot.ground_colour = mean_over(contacts, [](const Contact& c) { return c.ground->albedo; });
    foot.lit = mean_over(contacts, [](const Contact& c) { return c.foot->lit; });
    foot.ground_lit = mean_over(contacts, [](const Contact& c) { return c.ground->lit; });

    std::vector<double> ratios;
    for (const Contact& c : contacts) {
        const double twice = relative_luminance(each(c.ground->albedo, srgb_to_linear<double>));
        ratios.push_back(relative_luminance(c.foot->albedo) / max(twice, 1e-9));
    }
    foot.darkest = quantile(ratios, 0.1);
}

/// Empty if the mesh is too low on screen for its foot to be told from the rest.
std::optional<Foot> measure_foot(const MeshPoints& mesh) {
    const std::vector<Contact>& contacts = mesh.contacts;
    const GroundVec origin = mean_over(contacts, [](const Contact& c) { return c.ground->position; });
    const GroundVec plane = normalize(mean_over(contacts, [](const Contact& c) { return c.ground->facet; }));
    const auto height = [&](const GBufferPoint* point) { return dot(point->position - origin, plane); };
    const double summit = height(std::ranges::max(mesh.all, {}, height));
    if (summit < lowest_mesh_pixels * mean_over(
                                          contacts, [](const Contact& c) { return c.foot->size; })) {
        return std::nullopt;
    }

    Foot foot{.contacts = contacts.size()};
    foot.slope_degrees = degrees_between(plane, straight_up);
    const GroundVec ground_normal = mean_over(contacts, [](const Contact& c) { return c.ground->normal; });
    foot.normal_gap_degrees =
        degrees_between(ground_normal, mean_over(contacts, [](const Contact& c) { return c.foot->normal; }));
    PullFit fit;
    for (const Contact& c : contacts)
        fit.add(c.foot->normal, c.foot->facet, c.ground->normal, c.ground->facet);
    foot.pull = fit.solve();
    foot.cleared_normals = share_over(contacts, has_cleared_normal);
    foot.cleared_pages = share_over(contacts, [](const Contact& c) {
        return has_cleared_normal(c) &&
               relative_luminance(c.foot->albedo) < 0.2 * relative_luminance(c.ground->albedo);
    });
    foot.short_normals = share_over(mesh.all, [](const GBufferPoint* p) { return length(p->normal) < 0.97; });
    foot.blend_shows = share_over(contacts, [](const Contact& c) { return c.foot->blend_shows; });
    measure_colour(contacts, foot);

    std::vector<const GBufferPoint*> top = mesh.all;
    std::erase_if(top, [](const GBufferPoint* p) {
        return p->size == 0 || degrees_between(p->facet, straight_up) < 35;
    });
    std::ranges::stable_sort(top, std::greater{}, height);
    top.resize(top.size() / 3);
    if (top.size() >= fewest_contacts) {
        PullFit on;
        PullFit off;
        for (const GBufferPoint* p : top) {
            on.add(p->normal, p->facet, ground_normal, plane);
            off.add(p->normal_off, p->facet, ground_normal, plane);
        }
        foot.top = {.pull = on.solve(),
                    .pull_off = off.solve(),
                    .upness = mean_over(top, [](const GBufferPoint* p) { return p->normal.z; }),
                    .colour = mean_over(top, [](const GBufferPoint* p) { return p->albedo; }),
                    .lit = mean_over(top, [](const GBufferPoint* p) { return p->lit; })};
    }
    return foot;
}

}  // namespace

std::vector<Foot> measure_feet(const GBuffer& gbuffer) {
    std::map<int, MeshPoints> meshes;
    for (int y = 0; y < gbuffer.height; ++y) {
        for (int x = 0; x < gbuffer.width; ++x) {
            const GBufferPoint* point = gbuffer.surface(x, y);
            if (point == nullptr || point->object < first_mesh_object) continue;
            MeshPoints& mesh = meshes[point->object];
            mesh.all.push_back(point);
            if (const auto contact = find_contact(gbuffer, {x, y})) mesh.contacts.push_back(*contact);
        }
    }
    std::vector<Foot> feet;
    for (const auto& [object, mesh] : meshes) {
        if (mesh.contacts.size() < fewest_contacts) continue;
        if (const auto foot = measure_foot(mesh)) feet.push_back(*foot);
    }
    std::ranges::stable_sort(feet, std::greater{}, &Foot::contacts);
    return feet;
}

}  // namespace gt
