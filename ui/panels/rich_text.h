#pragma once

#include "state/theme.h"

#include <QString>

namespace tidemark {

/// These escape all that they are given.
QString factsHtml(const std::vector<Fact>& facts, const Theme& theme);
/// Figures now and with a fix, the latter in bold.
QString effectHtml(const TextTable& table, const Theme& theme);
/// The lines that go and come. Their signs stand apart, since a wrapped line of SQL may begin with one too.
QString differenceHtml(const std::string& difference, const Theme& theme);
QString tableHtml(const TextTable& table, const Theme& theme);

} // namespace tidemark
