#include "formats/output/json_lines_writer.h"

#include "formats/output/join_output.h"
#include "formats/output/json_line.h"

namespace tidemark {
namespace {

void addPlace(JsonLine& line, const Envelope& envelope) {
    if (envelope.partition && envelope.offset)
        line.text("topic", envelope.topic).number("partition", *envelope.partition).number("offset", *envelope.offset);
    if (!envelope.file.empty())
        line.text("file", envelope.file);
}

} // namespace

void JsonLinesWriter::result(const Firing& firing, std::optional<Timestamp> retractedAt) {
    JsonLine line(m_context, retractedAt ? "retract" : "fired");
    line.time("at", retractedAt.value_or(firing.at)).key(firing.key).bounds(firing.window);
    line.text("timing", nameOf(firing.timing)).text("cause", nameOf(firing.cause)).number("pane", firing.pane);
    line.time("watermark", firing.watermark).number("count", firing.count);
    line.time("first", firing.first).time("last", firing.last).values("values", firing.values);
    if (m_context.options.members) {
        line.beginArray("members");
        for (const Seq member : firing.members)
            line.number({}, member);
        line.end();
    }
    if (firing.join) {
        line.literal("rows", rowsAsJson(*firing.join)).beginArray("missing");
        for (const std::string& name : firing.join->missing)
            line.text({}, name);
        line.end();
        if (!firing.join->error.empty())
            line.text("error", firing.join->error);
    }
    line.writeTo(m_out);
}

void JsonLinesWriter::loss(const Loss& loss, const Event& event, const RawRecord& record) {
    JsonLine line(m_context, nameOf(loss.fate));
    line.time("at", event.arrival).number("seq", loss.seq).key(event.key).time("time", event.time);
    line.time("watermark", loss.reason.watermark).text("record", record.text);
    addPlace(line, record.envelope);
    if (!loss.reason.dependsOnWatermark())
        line.text("reason", "its key is null");
    if (loss.fate == Fate::Partial) {
        line.beginArray("windows");
        for (const TimeSpan& window : loss.windows)
            line.beginObject().bounds(window).end();
    }
    line.writeTo(m_out);
}

void JsonLinesWriter::rejection(Seq seq, Timestamp at, const RawRecord& record, std::string_view reason) {
    JsonLine line(m_context, "rejected");
    line.time("at", at).number("seq", seq).text("input", m_context.scenario.inputs[record.input].name);
    line.number("line", record.line).text("reason", reason).text("record", record.text);
    addPlace(line, record.envelope);
    line.writeTo(m_out);
}

void JsonLinesWriter::summary(const Counts& counts) {
    JsonLine line(m_context, "summary");
    for (const auto& [name, count] : summaryFields(counts))
        line.number(name, count);
    line.writeTo(m_out);
}

} // namespace tidemark
