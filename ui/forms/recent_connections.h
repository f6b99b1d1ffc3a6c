#pragma once

#include "formats/scenario/json.h"

#include <vector>

namespace tidemark {

/// The connections that have worked, newest first. Each is an entry of `inputs`.
std::vector<Json> recentConnections();
/// A URL is kept without its login and its query, since either may be a secret.
void rememberConnection(Json input);

} // namespace tidemark
