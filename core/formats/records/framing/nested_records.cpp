#include "formats/records/framing/nested_records.h"

#include "formats/records/framing/json_splitter.h"
#include "formats/records/time_fields.h"
#include "model/text.h"
#include "values/field_value.h"

#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <fmt/ranges.h>
#include <re2/re2.h>

#include <algorithm>
#include <set>

namespace tidemark {
namespace {

/// Every record carries its own copy of what surrounds it.
constexpr std::size_t kMostParentBytes = std::size_t{16} << 10;
constexpr std::size_t kMostSurveyedLevels = 16;

class NestedReader : public LineReader {
public:
    explicit NestedReader(const std::string& path)
        : m_path(path), m_steps(absl::StrSplit(absl::StrReplaceAll(path, {{"[", ".["}}), '.', absl::SkipEmpty())) {
        // `days[*]` says the same as `days`.
        if (!m_steps.empty() && m_steps.back() == "[*]")
            m_steps.pop_back();
    }

private:
    Expected<void> read(const Piece& document, const Sink& sink) override {
        const std::string_view text = trimmed(document.text);
        m_sink = &sink;
        m_counted = text.data();
        m_line = document.line;
        m_hasArray = false;
        enter(text, 0, {});
        if (!m_hasArray)
            return noArrayAt(m_path);
        return isOneValue(text) ? Expected<void>() : failure("the document is cut short, or a bracket is out of place");
    }

    bool isOnPath(std::size_t step, const JsonChildren& children) const {
        return step < m_steps.size() && (m_steps[step] == children.name() || m_steps[step] == "*");
    }

    /// The object without the arrays that lead to records.
    std::string surroundings(std::string_view object, std::size_t step, std::string_view outer) const {
        std::string kept;
        JsonChildren members(object);
        for (std::string_view value; object.starts_with('{') && !(value = members.next()).empty();) {
            const bool leadsOn = isOnPath(step, members);
            const std::string own = leadsOn && value.starts_with('{') ? surroundings(value, step + 1, {}) : "";
            const std::string_view text = own.empty() ? value : own;
            const bool fits = kept.size() + members.name().size() + text.size() <= kMostParentBytes;
            if (fits && (!leadsOn || !value.starts_with('[')))
                kept += fmt::format(R"(,"{}":{})", members.name(), text);
        }
        if (!outer.empty() && outer != "{}")
            kept += fmt::format(R"(,"$parent":{})", outer);
        return "{" + kept.erase(0, 1) + "}";
    }

    void enter(std::string_view level, std::size_t step, std::string_view outer) {
        follow(level, step, surroundings(level, step, outer));
    }

    void follow(std::string_view value, std::size_t step, std::string_view parent) {
        const bool isArray = value.starts_with('[');
        const bool takesAll = step == m_steps.size() || m_steps[step] == "[*]";
        m_hasArray =
            m_hasArray || (isArray && (step == m_steps.size() || (takesAll && JsonChildren(value).next().empty())));
        if (!isArray && (takesAll || !value.starts_with('{')))
            return;
        JsonChildren children(value);
        std::size_t index = 0;
        for (std::string_view child; !(child = children.next()).empty(); ++index) {
            if (step == m_steps.size())
                handOnRecord(child, parent);
            else if (takesAll)
                enter(child, step + 1, parent);
            else if (isArray ? m_steps[step] == fmt::format("[{}]", index) : isOnPath(step, children))
                follow(child, step + 1, parent);
        }
    }

    void handOnRecord(std::string_view text, std::string_view parent) {
        m_line += std::count(std::exchange(m_counted, text.data()), text.data(), '\n');
        PieceBuffer().handOn(text, m_line, [&](const Piece& record) { (*m_sink)(record, {.parent = parent}); });
    }

    std::string m_path;
    std::vector<std::string> m_steps;
    const Sink* m_sink = nullptr;
    /// The lines of the document are counted up to here.
    const char* m_counted = nullptr;
    std::int64_t m_line = 0;
    bool m_hasArray = false;
};

/// Finds the outermost arrays whose objects have a time.
class TimeSearch {
public:
    TimeSearch(const std::string& timeField, std::size_t leastDepth) : m_field(timeField), m_leastDepth(leastDepth) {}

    /// `value` is at `name` in an element of the array at `path`, which is `depth` arrays down.
    void visit(std::string_view value, const std::string& path, const std::string& name, std::size_t depth,
               std::size_t level) {
        if (depth >= m_leastDepth && depth <= m_depth && !name.empty() && isTime(name, value)) {
            if (depth < std::exchange(m_depth, depth))
                m_paths.clear();
            m_paths.insert(path);
        }
        const bool isArray = value.starts_with('[');
        if (isAtTop() || level == kMostSurveyedLevels || !(isArray ? depth < m_depth : value.starts_with('{')))
            return;
        const std::string inner = depth == 0 ? name : fmt::format("{}[*]{}{}", path, name.empty() ? "" : ".", name);
        JsonChildren children(value);
        for (std::string_view child; !(child = children.next()).empty();) {
            if (isArray)
                visit(child, inner, "", depth + 1, level + 1);
            else
                visit(child, path, fmt::format("{}{}{}", name, name.empty() ? "" : ".", children.name()), depth,
                      level + 1);
        }
    }

    bool isAtTop() const { return m_depth == m_leastDepth; }
    const std::set<std::string>& paths() const { return m_paths; }

private:
    bool isTime(const std::string& name, std::string_view value) const {
        static const RE2 kTimeName("(?i:time|date|stamp|(?:^|[._])(?:ts|t|at)$)|At$");
        if (!m_field.empty() && !m_field.starts_with("$parent"))
            return name == m_field;
        const std::string_view text = value.starts_with('"') ? value.substr(1, value.size() - 2) : value;
        return RE2::PartialMatch(name, kTimeName) &&
               isFinite(likelyTime({FieldKind::Text, 0, text}, DateOrder::Unknown));
    }

    const std::string& m_field;
    std::size_t m_leastDepth;
    std::size_t m_depth = kMostSurveyedLevels;
    std::set<std::string> m_paths;
};

} // namespace

std::string recordsWarning(std::string_view path) {
    return fmt::format("the records are taken from the array {}; to read another, set records", quotedExcerpt(path));
}

tl::unexpected<Error> noArrayAt(std::string_view path) {
    return failure("the document has no array at {}: check records", quotedExcerpt(path));
}

std::unique_ptr<LineReader> makeNestedReader(const std::string& path) {
    return std::make_unique<NestedReader>(path);
}

Expected<std::string> findNestedRecords(std::string_view sample, const std::string& timeField, std::size_t depth) {
    TimeSearch search(timeField, depth);
    JsonSplitter documents({JsonTarget::Kind::TopValues}, [&](const Piece& document) {
        if (!search.isAtTop())
            search.visit(document.text, "", "", 0, 0);
    });
    documents.push(sample);
    documents.finish();
    // OpenTelemetry names the holder of a metric's points by its kind, and the sample may not have every kind.
    static const RE2 kPoints(R"(\]\.\w+\.(data_?[Pp]oints)$)");
    std::set<std::string> paths;
    for (std::string path : search.isAtTop() ? std::set<std::string>() : search.paths()) {
        RE2::Replace(&path, kPoints, R"(].*.\1)");
        paths.insert(path);
    }
    if (paths.size() > 1)
        return failure("the document has records in several places: set records to one of {:.300}",
                       fmt::format("\"{}\"", fmt::join(paths, "\", \"")));
    return paths.empty() ? "" : *paths.begin();
}

} // namespace tidemark
