#include "state/scenario_document.h"

#include "formats/scenario/job_script.h"
#include "formats/scenario/saved_comparison.h"
#include "formats/scenario/scenario_file.h"
#include "formats/scenario/scenario_parser.h"
#include "formats/scenario/setting_path.h"
#include "formats/scenario/setting_scope.h"
#include "sources/job_inputs.h"

#include <QUndoStack>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace tidemark {
namespace {

namespace fs = std::filesystem;

std::string messageAt(const std::vector<SettingProblem>& problems, std::string_view path) {
    const auto found = std::ranges::find(problems, path, &SettingProblem::path);
    return found == problems.end() ? "" : found->message;
}

std::string listProblems(const std::vector<SettingProblem>& problems) {
    std::string text;
    for (const SettingProblem& problem : problems)
        text += "\n" + describe(problem);
    return text;
}

/// A file keeps one spelling wherever the scenario is saved, so saving does not reopen it.
void settlePaths(Scenario& scenario) {
    for (InputSettings& input : scenario.inputs) {
        if (const fs::path path = input.source.path; path.has_parent_path())
            input.source.path = (resolvedPath(path.parent_path()) / path.filename()).string();
    }
}

} // namespace

Expected<Json> loadForEditing(const fs::path& path) {
    Expected<Json> json = loadScenarioFile(path);
    if (!json || !hasJob(*json))
        return json;
    return loadJobScript(*json, path.parent_path()).and_then([&](const JobScript& script) {
        return completeJobInputs(*json, path.parent_path(), {}).map([&](const auto& /*warnings*/) {
            (*json)[kJobKey] = script.text;
            return *json;
        });
    });
}

class ScenarioDocument::Edit : public QUndoCommand {
public:
    Edit(ScenarioDocument& document, Json after, const QString& label)
        : QUndoCommand(label), m_document(document), m_before(document.m_json),
          m_after(std::make_shared<const Json>(std::move(after))), m_folder(document.m_folder),
          m_run(document.m_editRun) {}

    int id() const override { return 1; }
    void redo() override { m_document.adopt(m_after, m_folder); }

    void undo() override {
        m_document.finishEdit();
        m_document.adopt(m_before, m_folder);
    }

    bool mergeWith(const QUndoCommand* command) override {
        const auto& next = static_cast<const Edit&>(*command);
        if (next.m_run != m_run || next.text() != text())
            return false;
        m_after = next.m_after;
        setObsolete(*m_after == *m_before);
        return true;
    }

private:
    ScenarioDocument& m_document;
    std::shared_ptr<const Json> m_before;
    std::shared_ptr<const Json> m_after;
    fs::path m_folder;
    int m_run;
};

ScenarioDocument::ScenarioDocument(QObject* parent) : QObject(parent), m_undoStack(new QUndoStack(this)) {
    replace(Json::object(), {});
}

bool ScenarioDocument::hasJob() const {
    return tidemark::hasJob(*m_json);
}

std::string ScenarioDocument::script() const {
    return hasJob() ? m_json->at(kJobKey).get<std::string>() : "";
}

bool ScenarioDocument::isModified() const {
    return !m_undoStack->isClean();
}

std::string ScenarioDocument::errorAt(std::string_view path) const {
    return messageAt(m_errors, path);
}

std::string ScenarioDocument::warningAt(std::string_view path) const {
    return messageAt(m_warnings, path);
}

Expected<void> ScenarioDocument::load(const fs::path& path) {
    auto json = loadForEditing(path);
    if (!json)
        return tl::unexpected(json.error());
    auto parsed = parseScenario(*json, path.parent_path());
    if (!parsed)
        return failure("{} is not a valid scenario:{}", path.string(), listProblems(parsed.error()));
    settlePaths(parsed->scenario);
    auto pinned = savedComparisonOf(parsed->scenario);
    if (!pinned)
        return failure("{}: {}", path.string(), pinned.error().message);
    m_pinned = std::move(*pinned);
    json->erase(kComparisonKey);
    start(std::move(*json), path.parent_path(), path);
    return {};
}

void ScenarioDocument::replace(Json json, const fs::path& folder) {
    shortenPaths(json, folder);
    m_pinned.reset();
    start(std::move(json), folder, {});
}

Expected<void> ScenarioDocument::save(const fs::path& path) {
    if (!isValid())
        return failure("mend the scenario before saving it:{}", listProblems(m_errors));
    return saveScenarioFile(path, m_pinned ? withComparison(*m_json, *m_pinned) : *m_json, m_folder).map([&] {
        const fs::path oldFolder = std::exchange(m_folder, resolvedPath(path.parent_path()));
        m_filePath = m_folder / path.filename();
        m_undoStack->setClean();
        finishEdit();
        adopt(m_json, oldFolder);
    });
}

Expected<void> ScenarioDocument::set(const std::string& path, const std::string& text) {
    return push({{path, text}}, tr("Change %1").arg(QString::fromStdString(path)));
}

Expected<void> ScenarioDocument::setAll(const SettingEdits& edits, const QString& label) {
    finishEdit();
    auto done = push(edits, label);
    finishEdit();
    return done;
}

Expected<void> ScenarioDocument::addInput(const std::string& input) {
    return setAll({{inputPath(inputCount(*m_json)), input}}, tr("Add input"));
}

void ScenarioDocument::removeInput(std::size_t index) {
    std::ignore = setAll({{inputPath(index), ""}}, tr("Remove input"));
}

void ScenarioDocument::start(Json json, const fs::path& folder, const fs::path& file) {
    m_folder = resolvedPath(folder);
    m_filePath = file.empty() ? file : m_folder / file.filename();
    m_undoStack->clear();
    const bool changed = read(std::make_shared<const Json>(std::move(json)));
    emit replaced();
    announce(changed);
}

Expected<void> ScenarioDocument::push(const SettingEdits& edits, const QString& label) {
    Json after = *m_json;
    if (auto done = setSettings(after, edits); !done)
        return done;
    edit(std::move(after), label);
    return {};
}

void ScenarioDocument::edit(Json json, const QString& label) {
    if (json != *m_json)
        m_undoStack->push(new Edit(*this, std::move(json), label));
}

void ScenarioDocument::adopt(std::shared_ptr<const Json> json, const fs::path& folder) {
    if (folder != m_folder) {
        Json moved = *json;
        movePaths(moved, folder, m_folder);
        json = std::make_shared<const Json>(std::move(moved));
    }
    announce(read(std::move(json)));
}

bool ScenarioDocument::read(std::shared_ptr<const Json> json) {
    m_json = std::move(json);
    auto parsed = parseScenario(*m_json, m_folder);
    m_errors = parsed ? std::vector<SettingProblem>() : parsed.error();
    m_warnings = parsed ? parsed->warnings : std::vector<SettingProblem>();
    if (parsed)
        settlePaths(parsed->scenario);
    const bool changed = parsed && parsed->scenario != m_scenario;
    if (changed)
        m_scenario = std::move(parsed->scenario);
    return changed;
}

void ScenarioDocument::announce(bool hasScenarioChanged) {
    emit edited();
    if (hasScenarioChanged)
        emit scenarioChanged();
}

} // namespace tidemark
