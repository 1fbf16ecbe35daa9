// 3MF: the core specification, components in other model files (the production extension), and
// what slicers keep in their own settings files: names, and which volumes are not matter.
#include <abut/io/formats/readers.hpp>
#include <abut/io/parse/packed.hpp>
#include <abut/io/parse/tokenizer.hpp>
#include <abut/io/parse/zip.hpp>
#include <abut/runtime/limits.hpp>

#include <pugixml.hpp>

#include <algorithm>
#include <map>

namespace abut::detail {
namespace {

/// A name without its namespace prefix, which each file chooses for itself.
std::string_view local_name(std::string_view name) { return name.substr(name.find(':') + 1); }

template <class Visit>
void for_each_child(pugi::xml_node node, std::string_view name, const Visit& visit) {
  for (const pugi::xml_node candidate : node.children()) {
    if (local_name(candidate.name()) == name) visit(candidate);
  }
}

pugi::xml_node child(pugi::xml_node node, std::string_view name) {
  return node.find_child([&](pugi::xml_node found) { return local_name(found.name()) == name; });
}

/// Without spaces around it. Empty if there is none.
std::string_view attribute(pugi::xml_node node, std::string_view name) {
  const auto matches = [&](pugi::xml_attribute found) { return local_name(found.name()) == name; };
  return Tokenizer(node.find_attribute(matches).value()).rest_of_line();
}

/// The metres in a model file's unit.
double unit_of(pugi::xml_node model) {
  constexpr std::pair<std::string_view, double> kUnits[] = {
      {"", 1e-3},       {"micron", 1e-6}, {"millimeter", 1e-3}, {"centimeter", 1e-2},
      {"inch", 0.0254}, {"foot", 0.3048}, {"meter", 1}};
  const std::string_view unit = attribute(model, "unit");
  for (const auto& [name, metres] : kUnits) {
    if (is_keyword(unit, name)) return metres;
  }
  throw Error("unknown unit " + in_quotes(unit));
}

/// The others add shapes that are not meshes, or hide them.
void require_readable_extensions(pugi::xml_node model) {
  constexpr std::string_view kReadable[] = {"/core/", "/production/", "/material/", "/slice/",
                                            "/trianglesets/"};
  Tokenizer prefixes(attribute(model, "requiredextensions"));
  for (std::string_view prefix; !(prefix = prefixes.any_word()).empty();) {
    const std::string_view space =
        model.attribute(("xmlns:" + std::string(prefix)).c_str()).value();
    if (std::ranges::none_of(kReadable,
                             [&](auto known) { return space.find(known) != space.npos; })) {
      throw Error("it requires the extension " +
                  printable((space.empty() ? prefix : space).substr(0, 200)) +
                  ", which is not read: export it as plain meshes");
    }
  }
}

/// A file need not say that it requires the extension that it takes a shape from.
void require_plain_meshes(pugi::xml_node object) {
  const auto refuse = [](pugi::xml_node element) {
    throw Error("a " + in_quotes(local_name(element.name())) + " is not read: export it as a mesh");
  };
  const bool is_plain = child(object, "mesh") || child(object, "components");
  for (const pugi::xml_node element : object.children()) {
    if (!is_plain && element.type() == pugi::node_element &&
        local_name(element.name()) != "metadatagroup")
      refuse(element);
  }
  for (const pugi::xml_node element : child(object, "mesh").children()) {
    const std::string_view name = local_name(element.name());
    if (!name.empty() && name != "vertices" && name != "triangles" && name != "trianglesets")
      refuse(element);
  }
  for (const char* key : {"meshresolution", "modelresolution"}) {
    const std::string_view resolution = attribute(object, key);
    if (!resolution.empty() && resolution != "fullres")
      throw Error("its mesh is marked " + in_quotes(resolution) + ", so it is not the real shape");
  }
}

std::string_view setting(pugi::xml_node holder, const char* key) {
  return attribute(holder.find_child_by_attribute("metadata", "key", key), "value");
}

/// PrusaSlicer keeps an object's volumes as runs of one mesh's triangles. This takes out those that
/// cut, modify or steer supports.
void drop_slicer_volumes(pugi::xml_node settings, Geometry& geometry) {
  std::vector<Corners>& triangles = geometry.triangles;
  constexpr Corners kDropped = {-1, -1, -1};
  for_each_child(settings, "volume", [&](pugi::xml_node volume) {
    const std::string_view type = setting(volume, "volume_type");
    const bool is_helper = type == "NegativeVolume" || type == "ParameterModifier" ||
                           type == "SupportBlocker" || type == "SupportEnforcer" ||
                           (type.empty() && setting(volume, "modifier") == "1");
    if (!is_helper) return;
    const std::int64_t first =
        parse_integer(attribute(volume, "firstid"), "a volume's first triangle");
    const std::int64_t last =
        parse_integer(attribute(volume, "lastid"), "a volume's last triangle");
    if (first < 0 || last < first || last >= std::ssize(triangles))
      throw Error("its slicer's settings name triangles that it does not have");
    std::fill(triangles.begin() + first, triangles.begin() + last + 1, kDropped);
  });
  std::erase(triangles, kDropped);
}

/// Bambu Studio and OrcaSlicer keep each volume as a component, and list them in order as parts.
bool is_matter(pugi::xml_node settings, pugi::xml_node part_in_order, std::string_view id) {
  const pugi::xml_node part =
      attribute(part_in_order, "id") == id
          ? part_in_order
          : settings.find_child_by_attribute("part", "id", std::string(id).c_str());
  const std::string_view type = attribute(part, "subtype");
  return type != "negative_part" && type != "modifier_part" && type != "support_blocker" &&
         type != "support_enforcer";
}

Geometry read_mesh(pugi::xml_node mesh) {
  Geometry geometry;
  for_each_child(child(mesh, "vertices"), "vertex", [&](pugi::xml_node vertex) {
    const auto coordinate = [&](const char* name) { return parse_number(attribute(vertex, name)); };
    geometry.add_vertex({coordinate("x"), coordinate("y"), coordinate("z")});
  });
  for_each_child(child(mesh, "triangles"), "triangle", [&](pugi::xml_node triangle) {
    const auto corner = [&](const char* name) {
      return checked_index(parse_integer(attribute(triangle, name), "a vertex index"),
                           geometry.vertices.size());
    };
    geometry.add_polygon(Corners{corner("v1"), corner("v2"), corner("v3")});
  });
  return geometry;
}

/// Twelve numbers: the images of the three axes, then the translation.
Pose<double> read_transform(pugi::xml_node reference) {
  const std::string_view text = attribute(reference, "transform");
  if (text.empty()) return {};
  Tokenizer numbers(text);
  try {
    const Mat3<double> axes = {numbers.point(), numbers.point(), numbers.point()};
    return {numbers.point(), axes};
  } catch (const Error&) {
    throw Error("the transform " + in_quotes(text) + " is not 12 numbers");
  }
}

class PackageReader {
 public:
  explicit PackageReader(std::string bytes) : budget_(bytes.size()), archive_(std::move(bytes)) {}

  Model read() && {
    std::string root = "3D/3dmodel.model";
    for_each_child(document("_rels/.rels").document_element(), "Relationship", [&](auto link) {
      if (attribute(link, "Type").ends_with("/3dmodel")) root = attribute(link, "Target");
    });
    for (const char* settings :
         {"Metadata/model_settings.config", "Metadata/Slic3r_PE_model.config"}) {
      for_each_child(document(settings).document_element(), "object", [&](pugi::xml_node object) {
        slicer_settings_[attribute(object, "id")] = object;
      });
    }
    root_ = &model_file(root);
    model_.unit = root_->unit;
    for_each_child(child(model_file(root).element, "build"), "item", [&](pugi::xml_node item) {
      place(item, root, {.name = setting(slicer_settings_[attribute(item, "objectid")], "name")});
    });
    return std::move(model_);
  }

 private:
  struct Object {
    pugi::xml_node element;
    std::optional<std::size_t> geometry;
  };
  struct ModelFile {
    pugi::xml_node element;
    std::map<std::string_view, Object> objects;
    double unit = 0;
  };
  /// What an object takes over from those that it is a component of.
  struct Owner {
    Pose<double> transform = {};
    std::string_view name;
    std::string path = {};
    int depth = 0;
  };

  /// Empty if the archive has no such entry.
  const pugi::xml_document& document(const std::string& name) {
    const auto [entry, is_new] = documents_.try_emplace(name);
    if (!is_new) return entry->second;
    if (const auto text = archive_.read(name.substr(name.starts_with('/') ? 1 : 0))) {
      const pugi::xml_parse_result parsed = entry->second.load_buffer(text->data(), text->size());
      if (!parsed) {
        throw Error(in_quotes(name) + ": byte " + std::to_string(parsed.offset) + ": " +
                    parsed.description());
      }
    }
    return entry->second;
  }

  ModelFile& model_file(const std::string& name) {
    const auto [entry, is_new] = model_files_.try_emplace(name);
    ModelFile& file = entry->second;
    if (!is_new) return file;
    file.element = child(document(name), "model");
    if (!file.element) throw Error("the archive has no model named " + in_quotes(name));
    require_readable_extensions(file.element);
    file.unit = unit_of(file.element);
    for_each_child(child(file.element, "resources"), "object", [&](pugi::xml_node object) {
      file.objects[attribute(object, "id")].element = object;
    });
    return file;
  }

  /// Adds the object that an item or a component in the model file `from` refers to.
  void place(pugi::xml_node reference, const std::string& from, Owner own) {
    require_nesting(own.depth++, "its components");
    require_part_count(++references_ / 4);  // a part may be wrapped in a few components
    const std::string path =
        attribute(reference, "path").empty() ? from : std::string(attribute(reference, "path"));
    const std::string_view id = attribute(reference, "objectid");
    ModelFile& file = model_file(path);
    Object& object = file.objects[id];
    if (!object.element) throw Error(in_quotes(path) + " has no object " + in_quotes(id));
    if (const std::string_view name = attribute(object.element, "name"); !name.empty()) {
      own.name = name;
      own.path = joined_path(own.path, name);
    }
    budget_.spend(own.name.size() + own.path.size(), 1);
    own.transform = own.transform * read_transform(reference);
    const double scale = file.unit / model_file(from).unit;
    for (int axis = 0; axis < 3; ++axis)
      own.transform.rotation[axis] = own.transform.rotation[axis] * scale;

    const pugi::xml_node settings = &file == root_ ? slicer_settings_[id] : pugi::xml_node();
    if (!object.geometry) {
      object.geometry = model_.geometries.size();
      naming_place(in_quotes(path) + ": object " + in_quotes(id), [&] {
        require_plain_meshes(object.element);
        const pugi::xml_node mesh = child(object.element, "mesh");
        Geometry& geometry = model_.geometries.emplace_back(read_mesh(mesh));
        if (mesh) drop_slicer_volumes(settings, geometry);
      });
    }
    if (child(object.element, "mesh"))
      model_.place(std::string(own.name), *object.geometry, own.transform).path = own.path;
    pugi::xml_node part = settings.child("part");
    for_each_child(child(object.element, "components"), "component", [&](pugi::xml_node component) {
      if (is_matter(settings, part, attribute(component, "objectid"))) place(component, path, own);
      part = part.next_sibling("part");
    });
  }

  UnpackingBudget budget_;
  ZipArchive archive_;
  std::map<std::string, pugi::xml_document> documents_;
  std::map<std::string, ModelFile> model_files_;
  const ModelFile* root_ = nullptr;
  /// By the id of an object of the root file.
  std::map<std::string_view, pugi::xml_node> slicer_settings_;
  std::size_t references_ = 0;
  Model model_;
};

}  // namespace

Model read_3mf(std::string bytes) { return PackageReader(std::move(bytes)).read(); }

}  // namespace abut::detail
