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

/// Runs or checks every fenced block of a page, in order, in a copy of `tests/docs/samples`. A name after the language
/// also saves the block for the page's commands. A block that none of these rules covers fails.
/// - `sh`: each line must succeed. It can use the two programs, `cat`, `echo`, `grep`, `head` and `tail`. One that ends
///   in `# the same output` must print what the one before did. Those that build, install or connect are left out.
/// - `text`, `jsonl`, `csv` or `java` after `sh`: it is what those commands print, where `…` stands for any text.
/// - `json`: a scenario, or an input a line. It must be valid without warnings, and fire without errors.
/// - `yaml`, `sql`: it is imported, and checked in the same way. An `sql` block with a name is planned as a job.
/// - Other `jsonl` and `csv`: every record must be readable.
ExampleReport checkExamples(const QString& page, const QString& markdown);

} // namespace tidemark
