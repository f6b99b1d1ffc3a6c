#include "analysis/record_labels.h"

#include "analysis/field_scan.h"
#include "model/text.h"

#include <fmt/format.h>

#include <charconv>

namespace tidemark {

std::string inlineFieldOf(const Scenario& scenario, const Journal& journal, Seq seq, const std::string& field) {
    if (!journal.contains(seq) || scenario.inputs[journal.event(seq).input].source.type != InputType::Inline)
        return {};
    const auto fields = fieldsOfRecord(scenario, journal, seq);
    const auto found = std::ranges::find(fields, field, &std::pair<std::string, std::string>::first);
    return found != fields.end() ? found->second : "";
}

std::string withLabels(const RunView& view, const std::string& text) {
    std::string labelled;
    std::size_t done = 0;
    for (std::size_t sign = text.find('#'); sign != std::string::npos; sign = text.find('#', sign + 1)) {
        Seq seq = 0;
        const char* end = std::from_chars(text.data() + sign + 1, text.data() + text.size(), seq).ptr;
        if (const std::string label = inlineFieldOf(view.scenario(), view.journal, seq, kLabelField); !label.empty()) {
            labelled += fmt::format("{}{} (#{})", text.substr(done, sign - done), abridged(label, 24), seq);
            done = static_cast<std::size_t>(end - text.data());
        }
    }
    return labelled + text.substr(done);
}

} // namespace tidemark
