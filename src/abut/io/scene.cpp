#include <abut/clash/precision.hpp>
#include <abut/io/formats/readers.hpp>
#include <abut/io/parse/json_fields.hpp>
#include <abut/io/read_model.hpp>
#include <abut/io/scene.hpp>
#include <abut/runtime/validate.hpp>

#include <nlohmann/json.hpp>

#include <map>

namespace abut {
namespace detail {
namespace {

using nlohmann::json;

constexpr int kSceneVersion = 1;

class SceneReader;

struct ShapeType {
  std::string_view name;
  std::vector<std::string_view> keys;
  Shape (*make)(const JsonFields&, SceneReader&);
};

const std::vector<ShapeType>& shape_types();

class SceneReader {
 public:
  SceneReader(std::filesystem::path folder, const MeshOptions& options,
              const ReadOptions& reading = {})
      : folder_(std::move(folder)), options_(options), reading_(reading) {}

  /// Gives `part` its shape, and the precision of the least precise file in it.
  void read_body(const json& object, const std::string& place, Part& part) {
    rounding_ = deflection_ = 0;
    part.shape = nested(object, place);
    part.rounding = rounding_;
    part.deflection = deflection_;
  }

  Shape shape(const json& object) {
    const ShapeType& type = type_of(object);
    std::vector<std::string_view> keys = type.keys;
    keys.insert(keys.end(), {"name", "type", "position", "quaternion"});
    const JsonFields fields(object, keys);
    Pose<double> pose = {fields.vector("position", {})};
    if (fields.has("quaternion")) {
      const std::vector<double> q = fields.numbers("quaternion", 4);
      if (q == std::vector<double>(4)) throw Error("\"quaternion\" is zero");
      pose.rotation = rotation_matrix(Quat<double>{q[0], q[1], q[2], q[3]});
    }
    return at(type.make(fields, *this), pose);
  }

  Shape nested(const json& object, const std::string& place) {
    return naming_place(place, [&] { return shape(object); });
  }

  Mesh mesh(const JsonFields& fields) {
    MeshOptions options = options_;
    if (fields.has("solid")) options.solid = fields.flag("solid");
    Vec3<double> scale = {1, 1, 1};
    if (fields.has("scale")) {
      scale = fields.value("scale").is_array() ? fields.vector("scale")
                                               : uniform(fields.number("scale"));
    }
    if (!fields.has("file") && fields.has("vertices"))
      return scaled_mesh(inline_geometry(fields), scale, options);

    const std::string file = fields.text("file");
    const auto key = std::tuple{file, scale.x, scale.y, scale.z, options.solid};
    const auto [entry, is_new] = meshes_.try_emplace(key);
    if (is_new) {
      entry->second = naming_file(folder_ / file, [&] {
        Geometry geometry = read_geometry(folder_ / file, reading_);
        if (geometry.triangles.empty()) throw Error("it has no triangles");
        const double rounding = geometry.rounding() * max_norm(scale);
        const double deflection = geometry.deflection * max_norm(scale);
        return MeshFile{scaled_mesh(std::move(geometry), scale, options), rounding, deflection};
      });
    }
    rounding_ = max(rounding_, entry->second.rounding);
    deflection_ = max(deflection_, entry->second.deflection);
    return entry->second.mesh;
  }

  /// Calls `make(points, options)` with the points that are listed, or those of a file.
  template <class Make>
  Shape from_points(const JsonFields& fields, const Make& make) {
    const PointCloudOptions options = {fields.has("drop_nan") && fields.flag("drop_nan"),
                                       options_.executor};
    const double scale = fields.has("scale") ? fields.number("scale") : 1;
    if (scale == 0) throw Error("\"scale\" is zero");
    const auto scaled_points = [&](std::vector<Vec3<double>> points) {
      for (Vec3<double>& point : points) point = point * scale;
      return make(std::move(points), options);
    };
    if (fields.has("points") && fields.has("file"))
      throw Error("it has both \"points\" and a \"file\"");
    if (!fields.has("file")) return scaled_points(fields.points("points", 0));
    const std::filesystem::path path = folder_ / path_from(fields.text("file"));
    return naming_file(path, [&] {
      PointFile file = read_points(path);
      if (file.vertices.empty()) throw Error("it has no points");
      const Shape shape = scaled_points(std::move(file.vertices));
      if (const Aabb<double> box = loose_bounds(shape.ref()); file.is_float && !is_empty(box))
        rounding_ = max(rounding_, float_rounding(std::array{box.min, box.max}));
      return shape;
    });
  }

 private:
  struct MeshFile {
    Mesh mesh;
    double rounding = 0;
    double deflection = 0;
  };

  static const ShapeType& type_of(const json& object) {
    const json* const type = JsonFields::find(object, "type");
    if (type == nullptr || !type->is_string())
      throw Error("a shape needs a \"type\", such as \"box\"");
    const auto name = type->get<std::string>();
    std::vector<std::string_view> names;
    for (const ShapeType& known : shape_types()) {
      if (is_keyword(name, known.name)) return known;
      names.push_back(known.name);
    }
    throw Error("unknown type " + in_quotes(name) + suggestion(name, names));
  }

  static Geometry inline_geometry(const JsonFields& fields) {
    Geometry geometry;
    geometry.vertices = fields.points("vertices", 0);
    for (const Vec3<double>& listed : fields.points("triangles", 0)) {
      Corners& corners = geometry.triangles.emplace_back();
      for (int k = 0; k < 3; ++k) {
        if (!in_range(listed[k]) || listed[k] != std::floor(listed[k]))
          throw Error(to_text(listed[k]) + " is not a vertex index");
        corners[k] = checked_index(static_cast<std::int64_t>(listed[k]), geometry.vertices.size());
      }
    }
    return geometry;
  }

  std::filesystem::path folder_;
  MeshOptions options_;
  ReadOptions reading_;
  std::map<std::tuple<std::string, double, double, double, std::optional<bool>>, MeshFile> meshes_;
  double rounding_ = 0;
  double deflection_ = 0;
};

template <class S>
Shape make_directed(const JsonFields& f, SceneReader& /*reader*/) {
  return S{f.vector(Linear<S> ? "origin" : "point", {}),
           f.vector(Linear<S> ? "direction" : "normal", {0, 0, 1})};
}

template <class S>
Shape make_round(const JsonFields& f, SceneReader& /*reader*/) {
  if constexpr (OneOf<S, Sphere, Disk>) {
    return S{.radius = f.number("radius")};
  } else if constexpr (OneOf<S, Capsule>) {
    require_length(f.number("half_height"), "half_height");
    return S::along_z(f.number("radius"), f.number("half_height"));
  } else {
    return S{.radius = f.number("radius"), .half_height = f.number("half_height")};
  }
}

template <class S, std::size_t... kCorner>
Shape make_from_vertices(const JsonFields& f, SceneReader& /*reader*/) {
  const std::vector<Vec3<double>> points = f.points("vertices", sizeof...(kCorner));
  return S{points[kCorner]...};
}

Shape make_rectangle(const JsonFields& f, SceneReader& /*reader*/) {
  const std::vector<double> half = f.numbers("half_extents", 2);
  return Rectangle<double>{.half_extents = {half[0], half[1]}};
}

Shape make_compound(const JsonFields& f, SceneReader& reader) {
  std::vector<Shape> children;
  for (const json& child : f.list("children")) {
    children.push_back(reader.nested(child, "child " + std::to_string(children.size())));
  }
  return Compound(std::move(children));
}

Shape make_sum(const JsonFields& f, SceneReader& reader) {
  const Shape a = reader.nested(f.value("a"), "\"a\"");
  return minkowski_sum(a, reader.nested(f.value("b"), "\"b\""));
}

Shape make_height_field(const JsonFields& f, SceneReader& /*reader*/) {
  std::size_t columns = 0;
  const std::vector<double> heights = f.table("heights", columns);
  const std::size_t rows = f.list("heights").size();
  HeightFieldOptions options;
  if (f.has("spacing")) {
    const std::vector<double> spacing =
        f.value("spacing").is_array() ? f.numbers("spacing", 2) : std::vector{f.number("spacing")};
    options.spacing = {spacing.front(), spacing.back()};
  }
  const HeightField whole(heights, rows, columns, options);
  if (!f.has("holes") || f.list("holes").empty()) return whole;

  std::size_t width = 0;
  const std::vector<double> places = f.table("holes", width);
  if (width != 2) throw Error("\"holes\" must list the [row, column] of each");
  std::vector<std::uint8_t> holes((rows - 1) * (columns - 1));
  for (std::size_t i = 0; i < places.size(); i += 2) {
    const auto is_below = [](double place, std::size_t count) {
      return place >= 0 && place < count && place == std::floor(place);
    };
    if (!is_below(places[i], rows - 1) || !is_below(places[i + 1], columns - 1))
      throw Error("the hole [" + to_text(places[i]) + ", " + to_text(places[i + 1]) +
                  "] is no cell");
    holes[static_cast<std::size_t>(places[i] * (columns - 1) + places[i + 1])] = 1;
  }
  return whole.with_holes({0, 0, rows - 1, columns - 1}, holes);
}

Shape make_point_cloud(const JsonFields& f, SceneReader& reader) {
  const double radius = f.has("radius") ? f.number("radius") : 0;
  return reader.from_points(
      f, [&](std::vector<Vec3<double>> points, const PointCloudOptions& options) {
        return Shape(PointCloud(std::move(points), radius, options));
      });
}

Shape make_voxels(const JsonFields& f, SceneReader& reader) {
  const double size = f.number("size");
  return reader.from_points(
      f, [&](const std::vector<Vec3<double>>& points, const PointCloudOptions& options) {
        return Shape(Voxels(points, size, options));
      });
}

const std::vector<ShapeType>& shape_types() {
  using F = const JsonFields&;
  using R = SceneReader&;
  static const std::vector<ShapeType> kTypes = {
      {"point", {}, [](F, R) -> Shape { return Point<double>{}; }},
      {"line", {"origin", "direction"}, make_directed<Line<double>>},
      {"ray", {"origin", "direction"}, make_directed<Ray<double>>},
      {"plane", {"point", "normal"}, make_directed<Plane<double>>},
      {"halfspace", {"point", "normal"}, make_directed<HalfSpace<double>>},
      {"segment", {"vertices"}, make_from_vertices<Segment<double>, 0, 1>},
      {"triangle", {"vertices"}, make_from_vertices<Triangle<double>, 0, 1, 2>},
      {"tetrahedron", {"vertices"}, make_from_vertices<Tetrahedron<double>, 0, 1, 2, 3>},
      {"convex_hull",
       {"vertices"},
       [](F f, R) -> Shape { return ConvexHull(f.points("vertices", 0)); }},
      {"sphere", {"radius"}, make_round<Sphere<double>>},
      {"disk", {"radius"}, make_round<Disk<double>>},
      {"capsule", {"radius", "half_height"}, make_round<Capsule<double>>},
      {"cylinder", {"radius", "half_height"}, make_round<Cylinder<double>>},
      {"cone", {"radius", "half_height"}, make_round<Cone<double>>},
      {"ellipsoid",
       {"radii"},
       [](F f, R) -> Shape { return Ellipsoid<double>{.radii = f.vector("radii")}; }},
      {"rectangle", {"half_extents"}, make_rectangle},
      {"box",
       {"half_extents"},
       [](F f, R) -> Shape { return Box<double>{.half_extents = f.vector("half_extents")}; }},
      {"aabb",
       {"min", "max"},
       [](F f, R) -> Shape { return Aabb<double>{f.vector("min"), f.vector("max")}; }},
      {"mesh",
       {"file", "vertices", "triangles", "scale", "solid"},
       [](F f, R reader) -> Shape { return reader.mesh(f); }},
      {"height_field", {"heights", "spacing", "holes"}, make_height_field},
      {"point_cloud", {"file", "points", "scale", "drop_nan", "radius"}, make_point_cloud},
      {"voxels", {"file", "points", "scale", "drop_nan", "size"}, make_voxels},
      {"compound", {"children"}, make_compound},
      {"minkowski_sum", {"a", "b"}, make_sum}};
  return kTypes;
}

}  // namespace

std::vector<Part> read_scene(std::string bytes, const std::filesystem::path& folder,
                             const MeshOptions& options, const ReadOptions& reading) {
  const json scene = parse_json(std::move(bytes));
  const JsonFields fields(scene, {"version", "bodies"});
  if (fields.has("version") && fields.number("version") != kSceneVersion) {
    throw Error("it is a scene of version " + to_text(fields.number("version")) +
                ", and this abut reads version " + std::to_string(kSceneVersion));
  }
  SceneReader reader(folder, options, reading);
  std::vector<Part> parts;
  for (const json& body : fields.list("bodies")) {
    const json* const name = JsonFields::find(body, "name");
    Part part = {name == nullptr     ? ""
                 : name->is_string() ? name->get<std::string>()
                                     : name->dump(),
                 {}};
    const std::string place =
        "body " + (part.name.empty() ? std::to_string(parts.size()) : in_quotes(part.name));
    reader.read_body(body, place, part);
    if (part.name.empty()) {
      const json* const file = JsonFields::find(body, "file");
      part.name = path_text(
          path_from((file != nullptr ? file : JsonFields::find(body, "type"))->get<std::string>())
              .stem());
    }
    parts.push_back(std::move(part));
  }
  return parts;
}

}  // namespace detail

Shape shape_from_json(std::string_view text, const std::filesystem::path& folder,
                      const MeshOptions& options) {
  return detail::SceneReader(folder, options).shape(detail::parse_json(std::string(text)));
}

}  // namespace abut
