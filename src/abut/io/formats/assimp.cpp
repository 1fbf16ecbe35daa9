#include <abut/io/formats/assimp_precheck.hpp>
#include <abut/io/formats/readers.hpp>
#include <abut/io/parse/optional.hpp>

namespace abut::detail {
namespace {

void decode_and_check(std::string& bytes, bool is_collada) {
  if (!is_binary_fbx(bytes)) bytes = valid_utf8(decode_text(std::move(bytes)));
  is_collada ? precheck_collada(bytes) : precheck_fbx(bytes);
}

}  // namespace
}  // namespace abut::detail

#if ABUT_HAS_ASSIMP

#include <assimp/config.h>
#include <assimp/scene.h>
#include <assimp/Importer.hpp>

#include <map>

namespace abut::detail {
namespace {

/// Whether Assimp made the name up for something that has none in the file.
bool is_invented(std::string_view name) {
  return name.empty() || name.starts_with("$ColladaAutoName$_");
}

Vec3<double> to_vec(const aiVector3D& v) { return {v.x, v.y, v.z}; }

Pose<double> to_affine(const aiMatrix4x4& m) {
  return {{m.a4, m.b4, m.c4}, {{m.a1, m.b1, m.c1}, {m.a2, m.b2, m.c2}, {m.a3, m.b3, m.c3}}};
}

Pose<double> world_transform(const aiNode* node) {
  Pose<double> transform;
  for (; node != nullptr; node = node->mParent)
    transform = to_affine(node->mTransformation) * transform;
  return transform;
}

class NodeReader {
 public:
  NodeReader(const aiScene& scene, bool is_collada) : scene_(scene), is_collada_(is_collada) {}

  Model read() && {
    if (scene_.mRootNode != nullptr) visit(*scene_.mRootNode, {}, "", 0);
    // Assimp applies COLLADA's unit. FBX counts its own in centimetres.
    float centimetres = 0;
    if (scene_.mMetaData != nullptr) scene_.mMetaData->Get("UnitScaleFactor", centimetres);
    model_.unit = is_collada_ ? 1 : centimetres > 0 ? centimetres / 100.0 : 0;
    return std::move(model_);
  }

 private:
  void visit(const aiNode& node, const Pose<double>& parent, const std::string& above, int depth) {
    require_nesting(depth, "its nodes");
    const Pose<double> transform = parent * to_affine(node.mTransformation);
    const std::string_view own = node.mName.C_Str();
    const bool is_level = depth > 0 && !is_invented(own) && own.find("_$AssimpFbx$_") == own.npos;
    const std::string path = is_level ? joined_path(above, own) : above;
    if (node.mNumMeshes > 0) {
      const std::size_t geometry = geometry_of(node);
      model_.place(name_of(node), geometry, is_skinned(node) ? Pose<double>{} : transform).path =
          path;
    }
    for (const aiNode* child : std::span(node.mChildren, node.mNumChildren)) {
      visit(*child, transform, path, depth + 1);
    }
  }

  const aiMesh& mesh_at(unsigned index) const {
    return *scene_.mMeshes[checked_index(index, scene_.mNumMeshes)];
  }

  bool is_skinned(const aiNode& node) const {
    return std::any_of(node.mMeshes, node.mMeshes + node.mNumMeshes,
                       [&](unsigned index) { return mesh_at(index).HasBones(); });
  }

  /// The vertices in the scene's frame: where their bones have them, or else their node.
  std::vector<Vec3<double>> skinned_vertices(const aiMesh& mesh, const aiNode& node) const {
    std::vector<Vec3<double>> sums(mesh.mNumVertices);
    std::vector<double> totals(mesh.mNumVertices);
    for (const aiBone* bone : std::span(mesh.mBones, mesh.mNumBones)) {
      // Two rigs may have bones of one name, so the nearest counts.
      const aiNode* joint = nullptr;
      for (const aiNode* above = &node; above != nullptr && joint == nullptr;
           above = above->mParent)
        joint = above->FindNode(bone->mName);
      if (joint == nullptr) continue;
      const Pose<double> move = world_transform(joint) * to_affine(bone->mOffsetMatrix);
      for (const auto [index, weight] : std::span(bone->mWeights, bone->mNumWeights)) {
        const std::int32_t i = checked_index(index, mesh.mNumVertices);
        sums[i] += move * to_vec(mesh.mVertices[i]) * double{weight};
        totals[i] += weight;
      }
    }
    const Pose<double> own = world_transform(&node);
    for (std::size_t i = 0; i < sums.size(); ++i)
      sums[i] = totals[i] > 0 ? sums[i] / totals[i] : own * to_vec(mesh.mVertices[i]);
    return sums;
  }

  std::string name_of(const aiNode& node) const {
    if (!is_invented(node.mName.C_Str())) return node.mName.C_Str();
    const std::string name = mesh_at(node.mMeshes[0]).mName.C_Str();
    return is_invented(name) ? "" : name;
  }

  /// All the node's meshes as one geometry, which nodes with the same meshes share.
  std::size_t geometry_of(const aiNode& node) {
    const aiNode* const skinned = is_skinned(node) ? &node : nullptr;
    const std::vector<unsigned> meshes(node.mMeshes, node.mMeshes + node.mNumMeshes);
    const auto [entry, is_new] =
        geometries_.try_emplace({meshes, skinned}, model_.geometries.size());
    if (is_new) {
      Geometry& geometry = model_.geometries.emplace_back();
      geometry.is_float = true;
      for (const unsigned index : meshes) append(geometry, mesh_at(index), skinned);
      geometry.mend_polygons();
    }
    return entry->second;
  }

  void append(Geometry& geometry, const aiMesh& mesh, const aiNode* skinned) const {
    if (!mesh.HasPositions() || !mesh.HasFaces()) return;
    const auto base = static_cast<std::int32_t>(geometry.vertices.size());
    if (skinned != nullptr) {
      for (const Vec3<double>& vertex : skinned_vertices(mesh, *skinned))
        geometry.add_vertex(vertex);
    } else {
      for (const aiVector3D& v : std::span(mesh.mVertices, mesh.mNumVertices))
        geometry.add_vertex(to_vec(v));
    }
    std::vector<std::int32_t> corners;
    for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
      corners.clear();
      for (const unsigned index : std::span(face.mIndices, face.mNumIndices)) {
        corners.push_back(base + checked_index(index, mesh.mNumVertices));
      }
      geometry.add_polygon(corners);
    }
  }

  const aiScene& scene_;
  bool is_collada_;
  std::map<std::pair<std::vector<unsigned>, const aiNode*>, std::size_t> geometries_;
  Model model_;
};

}  // namespace

Model read_with_assimp(std::string bytes, bool is_collada) {
  decode_and_check(bytes, is_collada);
  // The text is UTF-8 by now, whatever it declares, and Assimp 5.4 and later would decode it again.
  if (const std::size_t start = bytes.find("<?xml "); is_collada && start < bytes.find("<COLLADA"))
    bytes.erase(0, bytes.find('>', start) + 1);
  Assimp::Importer importer;
  importer.SetPropertyBool(AI_CONFIG_IMPORT_COLLADA_IGNORE_UP_DIRECTION, true);
  importer.SetPropertyBool(AI_CONFIG_IMPORT_COLLADA_USE_COLLADA_NAMES, true);
  importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
  const aiScene* const scene =
      importer.ReadFileFromMemory(bytes.data(), bytes.size(), 0, is_collada ? "dae" : "fbx");
  if (scene == nullptr) {
    throw Error("it is malformed or cut off: " + printable(importer.GetErrorString()));
  }
  // Assimp 5.4 and later turn an FBX file's up axis to y at the root, which is no node of the file.
  if (!is_collada && scene->mRootNode != nullptr) scene->mRootNode->mTransformation = {};
  return NodeReader(*scene, is_collada).read();
}

}  // namespace abut::detail

#else

abut::detail::Model abut::detail::read_with_assimp(std::string bytes, bool is_collada) {
  decode_and_check(bytes, is_collada);
  refuse_without("Assimp", is_collada ? "COLLADA" : "FBX", "libassimp-dev", "assimp");
}

#endif
