#pragma once

#include "sources/scenario_proposal.h"

#include <QDialog>

class QCheckBox;
class QComboBox;
class QFormLayout;
class QLineEdit;

namespace tidemark {

class EngineQuestion;
class FormNote;
class PreviewTable;

/// What an input is opened for. Only a new scenario takes its key, its aggregate and its windows from the data.
enum class Purpose { NewScenario, AddedInput };

/// Shows the start of an input, and asks which fields hold its times and its key.
class OpenDataDialog : public QDialog {
    Q_OBJECT

public:
    explicit OpenDataDialog(const std::filesystem::path& path, QWidget* parent = nullptr);
    /// For any entry of `inputs`, such as a live one.
    OpenDataDialog(const QString& name, const Json& input, Expected<Preview> preview, QWidget* parent);

    /// What `exec` gives if the user wants to say how the file is written.
    static constexpr int kReadDifferently = 2;

    void setPurpose(Purpose purpose);
    /// The answer has been given already.
    void skipEngineQuestion();
    /// Valid whenever the dialog can be accepted. The input's path is absolute.
    Json scenarioJson() const;

private:
    QLayout* createForm();
    void addRow(QFormLayout& form, std::string_view key, QWidget* control);
    QComboBox* createFieldBox(std::string& field);
    QLineEdit* createTextBox(std::string& text, std::string_view key);
    QComboBox* createUnitBox();
    void addValueRow(QFormLayout& form);
    void refresh();
    QString findError() const;
    QString summary() const;

    /// As JSON.
    std::string m_input;
    Purpose m_purpose = Purpose::NewScenario;
    QFormLayout* m_fields = nullptr;
    Preview m_preview;
    DataChoices m_choices;
    PreviewTimes m_times;
    EngineQuestion* m_engine = nullptr;
    QComboBox* m_unit = nullptr;
    QComboBox* m_function = nullptr;
    QCheckBox* m_sort = nullptr;
    PreviewTable* m_table = nullptr;
    FormNote* m_note;
    QPushButton* m_open = nullptr;
};

/// Previews a file or a folder, and leads through that dialog to a scenario. None if it is cancelled.
std::optional<Json> askForData(QWidget& parent, const std::filesystem::path& path, Purpose purpose);

} // namespace tidemark
