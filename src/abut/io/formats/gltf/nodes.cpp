// glTF 2.0: the default scene, in the pose that it has before any animation.
#include <abut/io/formats/gltf/primitive.hpp>
#include <abut/io/formats/readers.hpp>
#include <abut/shapes/volumes.hpp>

namespace abut::detail {
namespace gltf {
namespace {

/// The beginnings of the names of extensions that are read, or that only change how things look.
constexpr std::string_view kKnownExtensions[] = {"KHR_mesh_quantization",
                                                 "KHR_draco_mesh_compression",
                                                 "EXT_meshopt_compression",
                                                 "KHR_meshopt_compression",
                                                 "EXT_mesh_gpu_instancing",
                                                 "KHR_materials_",
                                                 "EXT_materials_",
                                                 "KHR_texture_",
                                                 "EXT_texture_",
                                                 "MSFT_texture_",
                                                 "MSFT_packing_",
                                                 "MSFT_lod",
                                                 "KHR_lights_",
                                                 "EXT_lights_",
                                                 "KHR_technique",
                                                 "KHR_animation_",
                                                 "KHR_xmp",
                                                 "KHR_node_",
                                                 "EXT_mesh_features",
                                                 "EXT_instance_features",
                                                 "EXT_structural_metadata",
                                                 "EXT_mesh_manifold"};

void require_known_extensions(const json& root) {
  for (const json& entry : member(root, "extensionsRequired")) {
    const auto name = entry.get<std::string>();
    if (std::ranges::none_of(kKnownExtensions, [&](auto known) { return name.starts_with(known); }))
      throw Error("it requires the extension " + in_quotes(name) + ", which is not read");
  }
  if (!extension(root, "CESIUM_RTC").is_null())
    throw Error("it is moved by the extension \"CESIUM_RTC\", which is not read");
}

Vec3<double> vector_at(const double* v) { return {v[0], v[1], v[2]}; }

/// From a 4 × 4 matrix by columns.
Pose<double> affine_at(const double* m) {
  return {vector_at(m + 12), {vector_at(m), vector_at(m + 4), vector_at(m + 8)}};
}

/// From a translation, a quaternion with w last, and a scale.
Pose<double> affine_of(const double* translation, const double* q, const double* scale) {
  const auto [x, y, z] = rotation_matrix(Quat<double>{q[3], q[0], q[1], q[2]});
  return {vector_at(translation), {x * scale[0], y * scale[1], z * scale[2]}};
}

std::vector<double> numbers_in(const json& node, const char* key, std::vector<double> otherwise) {
  const json& list = member(node, key);
  if (list.is_null()) return otherwise;
  if (list.size() == otherwise.size()) return list.get<std::vector<double>>();
  throw Error(in_quotes(key) + " must have " + std::to_string(otherwise.size()) + " numbers");
}

Pose<double> transform_of(const json& node) {
  if (node.contains("matrix"))
    return affine_at(numbers_in(node, "matrix", std::vector<double>(16)).data());
  return affine_of(numbers_in(node, "translation", {0, 0, 0}).data(),
                   numbers_in(node, "rotation", {0, 0, 0, 1}).data(),
                   numbers_in(node, "scale", {1, 1, 1}).data());
}

std::string name_of(const json& object) {
  const json& name = member(object, "name");
  return name.is_string() ? name.get<std::string>() : "";
}

void require_rows(const Table& table, std::size_t rows) {
  if (table.rows() != rows) throw Error("its attributes differ in length");
}

/// The spacing of the grid that the positions were rounded to. Integers that span only a few steps
/// are exact by design.
double grid_step_of(const Table& positions) {
  constexpr double kLeastSteps = 64;
  if (positions.step == 0) return 0;
  auto box = Aabb<double>::empty();
  for (std::size_t i = 0; i < positions.rows(); ++i) box = merge(box, vector_at(positions.row(i)));
  return max_component(box.max - box.min) >= kLeastSteps * positions.step ? positions.step : 0;
}

/// Moves each vertex by the weighted mean of its joints.
void apply_skin(const Primitive& primitive, std::span<const Pose<double>> joints,
                Table& positions) {
  std::vector<Vec3<double>> sums(positions.rows());
  std::vector<double> totals(positions.rows());
  for (int set = 0; primitive.has("JOINTS_" + std::to_string(set)); ++set) {
    const Table indices = primitive.attribute("JOINTS_" + std::to_string(set), 4);
    const Table weights = primitive.attribute("WEIGHTS_" + std::to_string(set), 4);
    require_rows(indices, sums.size());
    require_rows(weights, sums.size());
    for (std::size_t i = 0; i < weights.values.size(); ++i) {
      const double weight = weights.values[i];
      if (weight == 0) continue;
      if (!(indices.values[i] >= 0 && indices.values[i] < static_cast<double>(joints.size())))
        throw Error("a joint index is out of range");
      const Pose<double>& joint = joints[static_cast<std::size_t>(indices.values[i])];
      sums[i / 4] += joint * vector_at(positions.row(i / 4)) * weight;
      totals[i / 4] += weight;
    }
  }
  for (std::size_t i = 0; i < positions.values.size(); ++i) {
    if (totals[i / 3] != 0)
      positions.values[i] = sums[i / 3][static_cast<int>(i % 3)] / totals[i / 3];
  }
  double stretch = 0;
  for (const Pose<double>& joint : joints) stretch = max(stretch, stretch_of(joint));
  positions.step *= stretch;
}

class SceneReader {
 public:
  explicit SceneReader(Document& document) : document_(document) { model_.unit = 1; }

  Model read() && {
    const json& root = document_.root();
    require_known_extensions(root);
    for (const json& node : member(root, "nodes")) {
      for (const json& child : member(node, "children"))
        parents_[&document_.item("nodes", child)] = &node;
    }
    if (member(root, "scenes").empty()) {
      // A library of things with no scene.
      for (const json& node : member(root, "nodes")) {
        if (!parents_.contains(&node)) visit(node, {}, "", 0);
      }
    } else {
      for (const json& index :
           member(document_.item("scenes", whole_in(root, "scene", 0)), "nodes"))
        visit(document_.item("nodes", index), {}, "", 0);
    }
    // What an accessor claims is held to the limit even where nothing uses it.
    for (const json& accessor : member(root, "accessors"))
      UnpackingBudget(document_.budget).spend(whole_in(accessor, "count", 0), 1);
    return std::move(model_);
  }

 private:
  void visit(const json& node, const Pose<double>& parent, const std::string& above, int depth) {
    require_nesting(depth, "its nodes");
    require_part_count(++visits_ / 4);  // a part may be wrapped in a few nodes
    const std::string path = joined_path(above, name_of(node));
    document_.budget.spend(path.size(), 1);
    Pose<double> transform;
    naming_place("node " + std::to_string(&node - &document_.item("nodes", 0)), [&] {
      transform = parent * transform_of(node);
      if (node.contains("mesh")) place(node, transform, path);
    });
    for (const json& child : member(node, "children"))
      visit(document_.item("nodes", child), transform, path, depth + 1);
  }

  void place(const json& node, const Pose<double>& transform, const std::string& path) {
    const json& mesh = document_.item("meshes", node["mesh"]);
    const auto has_joints = [](const json& primitive) {
      return member(primitive, "attributes").contains("JOINTS_0");
    };
    const bool is_skinned =
        node.contains("skin") && std::ranges::any_of(member(mesh, "primitives"), has_joints);
    const json* const skin = is_skinned ? &document_.item("skins", node["skin"]) : nullptr;
    const std::size_t geometry =
        geometry_of(mesh, member(node.contains("weights") ? node : mesh, "weights"), skin);
    const std::string name = name_of(name_of(node).empty() ? mesh : node);
    for (const Pose<double>& instance : instances_of(node)) {
      document_.budget.spend(name.size() + path.size(), 1);
      // The joints alone place a skinned mesh.
      model_.place(name, geometry, is_skinned ? instance : transform * instance).path = path;
    }
  }

  std::vector<Pose<double>> instances_of(const json& node) {
    const json& attributes = member(extension(node, "EXT_mesh_gpu_instancing"), "attributes");
    if (attributes.empty()) return {{}};
    const std::size_t count = whole_in(document_.item("accessors", attributes.front()), "count");
    require_part_count(count);
    const auto column = [&](const char* name, const std::vector<double>& otherwise) {
      if (!attributes.contains(name)) return Table{otherwise, otherwise.size()};
      Table table = document_.accessor(attributes[name], otherwise.size());
      require_rows(table, count);
      return table;
    };
    const Table moves = column("TRANSLATION", {0, 0, 0});
    const Table turns = column("ROTATION", {0, 0, 0, 1});
    const Table scales = column("SCALE", {1, 1, 1});
    std::vector<Pose<double>> instances(count);
    for (std::size_t i = 0; i < count; ++i) {
      instances[i] = affine_of(moves.row(i % moves.rows()), turns.row(i % turns.rows()),
                               scales.row(i % scales.rows()));
    }
    return instances;
  }

  /// Each takes a vertex from where it was bound to where the joint has it now.
  std::vector<Pose<double>> joints_of(const json& skin) {
    std::vector<Pose<double>> joints;
    for (const json& index : member(skin, "joints")) {
      Pose<double>& joint = joints.emplace_back();
      int depth = 0;
      for (const json* node = &document_.item("nodes", index); node != nullptr;) {
        require_nesting(depth++, "its nodes");
        document_.budget.spend(1, sizeof(joint));
        joint = transform_of(*node) * joint;
        node = parents_.contains(node) ? parents_[node] : nullptr;
      }
    }
    if (!skin.contains("inverseBindMatrices")) return joints;
    const Table unbind = document_.accessor(skin["inverseBindMatrices"], 16);
    if (unbind.rows() < joints.size()) throw Error("its skin has more joints than matrices");
    for (std::size_t i = 0; i < joints.size(); ++i)
      joints[i] = joints[i] * affine_at(unbind.row(i));
    return joints;
  }

  void apply_morph(const json& targets, const json& weights, Table& positions) {
    for (std::size_t k = 0; k < std::min(targets.size(), weights.size()); ++k) {
      const double weight = weights.at(k);
      if (weight == 0 || !targets.at(k).contains("POSITION")) continue;
      const Table offsets = document_.accessor(targets[k]["POSITION"], 3);
      require_rows(offsets, positions.rows());
      for (std::size_t i = 0; i < offsets.values.size(); ++i)
        positions.values[i] += weight * offsets.values[i];
    }
  }

  /// All of a mesh's primitives as one geometry, which nodes that pose it alike share.
  std::size_t geometry_of(const json& mesh, const json& weights, const json* skin) {
    document_.budget.spend(weights.size(), sizeof(json));
    const auto [entry, is_new] =
        geometries_.try_emplace({&mesh, skin, weights.dump()}, model_.geometries.size());
    if (!is_new) return entry->second;
    Geometry& geometry = model_.geometries.emplace_back();
    const std::vector<Pose<double>> joints =
        skin != nullptr ? joints_of(*skin) : std::vector<Pose<double>>();
    for (const json& listed : member(mesh, "primitives")) {
      if (!Primitive::has_faces(listed)) continue;
      const Primitive primitive(document_, listed);
      Table positions = primitive.attribute("POSITION", 3);
      geometry.is_float = geometry.is_float || positions.step != 1;
      positions.step = grid_step_of(positions);
      apply_morph(member(listed, "targets"), weights, positions);
      if (skin != nullptr) apply_skin(primitive, joints, positions);
      geometry.grid_step = max(geometry.grid_step, positions.step);

      const auto base = static_cast<std::int32_t>(geometry.vertices.size());
      for (std::size_t i = 0; i < positions.rows(); ++i)
        geometry.add_vertex(vector_at(positions.row(i)));
      const std::vector<std::int32_t> corners = primitive.corners(positions.rows());
      for (std::size_t k = 0; k < corners.size(); k += 3)
        geometry.add_polygon(
            Corners{base + corners[k], base + corners[k + 1], base + corners[k + 2]});
    }
    return entry->second;
  }

  Document& document_;
  std::map<const json*, const json*> parents_;
  std::map<std::tuple<const json*, const json*, std::string>, std::size_t> geometries_;
  std::size_t visits_ = 0;
  Model model_;
};

}  // namespace
}  // namespace gltf

Model read_gltf(std::string bytes, const std::filesystem::path& folder) {
  try {
    gltf::Document document(std::move(bytes), folder);
    return gltf::SceneReader(document).read();
  } catch (const nlohmann::json::exception& error) {
    const std::string_view message = error.what();
    throw Error("it is malformed: " + printable(message.substr(message.find("] ") + 2, 200)));
  }
}

}  // namespace abut::detail
