#pragma once

#include "state/theme.h"

#include <QString>

namespace tidemark {

/// These escape all that they are given.
QString factsHtml(const std::vector<Fact>& facts, const Theme& theme);
/// Figures now and with a fix, the latter in bold.
QString effectHtml(const TextTable& table, const Theme& theme);
QString tableHtml(const TextTable& table, const Theme& theme);

} // namespace tidemark
