#pragma once

#include "model/scenario.h"
#include "view/picture.h"

#include <QString>

#include <map>

namespace tidemark {

/// For a handful of inline records: each one's `label`, and its value of the aggregate that is shown.
std::map<Seq, QString> labelEvents(const Picture& picture, const Scenario& scenario, std::size_t aggregate);

} // namespace tidemark
