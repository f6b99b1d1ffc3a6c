#pragma once

#include <QString>

#include <string>
#include <vector>

namespace tidemark {

/// Each line starts with the page and the line of its block.
struct ExampleReport {
    std::vector<std::string> passed;
    std::vector<std::string> skipped;
    std::vector<std::string> failed;
};

/// Runs or checks every fenced block of a page, in order and in one folder, by the rules in `docs/development.md`.
ExampleReport checkExamples(const QString& page, const QString& markdown);

} // namespace tidemark
