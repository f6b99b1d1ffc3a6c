#pragma once

#include "analysis/doctor/doctor.h"

namespace tidemark {

/// What a run showed, written up for a ticket. All its text is plain.
struct Ticket {
    struct Section {
        std::string heading;
        std::vector<std::string> paragraphs;
        std::vector<TextTable> tables;
    };

    struct Figure {
        std::string caption;
        std::string base64Png;
    };

    std::string title;
    /// Cause, cost and fix, in five lines that can be sent without the rest.
    std::vector<Fact> summary;
    std::vector<Section> sections;
    /// Only HTML has these.
    std::vector<Figure> figures;
};

/// With `before`, it also says what has changed since that run of the same records. None if it was cancelled.
std::optional<Ticket> writeTicket(const RunCopy& run, const RunCopy* before, const Progress& progress = {});

std::string describeCause(const std::vector<Finding>& findings);
Ticket::Section findingsSection(const std::vector<Finding>& findings);
/// Its engine, windows, keys and late-data settings, in one line.
std::string describeSettings(const Scenario& scenario);
/// Its inputs, by file name or address.
std::string describeInputs(const Scenario& scenario);

std::string asMarkdown(const TextTable& table);
std::string asMarkdown(const Ticket& ticket);
/// One file that needs no other.
std::string asHtml(const Ticket& ticket);

} // namespace tidemark
