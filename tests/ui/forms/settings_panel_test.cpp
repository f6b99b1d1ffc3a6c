#include "forms/settings_panel.h"
#include "ui/widget_test.h"

#include "forms/form_note.h"
#include "forms/records_dialog.h"
#include "model/round_durations.h"

#include <QComboBox>
#include <QDialogButtonBox>
#include <QLineEdit>
#include <QMenu>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QScrollBar>
#include <QSlider>
#include <QTest>
#include <QToolButton>
#include <QUndoStack>
#include <nlohmann/json.hpp>

namespace tidemark {

class SettingsPanelTest : public QObject {
    Q_OBJECT

private slots:
    void init() {
        m_document.replace(Json::parse(R"({"inputs": [{"path": "a.csv", "time_field": "t", "arrival_field": "at"}],
            "time": "event", "window": {"type": "tumbling", "size": "7s"}, "allowed_lateness": "1s"})"),
                           "/data");
        m_panel = std::make_unique<SettingsPanel>(m_document);
        m_panel->resize(m_panel->sizeHint().width(), 790);
        m_panel->show();
        QVERIFY(QTest::qWaitForWindowActive(m_panel.get()));
    }

    void cleanup() { m_panel.reset(); }

    void usesAnEnginesWordsAndKeepsWhatItLacks() {
        QVERIFY(m_document.set("engine.type", "kafka-streams"));
        QVERIFY(control("engine.repartition")->isVisible());
        QVERIFY(!control("allowed_lateness")->isVisible());
        QVERIFY(!control("watermark.interval")->isVisible());
        QStringList texts;
        for (const QLabel* label : m_panel->findChildren<QLabel*>())
            texts << (label->isVisible() ? label->text() : "");
        QVERIFY(texts.contains("Grace period"));
        QVERIFY(texts.join(' ').contains("not used by this engine: allowed lateness"));
        QVERIFY(m_document.set("engine.type", "tidemark"));
        QCOMPARE(policy().allowedLateness, kSecond);
        choose("window.type", "cumulating");
        QCOMPARE(policy().window.step, kSecond);
    }

    void showsWhatAppliesWithoutScrolling() {
        QVERIFY(control("allowed_lateness")->isVisible());
        QVERIFY(!control("window.gap")->isVisible());
        QVERIFY(!control("window.offset")->isVisible());
        QCOMPARE(m_panel->verticalScrollBar()->maximum(), 0);
        QCOMPARE(m_panel->horizontalScrollBar()->maximum(), 0);
        control<QAbstractButton>("Window.more")->click();
        QVERIFY(control("window.offset")->isVisible());
        std::ignore = m_document.set("on_end", "hold");
        QVERIFY(control("on_end")->isVisible());
        choose("time", "processing");
        QVERIFY(!control("allowed_lateness")->isVisible());
        choose("time", "event");
        QCOMPARE(policy().allowedLateness, kSecond);
    }

    void checksWhileTypingAndUndoesTheWholeRun() {
        QLineEdit* size = type("window.size", "12");
        QVERIFY(size->parent()->findChild<QLabel*>("note")->isVisible());
        QCOMPARE(policy().window.size, 7 * kSecond);
        QTest::keyClicks(size, "s");
        QVERIFY(!size->parent()->findChild<QLabel*>("note")->isVisible());
        QCOMPARE(policy().window.size, 12 * kSecond);
        QTest::keySequence(size, QKeySequence::Undo);
        QCOMPARE(size->text(), "7s");
        QVERIFY(!m_document.isModified());
    }

    void leavesTypedTextAndFocusAlone() {
        QLineEdit* keys = type("group_by", "a ,b, ");
        m_panel->setDelayScale(kMinute);
        QCOMPARE(keys->text(), "a ,b, ");
        QCOMPARE(m_document.scenario().groupBy, (std::vector<std::string>{"a", "b"}));
        std::ignore = m_document.set("window.offset", "1s");
        QLineEdit* offset = type("window.offset", "2");
        QTest::keyClick(offset, Qt::Key_Backspace);
        QVERIFY(offset->hasFocus() && offset->isVisible());
    }

    void aPathWaitsForEnter() {
        QLineEdit* path = type("inputs[0].path", "b.csv");
        QVERIFY(!m_document.isModified());
        QTest::keyClick(path, Qt::Key_Return);
        QCOMPARE(m_document.scenario().inputs[0].source.path, "/data/b.csv");
        type("inputs[0].path", "unfinished");
        QTest::keySequence(path, QKeySequence::Undo);
        QCOMPARE(path->text(), "b.csv");
    }

    void aDragAppliesAtOnceAsOneStep() {
        m_panel->setDelayScale(45 * kSecond);
        auto* slider = control<QSlider>("allowed_lateness.slider");
        slider->setSliderDown(true);
        slider->setSliderPosition(0);
        QCOMPARE(policy().allowedLateness, kZeroDuration);
        slider->setSliderPosition(slider->maximum());
        QCOMPARE(control<QLineEdit>("allowed_lateness")->text(), "1m");
        slider->setSliderDown(false);
        QCOMPARE(m_document.undoStack()->count(), 1);
    }

    void sliderStopsAscendAtAnyScale() {
        for (const Duration reach : {kZeroDuration, kMillisecond, 7 * kSecond, kDay, Duration::max()}) {
            const std::vector<Duration> stops = sliderStops(reach);
            QVERIFY(std::ranges::adjacent_find(stops, std::greater_equal()) == stops.end());
            QVERIFY(stops.size() > 1 && stops.size() < 100);
        }
    }

    void theWheelChangesNoControl() {
        for (const char* name : {"window.type", "allowed_lateness.slider"}) {
            QWheelEvent wheel({}, {}, {}, {0, -120}, Qt::NoButton, Qt::NoModifier, Qt::NoScrollPhase, false);
            QApplication::sendEvent(control(name), &wheel);
            QVERIFY(!wheel.isAccepted());
        }
        QVERIFY(!m_document.isModified());
    }

    void switchingTypesStaysValidAndLosesNothing() {
        const Scenario original = m_document.scenario();
        const std::vector<std::pair<const char*, const char*>> switches{
            {"window.type", "sliding"},  {"window.type", "counting"},     {"window.type", "session"},
            {"window.type", "global"},   {"inputs[0].type", "generator"}, {"inputs[0].type", "inline"},
            {"window.type", "tumbling"}, {"inputs[0].type", "file"}};
        for (const auto& [path, value] : switches) {
            choose(path, value);
            QVERIFY2(m_document.isValid() && m_document.warnings().empty(), value);
        }
        QVERIFY(m_document.scenario() == original);
    }

    void addsAndRemovesInputsInTabOrder() {
        control<QToolButton>("inputs.add")->findChild<QMenu*>()->actions().back()->trigger();
        QCOMPARE(m_document.scenario().inputs.size(), 2U);
        control("inputs[1].time_field")->setFocus();
        QTest::keyClick(QApplication::focusWidget(), Qt::Key_Tab);
        QCOMPARE(QApplication::focusWidget()->objectName(), "Window.more");
        control<QAbstractButton>("inputs[0].remove")->click();
        QCOMPARE(m_document.scenario().inputs.size(), 1U);
        QCOMPARE(control<QComboBox>("inputs[0].type")->currentData(), "generator");
    }

    void offersKnownFields() {
        m_panel->setKnownFields(0, {"site", "a,b"});
        control("group_by")->actions().front()->trigger();
        control("group_by")->findChild<QMenu*>()->actions().back()->trigger();
        QCOMPARE(m_document.scenario().groupBy, std::vector<std::string>{"a,b"});
    }

    void editsInlineRecords() {
        choose("inputs[0].type", "inline");
        control<QAbstractButton>("inputs[0].records")->click();
        auto* dialog = m_panel->findChild<RecordsDialog*>();
        QPushButton* ok = dialog->findChild<QDialogButtonBox*>()->button(QDialogButtonBox::Ok);
        dialog->findChild<QPlainTextEdit*>()->setPlainText("{}\n{oops");
        QVERIFY(!ok->isEnabled());
        dialog->findChild<QPlainTextEdit*>()->setPlainText("{\"ts\": 4}\n\n");
        ok->click();
        QCOMPARE(m_document.scenario().inputs[0].source.inlineRecords, std::vector<std::string>{R"({"ts":4})"});
    }

private:
    template <typename Widget = QWidget>
    Widget* control(const QString& path) const {
        return m_panel->findChild<Widget*>(path);
    }

    const Policy& policy() const { return m_document.scenario().policy; }

    QLineEdit* type(const QString& path, const QString& text) const {
        auto* field = control<QLineEdit>(path);
        field->setFocus();
        field->selectAll();
        QTest::keyClicks(field, text);
        return field;
    }

    void choose(const QString& path, const QString& value) const {
        control<QComboBox>(path)->setCurrentIndex(control<QComboBox>(path)->findData(value));
    }

    ScenarioDocument m_document;
    std::unique_ptr<SettingsPanel> m_panel;
};

const WidgetTest<SettingsPanelTest> kSettingsPanelTest("settings_panel_test");

} // namespace tidemark

#include "settings_panel_test.moc"
