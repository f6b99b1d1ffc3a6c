#include "shell/import_command.h"
#include "ui/widget_test.h"

#include "runtime/session.h"
#include "ui/shell/window_fixture.h"

#include <QApplication>
#include <QMessageBox>
#include <QPlainTextEdit>
#include <QTimer>

namespace tidemark {

class ImportCommandTest : public QObject, private WindowFixture {
    Q_OBJECT

private slots:
    void init() {
        openWindow();
        m_window->files().openExample();
    }

    void cleanup() { m_window.reset(); }

    void playsTheScenarioAndShowsTheWarnings() {
        QVERIFY(import("SELECT AVG(temp) AS `<b>` FROM s GROUP BY id, SessionWindow('2s')"));
        QCOMPARE(document().scenario().policy.window.gap, 2 * kSecond);
        QVERIFY(m_window->windowTitle().startsWith("config"));
        const auto* warnings = m_window->findChild<QPlainTextEdit*>("importWarnings");
        QVERIFY(warnings->isVisible());
        QVERIFY(warnings->toPlainText().contains("the alias <b> does not carry over"));
        m_window->findChild<QAction*>("end")->trigger();
        QTRY_COMPARE(m_window->findChild<QAbstractButton*>("onTimeCount")->text(), "90");
        m_window->files().openExample();
        QVERIFY(m_window->findChild<QPlainTextEdit*>("importWarnings") == nullptr);
    }

    void asksAboutUnsavedEdits() {
        QVERIFY(document().set("window.size", "7s").has_value());
        cancelNextQuestion();
        QVERIFY(!import("buffer: {type: tumbling_window, interval: 1s}"));
        QVERIFY(m_question.contains("unsaved edits"));
        QCOMPARE(document().scenario().policy.window.size, 7 * kSecond);
    }

    void asksBeforeItConnects() {
        const Scenario before = document().scenario();
        cancelNextQuestion();
        // Nothing can listen on port 0.
        QVERIFY(!import("buffer: {type: session_window, gap: 1s}\ninput: {type: websocket, url: 'ws://127.0.0.1:0'}"));
        QVERIFY(m_question.contains("connect to ws://127.0.0.1:0"));
        QVERIFY(document().scenario() == before);
    }

    void saysWhyAFileDoesNotImport() {
        QVERIFY(!import("buffer:\n  type: memory"));
        QVERIFY(std::ranges::any_of(m_window->findChildren<QLabel*>(), [](QLabel* label) {
            return label->isVisible() && label->text().contains("line 2: a buffer of type memory");
        }));
    }

private:
    ScenarioDocument& document() const { return m_window->workspace().document; }

    bool import(std::string_view text) const {
        return m_window->findChild<ImportCommand*>()->importFile(
            QString::fromStdString(m_folder.write("config", text)));
    }

    void cancelNextQuestion() {
        QTimer::singleShot(0, this, [this] {
            const auto* box = qobject_cast<QMessageBox*>(QApplication::activeModalWidget());
            m_question = box->text();
            box->button(QMessageBox::Cancel)->click();
        });
    }

    QString m_question;
};

const WidgetTest<ImportCommandTest> kImportCommandTest("import_command_test");

} // namespace tidemark

#include "import_command_test.moc"
