#pragma once

#include "formats/scenario/json.h"
#include "formats/scenario/setting_path.h"
#include "formats/scenario/setting_problem.h"
#include "model/scenario.h"

#include <QObject>

#include <filesystem>
#include <memory>
#include <string>
#include <utility>
#include <vector>

class QUndoStack;

namespace tidemark {

/// A scenario's file, ready for editing. A job gets the text of its script, and an input for each table.
Expected<Json> loadForEditing(const std::filesystem::path& path);

/// The scenario being edited: its JSON, which may be invalid, and the last valid reading of it.
class ScenarioDocument : public QObject {
    Q_OBJECT

public:
    explicit ScenarioDocument(QObject* parent = nullptr);

    /// Valid until the next change.
    const Json& json() const { return *m_json; }
    std::shared_ptr<const Json> sharedJson() const { return m_json; }
    /// The last valid one; it has no inputs until there has been one.
    const Scenario& scenario() const { return m_scenario; }
    /// What relative paths start from.
    const std::filesystem::path& folder() const { return m_folder; }
    /// Empty until it is loaded or saved.
    const std::filesystem::path& filePath() const { return m_filePath; }
    /// Whether the JSON has a job, even one with an error. It then holds the script's text, and not its file's name.
    bool hasJob() const;
    std::string script() const;
    QUndoStack* undoStack() { return m_undoStack; }
    bool isModified() const;

    /// The scenario that this one is compared with. It is saved and loaded with it.
    const std::optional<Scenario>& pinned() const { return m_pinned; }
    void setPinned(std::optional<Scenario> pinned) { m_pinned = std::move(pinned); }

    bool isValid() const { return m_errors.empty(); }
    const std::vector<SettingProblem>& errors() const { return m_errors; }
    const std::vector<SettingProblem>& warnings() const { return m_warnings; }
    /// Empty if there is none.
    std::string errorAt(std::string_view path) const;
    std::string warningAt(std::string_view path) const;

    /// An unreadable or invalid file changes nothing; the error has a line per problem.
    Expected<void> load(const std::filesystem::path& path);
    /// Starts an unmodified document that has no file and nothing to undo. Paths inside `folder` become relative.
    void replace(Json json, const std::filesystem::path& folder);
    /// Refuses an invalid scenario, which could not be loaded again.
    Expected<void> save(const std::filesystem::path& path);

    /// Fails only for an unknown path: a bad value is kept, and shows in `errors`.
    /// Edits of one path merge into one undo step, until `finishEdit`.
    Expected<void> set(const std::string& path, const std::string& text);
    /// Takes another JSON as an edit. Those with the same label merge in the same way.
    void edit(Json json, const QString& label);
    void finishEdit() { ++m_editRun; }
    /// One undo step that merges with no other.
    Expected<void> setAll(const SettingEdits& edits, const QString& label);
    /// `input` is an entry of `inputs`, as JSON.
    Expected<void> addInput(const std::string& input = R"({"type": "generator"})");
    void removeInput(std::size_t index);

signals:
    /// Another document took this one's place; `edited` follows.
    void replaced();
    /// The JSON, its problems or its file changed.
    void edited();
    /// The JSON is valid, and means something else than before.
    void scenarioChanged();

private:
    class Edit;

    void start(Json json, const std::filesystem::path& folder, const std::filesystem::path& file);
    Expected<void> push(const SettingEdits& edits, const QString& label);
    /// The paths in `json` are relative to `folder`.
    void adopt(std::shared_ptr<const Json> json, const std::filesystem::path& folder);
    /// True if the scenario changed.
    bool read(std::shared_ptr<const Json> json);
    void announce(bool hasScenarioChanged);

    std::shared_ptr<const Json> m_json;
    Scenario m_scenario;
    std::optional<Scenario> m_pinned;
    std::filesystem::path m_folder;
    std::filesystem::path m_filePath;
    std::vector<SettingProblem> m_errors;
    std::vector<SettingProblem> m_warnings;
    QUndoStack* m_undoStack;
    int m_editRun = 0;
};

} // namespace tidemark
