#include <abut/clash/classify.hpp>
#include <abut/mesh/rigid/mesh_data.hpp>
#include <abut/mesh/solid/orientation.hpp>
#include <abut/query/composite/pieces.hpp>
#include <abut/query/dispatch/shape_properties.hpp>
#include <abut/runtime/error.hpp>

#include <map>

namespace abut::detail {
namespace {

ClassifiedShape classify_mesh(const Mesh& mesh) {
  const std::optional<bool> wanted = mesh.data().requested_solid();
  if (wanted == false) return {mesh, Treatment::kSurface};
  // A mesh also counts as closed if its open sheets have two sides.
  if (mesh.is_closed() && !mesh.data().solid().has_holes() && !mesh.data().solid().has_sheets())
    return {mesh};
  if (wanted == true) return {mesh, Treatment::kSolidByWinding};
  ThreadPool this_thread(1);
  const auto remade = [&](bool is_solid) {
    return Mesh(mesh.data().vertices, mesh.data().triangles,
                {is_solid, &this_thread, mesh.volume_kind()});
  };
  const Mesh solid = remade(true);
  if (encloses_a_region(solid.data(), solid.data().solid()))
    return {solid, Treatment::kSolidByWinding};
  return {mesh.is_closed() ? remade(false) : mesh, Treatment::kSurface};
}

/// `shape` with each mesh in it replaced by `replace(mesh)`. A compound counts as a solid if any
/// child does.
ClassifiedShape with_meshes(const Shape& shape, FunctionRef<ClassifiedShape(const Mesh&)> replace) {
  if (deformable_of(shape.ref()) != nullptr)
    throw Error("a Deformable cannot be checked as a part: make a Mesh of its triangles");
  if (const Mesh* const mesh = mesh_of(shape.ref())) {
    const ClassifiedShape own = replace(*mesh);
    return {at(own.shape, shape.pose()), own.treatment};
  }
  if (const auto* const compound = shape.get_if<Compound>()) {
    std::vector<Shape> children;
    Treatment treatment = Treatment::kSurface;
    for (const Shape& child : compound->children()) {
      const ClassifiedShape own = with_meshes(child, replace);
      children.push_back(own.shape);
      treatment = std::min(treatment, own.treatment);
    }
    return {at(Compound(std::move(children)), shape.pose()), treatment};
  }
  return {shape, has_volume(shape.ref()) ? Treatment::kSolid : Treatment::kSurface};
}

}  // namespace

bool has_volume(const ShapeRef& shape) {
  return shape.visit(
      [&](const AnyProxy<double>& proxy) {
        const ShapeRef own = {shape.shape, {}};
        return shape_signed_distance(own, middle_of(own)) < -kNoThickness * bounding_radius(proxy);
      },
      []<Unbounded Proxy>(const Proxy& /*proxy*/) { return OneOf<Proxy, HalfSpace>; },
      [](const Surface& surface) { return surface.is_solid(); },
      [&](const Composite& composite) {
        AnyCollector<std::int32_t> solid;
        for_each_piece(composite, shape.pose, solid,
                       [&](std::int32_t index, const ShapeRef& piece) {
                         if (has_volume(piece)) solid.add(index);
                       });
        return solid.hit.has_value();
      });
}

void for_each_mesh(const Shape& shape, FunctionRef<void(const Mesh&, const Pose<double>&)> use) {
  for_each_member(
      shape.ref(), Collector(), [](const ShapeRef& /*convex*/) {},
      [&](const ShapeRef& surface) {
        if (const Mesh* const mesh = mesh_of(surface)) use(*mesh, surface.pose);
      });
}

std::vector<ClassifiedShape> classify(std::span<const Shape> shapes, Executor* executor) {
  std::map<const MeshData*, std::size_t> index_of;
  std::vector<Mesh> meshes;
  for (const Shape& shape : shapes) {
    for_each_mesh(shape, [&](const Mesh& mesh, const Pose<double>& /*pose*/) {
      if (index_of.emplace(&mesh.data(), meshes.size()).second) meshes.push_back(mesh);
    });
  }
  std::vector<ClassifiedShape> classified(meshes.size());
  parallel_for(executor, meshes.size(),
               [&](std::size_t i) { classified[i] = classify_mesh(meshes[i]); });
  std::vector<ClassifiedShape> all;
  all.reserve(shapes.size());
  for (const Shape& shape : shapes)
    all.push_back(with_meshes(
        shape, [&](const Mesh& mesh) { return classified[index_of.at(&mesh.data())]; }));
  return all;
}

}  // namespace abut::detail
