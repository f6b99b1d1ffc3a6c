#pragma once

#include "view/picture.h"

namespace tidemark {

/// The own watermarks of the slowest few partitions, with their idle spans. None for a lone partition that cannot
/// become idle, or when zoomed far out. Where tasks have their own watermarks, they are those beside `shownTask`.
std::vector<PartitionPath> tracePartitions(const RunView& view, TaskId shownTask, const TimeSpan& range);

} // namespace tidemark
