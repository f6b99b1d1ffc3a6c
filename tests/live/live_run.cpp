#include "live/live_run.h"

#include "runtime/printed_run.h"

#include <QCoreApplication>
#include <fmt/ranges.h>
#include <gtest/gtest.h>

namespace tidemark {
namespace {

class QtEnvironment : public testing::Environment {
    void SetUp() override { m_application.emplace(m_argumentCount, &m_argument); }
    void TearDown() override { m_application.reset(); }

    std::string m_name = "live_tests";
    char* m_argument = m_name.data();
    int m_argumentCount = 1;
    std::optional<QCoreApplication> m_application;
};

const testing::Environment* const kQtEnvironment = testing::AddGlobalTestEnvironment(new QtEnvironment);

Scenario scenarioAround(Json input, const Edits& edits) {
    input["name"] = "in";
    if (input.contains("connect") || input.contains("url") || input.contains("brokers"))
        input.emplace("connect_timeout", "0s");
    return scenarioOf(R"({"window": {"size": "10s"}, "inputs": [)" + input.dump() + "]}", edits);
}

} // namespace

std::string numbered(int number) {
    return fmt::format(R"({{"n":{}}})", number);
}

Texts numbered(int first, int last) {
    Texts texts;
    for (int number = first; number <= last; ++number)
        texts.push_back(numbered(number));
    return texts;
}

std::string asLines(const Texts& texts) {
    return fmt::format("{}\n", fmt::join(texts, "\n"));
}

LiveRun::LiveRun(const Json& input, const Edits& edits)
    : m_scenario(scenarioAround(input, edits)),
      m_intake(
          m_scenario, [this] { m_wakeup.ring(); }, [this] { return systemTime() + m_skipped.load(); }) {}

void LiveRun::waitUntil(const std::function<bool()>& condition) {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(60);
    while (!condition()) {
        if (m_intake.isComplete() || std::chrono::steady_clock::now() > deadline)
            throw std::runtime_error(fmt::format("waited in vain after {} records; the input says \"{}\"",
                                                 journal().lastSeq(), status().detail));
        QCoreApplication::processEvents();
        if (!m_intake.takeUpdate())
            m_wakeup.wait(kMillisecond);
    }
}

void LiveRun::waitForRecords(Seq count) {
    waitUntil([&] { return journal().lastSeq() >= count; });
}

void LiveRun::waitUntilLive() {
    waitUntil([&] { return status().state == InputState::Live || status().state == InputState::Idle; });
}

void LiveRun::waitUntilRetrying() {
    waitUntil([&] { return status().state == InputState::Connecting && !status().detail.empty(); });
}

std::string LiveRun::waitForEnd() {
    waitUntil([&] { return m_intake.isComplete(); });
    return m_intake.errors().empty() ? "" : m_intake.errors().front().message;
}

std::string LiveRun::stop() {
    m_intake.endInputs();
    return waitForEnd();
}

std::uint16_t LiveRun::port() {
    waitUntilLive();
    const std::string detail = status().detail;
    return static_cast<std::uint16_t>(std::stoi(detail.substr(detail.rfind(':') + 1)));
}

Texts LiveRun::collect(bool rejected, const std::function<std::string(Seq)>& describe) const {
    Texts found;
    for (Seq seq = 1; seq <= journal().lastSeq(); ++seq) {
        if ((journal().event(seq).kind == EventKind::Rejected) == rejected)
            found.push_back(describe(seq));
    }
    return found;
}

Texts LiveRun::texts() const {
    return collect(false, [&](Seq seq) { return std::string(journal().raw(seq).text); });
}

Texts LiveRun::keys() const {
    return collect(false, [&](Seq seq) { return journal().names().keyLabel(journal().event(seq).key); });
}

Texts LiveRun::rejections() const {
    return collect(true, [&](Seq seq) { return journal().reason(seq); });
}

std::vector<Json> LiveRun::results(std::string_view type) const {
    std::vector<Json> results;
    std::istringstream lines(printRun(m_scenario, journal()));
    for (std::string line; std::getline(lines, line);) {
        if (Json printed = Json::parse(line); printed["type"] == type)
            results.push_back(std::move(printed));
    }
    return results;
}

} // namespace tidemark
