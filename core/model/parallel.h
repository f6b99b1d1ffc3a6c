#pragma once

#include <cstddef>
#include <functional>

namespace tidemark {

/// Calls `work` with each number below `count`, on all cores, and returns when all are done. It throws what `work`
/// threw.
void forEachInParallel(std::size_t count, const std::function<void(std::size_t)>& work);

} // namespace tidemark
