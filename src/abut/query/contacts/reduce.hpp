#pragma once

#include <abut/query/contacts/internal_edges.hpp>

namespace abut::detail {

/// Merges the contacts of one body that have nearly one normal, and whose pieces meet in zones that
/// touch or adjoin. Each result keeps up to `most` points that span it, the deepest among them.
/// `reach` is the widest gap that any pair has.
std::vector<PieceContact> reduce_contacts(std::vector<PieceContact> contacts, int most,
                                          double reach, Side larger);

}  // namespace abut::detail
