#include "lessons/lesson_catalog.h"
#include "lessons/lesson_editor.h"
#include "lessons/lessons_dock.h"
#include "ui/shell/window_fixture.h"
#include "ui/widget_test.h"

#include <QFileDialog>
#include <QListWidget>
#include <QMessageBox>
#include <QPlainTextEdit>
#include <QTimer>
#include <nlohmann/json.hpp>

namespace tidemark {

class LessonEditorTest : public QObject, private WindowFixture {
    Q_OBJECT

private slots:
    void init() {
        openWindow();
        QSettings().clear();
    }
    void cleanup() { m_window.reset(); }

    void stepsAreWrittenReorderedAndBroughtBack() {
        startOnSandbox();
        click("addStep");
        write("say", "Lost: **{lost}**");
        QTRY_VERIFY(child<QLabel>("lessonText")->text().endsWith("<p>Lost: <b>1</b></p>"));
        click("moveStepUp");
        QCOMPARE(pages().item(1)->text(), "1. Lost: **{lost}**");
        click("removeStep");
        QVERIFY(!pages().item(1)->text().contains("Lost:"));
        click("undoLesson");
        click("redoLesson");
        QVERIFY(!pages().item(1)->text().contains("Lost:"));
        click("undoLesson");
        QCOMPARE(child<QPlainTextEdit>("lesson.say.field")->toPlainText(), "Lost: **{lost}**");
        saveAs("own.json");
        QCOMPARE(saved()["steps"][0]["say"].get<std::string>(), "Lost: **{lost}**");
        QCOMPARE(saved()["steps"].size(), 4);
    }

    void anEditOfEventsOrSettingsKeepsTheWords() {
        m_window->files().openLesson(builtInLessons().at(3).path, 1);
        QTRY_VERIFY(!m_window->lessons().guide().isBusy());
        std::ignore = m_window->workspace().document.set("allowed_lateness", "9s");
        QTRY_VERIFY(m_window->lessons().guide().isLeft());
        saveAs("own.json");
        QCOMPARE(saved()["steps"][1]["set"]["allowed_lateness"].get<std::string>(), "9s");
        QCOMPARE(saved()["steps"][1]["ask"].get<std::string>(), "What will become of G?");
        trigger("editEvents");
        trigger("addEvent");
        trigger("save");
        QCOMPARE(saved()["scenario"]["inputs"][0]["records"].size(), 10);
        QCOMPARE(saved()["recap"].size(), 2);
    }

    void savingASandboxOverALessonKeepsItsWords() {
        m_folder.write(
            "own.json",
            R"({"lesson": 2, "title": "Mine", "scenario": {}, "steps": [{"stop": "end", "say": "My words"}]})");
        trigger("newSandbox");
        chooseNext("own.json");
        trigger("save");
        QVERIFY(saved().contains("steps"));
        saveAs("own.json");
        QCOMPARE(saved()["steps"][0]["say"].get<std::string>(), "My words");
        QCOMPARE(saved()["scenario"]["inputs"][0]["records"].size(), 8);
    }

    void aFaultyLessonIsSavedAndOpensToBeMended() {
        startOnSandbox();
        write("set", "window.si");
        QTRY_VERIFY(child<QLabel>("lessonFault")->text().startsWith("step 1: window.si"));
        saveAs("own.json");
        openWindow();
        QVERIFY(m_window->files().open(QString::fromStdString(m_folder.path("own.json"))));
        QCOMPARE(child<QPlainTextEdit>("lesson.set.field")->toPlainText(), "window.si = ");
        write("set", "window.size = 2s");
        QTRY_COMPARE(m_window->workspace().document.scenario().policy.window.size, 2 * kSecond);
    }

    void unsavedWordsOutlastACancelAndACrash() {
        startOnSandbox();
        write("say", "Not saved");
        answerWith([](QMessageBox& box) { return box.button(QMessageBox::Cancel); });
        QVERIFY(!m_window->files().mayDiscard());
        openWindow();
        answerWith([](QMessageBox& box) { return box.escapeButton(); });
        trigger("writeLesson");
        QCOMPARE(child<QPlainTextEdit>("lesson.say.field")->toPlainText(), "Not saved");
    }

private:
    QListWidget& pages() const { return *child<QListWidget>("lessonPages"); }
    void click(const QString& name) const { child<QAbstractButton>(name)->click(); }
    void write(const QString& key, const QString& text) const {
        child<QPlainTextEdit>("lesson." + key + ".field")->setPlainText(text);
    }
    Json saved() const { return Json::parse(m_folder.read("own.json")); }

    void startOnSandbox() {
        trigger("newSandbox");
        trigger("writeLesson");
        QTRY_VERIFY(m_window->lessonEditor().isEditing());
    }

    template <typename Choice>
    void answerWith(Choice choose) {
        QTimer::singleShot(
            0, this, [choose] { choose(*qobject_cast<QMessageBox*>(QApplication::activeModalWidget()))->click(); });
    }

    void chooseNext(const std::string& name) {
        QTimer::singleShot(0, this, [path = QString::fromStdString(m_folder.path(name))] {
            auto* dialog = qobject_cast<QFileDialog*>(QApplication::activeModalWidget());
            dialog->setOption(QFileDialog::DontConfirmOverwrite);
            dialog->findChild<QLineEdit*>("fileNameEdit")->setText(path);
            static_cast<QDialog*>(dialog)->accept();
        });
    }

    void saveAs(const std::string& name) {
        chooseNext(name);
        trigger("saveLesson");
        QTRY_VERIFY(m_window->lessonEditor().isEditing());
    }
};

const WidgetTest<LessonEditorTest> kLessonEditorTest("lesson_editor_test");

} // namespace tidemark

#include "lesson_editor_test.moc"
