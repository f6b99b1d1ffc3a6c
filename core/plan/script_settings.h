#pragma once

#include "plan/job_plan.h"
#include "syntax/tree.h"

namespace tidemark::plan {

using Options = std::map<std::string, TableOption, std::less<>>;

/// What a script's `SET` statements say. They hold for the whole job, wherever they stand, and the last one wins.
class ScriptSettings {
public:
    ScriptSettings(const syntax::Node& statements, std::string_view script);

    absl::TimeZone zone() const;
    Duration watermarkInterval() const;
    std::uint32_t parallelism() const;
    /// Of interval joins.
    Millis clearingDelay() const;
    /// Also sets `sendsWatermarkAtOnce`. A table without a watermark never becomes idle.
    void applyTo(TablePlan& table, bool hasWatermark) const;
    /// In small letters.
    std::string word(std::string_view key, std::string_view otherwise = {}) const;

    /// Refuses each setting that Tidemark cannot follow, if it could change a row of this job.
    void checkAgainst(const JobPlan& job) const;

private:
    const TableOption* find(std::string_view key) const;
    [[noreturn]] void refuse(std::string_view key, std::string_view feature) const;

    Options m_values;
    std::map<std::string, Span, std::less<>> m_statements;
    std::string_view m_script;
};

} // namespace tidemark::plan
