#pragma once

#include "forms/open_data_dialog.h"
#include "state/background_job.h"

#include <QDialog>

class QCheckBox;
class QComboBox;
class QFormLayout;
class QLineEdit;

namespace tidemark {

class EngineQuestion;
class FormNote;
class InputForm;

/// Asks where a live stream is, and tests the connection by taking its first messages.
class ConnectDialog : public QDialog {
    Q_OBJECT

public:
    explicit ConnectDialog(QWidget* parent = nullptr);

    /// Also asks which engine the job runs on.
    const EngineQuestion& askForEngine();

    /// An entry of `inputs`.
    Json input() const;
    /// What the test found. There is one whenever the dialog can be accepted.
    const std::optional<Preview>& preview() const { return m_preview; }

private:
    void offerRecent();
    void showInput(Json input);
    void showKind();
    void importClientConfig();
    void forgetTest();
    /// Says what is wrong with them if there are none.
    std::optional<InputSettings> settingsOf(const Json& input);
    void listTopics();
    void test();
    void showTest(const Expected<Preview>& outcome);

    QFormLayout* m_form;
    QComboBox* m_kind;
    QLineEdit* m_address;
    QComboBox* m_topic;
    QPushButton* m_list;
    QCheckBox* m_more;
    QPushButton* m_import;
    /// The settings that have no control of their own here.
    InputForm* m_others;
    FormNote* m_note;
    QPushButton* m_next = nullptr;
    std::optional<Preview> m_preview;
    BackgroundJob m_job;
};

/// Leads through that dialog and the choice of fields, to a scenario. None if it is cancelled.
std::optional<Json> askForConnection(QWidget& parent, Purpose purpose);

} // namespace tidemark
